"""Scrolling text in a frame."""

from collections.abc import Callable, Sequence

from tracker.core.text import Line
from tracker.ui.layer import MOVES, Hints, Layer
from tracker.ui.layout import box, clamp, more, padded, title, wrap_all
from tracker.ui.stack import LayerStack

_MOVES = MOVES | {"j": 1, "k": -1, " ": 10, "home": -(10**9), "end": 10**9}

Rows = Callable[[int], Sequence[Line]]  # the text, for a given width


class Reader(Layer):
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
        self.rows = rows
        self.top = 0
        self.rewrap()

    def key(self, key: str) -> None:
        if key in self.extras:
            _, do = self.extras[key]
            do()
        elif key in _MOVES:
            self.top = max(0, self.top + _MOVES[key])
        elif key in ("escape", "q", "enter", "?"):
            self.close()

    def body(self, width: int, height: int) -> list[Line]:
        if self._wrapped_to != width:
            inner = width - 4
            self._wrapped = padded(wrap_all(self.rows(inner), inner, indent=2))
            self._wrapped_to = width
        count = len(self._wrapped)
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
