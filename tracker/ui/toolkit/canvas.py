"""The Textual widgets that show a frame, and refresh only what has changed.

Textual repaints a changed row from its widget's left edge. So the canvas is cut into
columns where the frame's panes begin, and a new sheet does not resend the list.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

from rich.control import Control
from rich.segment import ControlType, Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.core.text import Line, plain
from tracker.ui.toolkit.layout import (
    between,
    cut_after_wide,
    fit,
    is_narrow,
    to_ascii,
    token_of,
    width_of,
    with_text,
)
from tracker.ui.toolkit.theme import Theme, style_of

_COLUMNS = 3  # a list and two panels
_NO_ROW = Strip([])


def segments(spans: Line, theme: Theme) -> Iterator[Segment]:
    """Spans as Rich segments. `plain` removes any terminal codes in a user's text."""
    for roles, run in groupby(spans, attrgetter("style")):
        if text := plain(run):
            yield Segment(text, style_of(theme, roles))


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


@lru_cache(maxsize=256)
def _strip(spans: Line, theme: Theme) -> Strip:
    """Part of a row. Cached, since a changed row is mostly the same in other panes."""
    return Strip(_merged(segments(spans, theme)), width_of(spans))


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


def _pane_starts(frame: list[Line]) -> list[int]:
    """Where the inside of each pane after the first begins, in the body's top row.

    Empty if that row has a single pane, or lies dimmed behind a dialog.
    """
    row = frame[1] if len(frame) > 1 else ()
    corners = [
        at
        for at, span in enumerate(row)
        if span.text == "╭" and span.style in ("border", "focus")
    ]
    return [width_of(row[: at + 1]) for at in corners[1:_COLUMNS]]


def _cells_to_send(old: Strip, new: Strip) -> int:
    """How far from its left edge a column's row must be repainted.

    A row that holds terminal codes is sent whole, since a cut could drop them.
    """
    if old is new:
        return 0
    cells = new.cell_length
    if not old or any(part.control for part in (*old, *new)):
        return cells
    for was, now in zip(reversed(old), reversed(new), strict=False):
        if was != now:
            break
        cells -= now.cell_length
    return cells


class Column(Widget):
    """One upright slice of the canvas, which gives Textual its rows by the Line API."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Column { width: 0; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self._strips: dict[int, Strip] = {}

    def show(self, changed: dict[int, Strip]) -> None:
        """Replaces some rows, which are given by their number."""
        regions = [
            Region(0, y, cells, 1)
            for y, strip in changed.items()
            if (cells := _cells_to_send(self._strips[y], strip))
        ]
        self._strips |= changed
        if regions:
            self.refresh(*regions)

    def show_afresh(self, strips: dict[int, Strip], width: int) -> None:
        self._strips = strips
        self.styles.width = width
        self.refresh()

    def render_line(self, y: int) -> Strip:
        return self._strips.get(y, _NO_ROW)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The rows in `crop`, as they are: a column has no border or padding."""
        strips = map(self.render_line, crop.line_range)
        return [strip.crop_extend(crop.x, crop.right, None) for strip in strips]


class Canvas:
    """Fills the window with a frame. An app mounts the `columns`, and takes `CSS`."""

    CSS = "Screen { layout: horizontal; overflow: hidden; }"

    def __init__(self, palette: Theme) -> None:
        self.palette = palette
        self.columns = [Column() for _ in range(_COLUMNS)]
        self._ascii_only = False
        self._frame: list[Line] = []
        self._ends: list[int] = []  # the right edge of each column
        self._preamble = ""

    def show(
        self,
        frame: list[Line],
        width: int,
        palette: Theme,
        ascii_only: bool = False,
        preamble: str = "",
    ) -> None:
        """Shows a new frame.

        `preamble` is terminal codes, such as a window title, to send with the top row.
        Textual has no call for these, and writing past it could split a frame's codes.
        """
        starts = _pane_starts(frame) or [end for end in self._ends[:-1] if end < width]
        ends = starts + [width] * (_COLUMNS - len(starts))
        before = self._frame
        old_look = (len(before), self._ends, self.palette, self._ascii_only)
        has_new_preamble = preamble != self._preamble
        self._frame = frame
        self._ends = ends
        self.palette = palette
        self._ascii_only = ascii_only
        self._preamble = preamble
        if old_look != (len(frame), ends, palette, ascii_only):
            self.repaint()
            return
        changed = {y for y, row in enumerate(frame) if row != before[y]}
        if has_new_preamble:
            changed.add(0)
        rows = {y: self._strips(y) for y in changed}
        for at, column in enumerate(self.columns):
            column.show({y: strips[at] for y, strips in rows.items()})

    def repaint(self) -> None:
        """Sends the whole frame again."""
        rows = [self._strips(y) for y in range(len(self._frame))]
        for at, width in enumerate(self._widths()):
            strips = {y: row[at] for y, row in enumerate(rows)}
            self.columns[at].show_afresh(strips, width)

    def _widths(self) -> list[int]:
        return [end - start for start, end in pairwise([0, *self._ends])]

    def _strips(self, y: int) -> list[Strip]:
        """A row, as one strip for each column.

        A cut could halve a wide character, so the first column sends all of such a row.
        """
        row = fit(self._frame[y], self._ends[-1])
        if self._ascii_only:
            row = tuple(with_text(span, to_ascii(span.text)) for span in row)
        if is_narrow(row):
            edges = pairwise([0, *self._ends])
            strips = [_strip(between(row, *each), self.palette) for each in edges]
        else:
            first, *others = self._widths()
            strips = [Strip(_pinned_segments(row, self.palette), first)]
            strips += [Strip([], width) for width in others]
        if y == 0 and self._preamble:
            strips[0] = Strip([_control(self._preamble), *strips[0]], self._ends[0])
        return strips

    def token_at(self, x: int, y: int) -> str:
        """What a click on this cell means, such as "key:a", or "" if nothing."""
        for span in self._frame[y] if y < len(self._frame) else ():
            x -= width_of((span,))
            if x < 0:
                return token_of(span)
        return ""
