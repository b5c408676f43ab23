"""Each side's health over the whole fight, with a mark at the present place."""

from collections.abc import Callable, Sequence
from math import ceil

from tracker.core.state import Side, State
from tracker.core.text import Line, Span, line
from tracker.ui.layout import box, title

SEEK_TOKEN = "seek:"
_BLOCKS = " ▁▂▃▄▅▆▇█"
_MARGIN = 13


def side_health(state: State, side: Side) -> int:
    return sum(
        who.sheet.health[0] for who in state.combatants.values() if who.side == side
    )


class HealthChart:
    """Reads one state for each column, so a long fight costs no more than a short one."""

    def __init__(
        self,
        state_at: Callable[[int], State],
        span: range,
        sides: Sequence[Side],
        unit: str,
    ) -> None:
        self.state_at, self.span, self.sides, self.unit = state_at, span, sides, unit
        self._samples: dict[int, tuple[int, ...]] = {}

    def _sample(self, position: int) -> tuple[int, ...]:
        if position not in self._samples:
            state = self.state_at(position)
            self._samples[position] = tuple(
                side_health(state, side) for side in self.sides
            )
        return self._samples[position]

    def draw(
        self, position: int, state: State, width: int, rows_each: int
    ) -> list[Line]:
        columns = width - 3 - _MARGIN
        steps = len(self.span) - 1
        places = [
            self.span[round(column * steps / (columns - 1))]
            for column in range(columns)
        ]
        here = max(
            0, round((position - self.span.start) * (columns - 1) / max(1, steps))
        )
        rows: list[Line] = []
        for index, side in enumerate(self.sides):
            values = [self._sample(place)[index] for place in places]
            tallest = max(1, *values)
            heights = [ceil(value * (8 * rows_each - 1) / tallest) for value in values]
            for level in reversed(range(rows_each)):
                blocks = "".join(
                    _BLOCKS[min(8, max(0, height - 8 * level))] for height in heights
                )
                label = (
                    f" {side.title():5} {side_health(state, side):>5} "
                    if not level
                    else " " * _MARGIN
                )
                rows.append(
                    line(
                        Span(label, side),
                        Span(blocks[: here + 1], side),
                        Span(blocks[here + 1 :], "border"),
                    )
                )
        axis = [
            Span(
                "▲" if column == here else "─",
                "key" if column == here else "border",
                f"{SEEK_TOKEN}{place}",
            )
            for column, place in enumerate(places)
        ]
        rows.append((Span(" " * _MARGIN), *axis))
        return box(
            rows, width, len(rows) + 2, title("Timeline"), line(Span(self.unit, "dim"))
        )
