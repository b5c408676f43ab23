"""The log. Only the entries in view are ever decoded."""

from collections.abc import Callable, Iterable, Sequence

from tracker.core.text import Line, Span, line
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.ui.layout import clickable, fit, restyled, wrap

ENTRY_TOKEN = "entry:"
_KEPT = 300


def text_rows(rows: Iterable[Line], width: int, margin: int = 1) -> list[Line]:
    """Wrapped, with a rule before each new round."""
    lead, wrapped = Span(" " * margin), list[Line]()
    for row in rows:
        if row and row[0].style == "round":
            row = (Span(f"── {row[0].text.rstrip('.')} ──", "round"), *row[1:])
        wrapped += wrap((lead, *row), width, margin + 1)
    return wrapped


def entry_rows(entry: Entry, width: int, me: str) -> list[Line]:
    rows = (
        entry.rows if entry.counts else [restyled(row, "struck") for row in entry.rows]
    )
    if entry.mark:
        rows = [
            (
                Span(
                    f"[{entry.mark}{f': {entry.reason}' if entry.reason else ''}] ",
                    "warn",
                ),
                *rows[0],
            ),
            *rows[1:],
        ]
    if entry.by not in ("", me):
        rows = [*rows[:-1], (*rows[-1], Span(f" ({entry.by})", "dim"))]
    number = f" {entry.number:>2} "
    first, *rest = text_rows(rows, width, len(number))
    # The margin is blank, and the number takes its place.
    blank = next(at for at, span in enumerate((*first, Span("x"))) if span.text.strip())
    return [line(Span(number, "dim")) + first[blank:], *rest]


class LogView:
    def __init__(self, me: str) -> None:
        self.me = me
        self._drawn: dict[tuple[int, int], list[Line]] = {}
        self._timeline: Timeline | None = None
        self._last = 0

    def _rows(self, timeline: Timeline, position: int, width: int) -> list[Line]:
        if timeline is not self._timeline or len(self._drawn) > _KEPT:
            self._timeline, self._drawn = timeline, {}
        key = (timeline.node(position), width)
        if key not in self._drawn:
            rows = entry_rows(timeline.entry(position), width, self.me)
            self._drawn[key] = [
                clickable(fit(row, width), f"{ENTRY_TOKEN}{position}") for row in rows
            ]
        return self._drawn[key]

    def ending_at(
        self,
        timeline: Timeline,
        last: int,
        size: tuple[int, int],
        wanted: Callable[[int], bool] | None = None,
        after: Sequence[Line] = (),
    ) -> list[Line]:
        """The rows up to the entry at `last`, followed by `after`."""
        width, height = size
        rows = list(after)
        for position in range(last, 0, -1):
            if len(rows) >= height:
                break
            if wanted is None or wanted(position):
                rows[:0] = self._rows(timeline, position, width)
        return rows[-height:]

    def around(
        self, timeline: Timeline, chosen: int, size: tuple[int, int], skip: int = 0
    ) -> list[Line]:
        """The rows about the entry at `chosen`, which is highlighted and scrolled by `skip` if it is too tall."""
        width, height = size
        mine = [restyled(row, "cursor") for row in self._rows(timeline, chosen, width)][
            skip:
        ][:height]
        self._last = min(max(self._last, chosen), chosen + height, len(timeline))
        while True:
            below = [
                row
                for at in range(chosen + 1, self._last + 1)
                for row in self._rows(timeline, at, width)
            ]
            if len(mine) + len(below) <= height:
                break
            self._last -= 1
        rows = self.ending_at(timeline, chosen - 1, size, after=[*mine, *below])
        for position in range(
            self._last + 1, min(len(timeline), self._last + height) + 1
        ):
            rows += self._rows(timeline, position, width) if len(rows) < height else []
        return rows[:height]

    def height_of(self, timeline: Timeline, position: int, width: int) -> int:
        return len(self._rows(timeline, position, width))
