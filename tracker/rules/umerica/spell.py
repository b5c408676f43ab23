"""A spell that someone knows."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from tracker.core.values import DiceText, Frozen, Name, Number, checked, read_name
from tracker.rules.umerica.save_kinds import SaveKind, short_save

HIGHEST_SPELL_LEVEL = 9


class Spell(Frozen):
    name: Annotated[str, checked(read_name)]
    level: Annotated[int, Field(ge=1, le=HIGHEST_SPELL_LEVEL)] = 1
    bonus: Number = 0
    damage: DiceText | None = None
    type: Name | None = None  # of its damage
    save: SaveKind | None = None
    half: bool = False  # a successful save takes half, not none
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
        """The lowest spell check that casts it."""
        return 10 + 2 * self.level

    def traits(self) -> list[str]:
        """All that sets it apart, in a GM's words."""
        for_half = " for half" if self.half else ""
        traits = {
            f"{self.bonus:+}": self.bonus,
            f"{self.damage} {self.type or ''}".rstrip(): self.damage,
            f"{short_save(self.save)}{for_half}": self.save,
        }
        return [word for word, holds in traits.items() if holds]
