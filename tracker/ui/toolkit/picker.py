"""Lists to choose from: `RowList` has a cursor, and `Picker` adds a search field."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from tracker.core.text import Line, Span, line
from tracker.ui.toolkit.dialog import Dialog, Keys, On, dim, steps
from tracker.ui.toolkit.layout import (
    box,
    clamp,
    clickable,
    fit,
    more,
    restyled,
    scrolled,
    title,
    widest,
)
from tracker.ui.toolkit.stack import MOVES, LayerStack

T = TypeVar("T")

_ROW_TOKEN = "row:"


class RowList:
    """A framed list with a cursor, as in pickers, forms and the start screen."""

    def __init__(self) -> None:
        self.at = 0
        self._top = 0

    def move(self, rows: int, count: int) -> None:
        self.at = clamp(self.at + rows, 0, count - 1)

    def chosen(self, items: Sequence[T]) -> T | None:
        """The item under the cursor, which moves up if the list has shrunk."""
        self.move(0, len(items))
        return items[self.at] if items else None

    def click(self, token: str) -> bool:
        """Moves to the clicked row. Returns False if the click was not on a row."""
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
        self,
        rows: Sequence[Line],
        name: str,
        width: int,
        height: int,
        above: Sequence[Line] = (),
    ) -> list[Line]:
        """The list in its frame, under any rows `above`, which do not scroll."""
        shown = list(above)
        for at in self.in_view(len(rows), height - len(above)):
            row = fit(rows[at], width - 2)
            if at == self.at:
                row = restyled(row, "cursor")
            shown.append(clickable(row, f"{_ROW_TOKEN}{at}"))
        scroll = more(self._top, len(rows), height - 2 - len(above))
        return box(shown, width, height, title(name), foot=scroll, focus=True)


class Choice(NamedTuple):
    """A row of a picker. Enter calls `take`, and `key` is a shortcut to show."""

    name: str
    detail: str
    take: Callable[[], object]
    key: str = ""


def has_every_word(text: str, query: str) -> bool:
    text = text.casefold()
    return all(word in text for word in query.casefold().split())


def narrowed(choices: list[Choice], query: str) -> list[Choice]:
    """The choices that hold every word of the query, the closest names first."""
    query = query.casefold().strip()

    def distance(choice: Choice) -> tuple[bool, bool]:
        name = choice.name.casefold()
        return name != query, not name.startswith(query)

    found = [
        choice
        for choice in choices
        if has_every_word(f"{choice.name} {choice.detail}", query)
    ]
    return sorted(found, key=distance)


class Picker(Dialog):
    """A list that narrows as the user types. `search` gives a query's choices."""

    def __init__(
        self,
        stack: LayerStack,
        name: str,
        search: Callable[[str], list[Choice]],
        guide: str = "",
    ) -> None:
        super().__init__(stack)
        self.name = name
        self.search = search
        self.guide = guide
        self.list = RowList()
        self.choices = search("")
        self._most_rows = 1  # the frame never shrinks, so that it stays still

    def edited(self) -> None:
        self.choices = self.search(self.editor.text)
        self.list.at = 0

    def take(self) -> None:
        if self.choices:
            self.choices[self.list.at].take()
            self.close()

    def move(self, rows: int) -> None:
        self.list.move(rows, len(self.choices))

    def keys(self) -> Keys:
        yield On("enter", self.take, "takes it")
        yield from steps(MOVES, self.move, "moves")

    def click(self, token: str) -> None:
        if self.list.click(token):
            self.take()

    def rows(self, width: int, height: int) -> list[Line]:
        """A row for each choice, blank if out of view: there may be 3,000."""
        names = min(width * 2 // 5, widest(choice.name for choice in self.choices))
        keys = widest(f"{choice.key} " for choice in self.choices if choice.key)
        rows: list[Line] = [()] * len(self.choices)
        for at in self.list.in_view(len(rows), height):
            choice = self.choices[at]
            rows[at] = line(
                " ",
                *fit(line(choice.name), names),
                "  ",
                Span(choice.key.ljust(keys), "key"),
                Span(choice.detail, "dim"),
            )
        return rows

    def floating_height(self, width: int, most: int) -> int:
        self._most_rows = max(self._most_rows, len(self.choices))
        return self._most_rows + 2

    def body(self, width: int, height: int) -> list[Line] | None:
        return self.list.draw(self.rows(width, height), self.name, width, height)

    def footer(self, width: int) -> list[Line]:
        guide = self.guide if self.choices else "Nothing matches."
        return [dim(guide), self.field_row(line(Span("> ", "key")), width)]
