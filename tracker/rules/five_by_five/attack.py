"""An attack: the Attack roll, any defense, the damage roll, and the wounds."""

from dataclasses import replace

from tracker.core.asks import Merge
from tracker.core.blows import blow_words
from tracker.core.commands import Args, Param, number
from tracker.core.events import Changed, Fact
from tracker.core.items import need
from tracker.core.modifiers import terms
from tracker.core.resistance import scaled
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, about, plain, plural, say
from tracker.core.values import between
from tracker.rules.five_by_five.ranks import Cell, chart, index_of
from tracker.rules.five_by_five.roll import (
    Result,
    Trial,
    answer_keys,
    must_roll,
    roll_trial,
)
from tracker.rules.five_by_five.sheet import SHIFT, FiveSheet, Ranked, Weapon, sheet_of

ATTACK_PARAMS = (
    replace(SHIFT, nudge="+-"),
    number("mod", "the same as shift", seat="any", nudge="][", label="Modifier"),
    number(
        "defend_shift", "ranks up or down for the Defend roll", label="Defend ranks"
    ),
    number(
        "dmg_shift",
        "ranks up or down for the damage roll",
        seat="any",
        label="Damage ranks",
    ),
    Param(
        "dealt",
        "your own figure for the wounds dealt",
        between(0),
        label="Wounds dealt",
    ),
)
ATTACK_ANSWERS = {
    **answer_keys("hit", "the Attack roll"),
    **answer_keys("defend", "the Defend roll, yes or no"),
    **answer_keys("dmg", "the damage roll"),
}


def damage_cell(weapon: Ranked, armor: str, rule: str) -> Cell:
    """The chart's cell for a weapon and an armor. Simple damage ignores their ranks."""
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
    effects = terms(scene[attacker], "shift")
    trial = Trial("hit", attacker, "Attack", rank, effects, quiet=True)
    swing = yield from must_roll(scene, trial)
    yield Merge(("swing", swing.success, swing.critical))
    yield lambda: _swing_sentence(scene, attacker, target, weapon, swing)
    yield from swing.remarks
    if not swing.success:
        return

    yield Fact(kind="hit", who=target, by=attacker)
    defended = yield from _defend(scene, target, args.get("defend_shift", 0))
    if defended:
        return
    yield Merge(("undefended", swing.critical))
    yield from _roll_damage(scene, swing, target, weapon, args)


def _roll_damage(
    scene: Scene[FiveSheet], swing: Result, target: str, weapon: Weapon, args: Args
) -> Rule[None]:
    """Rolls for damage, and deals 0 to 4 wounds.

    One wound each comes from a weapon at or above the armor's rank, a successful damage
    roll, a critical attack roll and a critical damage roll.
    """
    cell = damage_cell(weapon, scene.sheet(target).armor, scene.rule("damage"))
    attacker = swing.trial.who
    rank = cell.rank + args.get("dmg_shift", 0)
    effects = terms(scene[attacker], "dmg_shift")
    doubles_count = scene.rule("damage_doubles") == "count"
    trial = Trial("dmg", attacker, "damage", rank, effects, doubles_count=doubles_count)
    blow = yield from must_roll(scene, trial)
    if swing.critical or blow.critical:
        yield Fact(kind="critical", who=target, by=attacker)
    causes = {
        "weapon": cell.automatic,
        "roll": blow.success,
        "critical hit": swing.critical,
        "critical roll": blow.critical,
    }
    yield lambda: _damage_sentence(scene, target, blow, causes)
    wounds = sum(causes.values())
    if args.get("dealt") is not None:
        wounds = args["dealt"]
    elif scene[target].conditions:
        wounds = yield from scaled(scene, target, wounds, {"type": weapon.type})
    yield from take_wounds(scene, target, wounds, attacker)
    yield from blow.remarks


def _swing_sentence(
    scene: Scene[FiveSheet], who: str, target: str, weapon: Ranked, swing: Result
) -> Sentence:
    deed = blow_words(scene, who, target, weapon.name, swing.success, swing.critical)
    return say(*deed, *swing.told(gm=scene.is_secret(who)), ".")


def _damage_sentence(
    scene: Scene[FiveSheet], target: str, blow: Result, causes: dict[str, int]
) -> Sentence:
    """Logs the damage roll. Its target number would give a foe's armor away.

    The players therefore read only their own dice against a foe.
    """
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


