"""Morale: when to remind the GM of it, and the check."""

from tracker.core.asks import Roll
from tracker.core.commands import Args, CommandSpec
from tracker.core.dice import die
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Span, say, summed
from tracker.rules.umerica.params import MOD, STANDING
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.verdicts import verdict

MORALE_DC = 11


def _band(state: State, foe: Combatant) -> list[Combatant]:
    """Their group. A foe who belongs to none takes heart from the whole side."""
    side = [who for who in state.combatants.values() if who.side == foe.side]
    group = foe.group.casefold()
    return [who for who in side if group in ("", who.group.casefold())]


def _wound_cause(state: State, foe: Combatant, hp_before: int) -> str:
    hp, max_hp = foe.sheet.health
    reached_half = hp * 2 <= max_hp < hp_before * 2
    if reached_half and (not foe.group or len(_band(state, foe)) == 1):
        return f"{foe.short_name} is at half hit points"
    return ""


def _fall_cause(state: State, foe: Combatant) -> str:
    band = _band(state, foe)
    down = sum(member.status != "ok" for member in band)
    name = f"the {foe.group} group" if foe.group else f"the {foe.side}"
    if down == len(band):
        return ""
    if (down - 1) * 2 < len(band) <= down * 2:
        return f"half of {name} down"
    if down == 1:
        return f"first death among {name}"
    return ""


def remind(scene: Scene[UmericaSheet], who: str, hp_before: int) -> Rule[None]:
    """Says so if the damage that a foe has just taken calls for a check."""
    foe = scene[who]
    if foe.status == "ok":
        cause = _wound_cause(scene.state, foe, hp_before)
    else:
        cause = _fall_cause(scene.state, foe)
    if cause:
        yield say(Span(f"Morale: {cause}.", "warn"), gm=True, joins=True)


def morale(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    mod = args.get("mod", 0)
    for who in args["targets"]:
        scene.must_stand(who)
        will = scene.sheet(who).will
        face = yield Roll(
            "morale", who, die(20), "morale", modifier=will + mod, goal=str(MORALE_DC)
        )
        outcome = verdict(face + will + mod >= MORALE_DC, "holds", "flees")
        arithmetic = f": {summed(face, will, mod)} vs {MORALE_DC}."
        yield say(scene.name(who), outcome, arithmetic, gm=True, joins=True)


MORALE = CommandSpec(
    "morale",
    "Morale checks: d20 + Will against 11",
    params=(STANDING, MOD),
    rule=morale,
    answers={"morale": "the d20"},
    example="morale Mutant",
    key="m",
)
