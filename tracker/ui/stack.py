"""The stack of layers, and the frame that they make together.

Keys are handled here, one at a time and to the end, so keys typed ahead of a slow link always reach the
prompt that the key before them opened.
"""

import locale
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight.saves import Saves
from tracker.files.settings import Settings, default_settings, load_settings
from tracker.ui.actions import key_name
from tracker.ui.layer import Hints, Layer, Screen
from tracker.ui.layout import clickable, fit, padded, width_of, wrap
from tracker.ui.theme import (
    DEFAULT,
    MONOCHROME,
    TERMINAL,
    Theme,
    fallback_theme,
    load_theme,
)

SMALLEST = (40, 14)
KEY_TOKEN = "key:"
L = TypeVar("L", bound=Layer)


def hint_line(hints: Hints, width: int) -> Line:
    """As many as fit, and always the last."""
    chunks = [
        clickable(line(" ", Span(key_name(key), "key"), f" {what} "), KEY_TOKEN + key)
        for key, what in hints
    ]
    while len(chunks) > 1 and sum(map(width_of, chunks)) > width + 1:
        del chunks[-2]
    spans = sum(chunks, ())
    return (
        (*spans[:-1], spans[-1]._replace(text=spans[-1].text.rstrip())) if spans else ()
    )


class LayerStack:
    def __init__(
        self, saves: Saves, theme: str | None = None, ascii_only: bool | None = None
    ) -> None:
        self.saves = saves
        self.layers: list[Layer] = []
        self.warnings: list[str] = []  # shown until the first key
        self.on_quit: Callable[[], object] = lambda: None
        self.settings = self._settings()
        self.colourless = bool(os.environ.get("NO_COLOR"))
        self.theme_was_asked_for = bool(theme)
        self.theme = self._theme(theme or self.settings.theme or DEFAULT)
        wanted = self.settings.ascii
        self.ascii_only = bool(
            ascii_only
            or (wanted if wanted != "auto" else locale.getencoding().upper() != "UTF-8")
        )

    def _settings(self) -> Settings:
        try:
            return load_settings()
        except Refusal as refusal:
            self.warnings.append(f"{refusal}. Using the default settings.")
            return default_settings()

    def _theme(self, name: str) -> Theme:
        try:
            return MONOCHROME if self.colourless else load_theme(name)
        except Refusal as refusal:
            self.warnings.append(f"{refusal}. Using the default theme.")
            return fallback_theme()

    def use_sixteen_colours(self) -> None:
        """A palette rounded to 16 colours is unreadable, so such a terminal gets its own."""
        if not self.theme_was_asked_for:
            self.theme = self._theme(TERMINAL)

    @property
    def top(self) -> Layer:
        return self.layers[-1]

    def push(self, layer: L) -> L:
        self.layers.append(layer)
        return layer

    def remove(self, layer: Layer) -> None:
        if layer in self.layers:
            self.layers.remove(layer)
            layer.closed()
        if not self.layers:
            self.on_quit()

    def switch(self, screen: Screen) -> None:
        """Makes `screen` the only layer."""
        old, self.layers = self.layers, [screen]
        for layer in reversed(old):
            layer.closed()

    def quit(self) -> None:
        for layer in reversed(self.layers[:]):
            self.remove(layer)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        self.warnings, self.top.error = [], ""
        try:
            yield
        except Refusal as refusal:
            self.top.error = str(refusal)

    def key(self, key: str) -> None:
        if key in ("ctrl+c", "ctrl+q"):
            self.quit()
        elif self.layers:
            with self._explaining():
                self.top.key(key)

    def paste(self, text: str) -> None:
        with self._explaining():
            self.top.paste(text)

    def click(self, token: str) -> None:
        if token.startswith(KEY_TOKEN):
            key = token.removeprefix(KEY_TOKEN)
            self.key(" " if key == "space" else key)
        else:
            with self._explaining():
                self.top.click(token)

    def tick(self) -> bool:
        changed = False
        for layer in self.layers[:]:
            try:
                changed |= layer.tick()
            except Refusal as refusal:
                changed, self.top.error = (
                    changed or self.top.error != str(refusal),
                    str(refusal),
                )
        return changed

    def _footer(self, screen: Screen, width: int) -> list[Line]:
        """A mistake takes the place of the first row, which is context, and leaves what was typed in view."""
        rows = self.top.footer(width - 1)
        if problem := self.top.error or " ".join(self.warnings):
            kept = rows[1:] if self.top is not screen else []
            rows = [
                *wrap(line(Span("✗ ", "bad"), Span(problem, "bad")), width - 1, 2)[:4],
                *kept,
            ]
        return [*[()] * (screen.footer_rows - len(rows)), *padded(rows)]

    def body_under(self, above: Layer | None, width: int, height: int) -> list[Line]:
        layers = self.layers[: self.layers.index(above)] if above else self.layers
        return next(
            rows
            for layer in reversed(layers)
            if (rows := layer.body(width, height)) is not None
        )

    def frame(self, width: int, height: int) -> list[Line]:
        if width < SMALLEST[0] or height < SMALLEST[1]:
            return [
                fit(row, width)
                for row in wrap(
                    line("Make the window at least {}×{}.".format(*SMALLEST)), width
                )
            ]
        screen = next(
            layer for layer in reversed(self.layers) if isinstance(layer, Screen)
        )
        footer = self._footer(screen, width)[-(height - 10) :]
        room = height - 2 - len(footer)
        body = self.body_under(None, width, room)
        footer.append(hint_line(self.top.hints(), width))
        return [
            fit(screen.header(width), width),
            *body,
            *(fit(row, width) for row in footer),
        ]
