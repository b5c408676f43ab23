"""Draws a `PlayerView`: the header, list, sheets and log that players see.

A wide screen has frames, like the GM's. A narrow one stacks its parts as bands, each
under a rule.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.core.text import Line, Span, line
from tracker.fight.players.filter import PlayerView
from tracker.fight.rows import Row
from tracker.ui.toolkit.layout import (
    SPACE,
    beside,
    box,
    clickable,
    clip,
    filled,
    fit,
    more,
    padded,
    restyled,
    scrolled,
    spread,
    title,
    width_of,
)
from tracker.ui.widgets.arrangement import (
    header,
    is_narrow,
    plan,
    turn_words,
    waiting_words,
)
from tracker.ui.widgets.log import latest_rows
from tracker.ui.widgets.panel import (
    chart_width,
    fitted_sheet,
    framed_sheet,
    rows_needed,
    with_changes_marked,
)
from tracker.ui.widgets.roster_row import (
    WHO_TOKEN,
    Layout,
    draw_row,
    fallen_row,
    folded_away,
    heading,
    ink_of,
    lay_out,
    with_changed_cells_marked,
)

_LEAST_OF_A_TITLE = 14
_LEAST_BAND = 3  # a band's rule and two rows
_LEAST_FOR_FRAMES = 10  # rows
_WEIGHT_OF_FIRST = 1.5
_AWAY = Span("GM is away", "warn")


# The header


def _turn_wordings(view: PlayerView) -> list[Line]:
    """Ways to say whose turn it is, the longest first."""
    names = {
        row.label: Span(row.name, ink_of(row.side), row.label) for row in view.rows
    }
    active = names.get(view.active or "")
    following = names.get(view.up_next or "")
    who_is_up = turn_words(view.round, active, None)
    if not view.waiting_for:
        return [turn_words(view.round, active, following), who_is_up]
    waiting = waiting_words(view.waiting_for)
    return [who_is_up + waiting, turn_words(view.round, None, None) + waiting]


def player_header(view: PlayerView, viewer: Span, width: int) -> Line:
    """The top row, which says less on a narrow screen. `viewer` names the player.

    "GM is away" replaces `viewer`, and is shown at any width.
    """
    right = line(_AWAY if view.gm_away else viewer)
    wordings = _turn_wordings(view)
    for words in wordings:
        if width_of((*words, *right)) + 5 + _LEAST_OF_A_TITLE <= width:
            return header(view.title, view.system, words, right, width)
    for words in wordings:
        if width_of((*words, *right)) + 3 <= width:
            return spread((SPACE, *words), (*right, SPACE), width)
    kept = line(" ", _AWAY, " ") if view.gm_away else ()
    return spread((SPACE, *wordings[-1]), kept, width)


# The bands of a narrow screen


def _band(
    rows: Sequence[Line], width: int, height: int, title: Line, corner: Line = ()
) -> list[Line]:
    """Rows under a titled rule, in exactly this size. The height may be 0."""
    end = Span("─", "border")
    right = clip((SPACE, *corner, SPACE, end), width * 2 // 3) if corner else ()
    left = clip((end, SPACE, *title, SPACE), width - width_of(right))
    rule = Span("─" * (width - width_of((*left, *right))), "border")
    return [fit(row, width) for row in filled([(*left, rule, *right), *rows], height)]


def share_rows(height: int, wanted: Sequence[int]) -> list[int]:
    """Divides `height` among bands that each want some rows, most important first.

    The first band gets the largest share. No band gets more than it wants until all
    have enough. If rows are very few, the last bands get none.
    """
    shares = [0] * len(wanted)
    present = [at for at, rows in enumerate(wanted) if rows]
    present = present[: max(1, height // _LEAST_BAND)]
    weights = [_WEIGHT_OF_FIRST, *[1] * len(wanted)]

    def fullness(at: int) -> tuple[bool, float]:
        return shares[at] >= _LEAST_BAND, shares[at] / weights[at]

    for _ in range(height):
        short = [at for at in present if shares[at] < wanted[at]] or present
        shares[min(short, key=fullness)] += 1
    return shares


# The initiative list


class Pointing(NamedTuple):
    """A seat's cursor and marks in the list."""

    cursor: str = ""
    marks: Collection[str] = ()
    earlier: PlayerView | None = None  # what differs from it is highlighted
    on_fallen: bool = False  # the cursor is on the row that the fallen share


