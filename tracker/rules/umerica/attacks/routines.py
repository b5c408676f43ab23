"""Which weapon an action uses: the one named, the routine's, or the first."""

from tracker.core.commands import Args
from tracker.core.errors import Refusal
from tracker.core.items import find, need
from tracker.core.routines import (
    give_routine,
    read_routine,
    routine_command,
    weapon_due,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.weapon import Weapon


def usual_weapon(state: State, who: str, nth: int = 1) -> Weapon:
    """Out of turn, `nth` says which of several blows this is."""
    sheet = sheet_of(state.combatants[who])
    if not sheet.routine:
        return sheet.default_weapon
    return find(sheet.weapons, weapon_due(state, who, nth)) or sheet.default_weapon


def weapon_for(scene: Scene[UmericaSheet], who: str, args: Args) -> Weapon:
    if args.get("with"):
        return need(scene.sheet(who).weapons, args["with"], scene[who].short_name)
    sheet = scene.sheet(who)
    if not sheet.routine or args.get("both"):
        return sheet.default_weapon
    return usual_weapon(scene.state, who, args.get("nth", 1))


def _routine(sheet: UmericaSheet, typed: str) -> tuple[str, ...]:
    names = read_routine(sheet, typed)
    for weapon in sheet.weapons:
        if weapon.free and weapon.name in names:
            raise Refusal(f"{weapon.name} spends no action: leave it out of a routine")
    return names


def set_routine(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        routine = _routine(scene.sheet(who), args["weapons"])
        yield from give_routine(scene, who, routine, for_more=f"act={len(routine)}d20")


ROUTINE = routine_command(set_routine)
