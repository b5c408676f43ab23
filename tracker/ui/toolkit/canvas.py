"""JOINED: say what this module is."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from math import dist
from operator import attrgetter

from rich.color import Color, ColorSystem, ColorType
from rich.color_triplet import ColorTriplet
from rich.console import COLOR_SYSTEMS, Console
from rich.control import Control
from rich.segment import Segment

from tracker.core.text import Line, plain
from tracker.operating_system.terminals import lacks_256_colours
from tracker.ui.toolkit.editor import CARET
from tracker.ui.toolkit.layout import (
    cut_after_wide,
    filled,
    fit,
    is_narrow,
    to_ascii,
    token_of,
    width_of,
)
from tracker.ui.toolkit.selection import Cell, locate
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import GROUNDS, INKS, Theme, style_of

# JOINED ui.colours: Fitting a theme to the colours that a terminal has.


LEAST_CONTRAST = 4.5  # WCAG AA
# The first 16 are left out: each terminal gives them colours of its own.
_FIXED_COLOURS = range(16, 256)


def of_terminal() -> ColorSystem:
    console = Console(force_terminal=True, legacy_windows=False)
    return COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.STANDARD)


def are_few(colours: ColorSystem) -> bool:
    term = os.environ.get("TERM", "")
    return colours == ColorSystem.STANDARD and lacks_256_colours(term)


def _luminance(colour: ColorTriplet) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in colour.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _contrast(one: ColorTriplet, other: ColorTriplet) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@cache
def _palette() -> dict[int, ColorTriplet]:
    return {at: Color.from_ansi(at).get_truecolor() for at in _FIXED_COLOURS}


def _nearest_first(wanted: ColorTriplet, numbers: Iterable[int]) -> list[int]:
    palette = _palette()
    return sorted(numbers, key=lambda number: dist(wanted, palette[number]))


def _readable(wanted: ColorTriplet, grounds: Sequence[ColorTriplet]) -> int:
    """The nearest colour that reads on all of `grounds`, or else the nearest."""
    candidates = _nearest_first(wanted, _FIXED_COLOURS)
    for number in candidates:
        ink = _palette()[number]
        if all(_contrast(ink, ground) >= LEAST_CONTRAST for ground in grounds):
            return number
    return candidates[0]


@cache
def in_256_colours(theme: Theme) -> Theme:
    """Rounded so that the grounds stay apart and all text stays readable on them."""
    exact = {
        key: Color.parse(colour).get_truecolor()
        for key, colour in theme.colours
        if colour != "reverse" and Color.parse(colour).type == ColorType.TRUECOLOR
    }
    numbers: dict[str, int] = {}
    for key in filter(exact.__contains__, GROUNDS):
        unused = (at for at in _FIXED_COLOURS if at not in numbers.values())
        numbers[key] = _nearest_first(exact[key], unused)[0]
    grounds = [_palette()[number] for number in numbers.values()]
    for key in filter(exact.__contains__, INKS):
        numbers[key] = _readable(exact[key], grounds)
    rounded = {key: f"color({number})" for key, number in numbers.items()}
    return theme._replace(colours=tuple((dict(theme.colours) | rounded).items()))


def as_shown(theme: Theme, colours: ColorSystem) -> Theme:
    return in_256_colours(theme) if colours == ColorSystem.EIGHT_BIT else theme


# JOINED ui.canvas: The frame that the terminal should show, and the codes that bring it
# up to date.
#
# Textual's compositor would take as long as all the rest of a key, and cannot paint
# before Textual is loaded.


# A terminal that knows these shows all that is between them at once.
_BEGIN_UPDATE = "\x1b[?2026h"
_END_UPDATE = "\x1b[?2026l"

_style = lru_cache(maxsize=512)(style_of)


def _shared(old: Line, new: Line) -> int:
    """How many spans both lines start with."""
    for at, (was, now) in enumerate(zip(old, new, strict=False)):
        if was.text != now.text or was.style != now.style:
            return at
    return min(len(old), len(new))


def _move_to(cell: Cell) -> str:
    return Control.move_to(cell.x, cell.y).segment.text


class Canvas:
    def __init__(self, stack: LayerStack) -> None:
        self._stack = stack
        found = of_terminal()
        if are_few(found):
            stack.use_sixteen_colours()
        # Rich would round to 16. The `terminal` theme sends only those 16 anyway.
        self._colours = max(found, ColorSystem.EIGHT_BIT)
        self.size = (0, 0)
        self.lines: list[Line] = []
        self.palette = stack.theme
        self._ascii_only = stack.ascii_only
        self._focus = Cell(0, 0)
        self._painted: list[Line] = []
        self._painted_focus: Cell | None = None

    def show(self, frame: list[Line], size: tuple[int, int]) -> None:
        palette = as_shown(self._stack.theme, self._colours)
        look = (size, palette, self._stack.ascii_only)
        if look != (self.size, self.palette, self._ascii_only):
            self.size, self.palette, self._ascii_only = look
            self.forget()
        self.lines = filled(frame, size[1])
        # Input methods and screen readers follow the terminal's own cursor.
        self._focus = locate(frame, CARET) or locate(frame, "cursor") or Cell(0, 0)

    def forget(self) -> None:
        """The terminal may show anything, so all is painted again."""
        self._painted = []

    def changes(self) -> str:
        """The codes for all that differs since they were last asked for."""
        if self._painted:
            rows = enumerate(zip(self._painted, self.lines, strict=True))
            codes = [self._mend(y, old, new) for y, (old, new) in rows if old != new]
        else:
            codes = [self._paint_row(y, self.row(y)) for y in range(len(self.lines))]
        self._painted = self.lines
        if not any(codes) and self._focus == self._painted_focus:
            return ""
        self._painted_focus = self._focus
        return "".join([_BEGIN_UPDATE, *codes, _move_to(self._focus), _END_UPDATE])

    def _mend(self, y: int, old: Line, new: Line) -> str:
        old = self._full_width(old)
        new = self._full_width(new)
        if not is_narrow(old + new):
            return self._paint_row(y, new)
        start = _shared(old, new)
        end = len(new) - _shared(old[start:][::-1], new[start:][::-1])
        return self._paint(width_of(new[:start]), y, new[start:end])

    def _paint_row(self, y: int, row: Line) -> str:
        """Terminals disagree on how wide emoji are, so what follows is put in place."""
        if is_narrow(row):
            return self._paint(0, y, row)
        codes = [self._paint(0, y, fit((), self.size[0]))]
        x = 0
        for span in cut_after_wide(row):
            codes.append(self._paint(x, y, (span,)))
            x += width_of((span,))
        return "".join(codes)

    def _paint(self, x: int, y: int, spans: Line) -> str:
        if not spans:
            return ""
        runs = (
            style.render(text, color_system=self._colours)
            for text, style, _ in self.segments(spans)
            if style
        )
        return "".join([_move_to(Cell(y=y, x=x)), *runs])

    def _full_width(self, spans: Line) -> Line:
        width = self.size[0]
        return spans if width_of(spans) == width else fit(spans, width)

    def row(self, y: int) -> Line:
        return self._full_width(self.lines[y] if 0 <= y < len(self.lines) else ())

    def segments(self, spans: Line) -> Iterator[Segment]:
        for roles, run in groupby(spans, attrgetter("style")):
            # The last guard: whatever a save holds, it is only ever text here.
            text = plain(run)
            if self._ascii_only:
                text = to_ascii(text)
            yield Segment(text, _style(self.palette, roles))

    def token_at(self, x: int, y: int) -> str:
        for span in self.row(y):
            x -= width_of((span,))
            if x < 0:
                return token_of(span)
        return ""
