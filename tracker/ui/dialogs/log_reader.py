"""A dialog about the whole log. It opens at once, however long that is."""

from collections.abc import Callable
from typing import Generic, TypeVar

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.ui.dialogs.reader import Reader
from tracker.ui.later import Later
from tracker.ui.stack import LayerStack

T = TypeVar("T")


def _waiting(width: int) -> list[Line]:
    return [line(Span("Reading the log…", "dim"))]


class LogReader(Reader, Generic[T]):
    def __init__(self, stack: LayerStack, name: str) -> None:
        super().__init__(stack, name, _waiting)
        self._reading: Later[T] | None = None

    def read(self, job: Callable[[], T]) -> None:
        """`job` runs in a thread, so it must have a timeline of its own."""
        self.turn_to(_waiting)
        self._reading = Later(self.stack, job)
        self.tick()

    def show(self, found: T) -> None:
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
        super().key(key)
