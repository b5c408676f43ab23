"""What a sheet lists: pieces of armor, weapons and spells.

Each model refuses a combination that the rules forbid, whether it comes from a command
or from a file.
"""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from tracker.core.commands import Args
from tracker.core.items import Item
from tracker.core.limits import MAX_NUMBER
from tracker.core.powers import Caught, Power
from tracker.core.values import (
    Count,
    DiceText,
    Name,
    Number,
    checked,
    pick,
    read_number,
)
from tracker.rules.umerica.dice_chain import CHAIN, Die, sides_of, step_of

MOST_WORN_STEPS = 3


def _rating_fields(text: str) -> dict[str, Any]:
    """Turns a typed rating (`2`, `d6`, `ablative` or `shield`) into fields."""
    rating = text.strip().lower()
    if rating in ("ablative", "shield"):
        return {"kind": rating, "rating": 0}
    if rating in (f"d{sides}" for sides in CHAIN):
        return {"rating": step_of(sides_of(rating)), "printed": True}
    if rating.isdecimal() and len(rating) < 9:
        return {"rating": int(rating)}
    raise ValueError("a rating is a number, ablative or shield")


class Piece(Item):
    """One piece of armor.

    A rated piece adds its `rating` in steps to the Armor Die. Damage lowers the rating,
    and `max_rating` is what it was when whole. An ablative or a shield has no rating,
    and can be given up to spare a rated piece. Only a `special` piece may have its own
    soak or fumble steps, or add to AC without being a shield.
    """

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
        """Fills in what a rating implies. A piece entered at 0 is an ablative."""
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
        name = self.name
        most, way_out = MOST_WORN_STEPS, "natural or special"
        if self.natural or self.printed:
            most, way_out = len(CHAIN), "special"
        own_ac = self.ac and self.kind != "shield"
        has_own_rules = own_ac or self.soak or self.no_stack or self.fumble is not None
        if self.max_rating > most and not self.special:
            fault = f"{name} can be rated {most} at most, unless it is marked {way_out}"
        elif self.rating > self.max_rating:
            fault = f"{name} cannot be rated above its max_rating of {self.max_rating}"
        elif self.feeble and self.impervious:
            fault = f"{name} cannot be both feeble and impervious"
        elif self.kind != "rated" and (self.natural or self.max_rating):
            fault = f"{name} is {self.kind}, so it has no rating and cannot be natural"
        elif has_own_rules and not self.special:
            fault = (
                f"mark {name} special to give it its own ac, soak, fumble or no_stack"
            )
        else:
            return self
        raise ValueError(fault)

    @property
    def ac_bonus(self) -> int:
        """What the piece adds to AC: its `ac` if given, or else 1 for a shield."""
        if self.ac is not None:
            return self.ac
        return int(self.kind == "shield")

    @property
    def damaged(self) -> bool:
        return self.destroyed or self.rating < self.max_rating

    def worn_to(self, rating: int, *, destroyed: bool = False) -> Self:
        return self.but(rating=rating, destroyed=destroyed)

    def restored(self) -> Self:
        return self.worn_to(self.max_rating)

    def written(self) -> dict[str, Any]:
        """The fewest fields from which `wear` or a TOML file makes this piece again."""
        fields = self.model_dump(exclude_defaults=True, exclude={"kind"})
        if self.rating == self.max_rating:
            fields.pop("max_rating", None)
        if self.kind != "rated":
            return {"name": self.name, "rating": self.kind} | fields
        fields.pop("destroyed", None)
        return {"name": self.name, "rating": self.rating} | fields


SAVE_KINDS = ("fortitude", "reflex", "will")


def short_save(kind: str | None) -> str:
    """A saving throw as a stat block prints it: Fort, Ref or Will."""
    return {"fortitude": "Fort", "reflex": "Ref"}.get(kind or "", "Will")


def read_save_kind(text: str) -> str:
    return pick("save", text, SAVE_KINDS)


