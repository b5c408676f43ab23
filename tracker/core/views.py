"""Plain data that a game hands to the screen and the importer, and the health bar."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any, Literal, NamedTuple

from tracker.core.state import Combatant
from tracker.core.text import Line, Span


class Column(NamedTuple):
    title: str
    width: int


class GearAction(NamedTuple):
    """A key in the gear editor. It opens the form of `verb`, filled in with `args`."""

    key: str
    label: str
    verb: str
    args: dict[str, Any]


class Gear(NamedTuple):
    """A row of the gear editor.

    With a `kind` it can be kept in the library, as `args` for that verb.
    """

    name: str
    row: Line
    actions: tuple[GearAction, ...]
    kind: str = ""
    args: dict[str, Any] | None = None


class Way(NamedTuple):
    """A way to attack, and the arguments of `attack` that choose it."""

    name: str
    args: Mapping[str, Any]


class Move(NamedTuple):
    """Something that one combatant can do: the command `verb`, begun with `args`."""

    name: str
    verb: str
    args: Mapping[str, Any]
    detail: str = ""
    # Whom the command's next argument that names combatants is, unless others are.
    aim: Literal["", "enemies", "ally"] = ""
    spent: bool = False  # its `tip` says how it can be used all the same
    tip: str = ""
    short_keys: Mapping[str, str] = {}  # words that stand for the command's keys


class Menu(NamedTuple):
    """What a command's key lists. The footer has the key only for one with `moves`."""

    help: str
    moves: Callable[[Combatant], Sequence[Move]]
    lacking: str  # after the name of one who has none
    at_once: bool = False  # an only move is made without a prompt


class Chore(NamedTuple):
    """A job between fights. It opens the form of `verb`, filled in with `args`."""

    name: str
    verb: str
    args: dict[str, Any]


class Parsed(NamedTuple):
    """A combatant read from someone else's layout."""

    line: int
    fields: dict[str, Any]  # the keys of a `[[combatant]]` table
    remarks: tuple[str, ...] = ()  # each default applied, and each part kept as a note
    nameless: bool = False


def health_style(left: int, full: int) -> str:
    if left * 2 > full:
        return "good"
    return "warn" if left * 4 > full else "bad"


def bar(left: int, full: int, width: int = 5) -> Line:
    """A gauge that is empty only at nothing and full only when unhurt."""
    filled = width
    if left < full:
        filled = min(width - 1, ceil(left * width / max(full, 1)))
    return (
        Span("▇" * filled, health_style(left, full)),
        Span("░" * (width - filled), "dim"),
    )
