"""Choosing a theme while looking at it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.files.settings import remember
from tracker.ui.layer import Hints, Layer
from tracker.ui.layout import link, wrap
from tracker.ui.theme import load_theme, theme_files

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

_STEPS = {
    "right": 1,
    "down": 1,
    "j": 1,
    "tab": 1,
    "T": 1,
    "left": -1,
    "up": -1,
    "k": -1,
}


class ThemePicker(Layer):
    def __init__(self, stack: LayerStack) -> None:
        if stack.colourless:
            raise Refusal("NO_COLOR is set, so themes are off: unset it to choose one")
        super().__init__(stack)
        self.names, self.before = sorted(theme_files()), stack.theme
        self.at = (
            self.names.index(stack.theme.name) if stack.theme.name in self.names else 0
        )

    def _try(self, at: int) -> None:
        self.at, self.stack.theme = at % len(self.names), self.before
        self.stack.theme = load_theme(self.names[self.at])

    def key(self, key: str) -> None:
        if key in _STEPS:
            self._try(self.at + _STEPS[key])
        elif key == "enter":
            self._try(self.at)
            remember("theme", self.names[self.at])
            self.close()
        elif key == "escape":
            self.stack.theme = self.before
            self.close()

    def click(self, token: str) -> None:
        if token in self.names:
            self._try(self.names.index(token))

    def footer(self, width: int) -> list[Line]:
        names = (
            link(Span(f" {name} ", "marked" if at == self.at else ""), name)
            for at, name in enumerate(self.names)
        )
        return [(), *wrap(line(Span("Theme:", "key"), " ", *names), width)]

    def hints(self) -> Hints:
        return [
            ("right", "tries the next"),
            ("enter", "keeps it"),
            ("escape", "cancel"),
        ]
