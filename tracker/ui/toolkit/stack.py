"""The layers that make up the screen, and their stack: who gets a key, who draws what.

A layer is a screen, or a prompt or dialog on top of one. Keys are handled one at a time
and to the end, so a key typed ahead reaches the prompt that the key before it opened.
Nothing here knows Textual: `app.py` feeds the stack and shows its frames.
"""

import os
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from threading import Thread
from typing import ClassVar, NamedTuple, TypeVar

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line, plural
from tracker.fight.saves import Saves
from tracker.files.settings import Settings, load_settings
from tracker.ui.toolkit.bindings import Action, key_name, rebound
from tracker.ui.toolkit.clipboard import copy_to_system, write_copy
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.floating import floated, room_to_float
from tracker.ui.toolkit.layout import (
    clickable,
    filled,
    fit,
    locale_lacks_unicode,
    padded,
    width_of,
    wrap,
)
from tracker.ui.toolkit.stray_keys import StrayKeys
from tracker.ui.toolkit.theme import (
    DEFAULT,
    MONOCHROME,
    TERMINAL,
    Theme,
    load_theme,
    shipped_theme,
)

Hints = list[tuple[str, str]]  # a key and what it does
# What carries out each action, by the action's name: {"back": self.close}.
Handlers = Mapping[str, Callable[[], object]]

_PAGE = 10
_ALL_THE_WAY = 10**9
MOVES = {"down": 1, "up": -1, "pagedown": _PAGE, "pageup": -_PAGE}


class Topic(NamedTuple):
    """A heading of the help, and the rows under it."""

    heading: str
    rows: Sequence[Line]


class Layer:
    """The base class of every screen, prompt and dialog.

    A layer lists its actions in `table` and carries them out in `handlers`. One that
    takes typed text overrides `key` instead.
    """

    table: ClassVar[tuple[Action, ...]] = ()
    help_title: ClassVar[str] = ""
    hides_below: ClassVar[bool] = False  # a whole screen, with a header of its own
    # For a whole screen: its smallest window, and the rows of its body and footer.
    smallest: ClassVar[tuple[int, int]] = (40, 14)
    least_body: ClassVar[int] = 8
    footer_rows: ClassVar[int] = 2
    # A floating dialog sits low, near the footer that explains it, unless centred.
    centred: ClassVar[bool] = False

    error = ""  # a refusal, shown in place until the next key

    def __init__(self, stack: "LayerStack") -> None:
        self.stack = stack

    def close(self) -> None:
        self.stack.remove(self)

    # Input

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(self.table, self.stack.settings.keys)

    def key_of(self, name: str) -> str:
        for action in self.actions:
            if action.name == name and action.keys:
                return action.keys[0]
        return ""

    def handlers(self) -> Handlers:
        """The function that carries out each action of `table`."""
        return {}

    def act(self, name: str) -> None:
        self.handlers()[name]()

    @property
    def field(self) -> Editor | None:
        """The text field that is being typed in, if there is one."""
        return None

    def key(self, key: str) -> None:
        name = "space" if key == " " else key
        for action in self.actions:
            if name in action.keys:
                self.act(action.name)
                return

    def edit(self, key: str) -> bool:
        """Hands a key to the field. Returns False if the key does not edit."""
        field = self.field
        if not field:
            return False
        before = field.text
        handled = field.key(key)
        if field.text != before:
            self.edited()
        return handled

    def paste(self, text: str) -> None:
        if self.field:
            self.field.paste(text)
            self.edited()

    def edited(self) -> None:
        """Called when the field's text has changed."""

    def click(self, token: str) -> None:
        pass

    def wheel(self, rows: int, y: int) -> None:
        """Called when the wheel turns over row `y` of the body. Down is positive."""
        self.key("down" if rows > 0 else "up")

    def tick(self) -> bool:
        """Called ten times a second. True if there is something new to draw."""
        return False

    def after_input(self) -> bool:
        """Called after each input, to take in what it did. True if it did anything."""
        return False

    def fight_changed(self) -> None:
        """Called when something other than this layer has changed the fight."""

    def closed(self) -> None:
        """Called when the layer leaves the stack, to release what it holds."""

    # Drawing

    def header(self, width: int) -> Line:
        return ()

    def floating_height(self, width: int, most: int) -> int:
        """The rows that the body needs as a floating dialog. 0 if it is not one."""
        return 0

    def body(self, width: int, height: int) -> list[Line] | None:
        """The middle of the screen, or None to leave it to the layer below."""
        return None

    def footer(self, width: int) -> list[Line]:
        """The rows above the hints."""
        return []

    def hints(self) -> Hints:
        return [
            (action.keys[0], action.hint)
            for action in self.actions
            if action.hint and action.keys
        ]

    # The help

    def lacking(self) -> Collection[str]:
        """The actions that do nothing in this game, which the help leaves out."""
        return ()

    def legend(self) -> list[Topic]:
        """What the marks on this layer mean, for the first page of the help."""
        return []

    def reference(self) -> list[Topic]:
        """More for the help, such as the game's rules in brief."""
        return []


