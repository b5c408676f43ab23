"""The replay's chart of each side's health, with the rounds and the falls."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from tracker.core.state import Side, State
from tracker.core.text import Line, Span, line
from tracker.ui.toolkit.background import Background
from tracker.ui.toolkit.layout import box, clamp, link, title
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.widgets.roster_row import ink_of

StateAt = Callable[[int], State]


class Sample(NamedTuple):
    """What the chart knows of one position."""

    healths: dict[Side, int]
    round: int
    down: dict[str, Side]  # by label


Samples = dict[int, Sample]  # by position

SEEK_TOKEN = "seek:"
_BLOCKS = " ▁▂▃▄▅▆▇█"
_STEPS_IN_A_ROW = len(_BLOCKS) - 1
_MARGIN = 13


def _side_health(state: State, side: Side) -> int:
    members = (who for who in state.combatants.values() if who.side == side)
    return sum(who.sheet.health[0] for who in members)


def _bars(values: Sequence[int], rows: int) -> list[str]:
    """A bar for each value, as rows of blocks from the top down."""
    tallest = max(1, *values)
    heights = [ceil(value * (_STEPS_IN_A_ROW * rows - 1) / tallest) for value in values]
    floors = reversed(range(0, _STEPS_IN_A_ROW * rows, _STEPS_IN_A_ROW))
    return [
        "".join(_BLOCKS[clamp(top - floor, 0, _STEPS_IN_A_ROW)] for top in heights)
        for floor in floors
    ]


def _ticks(samples: Sequence[tuple[int, Sample]], width: int) -> list[Span]:
    """An axis for samples and their columns: a number for a round, and ✗ for a fall."""
    ticks = [Span("─", "border")] * width
    falls = {
        column: Span("✗", ink_of(side))
        for (_, before), (column, sample) in pairwise(samples)
        for label, side in sample.down.items()
        if label not in before.down
    }
    free = numbered = 0
    for column, sample in samples:
        number = str(sample.round)
        cells = range(column, column + len(number))
        fits = free <= column and cells.stop <= width and not falls.keys() & cells
        if sample.round != numbered and fits:
            ticks[column : cells.stop] = [Span(digit, "dim") for digit in number]
            free = cells.stop + 1
            numbered = sample.round
    return [falls.get(column, tick) for column, tick in enumerate(ticks)]


class HealthChart:
    """The chart reads one state per column, so a long fight costs no more."""

    def __init__(
        self,
        stack: LayerStack,
        states: Callable[[], StateAt],
        span: Sequence[int],
        sides: Sequence[Side],
        unit: str,
    ) -> None:
        """`states` makes a function from position to state, one for each thread.

        `span` holds the positions that the replay can stop at.
        """
        self.background = Background(stack)
        self.states = states
        self.span = span
        self.sides = sides
        self.unit = unit
        self._samples: Samples = {}
        self._asked: set[int] = set()  # never asked again, even if the read failed

    def _sample(self, state_at: StateAt, places: list[int]) -> Samples:
        states = zip(places, map(state_at, places), strict=True)
        return {
            place: Sample(
                healths={side: _side_health(state, side) for side in self.sides},
                round=state.round,
                down={
                    who.label: who.side
                    for who in state.combatants.values()
                    if who.status != "ok"
                },
            )
            for place, state in states
        }

    def _ask_for(self, places: list[int]) -> None:
        missing = sorted(set(places) - self._asked)
        if missing and not self.background.is_busy:
            self._asked.update(missing)
            job = partial(self._sample, self.states(), missing)
            self.background.start(job, self._samples.update)
        self.background.tick()

    def _healths(self, side: Side, places: list[int]) -> list[int]:
        """The side's health at each place. To avoid flicker, 0 until all are read."""
        if not self._samples.keys() >= set(places):
            return [0] * len(places)
        return [self._samples[place].healths[side] for place in places]

    def _column(self, position: int, last_column: int) -> int:
        taken = max(0, bisect_right(self.span, position) - 1)
        return round(taken * last_column / max(1, len(self.span) - 1))

    def _axis(self, places: list[int], here: int) -> Line:
        samples = [
            (self._column(place, len(places) - 1), self._samples[place])
            for place in dict.fromkeys(places)
            if place in self._samples
        ]
        ticks = _ticks(samples, len(places))
        ticks[here] = Span("▲", "key")
        links = (
            link(tick, f"{SEEK_TOKEN}{place}")
            for tick, place in zip(ticks, places, strict=True)
        )
        return (Span(" Round".ljust(_MARGIN), "dim"), *links)

    def draw(
        self, position: int, state: State, width: int, rows_each: int
    ) -> list[Line]:
        last_column = width - 4 - _MARGIN
        steps = len(self.span) - 1
        places = [
            self.span[round(column * steps / last_column)]
            for column in range(last_column + 1)
        ]
        self._ask_for(places)
        here = self._column(position, last_column)
        rows: list[Line] = []
        for side in self.sides:
            bars = _bars(self._healths(side, places), rows_each)
            labels = [" " * _MARGIN] * (rows_each - 1)
            labels.append(f" {side.title():5.5} {_side_health(state, side):>5} ")
            for label, blocks in zip(labels, bars, strict=True):
                past = Span(label + blocks[: here + 1], ink_of(side))
                to_come = Span(blocks[here + 1 :], "border")
                rows.append((past, to_come))
        rows.append(self._axis(places, here))
        unit = line(Span(f"{self.unit} · ✗ a fall", "dim"))
        return box(rows, width, len(rows) + 2, title("Timeline"), corner=unit)
