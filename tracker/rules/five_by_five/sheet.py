"""A Five by Five combatant's numbers, and the fields of `add` and `set`."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from tracker.core.commands import Param, number
from tracker.core.items import Item, Items
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import is_a_marker
from tracker.core.state import Combatant, Sheet, Status
from tracker.core.values import Count, Name, between, checked, pick, read_flag
from tracker.rules.five_by_five.ranks import RANKS, read_rank

Rank = Annotated[str, checked(read_rank)]
_STYLES = ("normal", "sword-and-board")
_DEFENDS = ("ask", "always", "never")
BASIC_TRAITS = ("attack", "defend", "interrupt", "resist")


def _read_style(text: str) -> str:
    if text.casefold() == "none":
        return "normal"
    return pick("style", "-".join(text.split()), _STYLES)


Style = Annotated[Literal["normal", "sword-and-board"], checked(_read_style)]


class Ranked(Item):
    """Anything with a name and a rank: a trait or a weapon."""

    rank: Rank = "Un"


class Weapon(Ranked):
    type: Name | None = None  # the damage type, such as fire

    @property
    def announcement(self) -> str:
        return f"has {self.name} ({self.rank}W)"


UNARMED = Weapon(name="unarmed", rank="Un")


class FiveSheet(Sheet):
    attack: Rank = "Un"
    defend: Rank = "Un"
    interrupt: Rank = "Un"
    resist: Rank = "Un"
    armor: Rank = "Un"
    wounds: Count = 0
    out_at: Annotated[int, Field(ge=1, le=MAX_NUMBER)] = 4
    karma: Count = 0
    style: Style = "normal"
    defends: Literal["ask", "always", "never"] = "ask"
    defenses_left: Count = 1
    can_act: bool = True  # False once a defense has spent the next action
    weapons: Items[Weapon] = ()
    traits: Items[Ranked] = ()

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
    def default_weapon(self) -> Weapon:
        return self.weapons[0] if self.weapons else UNARMED

    @property
    def sword_and_board(self) -> bool:
        return self.style == "sword-and-board"

    @property
    def ranks(self) -> dict[str, str]:
        """The rank of every trait by its name, the four basic ones first."""
        basic = {name: getattr(self, name) for name in BASIC_TRAITS}
        return basic | {trait.name: trait.rank for trait in self.traits}


def sheet_of(who: Combatant) -> FiveSheet:
    """A combatant's sheet. Refuses a marker, which has none."""
    if not isinstance(who.sheet, FiveSheet):
        raise is_a_marker(who)
    return who.sheet


def rank_param(name: str, help: str, *, first: bool = False) -> Param:
    return Param(name, help, read_rank, hints=lambda *_: RANKS, first=first)


RANK = replace(rank_param("rank", "Un to Le"), place="position", required=True)
SHIFT = number("shift", "ranks up or down the ladder", seat="any", label="Ranks")
FIELDS = (
    rank_param("attack", "the Attack rank, Un to Le", first=True),
    rank_param("defend", "the Defend rank", first=True),
    rank_param("armor", "the armor's rank", first=True),
    Param(
        "out_at",
        "wounds that put them out; a peon's is 1",
        between(1),
        label="Out at",
        first=True,
    ),
    rank_param("interrupt", "the Interrupt rank"),
    rank_param("resist", "the Resist rank"),
    Param("karma", "points of Karma", between(0), label="Karma", changed_by="burn"),
    Param(
        "style",
        "sword-and-board defends for free",
        _read_style,
        hints=lambda *_: _STYLES,
    ),
    Param("defends", "always, never, or ask when hit", choices=_DEFENDS),
    Param("wounds", "wounds taken so far", between(0), changed_by="damage or heal"),
    Param(
        "defenses_left", "defenses left this round", between(0), label="Defenses left"
    ),
    Param(
        "can_act",
        "no if defending has used up their next action",
        read_flag,
        hints=lambda *_: ("yes", "no"),
    ),
)
