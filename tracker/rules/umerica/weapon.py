"""JOINED: say what this module is."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from tracker.core.limits import MAX_NUMBER
from tracker.core.values import (
    Count,
    DiceText,
    Frozen,
    Name,
    Number,
    checked,
    pick,
    read_name,
    read_number,
)
from tracker.rules.umerica.chain import Die

# JOINED rules.umerica.save_kinds: The three saving throws, by name.


SAVE_KINDS = ("fortitude", "reflex", "will")


def short_save(kind: str | None) -> str:
    """As a sheet prints it."""
    return {"fortitude": "Fort", "reflex": "Ref"}.get(kind or "", "Will")


def read_save_kind(text: str) -> str:
    return pick("save", text, SAVE_KINDS)


SaveKind = Annotated[Literal["fortitude", "reflex", "will"], checked(read_save_kind)]


# JOINED rules.umerica.time_units: The units in which a rider's effect lasts.


TimeUnit = Literal["rounds", "minutes", "turns", "hours", "days"]
TIME_UNITS: tuple[TimeUnit, ...] = get_args(TimeUnit)

# A round is ten seconds. The longer units outlast a fight, so they are not counted.
ROUNDS_IN = {"rounds": 1, "minutes": 6}


def in_words(amount: str, unit: TimeUnit) -> str:
    return f"{amount} {unit.removesuffix('s') if amount == '1' else unit}"


# JOINED rules.umerica.weapon: A weapon.


class Weapon(Frozen):
    name: Annotated[str, checked(read_name)]
    bonus: Annotated[int, checked(read_number)] = 0
    damage: DiceText | None = None
    type: Name | None = None  # of its damage
    two_handed: bool = False
    missile: bool = False
    ammo: Count | None = None
    max_ammo: Count | None = None
    shots: Annotated[int, Field(ge=1, le=MAX_NUMBER)] = 1  # spent by each attack
    die: Die | None = None  # instead of the wielder's action die
    free: bool = False  # spends no action
    off_hand: bool = False
    # A rider: the save that a hit calls for, and what failing it brings.
    save: SaveKind | None = None
    dc: Number | None = None
    fail: Name | None = None
    fail_rounds: DiceText | None = None  # how long `fail` lasts, if not until cleared
    fail_unit: TimeUnit = "rounds"  # of `fail_rounds`
    fail_damage: DiceText | None = None

    @model_validator(mode="before")
    @classmethod
    def _loaded(cls, fields: Any) -> Any:
        """Either of `ammo` and `max_ammo` alone means a full weapon."""
        if not isinstance(fields, dict):
            return fields
        if fields.get("max_ammo") is None:
            return fields | {"max_ammo": fields.get("ammo")}
        if fields.get("ammo") is None:
            return fields | {"ammo": fields["max_ammo"]}
        return fields

    @model_validator(mode="after")
    def _lawful(self) -> Self:
        if fault := self._ammunition_fault() or self._rider_fault():
            raise ValueError(fault)
        return self

    def _ammunition_fault(self) -> str:
        if self.ammo is None or self.max_ammo is None:
            return ""
        if self.ammo > self.max_ammo:
            return f"{self.name} holds {self.max_ammo}: raise max_ammo, or lower ammo"
        if self.shots > self.max_ammo:
            return (
                f"{self.name} holds {self.max_ammo} and spends {self.shots} on each "
                "attack, so it could never fire: give more ammo or max_ammo"
            )
        return ""

    def _rider_fault(self) -> str:
        has_rider = self.save or self.dc is not None or self.fail or self.fail_damage
        if has_rider and (self.save is None or self.dc is None):
            return f"{self.name}'s rider needs save= and dc=, as in save=fort dc=13"
        if self.fail_rounds and not self.fail:
            return (
                "fail_rounds= is how long fail= lasts: give fail=poisoned or the like"
            )
        return ""

    @property
    def can_fire(self) -> bool:
        return self.ammo is None or self.ammo >= self.shots

    def traits(self) -> list[str]:
        """All that sets it apart, in a GM's words."""
        traits = {
            f"{self.type}": self.type,
            f"{self.ammo}/{self.max_ammo} shots": self.ammo is not None,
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

    def reloaded(self) -> Self:
        return self.but(ammo=self.max_ammo)


UNARMED = Weapon.model_construct(name="unarmed", damage="1d3")
