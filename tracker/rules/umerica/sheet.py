"""An Umerica combatant's numbers."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tracker.core.dice import parse_dice
from tracker.core.errors import MAX_ITEMS
from tracker.core.state import Sheet, Status
from tracker.core.values import (
    Count,
    DiceText,
    Frozen,
    Name,
    Number,
    checked,
    read_name,
    read_number,
)
from tracker.rules.umerica.chain import (
    CHAIN,
    read_action_dice,
    read_die,
    sides_of,
    step_of,
)

Die = Annotated[str, checked(read_die)]
MOST_WORN_STEPS = 3


def ability_modifier(score: int) -> int:
    return sum(score >= threshold for threshold in (4, 6, 9, 13, 16, 18)) - 3


class Weapon(Frozen):
    name: Annotated[str, checked(read_name)]
    bonus: Annotated[int, checked(read_number)] = 0
    damage: DiceText | None = None
    two_handed: bool = False


UNARMED = Weapon.model_construct(
    name="unarmed", bonus=0, damage="1d3", two_handed=False
)


class Piece(Frozen):
    """A piece of armor. `rating` is what is left of `max_rating`; both are 0 for an ablative or a shield."""

    name: Annotated[str, checked(read_name)]
    kind: Literal["rated", "ablative", "shield"] = "rated"
    rating: Count = 0
    max_rating: Count = 0
    destroyed: bool = False
    feeble: bool = False
    impervious: bool = False
    natural: bool = False
    special: bool = False
    printed: bool = False  # stands for a stat block's whole Armor Die
    ac: Number | None = None
    soak: Count = 0
    fumble: Count | None = None
    no_stack: bool = False

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, fields: Any) -> Any:
        """Accepts `rating` as `wear` takes it: a number, a die, `ablative` or `shield`."""
        if not isinstance(fields, dict):
            return fields
        fields = dict(fields)
        if isinstance(rating := fields.get("rating"), str):
            rating = rating.strip().lower()
            if rating in ("ablative", "shield"):
                fields |= {"kind": rating, "rating": 0}
            elif rating in (f"d{sides}" for sides in CHAIN):
                fields |= {"rating": step_of(sides_of(rating)), "printed": True}
            elif rating.isdecimal() and len(rating) < 9:
                fields["rating"] = int(rating)
            else:
                raise ValueError("a rating is a number, ablative or shield")
        if not fields.keys() & {"rating", "max_rating", "kind"}:
            raise ValueError("a piece needs a rating: 1 to 3, ablative or shield")
        fields.setdefault("max_rating", fields.get("rating", 0))
        if fields.get("kind", "rated") == "rated":
            if fields["max_rating"] == 0:
                fields["kind"] = "ablative"
            else:
                fields["destroyed"] = fields.get("rating", 0) == 0
        return fields

    @model_validator(mode="after")
    def _lawful(self) -> Self:
        most = len(CHAIN) if self.natural or self.printed else MOST_WORN_STEPS
        if self.max_rating > most and not self.special:
            way_out = "special" if most > MOST_WORN_STEPS else "natural or special"
            raise ValueError(
                f"{self.name} can be rated {most} at most, unless it is marked {way_out}"
            )
        if self.rating > self.max_rating:
            raise ValueError(
                f"{self.name} cannot be rated above its max_rating of {self.max_rating}"
            )
        if self.feeble and self.impervious:
            raise ValueError(f"{self.name} cannot be both feeble and impervious")
        if self.kind != "rated" and (self.natural or self.max_rating):
            raise ValueError(
                f"{self.name} is {self.kind}, so it has no rating and cannot be natural"
            )
        own_rules = (
            self.soak
            or self.fumble is not None
            or self.no_stack
            or (self.ac and self.kind != "shield")
        )
        if own_rules and not self.special:
            raise ValueError(
                f"mark {self.name} special to give it its own ac, soak, fumble or no_stack"
            )
        return self

    @property
    def ac_bonus(self) -> int:
        return int(self.kind == "shield") if self.ac is None else self.ac

    def worn_to(self, rating: int, *, destroyed: bool = False) -> Self:
        return self.but(rating=rating, destroyed=destroyed)


class UmericaSheet(Sheet):
    hp: Count
    max_hp: Annotated[int, Field(ge=1, le=1_000_000)]
    ref: Number = 0
    fort: Number = 0
    will: Number = 0
    ac: Number | None = None  # printed, less any shield
    ac_bonus: Number = 0
    init_mod: Number = 0
    level: Count = 0
    hd: Count = 0
    hit_dice: DiceText | None = (
        None  # what `hp` was rolled on, for copies from the library
    )
    strength: Count = 0
    agility: Count = 0
    stamina: Count = 0
    luck: Count = 0
    max_luck: Count = 0  # 0 for those who have no Luck score, such as monsters
    luck_die: Die | None = None
    arms: Count = 2
    deed: Die | None = None
    threat: Annotated[int, Field(ge=2, le=20)] = 20
    act: Annotated[str, checked(read_action_dice)] = "1d20"
    crit_die: DiceText = "1d4"
    crit_table: Name | None = None
    fumble_die: Die = "d4"  # this and the next are the printed ones, for plain DCC
    check_penalty: Number = 0
    surprised: bool = False
    dying_until: Count | None = None  # the last round in which healing is in time
    body_rolled: bool = False
    pieces: Annotated[tuple[Piece, ...], Field(max_length=MAX_ITEMS)] = ()
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=MAX_ITEMS)] = ()

    @property
    def status(self) -> Status:
        return "ok" if self.hp else "dead" if self.dying_until is None else "dying"

    @property
    def health(self) -> tuple[int, int]:
        return self.hp, self.max_hp

    @property
    def weapon_names(self) -> list[str]:
        return [weapon.name for weapon in self.weapons]

    @property
    def action_dice(self) -> tuple[int, ...]:
        return parse_dice(self.act).sides

    @property
    def actions(self) -> int:
        return len(self.action_dice)

    @property
    def tie_break(self) -> tuple[int, ...]:
        return self.agility, self.level or self.hd

    @property
    def luck_modifier(self) -> int:
        return ability_modifier(self.luck) if self.max_luck else 0

    @property
    def intact(self) -> list[Piece]:
        return [piece for piece in self.pieces if not piece.destroyed]

    @property
    def shields(self) -> list[Piece]:
        return [piece for piece in self.intact if piece.kind == "shield"]
