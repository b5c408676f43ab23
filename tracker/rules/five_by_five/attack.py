"""An attack: the Attack roll, any defense, then the roll for damage."""

from dataclasses import replace

from tracker.core.asks import Merge
from tracker.core.commands import Args, Param
from tracker.core.events import fact
from tracker.core.items import need
from tracker.core.modifiers import terms
from tracker.core.resistance import scaled
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, about, plain, plural, say
from tracker.core.values import between, read_number
from tracker.rules.five_by_five.defense import defend
from tracker.rules.five_by_five.fields import SHIFT
from tracker.rules.five_by_five.ranks import Cell, chart, index_of
from tracker.rules.five_by_five.roll import answer_keys, must_roll
from tracker.rules.five_by_five.sheet import FiveSheet, Ranked, Weapon
from tracker.rules.five_by_five.throw import Result, Trial
from tracker.rules.five_by_five.wounds import wound

ATTACK_PARAMS = (
    replace(SHIFT, nudge="+-"),
    Param(
        "mod",
        "the same as shift",
        read_number,
        seat="any",
        nudge="][",
        label="Modifier",
    ),
    Param(
        "defend_shift",
        "the same, for the Defend roll",
        read_number,
        label="Defend ranks",
    ),
    Param(
        "dmg_shift",
        "the same, for the damage roll",
        read_number,
        seat="any",
        label="Damage ranks",
    ),
    Param("dealt", "overrules the wounds dealt", between(0), label="Wounds dealt"),
)
ATTACK_ANSWERS = {
    **answer_keys("hit", "the Attack roll"),
    **answer_keys("defend", "the Defend roll, yes or no"),
    **answer_keys("dmg", "the damage roll"),
}


def damage_cell(weapon: Ranked, armor: str, rule: str) -> Cell:
    if rule == "simple":
        return chart(0, 0)
    return chart(index_of(weapon.rank), index_of(armor))


def attack(
    scene: Scene[FiveSheet], attacker: str, target: str, args: Args
) -> Rule[None]:
    sheet = scene.sheet(attacker)
    weapon = sheet.default_weapon
    if args.get("with"):
        weapon = need(sheet.weapons, args["with"], scene[attacker].short_name)
    shift = args.get("shift", 0) + args.get("mod", 0)
    trial = Trial(
        key="hit",
        who=attacker,
        what="Attack",
        base=index_of(sheet.attack, shift),
        effects=terms(scene[attacker], "shift"),
        quiet=True,
    )
    swing = yield from must_roll(scene, trial)
    yield Merge(("swing", swing.success, swing.critical))
    yield lambda: _swung(scene, attacker, target, weapon, swing)
    yield from swing.remarks
    if not swing.success:
        return

    yield fact(kind="hit", who=target, by=attacker)
    defended = yield from defend(scene, target, args.get("defend_shift", 0))
    if defended:
        return
    yield Merge(("undefended", swing.critical))
    yield from _damage(scene, attacker, target, weapon, swing.critical, args)


def _damage(
    scene: Scene[FiveSheet],
    attacker: str,
    target: str,
    weapon: Weapon,
    critical_hit: bool,
    args: Args,
) -> Rule[None]:
    cell = damage_cell(weapon, scene.sheet(target).armor, scene.rule("damage"))
    trial = Trial(
        key="dmg",
        who=attacker,
        what="damage",
        base=cell.rank + args.get("dmg_shift", 0),
        effects=terms(scene[attacker], "dmg_shift"),
        doubles_count=scene.rule("damage_doubles") == "count",
    )
    blow = yield from must_roll(scene, trial)
    if critical_hit or blow.critical:
        yield fact(kind="critical", who=target, by=attacker)
    causes = {
        "weapon": cell.automatic,
        "roll": blow.success,
        "critical hit": critical_hit,
        "critical roll": blow.critical,
    }
    yield lambda: _damaged(scene, target, blow, causes)
    wounds = sum(causes.values())
    if args.get("dealt") is not None:
        wounds = args["dealt"]
    elif scene[target].conditions:
        wounds = yield from scaled(scene, target, wounds, {"type": weapon.type})
    yield from wound(scene, target, wounds, attacker)
    yield from blow.remarks


def _verb(swing: Result) -> Span:
    if swing.critical:
        return Span(" crits ", "critical")
    return Span(" hits " if swing.success else " misses ")


def _swung(
    scene: Scene[FiveSheet], attacker: str, target: str, weapon: Ranked, swing: Result
) -> Sentence:
    deed = (scene.name(attacker), _verb(swing), scene.name(target))
    has_a_choice = len(scene.sheet(attacker).weapons) > 1
    armed = f" with {weapon.name}" if has_a_choice else ""
    arithmetic = swing.told(gm=scene.is_secret(attacker))
    return say(*deed, armed, *arithmetic, ".")


def _damaged(
    scene: Scene[FiveSheet], target: str, blow: Result, causes: dict[str, int]
) -> Sentence:
    """The number to beat gives away the armor, so players get only their own dice."""
    attacker = blow.trial.who
    named = [cause for cause, counts in causes.items() if counts]
    working = ""
    if named:
        working = f": {plural(len(named), 'wound')} ({' + '.join(named)})"
    dice = blow.trial.spelled(blow.faces)
    arithmetic = plain(blow.told(gm=False, before="", after=working))
    rest = arithmetic.removeprefix(dice)
    has_hidden = any(term.hidden for term in blow.trial.effects)
    return say(
        f"Damage roll {dice}",
        Span(rest, gm=has_hidden or scene.is_secret(target)),
        ".",
        *about(attacker, target),
        gm=scene.is_secret(attacker),
        joins=True,
    )
