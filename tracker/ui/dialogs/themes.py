"""Choosing a theme while looking at it."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.files.settings import remember
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.layout import link, wrap
from tracker.ui.toolkit.stack import Hints, LayerStack
from tracker.ui.toolkit.theme import load_theme, theme_files

_THEME_TOKEN = "theme:"
_ON = ("right", "down", "j", "tab", "T")
_BACK = ("left", "up", "k", "shift+tab")


class ThemePicker(Layer):
    def __init__(self, stack: LayerStack) -> None:
        if stack.colourless:
            raise Refusal("NO_COLOR is set, so themes are off: unset it to choose one")
        super().__init__(stack)
        self.names = sorted(theme_files())
        self.before = stack.theme
        self.at = 0
        if stack.theme.name in self.names:
            self.at = self.names.index(stack.theme.name)

    def _try(self, at: int) -> None:
        self.at = at % len(self.names)
        self.stack.theme = self.before  # what is left if this one is broken
        self.stack.theme = load_theme(self.names[self.at])

    def key(self, key: str) -> None:
        if key in _ON:
            self._try(self.at + 1)
        elif key in _BACK:
            self._try(self.at - 1)
        elif key == "enter":
            self._try(self.at)
            remember("theme", self.names[self.at])
            self.close()
        elif key == "escape":
            self.stack.theme = self.before
            self.close()

    def click(self, token: str) -> None:
        if token.startswith(_THEME_TOKEN):
            self._try(int(token.removeprefix(_THEME_TOKEN)))

    def footer(self, width: int) -> list[Line]:
        row = line(Span("Theme:", "key"), " ")
        for at, name in enumerate(self.names):
            style = "marked" if at == self.at else ""
            row += (link(Span(f" {name} ", style), f"{_THEME_TOKEN}{at}"),)
        return [(), *wrap(row, width)]

    def hints(self) -> Hints:
        return [
            ("right", "tries the next"),
            ("enter", "keeps it"),
            ("escape", "cancel"),
        ]
