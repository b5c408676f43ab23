"""A piece of armor."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from tracker.core.values import Count, Frozen, Number, checked, read_name
from tracker.rules.umerica.chain import CHAIN, sides_of, step_of

MOST_WORN_STEPS = 3


def _rating_fields(text: str) -> dict[str, Any]:
    """A rating as `wear` takes it: a number, a die, `ablative` or `shield`."""
    rating = text.strip().lower()
    if rating in ("ablative", "shield"):
        return {"kind": rating, "rating": 0}
    if rating in (f"d{sides}" for sides in CHAIN):
        return {"rating": step_of(sides_of(rating)), "printed": True}
    if rating.isdecimal() and len(rating) < 9:
        return {"rating": int(rating)}
    raise ValueError("a rating is a number, ablative or shield")


class Piece(Frozen):
    """`rating` is what is left of `max_rating`. An ablative or a shield has neither."""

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
        if not isinstance(fields, dict):
            return fields
        fields = dict(fields)
        if isinstance(fields.get("rating"), str):
            fields |= _rating_fields(fields["rating"])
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
        if fault := self._fault():
            raise ValueError(fault)
        return self

    def _fault(self) -> str:
        name = self.name
        if self.natural or self.printed:
            most = len(CHAIN)
            way_out = "special"
        else:
            most = MOST_WORN_STEPS
            way_out = "natural or special"
        if self.max_rating > most and not self.special:
            return f"{name} can be rated {most} at most, unless it is marked {way_out}"
        if self.rating > self.max_rating:
            return f"{name} cannot be rated above its max_rating of {self.max_rating}"
        if self.feeble and self.impervious:
            return f"{name} cannot be both feeble and impervious"
        if self.kind != "rated" and (self.natural or self.max_rating):
            return f"{name} is {self.kind}, so it has no rating and cannot be natural"
        if self._has_own_rules() and not self.special:
            return (
                f"mark {name} special to give it its own ac, soak, fumble or no_stack"
            )
        return ""

    def _has_own_rules(self) -> bool:
        own_ac = self.ac and self.kind != "shield"
        return bool(own_ac or self.soak or self.no_stack or self.fumble is not None)

    @property
    def ac_bonus(self) -> int:
        if self.ac is not None:
            return self.ac
        return int(self.kind == "shield")

    @property
    def damaged(self) -> bool:
        return self.destroyed or self.rating < self.max_rating

    def worn_to(self, rating: int, *, destroyed: bool = False) -> Self:
        return self.but(rating=rating, destroyed=destroyed)

    def mended(self) -> Self:
        return self.worn_to(self.max_rating)
