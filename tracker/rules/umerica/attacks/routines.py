"""Which weapon an action uses: the one named, the routine's, or the first."""

from tracker.core.combat import on_turn
from tracker.core.commands import TARGETS, Args, CommandSpec, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, need
from tracker.core.limits import MAX_ITEMS
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import plural, say
from tracker.core.values import pick
from tracker.rules.umerica.actions import actions_taken
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.weapon import Weapon


def usual_weapon(state: State, who: str, nth: int = 1) -> Weapon:
    """Out of turn, `nth` says which of several blows this is."""
    sheet = sheet_of(state.combatants[who])
    if not sheet.routine:
        return sheet.default_weapon
    taken = actions_taken(state, who) if on_turn(state, who) else nth - 1
    return find(sheet.weapons, sheet.weapon_for_action(taken)) or sheet.default_weapon


def weapon_for(scene: Scene[UmericaSheet], who: str, args: Args) -> Weapon:
    if args.get("with"):
        return need(scene.sheet(who).weapons, args["with"], scene[who].short_name)
    if args.get("both"):
        return scene.sheet(who).default_weapon
    return usual_weapon(scene.state, who, args.get("nth", 1))


def _routine(sheet: UmericaSheet, typed: str) -> tuple[str, ...]:
    if typed.casefold() == "none":
        return ()
    words = [word.strip() for word in typed.split(",") if word.strip()]
    if not 1 <= len(words) <= MAX_ITEMS:
        raise Refusal(f"a routine has 1 to {MAX_ITEMS} weapons, as in claw,claw,bite")
    names = tuple(pick("weapon", word, sheet.weapon_names) for word in words)
    for weapon in sheet.weapons:
        if weapon.free and weapon.name in names:
            raise Refusal(f"{weapon.name} spends no action: leave it out of a routine")
    return names


def set_routine(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        sheet = scene.sheet(who)
        routine = _routine(sheet, args["weapons"])
        yield Changed(who=who, fields={"routine": routine})
        told = f" attacks with {', '.join(routine)}" if routine else " has no routine"
        if len(routine) > sheet.actions:
            actions = plural(sheet.actions, "action")
            told += f", but has {actions}: set act={len(routine)}d20 gives more"
        yield say(scene.name(who), f"{told}.", gm=scene.is_secret(who), joins=True)


def _suggestions(state: State, args: Args) -> list[str]:
    sheets = [sheet_of(state.combatants[who]) for who in args.get("targets", ())[:1]]
    return [",".join(sheet.weapon_names) for sheet in sheets if sheet.weapons]


ROUTINE = CommandSpec(
    "routine",
    "Give each action of a turn its weapon",
    params=(
        TARGETS,
        word("weapons", "such as claw,claw,bite; or none", str, hints=_suggestions),
    ),
    rule=set_routine,
    example="routine m1 none",
)
