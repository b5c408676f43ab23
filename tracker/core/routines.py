"""Part of the d20 kit: a weapon for each action of a turn, as in claw, claw, bite.

The sheet needs `weapons`, a `default_weapon`, and a `routine`: a tuple of their names.
"""

from functools import partial
from typing import Any

from tracker.core.asks import Roll
from tracker.core.combat import IN_TURN, RANDOM, on_turn
from tracker.core.commands import TARGETS, Args, CommandSpec, Param, word
from tracker.core.dice import die
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, need
from tracker.core.limits import MAX_ITEMS
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import plural, say
from tracker.core.values import pick

PICK_ANSWER = {"picked": "which of the targets, under pick=random"}


def pick_param(*other_ways: str) -> Param:
    """The attack's `pick=`, which makes one blow for each action of a turn."""
    ways = (IN_TURN, RANDOM, *other_ways)
    return Param(
        "pick",
        f"one target for each action: {', '.join(ways[:-1])} or {ways[-1]}",
        choices=ways,
        label="Pick targets",
    )


def pick_at_random(attacker: str, candidates: list[str]) -> Rule[str]:
    if len(candidates) == 1:
        return candidates[0]
    dice = die(len(candidates))
    face: int = yield Roll("picked", attacker, dice, "for a target", automatic=True)
    return candidates[face - 1]


def step_of(routine: tuple[str, ...], taken: int) -> str:
    """The weapon after `taken` actions, or "". A short routine repeats."""
    return routine[taken % len(routine)] if routine else ""


def weapon_due(state: State, who: str, nth: int = 1) -> str:
    """The name of the weapon for the next attack, or out of turn for the `nth` blow."""
    taken = state.attacks.get(who, 0) if on_turn(state, who) else nth - 1
    return state.combatants[who].sheet.weapon_for_action(taken)


def _suggestions(state: State, args: Args) -> list[str]:
    sheets = [state.combatants[who].sheet for who in args.get("targets", ())[:1]]
    return [",".join(sheet.weapon_names) for sheet in sheets if sheet.weapon_names]


def weapon_for(scene: Scene[Any], who: str, args: Args) -> Any:
    """The weapon of an attack: the one named by `with=`, the routine's, or the first.

    An attack with `both` hands leads with the first, whatever the routine.
    """
    sheet = scene.sheet(who)
    if args.get("with"):
        return need(sheet.weapons, args["with"], scene[who].short_name)
    if not sheet.routine or args.get("both"):
        return sheet.default_weapon
    due = weapon_due(scene.state, who, args.get("nth", 1))
    return find(sheet.weapons, due) or sheet.default_weapon


def _read_routine(sheet: Any, typed: str) -> tuple[str, ...]:
    if typed.casefold() == "none":
        return ()
    words = [word.strip() for word in typed.split(",") if word.strip()]
    if not 1 <= len(words) <= MAX_ITEMS:
        raise Refusal(f"a routine has 1 to {MAX_ITEMS} weapons, as in claw,claw,bite")
    routine = tuple(pick("weapon", word, sheet.weapon_names) for word in words)
    for weapon in sheet.weapons:
        if weapon.name in routine and getattr(weapon, "free", False):
            raise Refusal(f"{weapon.name} spends no action: leave it out of a routine")
    return routine


def _set_routine(for_more: str, scene: Scene[Any], args: Args) -> Rule[None]:
    for who in args["targets"]:
        sheet = scene.sheet(who)
        routine = _read_routine(sheet, args["weapons"])
        yield Changed(who=who, fields={"routine": routine})
        told = f" attacks with {', '.join(routine)}" if routine else " has no routine"
        if len(routine) > sheet.actions:
            told += f", but has {plural(sheet.actions, 'action')}"
            told += f": set {for_more.format(len(routine))} gives more"
        yield say(scene.name(who), f"{told}.", gm=scene.is_secret(who), joins=True)


def routine_command(for_more: str) -> CommandSpec:
    """`routine`. `for_more` is how `set` gives more actions, such as "attacks={}"."""
    weapons = word(
        "weapons", "such as claw,claw,bite; or none", str, hints=_suggestions
    )
    return CommandSpec(
        "routine",
        "Say which weapon each attack of a turn uses",
        params=(TARGETS, weapons),
        rule=partial(_set_routine, for_more),
        edits=True,
        example="routine m1 none",
    )
