"""A combatant's numbers, and the fields and commands that set them."""

from typing import Annotated, Any

from pydantic import Field

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, number, word
from tracker.core.dice import parse_dice
from tracker.core.events import Changed, Fact
from tracker.core.hit_points import (
    HP,
    MAX_HP,
    TEMP_HP,
    HitPointSheet,
    edited_hit_points,
    first_hit_points,
)
from tracker.core.initiative import INIT_MOD
from tracker.core.items import find, need, put
from tracker.core.limits import MAX_ITEMS
from tracker.core.modifiers import bonus
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.routines import give_routine, read_routine, routine_command, step_of
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant
from tracker.core.text import Span, say
from tracker.core.values import (
    Count,
    DiceText,
    Frozen,
    Name,
    Number,
    between,
    checked,
    or_none,
    read_dice,
    read_name,
    read_number,
)

FIELDS = (
    HP,
    Param(
        "ac",
        "ascending; with none, every attack hits",
        or_none(read_number),
        label="AC",
        changed_by="effect",
        first=True,
    ),
    Param("armor", "taken off each blow", between(0), first=True),
    INIT_MOD,
    Param("attacks", "how many in a turn", between(1, MAX_ITEMS), first=True),
    MAX_HP,
    TEMP_HP,
)


class Weapon(Frozen):
    name: Annotated[str, checked(read_name)]
    bonus: Annotated[int, checked(read_number)] = 0
    damage: DiceText | None = None
    type: Name | None = None  # the damage type, such as fire


UNARMED = Weapon(name="unarmed", damage="1d4")


class PlainSheet(HitPointSheet):
    ac: Number | None = None
    armor: Count = 0
    init_mod: Number = 0
    attacks: Annotated[int, Field(ge=1, le=MAX_ITEMS)] = 1
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=MAX_ITEMS)] = ()
    routine: Annotated[tuple[Name, ...], Field(max_length=MAX_ITEMS)] = ()
    hit_dice: DiceText | None = None  # what `hp` was rolled on, for the library

    @property
    def weapon_names(self) -> list[str]:
        return [weapon.name for weapon in self.weapons]

    @property
    def default_weapon(self) -> Weapon:
        return self.weapons[0] if self.weapons else UNARMED

    def weapon_for_action(self, taken: int) -> str:
        return step_of(self.routine, taken) or self.default_weapon.name

    @property
    def actions(self) -> int:
        return self.attacks

    @property
    def tie_break(self) -> tuple[int, ...]:
        return (self.init_mod,)


def armor_class(who: Combatant) -> int | None:
    """AC with its effects, or None for someone who has no AC, even in cover."""
    assert isinstance(who.sheet, PlainSheet)
    if who.sheet.ac is None:
        return None
    return who.sheet.ac + bonus(who, "ac")


def new_sheet(label: str, given: Args) -> Rule[PlainSheet]:
    fields: dict[str, Any] = dict(given)
    fields |= yield from first_hit_points(label, given)
    if parse_dice(str(given["hp"])).sides:
        fields.setdefault("hit_dice", given["hp"])
    sheet = PlainSheet.model_validate(fields)
    routine = tuple(need(sheet.weapons, name, label).name for name in sheet.routine)
    return sheet.but(routine=routine)


def edit_sheet(scene: Scene[PlainSheet], who: str, given: Args) -> Rule[None]:
    stood = scene[who].status == "ok"
    hit_points = yield from edited_hit_points(scene, who, given)
    yield Changed(who=who, fields={**given, **hit_points})
    if stood and scene[who].status != "ok":
        yield Fact(kind="down", who=who)
        yield say(scene.name(who), Span(" is out.", "bad"), joins=True)


def weapon_numbers(weapon: Weapon) -> str:
    """A weapon's numbers, such as `+4 1d8+2 slashing`. A bonus of 0 is left out."""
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
