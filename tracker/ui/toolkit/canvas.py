"""The one Textual widget. It shows a frame, and refreshes the rows that changed."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from rich.control import Control
from rich.segment import ControlType, Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.core.text import Line, plain
from tracker.ui.toolkit.layout import (
    cut_after_wide,
    fit,
    is_narrow,
    to_ascii,
    token_of,
    width_of,
)
from tracker.ui.toolkit.theme import Theme, style_of


def segments(spans: Line, theme: Theme, ascii_only: bool = False) -> Iterator[Segment]:
    """Spans as Rich segments. `plain` removes any terminal codes in a user's text."""
    for roles, run in groupby(spans, attrgetter("style")):
        if text := plain(run):
            shown = to_ascii(text) if ascii_only else text
            yield Segment(shown, style_of(theme, roles))


def _look_of_a_space(style: Style | None) -> object:
    """All of a style that shows on a space: usually just its background."""
    if style and not (style.reverse or style.underline or style.strike):
        return style.bgcolor
    return style


def _merged(parts: Iterable[Segment]) -> list[Segment]:
    """Joins spaces to a neighbour, since a segment costs 40 bytes of colour codes."""
    merged: list[Segment] = []
    for part in parts:
        last = merged[-1] if merged else None
        if last is None or _look_of_a_space(last.style) != _look_of_a_space(part.style):
            merged.append(part)
        elif part.text.isspace() or part.style == last.style:
            merged[-1] = Segment(last.text + part.text, last.style)
        elif last.text.isspace():
            merged[-1] = Segment(last.text + part.text, part.style)
        else:
            merged.append(part)
    return merged


def _control(codes: str, style: Style | None = None) -> Segment:
    """Terminal codes inside a row. Rich gives a control segment no width."""
    return Segment(codes, style, [(ControlType.CURSOR_MOVE_TO_COLUMN, 0)])


def _pinned_segments(row: Line, theme: Theme) -> Iterator[Segment]:
    """A row with wide characters, each followed by a move to the column that is due.

    Terminals disagree on how wide an emoji is, and would shift the rest of the row.
    The row is blanked first, in case an emoji covers fewer cells than it should.
    """
    yield _control(" " * width_of(row), style_of(theme, ""))
    column = 0
    for span in cut_after_wide(row):
        yield _control(Control.move_to_column(column).segment.text)
        yield from segments((span,), theme)
        column += width_of((span,))


def _strip(row: Line, width: int, theme: Theme, ascii_only: bool) -> Strip:
    row = fit(row, width)
    if ascii_only or is_narrow(row):
        return Strip(_merged(segments(row, theme, ascii_only)), width)
    return Strip(_pinned_segments(row, theme), width)


def _cells_to_send(old: Strip | None, new: Strip) -> int:
    """How far a row must be repainted. Textual always starts at its left edge.

    A row that holds terminal codes is sent whole, since a cut could drop them.
    """
    cells = new.cell_length
    if old is None or old.cell_length != cells:
        return cells
    if any(part.control for part in (*old, *new)):
        return cells
    for was, now in zip(reversed(old), reversed(new), strict=False):
        if was != now:
            break
        cells -= now.cell_length
    return cells


class Canvas(Widget):
    """Fills the window, and gives Textual its rows through the Line API."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self, palette: Theme) -> None:
        super().__init__()
        self.palette = palette
        self._ascii_only = False
        self._frame: list[Line] = []
        # Textual asks for every row whenever it paints any, so unchanged rows are kept.
        self._strips: dict[int, Strip] = {}
        self._preamble = ""

    def show(self, frame: list[Line], palette: Theme, ascii_only: bool) -> None:
        before = self._frame
        self._frame = frame
        old_look = (len(before), self.palette, self._ascii_only)
        if old_look != (len(frame), palette, ascii_only):
            self.palette = palette
            self._ascii_only = ascii_only
            self._strips.clear()
            self.refresh()
        else:
            self._refresh_rows([y for y, row in enumerate(frame) if row != before[y]])

    def set_preamble(self, codes: str) -> None:
        """Sends `codes`, such as a window title, whenever the top row is painted.

        Textual has no call for these, and writing past it could split a frame's codes.
        """
        if codes != self._preamble:
            self._preamble = codes
            self._refresh_rows([0])

    def _refresh_rows(self, rows: list[int]) -> None:
        width = self.size.width
        regions = []
        for y in rows:
            old = self._strips.pop(y, None)
            if cells := _cells_to_send(old, self._strip_at(y, width)):
                regions.append(Region(0, y, cells, 1))
        if regions:
            self.refresh(*regions)

    def _row(self, y: int) -> Line:
        return self._frame[y] if 0 <= y < len(self._frame) else ()

    def render_line(self, y: int) -> Strip:
        return self._strip_at(y, self.size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The rows in `crop`, as they are: the canvas has no border or padding."""
        width = self.size.width
        strips = [self._strip_at(y, width) for y in crop.line_range]
        if crop.width == width:
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _strip_at(self, y: int, width: int) -> Strip:
        strip = self._strips.get(y)
        if strip is None or strip.cell_length != width:
            strip = _strip(self._row(y), width, self.palette, self._ascii_only)
            if y == 0 and self._preamble:
                strip = Strip([_control(self._preamble), *strip], width)
            self._strips[y] = strip
        return strip

    def token_at(self, x: int, y: int) -> str:
        """What a click on this cell means, such as "key:a", or "" if nothing."""
        for span in self._row(y):
            x -= width_of((span,))
            if x < 0:
                return token_of(span)
        return ""