def _defend(scene: Scene[FiveSheet], who: str, shift: int) -> Rule[bool]:
    """Lets the target roll Defend, and returns whether that cancels the hit.

    Everyone has one defense a round. Using it spends their next action, even if it
    fails. A critical defense spends no action, and neither does any defense in Sword
    and Board. A critical in that style also gives another defense.
    """
    sheet = scene.sheet(who)
    free = sheet.sword_and_board
    at_stake = sheet.can_act and not free
    result = None
    if sheet.defenses_left:
        # When nobody is asked, as in the simulator, only a free defense is made.
        unasked = free if sheet.defends == "ask" else sheet.defends == "always"
        trial = Trial(
            key="defend",
            who=who,
            what="Defend, spending the next action" if at_stake else "Defend",
            base=index_of(sheet.defend, shift),
            effects=terms(scene[who], "defend_shift"),
            optional=True,
            declined=not unasked,
            automatic=sheet.defends == "never",
        )
        result = yield from roll_trial(scene, trial)
    if result is None:
        why = "" if sheet.defenses_left else ", having no defense left"
        yield lambda: say(
            scene.name(who), " does not defend", scene.secret(why, who), ".", joins=True
        )
        return False

    fields = {"defenses_left": sheet.defenses_left - 1, "can_act": sheet.can_act}
    cost = ""
    if result.critical and free:
        fields["defenses_left"] += 1
        cost = ", critically, and may defend again"
    elif result.critical:
        cost = ", critically, at no cost"
    elif at_stake:
        fields["can_act"] = False
        cost = ", and spends the next action"
    yield Changed(who=who, fields=fields)
    yield lambda: _defense_sentence(scene, who, result, cost)
    yield from result.remarks
    return result.success


def _defense_sentence(
    scene: Scene[FiveSheet], who: str, result: Result, cost: str
) -> Sentence:
    verdict = Span(" defends", "good") if result.success else Span(" fails to defend")
    arithmetic = result.told(gm=scene.is_secret(who), before=" (", after=")")
    return say(scene.name(who), verdict, *arithmetic, f"{cost}.", joins=True)


def loses_turn(scene: Scene[FiveSheet], who: str) -> Rule[str]:
    """Passes over the turn of someone who spent its action defending, and says why."""
    if scene.sheet(who).can_act:
        return ""
    yield Changed(who=who, fields={"can_act": True})
    return "the action was spent defending"


def renew_defenses(scene: Scene[FiveSheet]) -> Rule[None]:
    """Gives everyone their one defense, as a round begins."""
    for who in scene.state.fighters():
        if sheet_of(who).defenses_left != 1:
            yield Changed(who=who.label, fields={"defenses_left": 1})


def take_wounds(
    scene: Scene[FiveSheet], who: str, amount: int, by: str = ""
) -> Rule[None]:
    """Adds wounds. A combatant is out at `out_at` of them, which is usually 4."""
    sheet = scene.sheet(who)
    if not amount:
        yield lambda: say(scene.name(who), " takes no wound.", joins=bool(by))
        return
    # Wounds stop at out, so that any healing brings someone back.
    wounds = min(sheet.out_at, sheet.wounds + amount)
    yield Changed(who=who, fields={"wounds": wounds})
    yield Fact(kind="damage", who=who, by=by, amount=amount)
    change = f": {sheet.wounds}→{wounds} of {sheet.out_at}"
    yield lambda: say(
        scene.name(who),
        " is wounded",
        scene.secret(change, who, style="strong"),
        ".",
        joins=bool(by),
    )
    if wounds == sheet.out_at:
        yield from _announce_out(scene, who, by)


def heal_wounds(scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
    sheet = scene.sheet(who)
    before = min(sheet.wounds, sheet.out_at)
    wounds = max(0, before - amount)
    yield Changed(who=who, fields={"wounds": wounds})
    healed = f" {plural(before - wounds, 'wound')}: {wounds}/{sheet.out_at}"
    yield say(scene.name(who), " heals", scene.secret(healed, who), ".")


def edit_sheet(scene: Scene[FiveSheet], who: str, fields: Args) -> Rule[None]:
    stood = scene[who].status == "ok"
    yield Changed(who=who, fields=dict(fields))
    if stood and scene[who].status == "out":
        yield from _announce_out(scene, who, "")


def _announce_out(scene: Scene[FiveSheet], who: str, by: str) -> Rule[None]:
    yield Fact(kind="down", who=who, by=by)
    yield lambda: say(scene.name(who), Span(" is out.", "bad"), joins=True)
