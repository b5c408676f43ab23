"""The summary of a fight."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.core.text import Line, Span, line
from tracker.reports.recap import Recap, Score
from tracker.ui.toolkit.layout import fit, title, widest
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import LayerStack

_CONDITION_WIDTH = 12
_NARROWEST_FIGURE = 6
_NARROWEST_NAME = 8
_WIDEST_NAME = 28


class Summary(Reader):
    """The recap of a fight: the outcome, everyone's figures, and the story."""

    def __init__(self, stack: LayerStack, recap: Callable[[], Recap]) -> None:
        super().__init__(stack, "Summary")
        self.load(recap, lambda found: self.turn_to(partial(_rows, found)))


def _rows(recap: Recap, width: int) -> list[Line]:
    rows = [
        line(Span(f"{recap.outcome}.", "strong"), f" {recap.length}."),
        (),
        *_grid(recap, width),
        line(Span(recap.footnote, "dim")),
    ]
    for heading, passages in recap.story.chapters().items():
        rows += [(), title(heading)]
        rows += [line(Span(f"{each.lead}: ", "dim"), each.text) for each in passages]
    return rows


def _grid(recap: Recap, width: int) -> list[Line]:
    headings = ["At the end", *recap.headings]
    cells = [[score.condition, *recap.cells(score)] for score in recap.scores]
    needed = [widest(column) + 1 for column in zip(headings, *cells, strict=True)]
    condition_width = max(_CONDITION_WIDTH, needed[0])
    sizes = [max(_NARROWEST_FIGURE, size) for size in needed[1:]]
    name_width = min(_WIDEST_NAME, width - sum(sizes) - condition_width)
    if name_width < _NARROWEST_NAME:
        return [_in_words(recap, score) for score in recap.scores]

    def row(who: Span, cells: Sequence[str], style: str = "") -> Line:
        condition, *figures = cells
        spaced = [cell.rjust(size) for cell, size in zip(figures, sizes, strict=True)]
        return (
            *fit((who,), name_width),
            *fit(line(" ", Span(condition, style)), condition_width),
            Span("".join(spaced), style),
        )

    names = [Span(score.who.name, score.who.ink) for score in recap.scores]
    return [row(Span("Who", "dim"), headings, "dim"), *map(row, names, cells)]


def _in_words(recap: Recap, score: Score) -> Line:
    """One combatant's figures as a sentence, for a window too narrow for the grid."""
    spans = line(Span(score.who.name, score.who.ink), f": {score.condition}")
    for heading, cell in zip(recap.headings, recap.cells(score), strict=True):
        if cell:
            spans += line(Span(f", {heading.lower()} ", "dim"), cell)
    return spans
