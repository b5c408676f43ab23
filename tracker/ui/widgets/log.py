"""Draws the log. Only the entries in view are decoded."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import dropwhile

from tracker.core.errors import listing
from tracker.core.text import Line, Span
from tracker.engine.claims import seat_of
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.ui.toolkit.layout import clamp, clickable, fit, restyled, wrap

ENTRY_TOKEN = "entry:"
_ENTRIES_KEPT = 300


def text_rows(rows: Iterable[Line], width: int, margin: int = 1) -> list[Line]:
    """Wraps rows of the log, and draws each round's heading as a rule."""
    lead = Span(" " * margin)
    wrapped: list[Line] = []
    for row in rows:
        if row and row[0].style == "round":
            rule = Span(f"── {row[0].text.rstrip('.')} ──", "round")
            row = (rule, *row[1:])
        wrapped += wrap((lead, *row), width, margin + 1)
    return wrapped


def entry_rows(entry: Entry, width: int, me: str) -> list[Line]:
    """An entry with its number and any correction, naming its author unless `me`."""
    rows = entry.rows
    if not entry.counts:
        rows = [restyled(row, "struck") for row in rows]
    if entry.mark:
        rows[0] = (Span(f"[{entry.mark_and_reason}] ", "warn"), *rows[0])
    if entry.by not in ("", me, seat_of(entry.answers)):  # a seat is named already
        rows[-1] = (*rows[-1], Span(f" ({entry.by})", "dim"))
    number = f" {entry.number:>2} "
    first, *rest = text_rows(rows, width, margin=len(number))
    past_margin = dropwhile(lambda span: not span.text.strip(), first)
    return [(Span(number, "dim"), *past_margin), *rest]


def _set_up_row(timeline: Timeline, position: int, width: int) -> Line:
    """One row that sums up all the entries up to `position`."""
    cast = Counter(who.group or who.name for who in timeline.state(position).in_order())
    names = [f"{name} ×{count}" if count > 1 else name for name, count in cast.items()]
    words = f"    Set-up, {position} entries: {listing(names) or 'nobody yet'}"
    return clickable(fit((Span(words, "dim"),), width), f"{ENTRY_TOKEN}{position}")


class LogView:
    """The GM's log. Drawn entries are cached, since most keys leave them unchanged."""

    def __init__(self, me: str) -> None:
        self.me = me
        self._drawn: dict[tuple[int, int], list[Line]] = {}
        self._set_up: dict[int, bool] = {}  # by node
        self._timeline: Timeline | None = None
        self._last = 0  # the lowest entry that `around` showed whole

    def _rows(self, timeline: Timeline, position: int, width: int) -> list[Line]:
        if timeline is not self._timeline or len(self._drawn) > _ENTRIES_KEPT:
            self._timeline = timeline
            self._drawn = {}
            self._set_up = {}
        key = (timeline.node(position), width)
        if key not in self._drawn:
            rows = entry_rows(timeline.entry(position), width, self.me)
            token = f"{ENTRY_TOKEN}{position}"
            self._drawn[key] = [clickable(fit(row, width), token) for row in rows]
        return self._drawn[key]

    def _is_set_up(self, timeline: Timeline, position: int) -> bool:
        """Whether `position` ends a run of entries before round 1 with no facts."""
        if position < 2 or timeline.outline(position).round:
            return False
        node = timeline.node(position)
        if node not in self._set_up:
            outlines = map(timeline.outline, range(position, 0, -1))
            self._set_up[node] = not any(outline.facts for outline in outlines)
        return self._set_up[node]

    def height_of(self, timeline: Timeline, position: int, width: int) -> int:
        return len(self._rows(timeline, position, width))

    def ending_at(
        self,
        timeline: Timeline,
        last: int,
        size: tuple[int, int],
        wanted: Callable[[int], bool] | None = None,
        after: Sequence[Line] = (),
        folds: bool = True,
    ) -> list[Line]:
        """The rows up to the entry at `last`, followed by `after`.

        With `folds`, the set-up takes one row once the fight has begun.
        """
        width, height = size
        rows = list(after)
        folds = folds and last > 0 and not self._is_set_up(timeline, last)
        for position in range(last, 0, -1):
            if len(rows) >= height:
                break
            if folds and self._is_set_up(timeline, position):
                rows.insert(0, _set_up_row(timeline, position, width))
                break
            if wanted is None or wanted(position):
                rows[:0] = self._rows(timeline, position, width)
        return rows[-height:]

    def around(
        self, timeline: Timeline, chosen: int, size: tuple[int, int], skip: int = 0
    ) -> list[Line]:
        """The log with the cursor on `chosen`, whose first `skip` rows are left out."""
        width, height = size
        own = self._rows(timeline, chosen, width)[skip : skip + height]
        rows = [restyled(row, "cursor") for row in own]
        # The view holds still for as long as the cursor is within it.
        lowest = clamp(self._last, chosen, len(timeline))
        self._last = chosen
        while self._last < lowest:
            below = self._rows(timeline, self._last + 1, width)
            if len(rows) + len(below) > height:
                break
            rows += below
            self._last += 1
        rows = self.ending_at(timeline, chosen - 1, size, after=rows, folds=False)
        for position in range(self._last + 1, len(timeline) + 1):
            if len(rows) >= height:
                break
            rows += self._rows(timeline, position, width)
        return rows[:height]
