"""Scrolling text in a frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tracker.core.text import Line
from tracker.ui.layer import MOVES, Hints, Layer
from tracker.ui.layout import box, more, padded, title, wrap_all

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

_MOVES = MOVES | {"j": 1, "k": -1, " ": 10, "home": -(10**9), "end": 10**9}


class Reader(Layer):
    """`rows` is given the width. `extras` are more keys, each with its hint and what it does."""

    def __init__(
        self, stack: LayerStack, name: str, rows: Callable[[int], Sequence[Line]]
    ) -> None:
        super().__init__(stack)
        self.name, self.rows, self.top = name, rows, 0
        self.extras: dict[str, tuple[str, Callable[[], object]]] = {}
        self._wrapped: tuple[int, list[Line]] = (0, [])
        self._scrolls = False

    def rewrap(self) -> None:
        self._wrapped = (0, [])

    def key(self, key: str) -> None:
        if key in self.extras:
            self.extras[key][1]()
        elif key in _MOVES:
            self.top = max(0, self.top + _MOVES[key])
        elif key in ("escape", "q", "enter", "?"):
            self.close()

    def body(self, width: int, height: int) -> list[Line]:
        if self._wrapped[0] != width:
            self._wrapped = (
                width,
                padded(wrap_all(self.rows(width - 4), width - 4, 2)),
            )
        rows, room = self._wrapped[1], height - 2
        self.top, self._scrolls = (
            max(0, min(self.top, len(rows) - room)),
            len(rows) > room,
        )
        scroll = more(self.top, len(rows), room)
        return box(
            rows[self.top : self.top + room],
            width,
            height,
            title(self.name),
            foot=scroll,
            focus=True,
        )

    def hints(self) -> Hints:
        extras = [(key, hint) for key, (hint, _) in self.extras.items()]
        return [
            *extras,
            *([("down", "scrolls"), ("space", "a page")] if self._scrolls else []),
            ("escape", "close"),
        ]
