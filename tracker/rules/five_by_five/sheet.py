"""A Five by Five combatant's numbers."""

from typing import Annotated, Literal

from pydantic import Field

from tracker.core.errors import MAX_ITEMS, MAX_NUMBER
from tracker.core.state import Sheet, Status
from tracker.core.values import Count, Frozen, checked, pick, read_name
from tracker.rules.five_by_five.ranks import read_rank

Rank = Annotated[str, checked(read_rank)]
STYLES = ("normal", "sword-and-board")
BASIC_TRAITS = ("attack", "defend", "interrupt", "resist")


def read_style(text: str) -> str:
    return pick(
        "style",
        "normal" if text.casefold() == "none" else "-".join(text.split()),
        STYLES,
    )


class Ranked(Frozen):
    """A weapon or a trait."""

    name: Annotated[str, checked(read_name)]
    rank: Rank = "Un"


UNARMED = Ranked.model_construct(name="unarmed", rank="Un")


class FiveSheet(Sheet):
    attack: Rank = "Un"
    defend: Rank = "Un"
    interrupt: Rank = "Un"
    resist: Rank = "Un"
    armor: Rank = "Un"
    wounds: Count = 0
    out_at: Annotated[int, Field(ge=1, le=MAX_NUMBER)] = 4
    karma: Count = 0
    style: Annotated[Literal["normal", "sword-and-board"], checked(read_style)] = (
        "normal"
    )
    defenses_left: Count = 1
    can_act: bool = True  # False once a defense has spent the next action
    weapons: Annotated[tuple[Ranked, ...], Field(max_length=MAX_ITEMS)] = ()
    traits: Annotated[tuple[Ranked, ...], Field(max_length=MAX_ITEMS)] = ()

    @property
    def status(self) -> Status:
        return "out" if self.wounds >= self.out_at else "ok"

    @property
    def health(self) -> tuple[int, int]:
        return max(0, self.out_at - self.wounds), self.out_at

    @property
    def weapon_names(self) -> list[str]:
        return [weapon.name for weapon in self.weapons]

    @property
    def sword_and_board(self) -> bool:
        return self.style == "sword-and-board"

    @property
    def ranks(self) -> dict[str, str]:
        """Every trait by name."""
        return {name: getattr(self, name) for name in BASIC_TRAITS} | {
            t.name: t.rank for t in self.traits
        }
