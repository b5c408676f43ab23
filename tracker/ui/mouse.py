"""Makes clicks, and selections to copy, of the mouse's presses and moves."""

from collections.abc import Callable

from tracker.core.text import Line
from tracker.ui.editor import CARET
from tracker.ui.selection import Cell, Selection, locate
from tracker.ui.stack import LayerStack


class Mouse:
    """A click acts when the button comes up, since until then it may be a drag."""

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
        """Takes note of a new frame, and gives it back with the selection marked."""
        self.frame = frame
        if self.selection and not self.selection.is_empty:
            return self.selection.drawn_on(frame)
        return frame