SaveKind = Annotated[Literal["fortitude", "reflex", "will"], checked(read_save_kind)]
TimeUnit = Literal["rounds", "minutes", "turns", "hours", "days"]
TIME_UNITS: tuple[TimeUnit, ...] = get_args(TimeUnit)
# A round is ten seconds. The longer units outlast a fight, so they are not counted.
ROUNDS_IN = {"rounds": 1, "minutes": 6}


def in_words(amount: str, unit: TimeUnit) -> str:
    """A length of time, such as "1 minute" or "1d4 rounds"."""
    return f"{amount} {unit.removesuffix('s') if amount == '1' else unit}"


class Weapon(Item):
    """A weapon, or a natural attack such as a bite.

    A weapon may carry a rider, such as poison. With `save=fort dc=13 fail=paralyzed`, a
    wounded target is paralyzed unless they make a DC 13 Fortitude save.
    """

    bonus: Annotated[int, checked(read_number)] = 0
    damage: DiceText | None = None
    type: Name | None = None  # the damage type, such as fire
    two_handed: bool = False
    missile: bool = False
    ammo: Count | None = None
    max_ammo: Count | None = None
    uses: Name | None = None  # the owner's counter that `reload` draws on
    shots: Annotated[int, Field(ge=1, le=MAX_NUMBER)] = 1  # spent by each attack
    die: Die | None = None  # instead of the wielder's action die
    free: bool = False  # spends no action
    off_hand: bool = False
    # A rider: the save that a hit calls for, and what failing it brings.
    save: SaveKind | None = None
    dc: Number | None = None
    fail: Name | None = None
    fail_rounds: DiceText | None = None  # how long `fail` lasts; None is until cleared
    fail_unit: TimeUnit = "rounds"  # the unit of `fail_rounds`
    fail_damage: DiceText | None = None

    @model_validator(mode="before")
    @classmethod
    def _loaded(cls, fields: Any) -> Any:
        """Loads a weapon fully if only one of `ammo` and `max_ammo` is given."""
        if not isinstance(fields, dict):
            return fields
        if fields.get("max_ammo") is None:
            return fields | {"max_ammo": fields.get("ammo")}
        if fields.get("ammo") is None:
            return fields | {"ammo": fields["max_ammo"]}
        return fields

    @model_validator(mode="after")
    def _lawful(self) -> Self:
        name, holds = self.name, self.max_ammo
        has_rider = self.save or self.dc is not None or self.fail or self.fail_damage
        if holds is None and self.uses:
            fault = f"{name} needs ammo= to use {self.uses}: a bow has ammo=1"
        elif holds is not None and (self.ammo or 0) > holds:
            fault = f"{name} holds {holds}: raise max_ammo, or lower ammo"
        elif holds is not None and self.shots > holds:
            fault = f"{name} holds {holds} and spends {self.shots} on each attack, "
            fault += "so it could never fire: give more ammo or max_ammo"
        elif has_rider and (self.save is None or self.dc is None):
            fault = f"{name}'s rider needs save= and dc=, as in save=fort dc=13"
        elif self.fail_rounds and not self.fail:
            fault = (
                "fail_rounds= is how long fail= lasts: give fail=poisoned or the like"
            )
        else:
            return self
        raise ValueError(fault)

    def revised(self, given: Args) -> Self:
        """`ammo=6` alone also makes it hold 6, and `save=none` takes the rider off."""
        fields = {**dict(self), **given}
        if "ammo" in given and "max_ammo" not in given:
            fields["max_ammo"] = given["ammo"]
        elif "max_ammo" in given and "ammo" not in given:
            holds = given["max_ammo"]
            if holds is None or holds < (self.ammo or 0):
                fields["ammo"] = holds
        if fields["max_ammo"] is None and "uses" not in given:
            fields["uses"] = None
        if "save" in given and given["save"] is None:
            fields |= dict.fromkeys(("dc", "fail", "fail_rounds", "fail_damage"))
        if "fail" in given and given["fail"] is None:
            fields["fail_rounds"] = None
        if not fields["fail_rounds"]:
            fields["fail_unit"] = "rounds"
        return self.model_validate(fields)

    @property
    def announcement(self) -> str:
        numbers = ", ".join([self.damage or "no damage", *self.traits()])
        return f"has {self.name} {self.bonus:+} ({numbers})"

    @property
    def can_fire(self) -> bool:
        return self.ammo is None or self.ammo >= self.shots

    @property
    def load(self) -> str:
        """The ammunition, such as `4/6`, or "" for a weapon that takes none."""
        return "" if self.ammo is None else f"{self.ammo}/{self.max_ammo}"

    def traits(self) -> list[str]:
        """The weapon's notable features, such as ["4/6 shots", "two-handed"]."""
        traits = {
            f"{self.type}": self.type,
            f"{self.load} shots": self.load,
            f"uses {self.uses}": self.uses,
            f"fires {self.shots}": self.shots > 1,
            "missile": self.missile and self.ammo is None,
            "two-handed": self.two_handed,
            "off hand": self.off_hand,
            f"on a {self.die}": self.die,
            "free": self.free,
            self._rider(): self.save,
        }
        return [word for word, holds in traits.items() if holds]

    def _rider(self) -> str:
        save = f"{short_save(self.save)} {self.dc}"
        effect = self.fail
        if self.fail_rounds:
            effect = f"{self.fail} for {in_words(self.fail_rounds, self.fail_unit)}"
        failure = " and ".join(filter(None, (effect, self.fail_damage)))
        return f"{save} or {failure}" if failure else save

    def restored(self) -> Self:
        return self.but(ammo=self.max_ammo)

    def written(self) -> dict[str, Any]:
        implied = {"max_ammo"} if self.ammo == self.max_ammo else None
        return self.model_dump(exclude_defaults=True, exclude=implied)