class _PlayerList:
    def __init__(self, view: PlayerView, pointing: Pointing) -> None:
        self.view = view
        self.pointing = pointing
        earlier = pointing.earlier.rows if pointing.earlier else ()
        self._earlier = {row.label: row for row in earlier}
        self._fallen = folded_away(view.rows)
        self._on_fallen = pointing.on_fallen and bool(self._fallen)
        self._cursor = "" if self._on_fallen else pointing.cursor
        gone = set(self._fallen) - {self._cursor, view.active, *pointing.marks}
        self._rows = [row for row in view.rows if row.label not in gone]

    def _with_changes(self, row: Row) -> Row:
        was = self._earlier.get(row.label)
        if was and len(was.cells) == len(row.cells):
            return with_changed_cells_marked(row, was)
        return row

    def _drawn(self, row: Row, layout: Layout) -> list[Line]:
        lines = draw_row(
            self._with_changes(row),
            layout,
            active=row.label == self.view.active,
            marked=row.label in self.pointing.marks,
            two_lines=layout.overflows(row),
        )
        if row.label == self._cursor:
            lines = tuple(restyled(each, "cursor") for each in lines)
        return [clickable(each, WHO_TOKEN + row.label) for each in lines]

    def _lines(self, layout: Layout, room: int) -> tuple[list[Line], Line]:
        """The lines around the cursor or the turn, and a count of those out of view."""
        labels = [  # one for each line
            row.label for row in self._rows for _ in range(1 + layout.overflows(row))
        ]
        count = len(labels) + bool(self._fallen)
        wanted = self._cursor or self.view.active
        at = labels.index(wanted) if wanted in labels else 0
        at = len(labels) if self._on_fallen else at
        top = scrolled(at - (room - 1) // 2, at, count, room)
        in_view = labels[top : top + room]
        rows = (row for row in self._rows if row.label in in_view)
        lines = [each for row in rows for each in self._drawn(row, layout)]
        if in_view and labels.index(in_view[0]) < top:
            del lines[0]  # only that row's second line is in view
        if self._fallen:
            last = fallen_row(self._fallen, layout)
            lines.append(restyled(last, "cursor") if self._on_fallen else last)
        return lines, more(top, count, room)

    def _narrow(self, width: int) -> Layout:
        return lay_out(self.view.columns, self._rows, width, narrow=True)

    def band_height(self, width: int) -> int:
        second_lines = sum(map(self._narrow(width).overflows, self._rows))
        return 1 + len(self._rows) + second_lines + bool(self._fallen)

    def boxed(self, width: int, height: int) -> list[Line]:
        layout = lay_out(self.view.columns, self._rows, width - 2)
        lines, scroll = self._lines(layout, height - 2)
        return box(lines, width, height, clip(heading(layout), width - 4), foot=scroll)

    def banded(self, width: int, height: int) -> list[Line]:
        lines, scroll = self._lines(self._narrow(width), max(0, height - 1))
        return _band(lines, width, height, title("Initiative"), corner=scroll)


# The parts together


def sheets_from(view: PlayerView, first: str) -> list[str]:
    """The labels whose sheets are public, in turn order starting at `first`."""
    party = [row.label for row in view.rows if row.label in view.panels]
    start = party.index(first) if first in party else 0
    return party[start:] + party[:start]


@dataclass(frozen=True, kw_only=True)
class PlayerPanes:
    """Everything below the header of a player's screen."""

    view: PlayerView
    sheets: Sequence[str]  # labels: as many are shown as fit
    log: Sequence[Line]
    pointing: Pointing = field(default_factory=Pointing)
    sheets_lead: bool = False  # whether the sheets come before the list
    needs_list: bool = False  # whether the list has first claim on a small screen

    def draw(self, width: int, height: int) -> list[Line]:
        if is_narrow(width) or height < _LEAST_FOR_FRAMES:
            return self._stacked(width, height)
        return self._framed(width, height)

    def _row(self, label: str) -> Row:
        return next(row for row in self.view.rows if row.label == label)

    def _sheet(self, label: str) -> tuple[Span, Span, list[Line]]:
        """The name, headline and rows of one sheet."""
        headline, rows = self.view.panels[label]
        earlier = self.pointing.earlier.panels if self.pointing.earlier else {}
        old_headline, old_rows = earlier.get(label, (headline, rows))
        return (
            Span(self._row(label).name, "party strong"),
            Span(headline, "strong" if headline == old_headline else "changed"),
            with_changes_marked(list(rows), list(old_rows)),
        )

    def _framed(self, width: int, height: int) -> list[Line]:
        chart = chart_width(row for x in self.sheets for row in self.view.panels[x][1])
        sizes = plan(width, height, len(self.view.rows), len(self.sheets), chart)
        listed = _PlayerList(self.view, self.pointing).boxed(sizes.roster, sizes.top)
        panels = [
            framed_sheet(*self._sheet(label), panel_width, sizes.top)
            for label, panel_width in zip(self.sheets, sizes.panels, strict=False)
        ]
        columns = [*panels, listed] if self.sheets_lead else [listed, *panels]
        latest = latest_rows(self.log, width - 2, sizes.log - 2)
        return [*beside(*columns), *box(latest, width, sizes.log, title("Log"))]

    def _stacked(self, width: int, height: int) -> list[Line]:
        name = headline = Span("")
        rows: list[Line] = []
        players = _PlayerList(self.view, self.pointing)
        wanted = {"sheet": 0, "list": players.band_height(width), "log": height}
        if self.sheets:
            name, headline, rows = self._sheet(self.sheets[0])
            rows = [row for row in rows if row]
            wanted["sheet"] = rows_needed(rows, width - 1) + 1
        order = ["list", "log", "sheet"]
        if self.sheets_lead and not self.needs_list:
            order = ["sheet", "log", "list"]
        shares = share_rows(height, [wanted[part] for part in order])
        room = dict(zip(order, shares, strict=True))

        unseen = more(0, wanted["sheet"], room["sheet"])
        corner = line(headline, " ", *unseen) if unseen else (headline,)
        rows = padded(fitted_sheet(rows, width - 1, max(1, room["sheet"] - 1)))
        sheet = _band(rows, width, room["sheet"], (name,), corner)
        listed = players.banded(width, room["list"])
        latest = latest_rows(self.log, width, room["log"] - 1)
        log = _band(latest, width, room["log"], title("Log"))
        if self.sheets_lead:
            return [*sheet, *listed, *log]
        return [*listed, *sheet, *log]


def player_board(
    view: PlayerView,
    chosen: str,
    width: int,
    height: int,
    log: Sequence[Line] | None = None,
) -> list[Line]:
    """Draws the players' list and log, with the sheets from `chosen` onwards."""
    if log is None:
        log = view.log
    panes = PlayerPanes(view=view, sheets=sheets_from(view, chosen), log=log)
    return panes.draw(width, height)
