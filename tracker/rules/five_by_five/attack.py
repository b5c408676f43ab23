"""An attack: the Attack roll, any defense, then the roll for damage."""

from tracker.core.asks import Merge
from tracker.core.commands import Args, Param, number
from tracker.core.events import Fact
from tracker.core.items import need
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, plural, say
from tracker.core.values import between
from tracker.rules.five_by_five.defense import defend
from tracker.rules.five_by_five.fields import SHIFT
from tracker.rules.five_by_five.ranks import RANKS, Cell, chart, index_of
from tracker.rules.five_by_five.roll import answer_keys, must_roll
from tracker.rules.five_by_five.sheet import FiveSheet, Ranked
from tracker.rules.five_by_five.throw import Result, Trial
from tracker.rules.five_by_five.wounds import wound

ATTACK_PARAMS = (
    SHIFT,
    number("mod", "the same as shift", seat="any"),
    number("defend_shift", "the same, for the Defend roll"),
    number("dmg_shift", "the same, for the damage roll", seat="any"),
    Param("dealt", "overrules the wounds dealt", between(0)),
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
    rank = index_of(sheet.attack, args.get("shift", 0) + args.get("mod", 0))
    trial = Trial(key="hit", who=attacker, what="Attack", rank=rank, quiet=True)
    swing = yield from must_roll(scene, trial)
    yield Merge(("swing", swing.success, swing.critical))
    yield lambda: _swung(scene, attacker, target, weapon, swing)
    yield from swing.remarks
    if not swing.success:
        return

    yield Fact(kind="hit", who=target, by=attacker)
    defended = yield from defend(scene, target, args.get("defend_shift", 0))
    if defended:
        return
    yield Merge(("undefended", swing.critical))
    cell = damage_cell(weapon, scene.sheet(target).armor, scene.rule("damage"))
    yield from _damage(scene, attacker, target, cell, swing.critical, args)


def _damage(
    scene: Scene[FiveSheet],
    attacker: str,
    target: str,
    cell: Cell,
    critical_hit: bool,
    args: Args,
) -> Rule[None]:
    trial = Trial(
        key="dmg",
        who=attacker,
        what="damage",
        rank=index_of(RANKS[cell.rank], args.get("dmg_shift", 0)),
        doubles_count=scene.rule("damage_doubles") == "count",
    )
    blow = yield from must_roll(scene, trial)
    if critical_hit or blow.critical:
        yield Fact(kind="critical", who=target, by=attacker)
    causes = {
        "weapon": cell.automatic,
        "roll": blow.success,
        "critical hit": critical_hit,
        "critical roll": blow.critical,
    }
    yield lambda: _damaged(blow, causes)
    wounds = sum(causes.values())
    if args.get("dealt") is not None:
        wounds = args["dealt"]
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
    armed = f" with {weapon.name}" if len(scene.sheet(attacker).weapons) > 1 else ""
    return say(*deed, armed, scene.secret(f": {swing.arithmetic}", attacker), ".")


def _damaged(blow: Result, causes: dict[str, int]) -> Sentence:
    named = [cause for cause, counts in causes.items() if counts]
    working = f": {plural(len(named), 'wound')} ({' + '.join(named)})" if named else ""
    return say(f"Damage {blow.arithmetic}{working}.", gm=True, joins=True)