UNARMED = Weapon(name="unarmed", damage="1d3")


class UmericaPower(Power):
    save: SaveKind | None = None

    @property
    def save_name(self) -> str:
        return short_save(self.save)

    @model_validator(mode="after")
    def _has_dc(self) -> Self:
        if self.save and self.dc is None:
            raise ValueError(f"{self.name}'s save needs a DC, as in save=fort dc=13")
        return self


HIGHEST_SPELL_LEVEL = 9


class Spell(Item):
    """A spell that a caster knows. A `lost` spell comes back with a rest."""

    level: Annotated[int, Field(ge=1, le=HIGHEST_SPELL_LEVEL)] = 1
    bonus: Number = 0
    damage: DiceText | None = None
    type: Name | None = None  # the damage type, such as fire
    save: SaveKind | None = None
    half: bool = False  # a successful save takes half, not none
    targets: Caught = 1  # how many the simulator catches in it
    lost: bool = False

    @model_validator(mode="after")
    def _lawful(self) -> Self:
        if self.half and not self.save:
            raise ValueError(
                f"half says what a save against {self.name} does: give save=reflex too"
            )
        return self

    @property
    def dc(self) -> int:
        """The lowest spell check that casts the spell: 12 at level 1, 14 at level 2."""
        return 10 + 2 * self.level

    @property
    def announcement(self) -> str:
        numbers = ", ".join([f"level {self.level}", *self.traits()])
        return f"knows {self.name} ({numbers})"

    def restored(self) -> Self:
        return self.but(lost=False)

    def traits(self) -> list[str]:
        """The spell's notable features, such as ["3d6 fire", "Ref for half"]."""
        for_half = " for half" if self.half else ""
        traits = {
            f"{self.bonus:+}": self.bonus,
            f"{self.damage} {self.type or ''}".rstrip(): self.damage,
            f"{short_save(self.save)}{for_half}": self.save,
        }
        return [word for word, holds in traits.items() if holds]
