"""Plain data that a game hands to the screen and the importer, and bar charts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil
from typing import Any, Literal, NamedTuple

from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, percent


class Column(NamedTuple):
    """A column of the initiative list. `width` is in terminal cells."""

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

    A row with a `kind` can be kept in the library. `kind` is the verb that gives the
    item, such as "weapon", and `args` are that command's arguments.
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
    kept: bool = False  # the next attack starts with this way, if the last one used it


class Move(NamedTuple):
    """One entry of a `Menu`, such as a spell: `verb`, begun with `args`."""

    name: str
    verb: str
    args: Mapping[str, Any]
    detail: str = ""
    # Whom to offer first for the command's next argument that names combatants.
    aim: Literal["", "enemies", "ally"] = ""
    spent: bool = False  # used up; `tip` says how it can be used all the same
    tip: str = ""
    short_keys: Mapping[str, str] = {}  # short words for the command's keys


class Menu(NamedTuple):
    """The list of moves that a command's key opens, such as a caster's spells.

    The footer shows the key only while whoever is up has some moves.
    """

    help: str
    moves: Callable[[Combatant], Sequence[Move]]
    lacking: str  # follows the name of a combatant with no moves: "has no spells"
    at_once: bool = False  # if there is only one move, make it without a prompt


class Chore(NamedTuple):
    """A job between fights. It opens the form of `verb`, filled in with `args`."""

    name: str
    verb: str
    args: dict[str, Any]


LOOT_PILE = Chore("loot", "give", {})  # opens the pile that the fallen left, not a form


class Parsed(NamedTuple):
    """A combatant that `read_text` found. `line` is where they start in the text."""

    line: int
    fields: dict[str, Any]  # the keys of a `[[combatant]]` section in TOML
    remarks: tuple[str, ...] = ()  # each default applied, and each part kept as a note
    nameless: bool = False
    fault: str = ""  # why they cannot be added: a fight refuses, and the library skips


# The ways in which a panel's row gives way when the sheet does not fit: `marked_as`.
EXTRA = "extra"  # is left out first, as arithmetic is
PROSE = "prose"  # is left out next: the GM's notes
USEFUL = "useful"  # is left out last, as a second weapon is
FOLDS = "folds"  # is a mark, a gap and a name; several can then share one row
UNBROKEN = "unbroken"  # is cut at the edge and never wrapped, as a chart's row is


def marked_as(role: str, rows: Iterable[Line]) -> list[Line]:
    """A panel's rows, each led by an empty span with a role such as `EXTRA`."""
    return [(Span("", role), *row) for row in rows]


def divider(width: int) -> list[Line]:
    """A rule across a panel."""
    return marked_as(f"{EXTRA} {UNBROKEN}", [(Span("─" * (width - 1), "border"),)])


def side_by_side(phrases: Iterable[Span | Line]) -> list[Line]:
    """Puts phrases on one row. Hard spaces keep each whole when the row wraps."""
    spans = []
    for phrase in phrases:
        for span in (phrase,) if isinstance(phrase, Span) else phrase:
            spans.append(span._replace(text=span.text.replace(" ", "\xa0")))
        spans.append(Span("  "))
    return [tuple(spans[:-1])] if spans else []


def figure(name: str, value: object, style: str = "strong") -> Line:
    """A number that stands out from its name, as in `AC 13`."""
    return Span(f"{name} ", "dim"), Span(str(value), style)


def health_style(left: int, full: int) -> str:
    """The theme's role for health: good above half, bad at a quarter or less."""
    if left * 2 > full:
        return "good"
    return "warn" if left * 4 > full else "bad"


_LEVELS = "▁▂▃▄▅▆▇"  # of one cell of a bar


def bar(left: int, full: int, width: int = 5) -> Line:
    """A health bar whose last cell drains: `▇▇▃░░`. Any wound shows."""
    steps = width * len(_LEVELS)
    filled = steps
    if left < full:
        filled = min(steps - 1, ceil(left * steps / max(full, 1)))
    whole, part = divmod(filled, len(_LEVELS))
    cells = _LEVELS[-1] * whole + (_LEVELS[part - 1] if part else "")
    return (
        Span(cells, health_style(left, full)),
        Span("░" * (width - len(cells)), "dim"),
    )


_PERCENTAGE_WIDTH = 7  # with the spaces around it


def histogram(
    shares: Mapping[int, float], width: int, most_rows: int, *, apart: int | None = None
) -> list[Line]:
    """A bar for each value's share, such as `3-4  25% █████`.

    Neighbouring values share a bar if there are more than `most_rows`. The value
    `apart`, such as 0 damage, always has a bar of its own.
    """
    rest = dict(shares)
    bars = {}
    if apart is not None and apart in rest:
        bars[str(apart)] = rest.pop(apart)
    bars |= _binned(rest, max(1, most_rows - len(bars)))
    margin = max(map(len, bars))
    room = max(1, width - margin - _PERCENTAGE_WIDTH)
    tallest = max(bars.values())
    return [
        line(
            f"{name:>{margin}} ",
            f"{percent(share):>4} ",
            Span("█" * ceil(room * share / tallest), "accent"),
        )
        for name, share in bars.items()
    ]


def _binned(shares: Mapping[int, float], most: int) -> dict[str, float]:
    if not shares:
        return {}
    lowest = min(shares)
    highest = max(shares)
    step = ceil((highest - lowest + 1) / most)
    bins = {}
    for first in range(lowest, highest + 1, step):
        last = min(highest, first + step - 1)
        name = str(first) if first == last else f"{first}-{last}"
        bins[name] = sum(shares[value] for value in shares if first <= value <= last)
    return bins
