"""A list that narrows as the GM types."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tracker.core.text import Line, Span, line
from tracker.ui.editor import Editor
from tracker.ui.layer import MOVES, Hints, Layer
from tracker.ui.layout import (
    box,
    clickable,
    fit,
    more,
    restyled,
    scrolled,
    title,
    widest,
)

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

ROW_TOKEN = "row:"


class Choice(NamedTuple):
    name: str
    detail: str
    take: Callable[[], object]
    key: str = ""


def narrowed(choices: list[Choice], query: str) -> list[Choice]:
    """Those with every word of the query, a name that starts with it first."""
    query = query.casefold().strip()
    found = [
        c
        for c in choices
        if all(word in f"{c.name} {c.detail}".casefold() for word in query.split())
    ]
    return (
        sorted(
            found,
            key=lambda c: (
                c.name.casefold() != query,
                not c.name.casefold().startswith(query),
            ),
        )
        if query
        else found
    )


def list_box(
    rows: list[Line], chosen: int, top: int, size: tuple[int, int], name: str
) -> tuple[list[Line], int]:
    """A framed list with a cursor, and the row that it now starts at."""
    width, height = size
    top = scrolled(top, chosen, len(rows), height - 2)
    shown = [
        clickable(
            restyled(fit(row, width - 2), "cursor" if at == chosen else ""),
            f"{ROW_TOKEN}{at}",
        )
        for at, row in enumerate(rows[top : top + height - 2], top)
    ]
    return box(
        shown,
        width,
        height,
        title(name),
        foot=more(top, len(rows), height - 2),
        focus=True,
    ), top


class Picker(Layer):
    def __init__(
        self,
        stack: LayerStack,
        name: str,
        search: Callable[[str], list[Choice]],
        guide: str = "",
    ) -> None:
        super().__init__(stack)
        self.name, self.search, self.guide = name, search, guide
        self.editor, self.chosen, self.top = Editor(), 0, 0
        self.choices = search("")

    def take(self) -> None:
        if self.choices:
            self.choices[self.chosen].take()
            self.close()

    def key(self, key: str) -> None:
        if key == "enter":
            self.take()
        elif key == "escape":
            self.close()
        elif key in MOVES:
            self.chosen = max(0, min(self.chosen + MOVES[key], len(self.choices) - 1))
        elif self.editor.key(key):
            self.choices, self.chosen = self.search(self.editor.text), 0

    def paste(self, text: str) -> None:
        self.editor.insert(text.strip())
        self.choices, self.chosen = self.search(self.editor.text), 0

    def click(self, token: str) -> None:
        if token.startswith(ROW_TOKEN):
            self.chosen = int(token.removeprefix(ROW_TOKEN))
            self.take()

    def body(self, width: int, height: int) -> list[Line] | None:
        margin = min(width * 2 // 5, widest(choice.name for choice in self.choices))
        keys = max(
            (len(choice.key) + 1 for choice in self.choices if choice.key), default=0
        )
        rows = [
            line(
                " ",
                *fit(line(c.name), margin),
                "  ",
                Span(c.key.ljust(keys), "key"),
                Span(c.detail, "dim"),
            )
            for c in self.choices
        ]
        drawn, self.top = list_box(
            rows, self.chosen, self.top, (width, height), self.name
        )
        return drawn

    def footer(self, width: int) -> list[Line]:
        guide = self.guide if self.choices else "Nothing matches."
        return [
            line(Span(guide, "dim")),
            line(Span("> ", "key"), *self.editor.shown(width - 3)),
        ]

    def hints(self) -> Hints:
        return [("enter", "takes it"), ("down", "moves"), ("escape", "cancel")]
