"""The initiative list as the players see it."""

from collections.abc import Collection
from typing import NamedTuple

from tracker.core.text import Line, Span, line
from tracker.fight.player_view import PlayerView
from tracker.fight.rows import Row
from tracker.ui.layout import (
    SPACE,
    box,
    clamp,
    clickable,
    clip,
    fit,
    more,
    restyled,
    scrolled,
    title,
    widest,
    width_of,
)
from tracker.ui.widgets.roster_row import (
    WHO_TOKEN,
    draw_row,
    heading,
    lead,
    name_style,
    name_width,
    side_words,
    with_changes_marked,
)
from tracker.ui.widgets.stacked import band
from tracker.ui.widgets.tags import fit_tags

_ROOM_FOR_TAGS = 10  # at least, in a narrow list


class Pointing(NamedTuple):
    """What a seat adds to the list."""

    cursor: str = ""
    marks: Collection[str] = ()
    earlier: PlayerView | None = None  # what differs from it is highlighted


class PlayerList:
    def __init__(self, view: PlayerView, pointing: Pointing) -> None:
        self.view = view
        self.pointing = pointing
        self._longest_name = widest(row.name for row in view.rows)
        earlier = pointing.earlier.rows if pointing.earlier else ()
        self._earlier = {row.label: row for row in earlier}

    def _in_view(self, room: int) -> tuple[list[Row], Line]:
        """Those about the cursor, or whoever is up, and how many more there are."""
        labels = [row.label for row in self.view.rows]
        wanted = self.pointing.cursor or self.view.active
        at = labels.index(wanted) if wanted in labels else 0
        top = scrolled(at - (room - 1) // 2, at, len(labels), room)
        rows = [self._with_changes(row) for row in self.view.rows[top : top + room]]
        return rows, more(top, len(labels), room)

    def _with_changes(self, row: Row) -> Row:
        was = self._earlier.get(row.label)
        if was and len(was.cells) == len(row.cells):
            return with_changes_marked(row, was)
        return row

    def _pointed(self, row: Row, drawn: Line) -> Line:
        if row.label == self.pointing.cursor:
            drawn = restyled(drawn, "cursor")
        return clickable(drawn, WHO_TOKEN + row.label)

    def _wide_row(self, row: Row, width: int, names: int) -> Line:
        drawn = draw_row(
            row,
            self.view.columns,
            width,
            names,
            active=row.label == self.view.active,
            marked=row.label in self.pointing.marks,
        )
        return self._pointed(row, drawn)

    def _narrow_row(self, row: Row, width: int) -> Line:
        """Of the columns it has only the first, which is health."""
        active = row.label == self.view.active
        marked = row.label in self.pointing.marks
        turn, *_, mark = lead(None, active=active, acted=row.acted, marked=marked)
        health = self.view.columns[0].width
        names = clamp(width - health - _ROOM_FOR_TAGS - 3, 7, self._longest_name)
        name = line(Span(row.name, name_style(row, active)))
        spans = (turn, mark, *fit(name, names), SPACE)
        spans += fit(next(iter(row.cells), ()), health)
        spans += fit_tags((*side_words(row.side), *row.tags), width - width_of(spans))
        return self._pointed(row, fit(spans, width))

    def boxed(self, width: int, height: int) -> list[Line]:
        rows, scroll = self._in_view(height - 2)
        names = name_width(self.view.columns, width - 2, self._longest_name)
        drawn = [self._wide_row(row, width - 2, names) for row in rows]
        head = clip(heading(self.view.columns, names), width - 4)
        return box(drawn, width, height, head, foot=scroll)

    def banded(self, width: int, height: int) -> list[Line]:
        rows, scroll = self._in_view(max(0, height - 1))
        drawn = [self._narrow_row(row, width) for row in rows]
        return band(drawn, width, height, title("Initiative"), corner=scroll)
