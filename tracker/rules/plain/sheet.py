"""A combatant's numbers, and the fields and commands that set them."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tracker.core.commands import Args, Param, flag, number
from tracker.core.dice import parse_dice
from tracker.core.hit_points import HP, MAX_HP, TEMP_HP, HitPointSheet, first_hit_points
from tracker.core.initiative import INIT_MOD
from tracker.core.items import ITEM_NAME, Item, Items, need, weapon_command
from tracker.core.limits import MAX_ITEMS
from tracker.core.modifiers import bonus
from tracker.core.powers import PoweredSheet
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.routines import step_of
from tracker.core.scene import Rule
from tracker.core.state import Combatant, Status
from tracker.core.values import (
    Count,
    DiceText,
    Name,
    Number,
    between,
    checked,
    or_none,
    read_dice,
    read_name,
    read_number,
)
from tracker.rules.plain.save_kinds import parse_saves, read_kind, read_saves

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


def _joined(value: Any) -> Any:
    is_text = isinstance(value, list | tuple) and all(type(x) is str for x in value)
    return ",".join(value) if is_text else value


def _read_types(text: str) -> str:
    return ",".join(_parse_types(text)) or "none"


def _usual_spellings(saves: dict[str, int]) -> dict[str, int]:
    return {read_kind(kind): number for kind, number in saves.items()}


DamageTypes = Annotated[Items[Name], checked(_parse_types), BeforeValidator(_joined)]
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


class Weapon(Item):
    bonus: Annotated[int, checked(read_number)] = 0
    damage: DiceText | None = None
    type: Name | None = None  # the damage type, such as fire
    plus: DiceText | None = None  # a second part of each hit
    plus_type: Name | None = None
    magic: bool = False
    highest: bool = False  # only the highest damage die counts

    @property
    def numbers(self) -> str:
        """The weapon's numbers: `+4 1d8+2 slashing`. A bonus of 0 is left out."""
        bonus = f"{self.bonus:+}" if self.bonus else ""
        words = [bonus, self.damage or "no damage", self.type]
        if self.plus:
            words += [f"plus {self.plus}", self.plus_type]
        words += [key for key in ("magic", "highest") if getattr(self, key)]
        return " ".join(filter(None, words))

    @property
    def announcement(self) -> str:
        return f"has {self.name} ({self.numbers})"


UNARMED = Weapon(name="unarmed", damage="1d4")


class PlainSheet(HitPointSheet, PoweredSheet):
    ac: Number | None = None
    armor: Count = 0
    init_mod: Number = 0
    attacks: Annotated[int, Field(ge=1, le=MAX_ITEMS)] = 1
    weapons: Items[Weapon] = ()
    routine: Items[Name] = ()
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


def sheet_of(who: Combatant) -> PlainSheet:
    assert isinstance(who.sheet, PlainSheet)
    return who.sheet


def armor_class(who: Combatant) -> int | None:
    """AC with its effects, or None for someone who has no AC, even in cover."""
    ac = sheet_of(who).ac
    return None if ac is None else ac + bonus(who, "ac")


def new_sheet(label: str, fields: Args) -> Rule[PlainSheet]:
    values: dict[str, Any] = dict(fields)
    values |= yield from first_hit_points(label, fields)
    if parse_dice(str(fields["hp"])).sides:
        values.setdefault("hit_dice", fields["hp"])
    sheet = PlainSheet.model_validate(values)
    routine = tuple(need(sheet.weapons, name, label).name for name in sheet.routine)
    return sheet.but(routine=routine)


WEAPON = weapon_command(
    Weapon,
    ITEM_NAME,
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
    example="weapon Meg sword bonus=+4 damage=1d8+2 type=slashing",
)
