"""A combatant's numbers, and the fields and commands that set them."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, flag, number, word
from tracker.core.dice import parse_dice
from tracker.core.events import Changed
from tracker.core.hit_points import HP, MAX_HP, TEMP_HP, HitPointSheet, first_hit_points
from tracker.core.initiative import INIT_MOD
from tracker.core.items import find, need, put
from tracker.core.limits import MAX_ITEMS
from tracker.core.modifiers import bonus
from tracker.core.powers import PoweredSheet
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.routines import give_routine, read_routine, routine_command, step_of
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, Status
from tracker.core.text import say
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
from tracker.rules.plain.save_kinds import (
    parse_saves,
    read_kind,
    read_saves,
    spell_saves,
)

# Marks a resistance that gives way to magic, as in `nonmagical slashing`.
NONMAGICAL = "nonmagical"
# The sheet's lists of damage types, each with its scale and its name in the log.
DEFENSES = {
    "resist": ("half", "resistance"),
    "immune": ("none", "immunity"),
    "vulnerable": ("double", "vulnerability"),
}
MAGIC = flag("magic", "gets past a resistance to nonmagical damage")
_BOTH_ACS = re.compile(r"[-+−–]?[0-9]+\s*\[\s*([0-9]+)\s*\]")


def read_ac(text: str) -> int:
    """An ascending AC. Of an old-school pair such as `5 [14]` it is the second."""
    both = _BOTH_ACS.fullmatch(text.strip())
    return read_number(both[1] if both else text)


def _parse_types(text: str) -> list[str]:
    """Reads `fire, non-magical slashing` or `none`."""
    text = re.sub(r"non-?magic(?:al)?[\s:_-]*", f"{NONMAGICAL} ", text.casefold())
    types = (" ".join(part.split()) for part in re.split("[,;]", text))
    return [
        read_name(name) for name in dict.fromkeys(types) if name not in ("", "none")
    ]


def _read_types(text: str) -> str:
    return ",".join(_parse_types(text)) or "none"


def _joined(value: Any) -> Any:
    is_text = isinstance(value, list | tuple) and all(type(x) is str for x in value)
    return ",".join(value) if is_text else value


def _usual_spellings(saves: dict[str, int]) -> dict[str, int]:
    return {read_kind(kind): number for kind, number in saves.items()}


DamageTypes = Annotated[
    tuple[Name, ...],
    Field(max_length=MAX_ITEMS),
    checked(_parse_types),
    BeforeValidator(_joined),
]
SaveNumbers = Annotated[
    dict[Name, Number],
    Field(max_length=MAX_ITEMS),
    checked(parse_saves),
    AfterValidator(_usual_spellings),
]

FIELDS = (
    HP,
    Param(
        "ac",
        "ascending AC; with none, every attack hits",
        or_none(read_ac),
        label="AC",
        changed_by="effect",
        first=True,
    ),
    Param("armor", "points taken off the damage of each blow", between(0), first=True),
    INIT_MOD,
    Param(
        "attacks",
        "how many attacks they make in a turn",
        between(1, MAX_ITEMS),
        first=True,
    ),
    MAX_HP,
    TEMP_HP,
    Param("saves", "bonuses as dex+4,con+7; targets as death12,breath15", read_saves),
    Param(
        "resist",
        "damage types that do half, such as cold,nonmagical slashing",
        _read_types,
    ),
    Param("immune", "damage types that do no harm", _read_types),
    Param("vulnerable", "damage types that do double", _read_types),
    Param(
        "morale",
        "they stay and fight on a 2d6 roll at or under this",
        or_none(between(2, 12)),
    ),
)


class Weapon(Frozen):
    name: Annotated[str, checked(read_name)]
    bonus: Annotated[int, checked(read_number)] = 0
    damage: DiceText | None = None
    type: Name | None = None  # the damage type, such as fire
    plus: DiceText | None = None  # a second part of each hit
    plus_type: Name | None = None
    magic: bool = False
    highest: bool = False  # only the highest damage die counts


UNARMED = Weapon(name="unarmed", damage="1d4")


class PlainSheet(HitPointSheet, PoweredSheet):
    ac: Number | None = None
    armor: Count = 0
    init_mod: Number = 0
    attacks: Annotated[int, Field(ge=1, le=MAX_ITEMS)] = 1
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=MAX_ITEMS)] = ()
    routine: Annotated[tuple[Name, ...], Field(max_length=MAX_ITEMS)] = ()
    hit_dice: DiceText | None = None  # what `hp` was rolled on, for the library
    saves: SaveNumbers = {}
    resist: DamageTypes = ()
    immune: DamageTypes = ()
    vulnerable: DamageTypes = ()
    morale: Number | None = None
    # What 0 hit points mean now. `rule zero=` decides it as they are reached.
    at_zero: Literal["out", "dying", "stable", "dead", "ok"] = "out"
    death_successes: Count = 0
    death_failures: Count = 0

    @property
    def status(self) -> Status:
        if self.hp:
            return "ok"
        return "out" if self.at_zero == "stable" else self.at_zero

    @property
    def beyond_reach(self) -> bool:
        return not self.hp and self.at_zero in ("out", "dead")

    @property
    def clings_to_life(self) -> bool:
        return not self.hp and self.at_zero == "dying"

    def scales_of(self, damage_type: str, *, magic: bool) -> list[tuple[str, str]]:
        if not (self.resist or self.immune or self.vulnerable):
            return []
        names = {damage_type}
        if not magic:
            names |= {f"{NONMAGICAL} {damage_type}", NONMAGICAL}
        return [
            scale
            for key, scale in DEFENSES.items()
            if not names.isdisjoint(getattr(self, key))
        ]

    def as_typed(self) -> dict[str, str | None]:
        """The fields that hold several values, as `set` takes them."""
        lists = {key: ",".join(getattr(self, key)) or None for key in DEFENSES}
        return {**lists, "saves": spell_saves(self.saves) or None}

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


def weapon_numbers(weapon: Weapon) -> str:
    """A weapon's numbers, such as `+4 1d8+2 slashing`. A bonus of 0 is left out."""
    bonus = f"{weapon.bonus:+}" if weapon.bonus else ""
    words = [bonus, weapon.damage or "no damage", weapon.type]
    if weapon.plus:
        words += [f"plus {weapon.plus}", weapon.plus_type]
    words += [key for key in ("magic", "highest") if getattr(weapon, key)]
    return " ".join(filter(None, words))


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
        word("name", "a new name, or one of theirs to change"),
        number("bonus", "added to the attack roll", label="To hit"),
        Param("damage", "dice, such as 1d6+2", or_none(read_dice)),
        DAMAGE_TYPE,
        Param("plus", "a second part of each hit, such as 1d6", or_none(read_dice)),
        Param(
            "plus_type",
            "the damage type of the second part, such as fire",
            DAMAGE_TYPE.read,
        ),
        MAGIC,
        flag("highest", "only the highest damage die counts"),
    ),
    rule=_arm,
    edits=True,
    example="weapon Meg sword bonus=+4 damage=1d8+2 type=slashing",
)
ROUTINE = routine_command(_set_routine)
