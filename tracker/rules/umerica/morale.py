"""Morale: a d20 plus Will, which holds on 11 or more.

The GM is reminded of it at a group's first death, when half of the group is down, and
when a lone monster falls to half its hit points.
"""

from tracker.core.asks import Roll
from tracker.core.commands import Args, CommandSpec, flag
from tracker.core.effect_keys import SAVE_BONUS, all_terms
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.modifiers import Term, known, total, worked
from tracker.core.saving_throws import D20, verdict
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


def remind_of_morale(
    scene: Scene[UmericaSheet], who: str, hp_before: int
) -> Rule[None]:
    """Tells the GM if the damage that a foe has just taken calls for a check."""
    foe = scene[who]
    hp, max_hp = foe.sheet.health
    if hp:
        reached_half = hp * 2 <= max_hp < hp_before * 2
        if not reached_half or (foe.group and len(_band(scene.state, foe)) > 1):
            return
        shaken = [foe]
        cause = f"{foe.short_name} is at half hit points"
    else:
        band = _band(scene.state, foe)
        shaken = [member for member in band if member.status == "ok"]
        down = len(band) - len(shaken)
        is_half = (down - 1) * 2 < len(band) <= down * 2
        if not shaken or not (is_half or down == 1):
            return
        name = f"the {foe.group} group" if foe.group else f"the {foe.side}"
        cause = f"half of {name} down" if is_half else f"first death among {name}"
    yield lambda: say(Span(f"Morale: {cause}.", "warn"), gm=True, joins=True)
    for member in shaken:
        yield Fact(kind="due", who=member.label, what="morale")


def _holds(scene: Scene[UmericaSheet], who: str, mod: int) -> Rule[bool]:
    effects = yield from all_terms(scene[who], "saves")
    added = (*save_bonuses(scene.sheet(who), "will"), *effects, Term(mod, "mod"))
    goal = str(_MORALE_DC)
    face = yield Roll("morale", who, D20, "morale", known(*added), goal, terms=added)
    holds = total(face, *added) >= _MORALE_DC
    outcome = verdict(holds, "holds", "flees")
    arithmetic = line(": ", *worked(face, *added), f" vs {goal}.")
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
