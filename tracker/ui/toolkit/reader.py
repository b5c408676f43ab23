"""Layers with nothing to type in: scrolling text, and a choice made with one key."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.ui.toolkit.background import Background
from tracker.ui.toolkit.dialog import LIST_MOVES, Dialog, Keys, On, dim, steps
from tracker.ui.toolkit.layout import box, clamp, more, padded, title, wrap, wrap_all
from tracker.ui.toolkit.stack import MOVES, LayerStack

THE_END = 10**9
_MOVES = LIST_MOVES | {"home": -THE_END, "end": THE_END}

Rows = Callable[[int], Sequence[Line]]  # the text, for a given width
T = TypeVar("T")


class Reader(Dialog):
    """Scrolling text in a frame. `load` fills it from a job in the background."""

    centred = True
    has_field = False
    page_hint = "a page"

    def __init__(self, stack: LayerStack, name: str, rows: Rows = lambda _: ()) -> None:
        super().__init__(stack)
        self.name = name
        self.extras: list[On] = []  # keys besides those that scroll and close
        self.scrolls = False  # whether the text was too long, when last drawn
        self.background = Background(stack)
        self.turn_to(rows)

    def turn_to(self, rows: Rows) -> None:
        """Shows other text, from its top."""
        self.rows = rows
        self.top = 0
        self.rewrap()

    def rewrap(self) -> None:
        self._wrapped: list[Line] = []
        self._wrapped_to = 0

    def closed(self) -> None:
        """Lets go of the text at once, since it may hold a whole log."""
        self.turn_to(lambda _: ())
        self.extras = []
        self.background = Background(self.stack)

    # Loading

    def load(
        self,
        job: Callable[[], T],
        show: Callable[[T], object],
        waiting: str = "Reading the log…",
    ) -> None:
        """Says `waiting` until `job` has ended, and then gives `show` its result."""
        self.turn_to(lambda _: [dim(waiting)])
        self.background.start(job, show)
        self.tick()

    def refused(self) -> None:
        """Called when the job has raised a refusal, which the stack then shows."""
        self.close()

    @contextmanager
    def _noting_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal:
            self.refused()
            raise

    def tick(self) -> bool:
        with self._noting_refusals():
            return self.background.tick()

    # Keys

    def key(self, key: str) -> None:
        """A key typed ahead waits for the job, and goes to whatever is on top then."""
        if not self.background.is_busy or key in ("escape", "q"):
            super().key(key)
            return
        try:
            with self._noting_refusals():
                self.background.finish()
        finally:
            self.stack.top.key(key)

    def scroll(self, rows: int) -> None:
        self.top = max(0, self.top + rows)

    def keys(self) -> Keys:
        yield from self.extras
        yield from steps(_MOVES, self.scroll, "scrolls" if self.scrolls else "")
        a_page = partial(self.scroll, MOVES["pagedown"])
        yield On("space", a_page, self.page_hint if self.scrolls else "")
        yield On("q enter ?", self.close)

    def cancel_hint(self) -> str:
        return "close"

    # Drawing

    def wrapped(self, width: int) -> list[Line]:
        if self._wrapped_to != width:
            inner = width - 4
            self._wrapped = padded(wrap_all(self.rows(inner), inner, indent=2))
            self._wrapped_to = width
        return self._wrapped

    def floating_height(self, width: int, most: int) -> int:
        return max(1, len(self.wrapped(width))) + 2

    def body(self, width: int, height: int) -> list[Line]:
        text = self.wrapped(width)
        room = height - 2
        self.top = clamp(self.top, 0, len(text) - room)
        self.scrolls = len(text) > room
        rows = text[self.top : self.top + room]
        scroll = more(self.top, len(text), room)
        return box(rows, width, height, title(self.name), foot=scroll, focus=True)


class KeyChoice(Dialog):
    """A choice made with one key, such as y or n.

    Enter does nothing, so that nobody confirms out of habit.
    """

    has_field = False

    def __init__(
        self, stack: LayerStack, question: str, detail: str, *answers: On
    ) -> None:
        super().__init__(stack)
        self.words = line(Span(question, "warn strong"), f" {detail}")
        self.answers = answers

    def keys(self) -> Keys:
        return self.answers

    def key(self, key: str) -> None:
        if any(key.lower() == answer.keys for answer in self.answers):
            self.close()
        super().key(key.lower())

    def footer(self, width: int) -> list[Line]:
        return wrap(self.words, width)
