"""Draws the log. Only the entries in view are decoded."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from tracker.core.errors import listing
from tracker.core.text import Line, Span
from tracker.engine.claims import seat_of
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.ui.toolkit.layout import SPACE, clamp, clickable, fit, restyled
from tracker.ui.widgets.log_row import in_brief, in_full, passes_turn

ENTRY_TOKEN = "entry:"
TURN_MARK = "»"  # beside the first thing done in a turn
_ENTRIES_KEPT = 300
_MOST_ENTRIES_READ = 200  # for one frame, however many of them take no row


def _with_margin(rows: Sequence[Line], margin: str, new_turn: bool) -> list[Line]:
    """Indents rows. `margin` leads the first, and then the mark of a new turn."""
    lead = Span(margin + (TURN_MARK if new_turn else " "), "dim")
    indent = Span(" " * len(lead.text))
    return [(indent if at else lead, *row) for at, row in enumerate(rows)]


def text_rows(rows: Iterable[Line], width: int, margin: int = 1) -> list[Line]:
    """Wraps rows of the log, with all their details."""
    indent = Span(" " * margin)
    return [(indent, *part) for row in rows for part in in_full(row, width - margin)]


def latest_rows(log: Sequence[Line], width: int, height: int) -> list[Line]:
    """The end of the players' log, in brief."""
    rows: list[Line] = []
    for at in reversed(range(len(log))):
        if len(rows) >= height:
            break
        new_turn = at > 0 and passes_turn(log[at - 1]) and not passes_turn(log[at])
        rows[:0] = _with_margin(in_brief(log[at], width - 1), "", new_turn)
    return rows[-height:] if height > 0 else []


def entry_rows(
    entry: Entry, width: int, me: str, *, brief: bool, new_turn: bool = False
) -> list[Line]:
    """An entry with its number and any correction, naming its author unless `me`."""
    rows = entry.rows
    if not entry.counts:
        rows = [restyled(row, "struck") for row in rows]
    if entry.by not in ("", me, seat_of(entry.answers)):  # a seat is named already
        rows[-1] = (*rows[-1], SPACE, Span(f"({entry.by})", "dim"))
        brief = brief and not passes_turn(rows[-1])
    if entry.mark:
        rows[0] = (Span(f"[{entry.mark_and_reason}]", "warn"), SPACE, *rows[0])
        brief = brief and entry.counts and not passes_turn(rows[-1])
    number = f" {entry.number:>2} "
    draw = in_brief if brief else in_full
    drawn = [part for row in rows for part in draw(row, width - len(number) - 1)]
    return _with_margin(drawn, number, new_turn)


def _is_first_in_turn(timeline: Timeline, position: int) -> bool:
    if position < 2 or timeline.outline(position).begins_turn:
        return False
    return timeline.outline(position - 1).begins_turn


def _set_up_row(timeline: Timeline, position: int, width: int) -> Line:
    """One row that sums up all the entries up to `position`."""
    cast = Counter(who.group or who.name for who in timeline.state(position).in_order())
    names = [f"{name} ×{count}" if count > 1 else name for name, count in cast.items()]
    words = f"     Set-up, {position} entries: {listing(names) or 'nobody yet'}"
    return clickable(fit((Span(words, "dim"),), width), f"{ENTRY_TOKEN}{position}")


class LogView:
    """The GM's log. Drawn entries are cached, since most keys leave them unchanged."""

    def __init__(self, me: str) -> None:
        self.me = me
        self._drawn: dict[tuple[int, int, bool], list[Line]] = {}
        self._set_up: dict[int, bool] = {}  # by node
        self._timeline: Timeline | None = None
        self._last = 0  # the lowest entry that `around` showed whole

    def rows(
        self, timeline: Timeline, position: int, width: int, brief: bool = False
    ) -> list[Line]:
        if timeline is not self._timeline or len(self._drawn) > _ENTRIES_KEPT:
            self._timeline = timeline
            self._drawn = {}
            self._set_up = {}
        key = (timeline.node(position), width, brief)
        if key not in self._drawn:
            entry = timeline.entry(position)
            new_turn = brief and _is_first_in_turn(timeline, position)
            rows = entry_rows(entry, width, self.me, brief=brief, new_turn=new_turn)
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
        return len(self.rows(timeline, position, width))

    def ending_at(
        self,
        timeline: Timeline,
        last: int,
        size: tuple[int, int],
        wanted: Callable[[int], bool] | None = None,
        after: Sequence[Line] = (),
        brief: bool = True,
    ) -> list[Line]:
        """The rows up to the entry at `last`, followed by `after`.

        With `brief`, details are left out, and the set-up takes one row once the fight
        has begun.
        """
        width, height = size
        rows = list(after)
        read = 0
        folds = brief and last > 0 and not self._is_set_up(timeline, last)
        for position in range(last, 0, -1):
            if len(rows) >= height or read > _MOST_ENTRIES_READ:
                break
            if folds and self._is_set_up(timeline, position):
                rows.insert(0, _set_up_row(timeline, position, width))
                break
            if wanted is None or wanted(position):
                read += 1
                rows[:0] = self.rows(timeline, position, width, brief)
        return rows[-height:]

    def around(
        self, timeline: Timeline, chosen: int, size: tuple[int, int], skip: int = 0
    ) -> list[Line]:
        """The full log with the cursor on `chosen`, less that entry's `skip` rows."""
        width, height = size
        own = self.rows(timeline, chosen, width)[skip : skip + height]
        rows = [restyled(row, "cursor") for row in own]
        # The view holds still for as long as the cursor is within it.
        lowest = clamp(self._last, chosen, len(timeline))
        self._last = chosen
        while self._last < lowest:
            below = self.rows(timeline, self._last + 1, width)
            if len(rows) + len(below) > height:
                break
            rows += below
            self._last += 1
        rows = self.ending_at(timeline, chosen - 1, size, after=rows, brief=False)
        for position in range(self._last + 1, len(timeline) + 1):
            if len(rows) >= height:
                break
            rows += self.rows(timeline, position, width)
        return rows[:height]
