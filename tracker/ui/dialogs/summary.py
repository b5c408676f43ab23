"""The Summary dialog, and the base of any dialog that must read the whole log."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.reports.recap import Recap, Score
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.layout import fit, title, widest
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import LayerStack

T = TypeVar("T")

_CONDITION_WIDTH = 12
_NARROWEST_FIGURE = 6
_NARROWEST_NAME = 8
_WIDEST_NAME = 28


def _waiting(width: int) -> list[Line]:
    return [line(Span("Reading the log…", "dim"))]


class BackgroundReader(Reader, Generic[T]):
    """A reader that opens at once, and shows its text when a slow job has ended."""

    def __init__(self, stack: LayerStack, name: str) -> None:
        super().__init__(stack, name, _waiting)
        self._reading: Later[T] | None = None

    def read(self, job: Callable[[], T]) -> None:
        """Starts `job` in a thread. The job must have a timeline of its own."""
        self.turn_to(_waiting)
        self._reading = Later(self.stack, job)
        self.tick()

    def show(self, found: T) -> None:
        """Turns the job's result into the reader's text."""
        raise NotImplementedError

    def _finish_reading(self) -> None:
        reading = self._reading
        self._reading = None
        try:
            if reading:
                self.show(reading.result())
        except Refusal:
            self.close()
            raise

    def tick(self) -> bool:
        if not (self._reading and self._reading.is_ready):
            return False
        self._finish_reading()
        return True

    def key(self, key: str) -> None:
        if key not in ("escape", "q"):
            self._finish_reading()  # a key typed ahead is meant for the text
        self.key_on_text(key)

    def key_on_text(self, key: str) -> None:
        """Handles a key once the text is there. Subclasses override this, not `key`."""
        super().key(key)


class Summary(BackgroundReader[Recap]):
    """The recap of a fight: the outcome, everyone's figures, and the story."""

    def __init__(self, stack: LayerStack, recap: Callable[[], Recap]) -> None:
        super().__init__(stack, "Summary")
        self.read(recap)

    def show(self, found: Recap) -> None:
        self.turn_to(partial(_rows, found))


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
