"""The recap of a fight, on the screen."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.core.text import Line, Span, line, plural
from tracker.reports.recap import OVERKILL, Recap
from tracker.ui.dialogs.log_reader import LogReader
from tracker.ui.layout import fit, title
from tracker.ui.stack import LayerStack

_CONDITION_WIDTH = 12
_NARROWEST_FIGURE = 6
_NARROWEST_NAME = 8
_WIDEST_NAME = 28


class Summary(LogReader[Recap]):
    def __init__(self, stack: LayerStack, recap: Callable[[], Recap]) -> None:
        super().__init__(stack, "Summary")
        self.read(recap)

    def show(self, found: Recap) -> None:
        self.turn_to(partial(_rows, found))


def _rows(recap: Recap, width: int) -> list[Line]:
    rounds = plural(recap.rounds, "round")
    rows = [
        line(Span(f"{recap.outcome}.", "strong"), f" {rounds}."),
        (),
        *_table(recap, width),
        line(Span(OVERKILL, "dim")),
    ]
    for heading, passages in recap.story.chapters().items():
        rows += [(), title(heading)]
        rows += [line(Span(f"{each.lead}: ", "dim"), each.text) for each in passages]
    return rows


def _table(recap: Recap, width: int) -> list[Line]:
    sizes = [max(_NARROWEST_FIGURE, len(heading) + 1) for heading in recap.headings]
    room = width - sum(sizes) - _CONDITION_WIDTH
    name_width = max(_NARROWEST_NAME, min(_WIDEST_NAME, room))

    def row(who: Span, condition: str, cells: Sequence[str], style: str = "") -> Line:
        figures = [cell.rjust(size) for cell, size in zip(cells, sizes, strict=True)]
        spans = (
            *fit((who,), name_width),
            *fit(line(" ", Span(condition, style)), _CONDITION_WIDTH),
            Span("".join(figures), style),
        )
        return fit(spans, width)

    rows = [row(Span("Who", "dim"), "At the end", recap.headings, "dim")]
    for score in recap.scores:
        name = Span(score.who.name, score.who.ink)
        rows.append(row(name, score.condition, recap.cells(score)))
    return rows
