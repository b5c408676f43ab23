"""The mouse: its clicks, and the text that a drag selects for copying."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tracker.core.text import Line, Span, plain
from tracker.ui.toolkit.editor import CARET, cells, letter_on
from tracker.ui.toolkit.stack import LayerStack

_SIDE = "│"
_CORNERS = "╭╰"


class Cell(NamedTuple):
    """A place on the screen. The row is first, so cells sort in reading order."""

    y: int
    x: int


def _letters(row: Line) -> Iterator[tuple[int, Span]]:
    """Each letter as a span of its own, with the column that it starts in."""
    x = 0
    for span in row:
        at = 0
        while at < len(span.text):
            end = letter_on(span.text, at)
            yield x, Span(span.text[at:end], span.style)
            x += cells(span.text[at:end])
            at = end


def locate(frame: list[Line], style: str) -> Cell | None:
    """The first cell with this style, in the lowest row that has one."""
    for y in reversed(range(len(frame))):
        for at, span in enumerate(frame[y]):
            if style in span.style:
                return Cell(y, sum(cells(before.text) for before in frame[y][:at]))
    return None


class Selection:
    """Selected text. It stays in the box where it began, so a copy has no borders."""

    def __init__(self, frame: list[Line], start: Cell) -> None:
        self.start = start
        self.end = start
        row = frame[start.y] if start.y < len(frame) else ()
        sides = [x for x, letter in _letters(row) if letter.text == _SIDE]
        left = max((x for x in sides if x <= start.x), default=-1)
        right = min((x for x in sides if x > start.x), default=10**6)
        self._columns = range(left + 1, right)
        self._rows = range(len(frame))
        if left >= 0:
            self._rows = _box_rows(frame, Cell(start.y, left))

    @property
    def is_empty(self) -> bool:
        return self.start == self.end

    def _covers(self, cell: Cell) -> bool:
        first, last = sorted((self.start, self.end))
        return first <= cell <= last and cell.x in self._columns

    def _rows_of(self, frame: list[Line]) -> list[int]:
        first, last = sorted((self.start.y, self.end.y))
        return [y for y in self._rows if first <= y <= last and y < len(frame)]

    def text(self, frame: list[Line]) -> str:
        rows = []
        for y in self._rows_of(frame):
            letters = _letters(frame[y])
            chosen = [letter for x, letter in letters if self._covers(Cell(y, x))]
            rows.append(plain(chosen).replace("\xa0", " ").rstrip())
        return "\n".join(rows).strip("\n")

    def drawn_on(self, frame: list[Line]) -> list[Line]:
        frame = frame[:]
        for y in self._rows_of(frame):
            frame[y] = tuple(
                Span(letter.text, "marked") if self._covers(Cell(y, x)) else letter
                for x, letter in _letters(frame[y])
            )
        return frame


def _box_rows(frame: list[Line], side: Cell) -> range:
    """The rows inside the box whose left side passes through `side`."""
    edges = [
        y
        for y, row in enumerate(frame)
        if any(x == side.x and letter.text in _CORNERS for x, letter in _letters(row))
    ]
    top = max((y for y in edges if y < side.y), default=-1)
    bottom = min((y for y in edges if y > side.y), default=len(frame))
    return range(top + 1, bottom)


class Mouse:
    """Turns presses and moves into clicks and selections.

    A click acts when the button comes up, since until then it may become a drag.
    """

    def __init__(self, stack: LayerStack, token_at: Callable[[int, int], str]) -> None:
        self.stack = stack
        self.token_at = token_at
        self.frame: list[Line] = []  # what the pointer is over
        self.selection: Selection | None = None
        self._held = False

    def press(self, cell: Cell) -> None:
        self.selection = Selection(self.frame, cell)
        self._held = True

    def drag(self, cell: Cell) -> bool:
        if not self._held or not self.selection or cell == self.selection.end:
            return False
        self.selection.end = cell
        return True

    def release(self, cell: Cell) -> None:
        self.drag(cell)
        was_held = self._held
        self._held = False
        if not was_held or not self.selection:
            return
        if not self.copy():
            self.selection = None
            self._click(cell)

    def copy(self) -> bool:
        """Copies the selection. Returns False if it holds no text."""
        if not self.selection or self.selection.is_empty:
            return False
        text = self.selection.text(self.frame)
        if text:
            self.stack.copy(text)
        return bool(text)

    def _click(self, cell: Cell) -> None:
        field = self.stack.top.field
        caret = locate(self.frame, CARET)
        if field and caret and caret.y == cell.y and field.point(cell.x - caret.x):
            return
        self.stack.click(self.token_at(cell.x, cell.y))

    def over(self, frame: list[Line]) -> list[Line]:
        """Remembers a new frame, and returns it with the selection marked."""
        self.frame = frame
        if self.selection and not self.selection.is_empty:
            return self.selection.drawn_on(frame)
        return frame
