"""Layers with nothing to type in: scrolling text, and a choice made with one key."""

from collections.abc import Callable, Mapping, Sequence

from tracker.core.text import Line, Span, line
from tracker.ui.toolkit.layer import MOVES, Layer
from tracker.ui.toolkit.layout import box, clamp, more, padded, title, wrap, wrap_all
from tracker.ui.toolkit.stack import Hints, LayerStack

_MOVES = MOVES | {"j": 1, "k": -1, " ": 10, "home": -(10**9), "end": 10**9}

Rows = Callable[[int], Sequence[Line]]  # the text, for a given width
Answers = Mapping[str, tuple[str, Callable[[], object]]]  # by key: a hint, and its act


class Reader(Layer):
    """Scrolling text in a frame."""

    centred = True

    def __init__(self, stack: LayerStack, name: str, rows: Rows) -> None:
        super().__init__(stack)
        self.name = name
        self.rows = rows
        self.top = 0
        # More keys, each with its hint and what it does.
        self.extras: dict[str, tuple[str, Callable[[], object]]] = {}
        self._wrapped: list[Line] = []
        self._wrapped_to = 0
        self._scrolls = False

    def rewrap(self) -> None:
        self._wrapped_to = 0

    def turn_to(self, rows: Rows) -> None:
        """Shows other text, from its top."""
        self.rows = rows
        self.top = 0
        self.rewrap()

    def turn_between(self, first: Rows, second: Rows) -> None:
        """Shows whichever of the two texts is not showing now."""
        self.turn_to(second if self.rows == first else first)

    def key(self, key: str) -> None:
        if key in self.extras:
            _, do = self.extras[key]
            do()
        elif key in _MOVES:
            self.top = max(0, self.top + _MOVES[key])
        elif key in ("escape", "q", "enter", "?"):
            self.close()

    def _wrap_to(self, width: int) -> list[Line]:
        if self._wrapped_to != width:
            inner = width - 4
            self._wrapped = padded(wrap_all(self.rows(inner), inner, indent=2))
            self._wrapped_to = width
        return self._wrapped

    def floating_height(self, width: int, most: int) -> int:
        return max(1, len(self._wrap_to(width))) + 2

    def body(self, width: int, height: int) -> list[Line]:
        count = len(self._wrap_to(width))
        room = height - 2
        self.top = clamp(self.top, 0, count - room)
        self._scrolls = count > room
        rows = self._wrapped[self.top : self.top + room]
        scroll = more(self.top, count, room)
        return box(rows, width, height, title(self.name), foot=scroll, focus=True)

    def hints(self) -> Hints:
        hints = [(key, hint) for key, (hint, _) in self.extras.items()]
        if self._scrolls:
            hints += [("down", "scrolls"), ("space", "a page")]
        return [*hints, ("escape", "close")]


class KeyChoice(Layer):
    """A choice made with one key, such as y or n.

    Enter does nothing, so that nobody confirms out of habit.
    """

    def __init__(
        self, stack: LayerStack, question: str, detail: str, answers: Answers
    ) -> None:
        super().__init__(stack)
        self.words = line(Span(question, "warn strong"), f" {detail}")
        self.answers = answers

    def key(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif key.lower() in self.answers:
            _, act = self.answers[key.lower()]
            self.close()
            act()

    def footer(self, width: int) -> list[Line]:
        return wrap(self.words, width)

    def hints(self) -> Hints:
        answers = [(key, hint) for key, (hint, _) in self.answers.items()]
        return [*answers, ("escape", "cancel")]
