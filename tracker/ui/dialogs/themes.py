"""Choosing a theme while looking at it."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.files.settings import remember
from tracker.ui.toolkit.dialog import (
    ARROWS,
    SIDEWAYS,
    TABS,
    Dialog,
    Keys,
    On,
    following,
    steps,
)
from tracker.ui.toolkit.layout import link, wrap
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import load_theme, theme_files

_THEME_TOKEN = "theme:"
_STEPS = SIDEWAYS | ARROWS | TABS | {"j": 1, "k": -1, "T": 1}


class ThemePicker(Dialog):
    has_field = False

    def __init__(self, stack: LayerStack) -> None:
        if stack.colourless:
            raise Refusal("NO_COLOR is set, so themes are off: unset it to choose one")
        super().__init__(stack)
        self.names = sorted(theme_files())
        self.before = stack.theme
        self.tried = (
            stack.theme.name if stack.theme.name in self.names else self.names[0]
        )

    def _try(self, name: str) -> None:
        self.tried = name
        self.stack.theme = self.before  # what is left if this one is broken
        self.stack.theme = load_theme(name)

    def _step(self, step: int) -> None:
        self._try(following(self.names, self.tried, step))

    def _keep(self) -> None:
        self._try(self.tried)
        remember("theme", self.tried)

    def keys(self) -> Keys:
        yield from steps(_STEPS, self._step, "tries the next")
        yield On("enter", self.closing(self._keep), "keeps it")

    def cancel(self) -> None:
        self.stack.theme = self.before
        self.close()

    def click(self, token: str) -> None:
        if token.startswith(_THEME_TOKEN):
            self._try(token.removeprefix(_THEME_TOKEN))

    def footer(self, width: int) -> list[Line]:
        row = line(Span("Theme:", "key"), " ")
        for name in self.names:
            style = "marked" if name == self.tried else ""
            row += (link(Span(f" {name} ", style), _THEME_TOKEN + name),)
        return [(), *wrap(row, width)]