def cursor_handlers(move: Callable[[int], object]) -> Handlers:
    """The handlers of a list's six moves. `move` gets the rows to go down by."""
    return {
        "down": partial(move, 1),
        "up": partial(move, -1),
        "page_down": partial(move, _PAGE),
        "page_up": partial(move, -_PAGE),
        "first": partial(move, -_ALL_THE_WAY),
        "last": partial(move, _ALL_THE_WAY),
    }


# The prefix of a key that came straight after an Escape. Older terminals send the same
# bytes for Alt and that key, so it means Alt in a text field and two keys elsewhere.
AFTER_ESCAPE = "meta+"


KEY_TOKEN = "key:"  # a click on "key:a" presses a
# Seconds between looks at what other terminals have done.
USUAL_TICK = 0.1
QUICK_TICK = 0.02  # for a table with seats, where an entry must show within 100 ms
L = TypeVar("L", bound=Layer)

_MOST_ERROR_ROWS = 4
_HABIT_SECONDS = 2.0
_WRITE_COPY = "ctrl+s"
# Colours, links and the like, in text that was copied from a terminal.
_TERMINAL_CODES = re.compile(
    r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[()][0-9A-Z])"
)


def hint_line(hints: Hints, width: int, ascii_only: bool = False) -> Line:
    """The bottom row: as many hints as fit, and always the last one."""

    def name(key: str) -> str:
        shown = key_name(key)
        # In ASCII an arrow is spelled out, since its stand-in "v" is a key too.
        return key.title() if ascii_only and not shown.isascii() else shown

    chunks = [
        clickable(
            line(" ", Span(name(key), "key"), Span(f" {what} ", "dim")),
            KEY_TOKEN + key,
        )
        for key, what in hints
    ]
    while len(chunks) > 1 and sum(map(width_of, chunks)) > width + 1:
        del chunks[-2]
    if not chunks:
        return ()
    *spans, last = sum(chunks, ())
    return (*spans, last._replace(text=last.text.rstrip()))


def _in_a_thread(job: Callable[[], object]) -> None:
    Thread(target=job, daemon=True).start()


