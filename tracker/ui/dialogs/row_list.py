"""A framed list with a cursor, as pickers, forms and the start screen draw it."""

from collections.abc import Sequence

from tracker.core.text import Line
from tracker.ui.layout import (
    box,
    clamp,
    clickable,
    fit,
    more,
    restyled,
    scrolled,
    title,
)

_ROW_TOKEN = "row:"


class RowList:
    def __init__(self) -> None:
        self.at = 0
        self._top = 0

    def move(self, rows: int, count: int) -> None:
        self.at = clamp(self.at + rows, 0, count - 1)

    def click(self, token: str) -> bool:
        """Moves to the row that was clicked. False if it was none of them."""
        if not token.startswith(_ROW_TOKEN):
            return False
        self.at = int(token.removeprefix(_ROW_TOKEN))
        return True

    def in_view(self, count: int, height: int) -> range:
        """The rows that a frame of this height shows."""
        room = height - 2
        self._top = scrolled(self._top, self.at, count, room)
        return range(self._top, min(count, self._top + room))

    def draw(
        self, rows: Sequence[Line], name: str, width: int, height: int
    ) -> list[Line]:
        shown = []
        for at in self.in_view(len(rows), height):
            row = fit(rows[at], width - 2)
            if at == self.at:
                row = restyled(row, "cursor")
            shown.append(clickable(row, f"{_ROW_TOKEN}{at}"))
        scroll = more(self._top, len(rows), height - 2)
        return box(shown, width, height, title(name), foot=scroll, focus=True)
