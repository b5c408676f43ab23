"""Morale: a d20 plus Will, which holds on 11 or more.

The GM is reminded of it at a group's first death, when half of the group is down, and
when a lone monster falls to half its hit points.
"""

from tracker.core.asks import Roll
from tracker.core.commands import Args, CommandSpec, flag
from tracker.core.dice import die
from tracker.core.effect_keys import SAVE_BONUS, dice_terms
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.modifiers import Term, known, terms, total, worked
from tracker.core.saving_throws import verdict
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Span, line, say
from tracker.rules.umerica.abilities import save_bonuses
from tracker.rules.umerica.options import MOD, STANDING
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of

_MORALE_DC = 11


def _band(state: State, foe: Combatant) -> list[Combatant]:
    """A foe's group, or their whole side if they are in none. Vehicles do not count."""
    side = [who for who in state.combatants.values() if who.side == foe.side]
    group = foe.group.casefold()
    return [
        who
        for who in side
        if group in ("", who.group.casefold()) and not sheet_of(who).vehicle
    ]


def _wound_cause(state: State, foe: Combatant, hp_before: int) -> str:
    """Why a wound calls for a morale check, or "" if it does not."""
    hp, max_hp = foe.sheet.health
    reached_half = hp * 2 <= max_hp < hp_before * 2
    if reached_half and (not foe.group or len(_band(state, foe)) == 1):
        return f"{foe.short_name} is at half hit points"
    return ""


def _fall_cause(state: State, foe: Combatant) -> str:
    """Why a foe's fall calls for a morale check, or "" if it does not."""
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


def remind_of_morale(
    scene: Scene[UmericaSheet], who: str, hp_before: int
) -> Rule[None]:
    """Tells the GM if the damage that a foe has just taken calls for a check."""
    foe = scene[who]
    if foe.status == "ok":
        cause = _wound_cause(scene.state, foe, hp_before)
    else:
        cause = _fall_cause(scene.state, foe)
    if not cause:
        return
    yield lambda: say(Span(f"Morale: {cause}.", "warn"), gm=True, joins=True)
    for shaken in [foe] if foe.status == "ok" else _band(scene.state, foe):
        if shaken.status == "ok":
            yield Fact(kind="due", who=shaken.label, what="morale")


def _holds(scene: Scene[UmericaSheet], who: str, mod: int) -> Rule[bool]:
    will = save_bonuses(scene.sheet(who), "will")
    rolled = yield from dice_terms(scene[who], "saves")
    bonuses = (*will, *terms(scene[who], "saves"), *rolled, Term(mod, "mod"))
    face = yield Roll(
        "morale",
        who,
        die(20),
        "morale",
        modifier=known(*bonuses),
        goal=str(_MORALE_DC),
        terms=bonuses,
    )
    holds = total(face, *bonuses) >= _MORALE_DC
    outcome = verdict(holds, "holds", "flees")
    arithmetic = line(": ", *worked(face, *bonuses), f" vs {_MORALE_DC}.")
    yield say(scene.name(who), outcome, *arithmetic, gm=True, joins=True)
    return holds


def _morale(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_stand(who)
    tested = [who for who in args["targets"] if not scene.sheet(who).vehicle]
    if not tested:
        raise Refusal("a vehicle never checks morale: name its crew")
    broken = []
    for who in tested:
        if not (yield from _holds(scene, who, args.get("mod", 0))):
            broken.append(who)
    if args.get("flee"):
        for who in broken:
            yield from give_effect(scene, who, "fleeing")
    if len(tested) > 1:
        tally = Span(f"{len(tested) - len(broken)} of {len(tested)} hold", "strong")
        fleeing = line("; fleeing: " if broken else "", *scene.names(broken))
        yield say(tally, *fleeing, ".", gm=True)


MORALE = CommandSpec(
    "morale",
    "Morale checks: d20 + Will against 11",
    params=(STANDING, MOD, flag("flee", "those who fail take no more actions")),
    rule=_morale,
    answers={"morale": "the d20", **SAVE_BONUS},
    example="morale Mutant",
    key="m",
    key_flags=("flee",),
)
