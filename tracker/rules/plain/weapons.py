"""Giving someone a weapon, or a routine of them."""

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, number, word
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.routines import give_routine, read_routine, routine_command
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.core.values import or_none, read_dice
from tracker.rules.plain.sheet import PlainSheet, Weapon


def weapon_numbers(weapon: Weapon) -> str:
    """Such as `+4 1d8+2 slashing`. A game with no AC has no bonuses to show."""
    bonus = f"{weapon.bonus:+}" if weapon.bonus else ""
    return " ".join(filter(None, [bonus, weapon.damage or "no damage", weapon.type]))


def _arm(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"])
        weapon = Weapon.model_validate(dict(old or {}) | given)
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        has = f" has {weapon.name} ({weapon_numbers(weapon)})."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


def _set_routine(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        routine = read_routine(scene.sheet(who), args["weapons"])
        yield from give_routine(scene, who, routine, for_more=f"attacks={len(routine)}")


WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "a known name is changed"),
        number("bonus", "added to the attack roll", label="To hit"),
        Param("damage", "dice, such as 1d6+2", or_none(read_dice)),
        DAMAGE_TYPE,
    ),
    rule=_arm,
    example="weapon Meg sword bonus=+4 damage=1d8+2 type=slashing",
)
ROUTINE = routine_command(_set_routine)