class LayerStack:
    """The open layers, lowest first, and the settings and theme that they share."""

    def __init__(
        self,
        saves: Saves,
        theme: str | None = None,
        ascii_only: bool | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.saves = saves
        self.layers: list[Layer] = []
        self.warnings: list[str] = []  # shown until the first key
        self.notice = ""  # shown in place of the hints until the next key
        # The app that shows the stack replaces these four.
        self.on_quit: Callable[[], object] = lambda: None
        self.on_copy: Callable[[str], object] = lambda text: None
        self.on_bell: Callable[[], object] = lambda: None
        self.work: Callable[[Callable[[], object]], None] = _in_a_thread  # for `Later`
        # Only the GM's own screens may use this computer's clipboard, or write a copy.
        self.is_gms = False
        self.system_clipboard = copy_to_system
        self._unsure_copy: tuple[str, str] | None = None  # until the next key
        self.keys_wait_for_results = True  # False on a terminal: see `Later`
        self.tick_seconds = USUAL_TICK
        self.pointer_column = 0  # where the wheel last turned
        self.explain: Callable[[Refusal], str] = str  # a seat has its own words
        self.title = ""  # of the terminal's window, which a screen may set
        self.stray_keys = StrayKeys()
        self._ignore_enter_until = 0.0
        self._drawn: tuple[Layer, int] | None = None  # who drew the body, how high
        self.settings = settings or self._settings()
        self.colourless = bool(os.environ.get("NO_COLOR"))
        self._chosen_theme = theme or self.settings.theme
        self.theme = self._theme(self._chosen_theme or DEFAULT)
        self.ascii_only = ascii_only or self._wants_ascii()
        self.last_given: dict[str, str] = {}  # what forms offer again, by field

    def _wants_ascii(self) -> bool:
        if self.settings.ascii == "auto":
            return locale_lacks_unicode()
        return bool(self.settings.ascii)

    def _settings(self) -> Settings:
        try:
            return load_settings()
        except Refusal as refusal:
            self.warnings.append(f"{refusal}. Using the default settings.")
            return Settings()

    def _theme(self, name: str) -> Theme:
        try:
            return MONOCHROME if self.colourless else load_theme(name)
        except Refusal as refusal:
            self.warnings.append(f"{refusal}. Using the default theme.")
            return shipped_theme(DEFAULT)

    def use_sixteen_colours(self) -> None:
        """Switches to the terminal's own colours, unless the user chose a theme."""
        if not self._chosen_theme:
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

    def switch(self, screen: Layer) -> None:
        """Makes `screen` the only layer."""
        old = self.layers
        self.layers = [screen]
        for layer in reversed(old):
            layer.closed()

    def close_above(self, layer: Layer) -> None:
        while self.top is not layer:
            self.remove(self.top)

    def quit(self) -> None:
        for layer in reversed(self.layers[:]):
            self.remove(layer)

    def copy(self, text: str, what: str = "copy") -> bool:
        """Copies `text`, and returns whether it is known to be on the clipboard.

        The GM's own clipboard is tried first, and then the terminal is asked (OSC 52).
        That works through SSH, but many terminals silently ignore it, so the GM is
        offered a file named after `what`.
        """
        if self.is_gms and self.system_clipboard(text):
            self.notice = f"Copied {plural(len(text), 'character')}."
            return True
        self.on_copy(text)
        self.notice = "Asked the terminal to copy; it may not have."
        if self.is_gms:
            self.notice += f" {key_name(_WRITE_COPY)} writes a file instead."
            self._unsure_copy = (text, what)
        return False

    # Input

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Wraps one input: clears old messages, and shows a refusal as the error."""
        self.warnings = []
        self.notice = ""
        self.top.error = ""
        self._ignore_enter_until = 0.0
        self._unsure_copy = None
        try:
            try:
                yield
            finally:
                for layer in self.layers[:]:
                    layer.after_input()
        except Refusal as refusal:
            self.top.error = self.explain(refusal)

    def ignore_next_enter(self) -> None:
        """Drops an Enter pressed from habit: the very next key, within two seconds."""
        self._ignore_enter_until = time.monotonic() + _HABIT_SECONDS

    def key(self, key: str) -> None:
        if not self.layers:
            return
        field = self.top.field
        if key.startswith(AFTER_ESCAPE):
            self._key_after_escape(key.removeprefix(AFTER_ESCAPE))
        elif self.stray_keys.is_late(key):
            self.notice = "Already answered: that key was dropped."
        elif key == "enter" and time.monotonic() < self._ignore_enter_until:
            self._ignore_enter_until = 0.0
        elif key == "ctrl+c" and field and field.selected:
            self.copy(field.selected)
            field.deselect()
        elif key == "ctrl+x" and field and field.selected:
            cut = field.selected
            self.key("backspace")
            self.copy(cut)
        elif key == _WRITE_COPY and (unsure := self._unsure_copy):
            with self._explaining():
                self.notice = f"Wrote {write_copy(*unsure).name} in the current folder."
        elif key in ("ctrl+c", "ctrl+q"):
            self.quit()
        else:
            with self._explaining():
                self.top.key(key)

    def _key_after_escape(self, key: str) -> None:
        if self.top.field:
            self.key(f"alt+{key.lower()}")
        else:
            self.key("escape")
            self.key(key)

    def paste(self, text: str) -> None:
        with self._explaining():
            self.top.paste(_TERMINAL_CODES.sub("", text))

    def click(self, token: str) -> None:
        if token.startswith(KEY_TOKEN):
            key = token.removeprefix(KEY_TOKEN)
            self.key(" " if key == "space" else key)
        else:
            with self._explaining():
                self.top.click(token)

    def wheel(self, rows: int, y: int, x: int = 0) -> None:
        """Scrolls the highest layer that has a body, if row `y` is in the body."""
        self.pointer_column = x
        row = y - 1  # below the header
        layer, height = self._drawn or (self.top, 0)
        if 0 <= row < height and layer in self.layers:
            with self._explaining():
                layer.wheel(rows, row)

    def tick(self) -> bool:
        title = self.title
        changed = False
        for layer in self.layers[:]:
            try:
                changed |= layer in self.layers and layer.tick()
            except Refusal as refusal:
                changed |= self.top.error != self.explain(refusal)
                self.top.error = self.explain(refusal)
        return changed or title != self.title

    # Drawing

    def frame(self, width: int, height: int) -> list[Line]:
        """The whole window: a header, a body, a footer and the hints."""
        self._drawn = None
        screen = next(layer for layer in reversed(self.layers) if layer.hides_below)
        least_width, least_height = screen.smallest
        if width < least_width or height < least_height:
            request = line(f"Make the window at least {least_width}×{least_height}.")
            return [fit(row, width) for row in wrap(request, width)]
        footer = self._footer(screen, width)[-(height - 2 - screen.least_body) :]
        body = self._body(self.layers, width, height - 2 - len(footer))
        footer.append(self._last_row(width))  # hints may depend on what fitted
        return [
            fit(screen.header(width), width),
            *body,
            *(fit(row, width) for row in footer),
        ]

    def _body(self, layers: list[Layer], width: int, height: int) -> list[Line]:
        """The body of the highest layer that has one, over the rest if it floats."""
        *below, layer = layers
        inner, most = room_to_float(width, height)
        own = min(layer.floating_height(inner, most), most)
        rows = layer.body(inner, own) if own else layer.body(width, height)
        if rows is None:
            return self._body(below, width, height)
        if own:
            beneath = filled(self._body(below, width, height), height)
            spare = height - own
            gap = spare // 2 if layer.centred else min(1, spare // 2)
            rows = floated(rows, beneath, width, top=spare - gap)
        self._drawn = (layer, height)
        return rows

    def _footer(self, screen: Layer, width: int) -> list[Line]:
        """The top layer's footer. An error replaces its first row, not typed text."""
        rows = self.top.footer(width - 1)
        if problem := self.top.error or " ".join(self.warnings):
            kept = [] if self.top is screen else rows[1:]
            told = wrap(line(Span("✗ ", "bad"), Span(problem, "bad")), width - 1, 2)
            rows = [*told[:_MOST_ERROR_ROWS], *kept]
        blank: list[Line] = [()] * (screen.footer_rows - len(rows))
        return [*blank, *padded(rows)]

    def _last_row(self, width: int) -> Line:
        if self.notice:
            return line(" ", Span(self.notice, "good"))
        return hint_line(self.top.hints(), width, self.ascii_only)
