"""The one Textual widget. It shows a frame, and repaints only what changed."""

from functools import lru_cache

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.core.text import Line, Span, clean
from tracker.ui.glyphs import to_ascii
from tracker.ui.layout import token_of, width_of
from tracker.ui.theme import Theme, style_of

_style = lru_cache(maxsize=512)(style_of)


def _shared(old: Line, new: Line) -> int:
    """How many spans both lines start with."""
    for at, (was, now) in enumerate(zip(old, new, strict=False)):
        if was != now:
            return at
    return min(len(old), len(new))


def _segment(span: Span, palette: Theme, ascii_only: bool) -> Segment:
    # The last guard: whatever a save holds, it is only ever text here.
    text = clean(span.text)
    if ascii_only:
        text = to_ascii(text)
    return Segment(text, _style(palette, span.style))


@lru_cache(maxsize=128)
def _strip(row: Line, width: int, palette: Theme, ascii_only: bool) -> Strip:
    """Rows come back as they were, as when the cursor moves on."""
    segments = (_segment(span, palette, ascii_only) for span in row)
    strip = Strip(Segment.simplify(segments))
    return strip.adjust_cell_length(width, _style(palette, ""))


class Canvas(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self, palette: Theme) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.palette = palette
        self.ascii_only = False

    def show(self, lines: list[Line], palette: Theme, ascii_only: bool) -> None:
        before = self.lines
        same_look = palette == self.palette and ascii_only == self.ascii_only
        self.lines = lines
        self.palette = palette
        self.ascii_only = ascii_only
        if not same_look or len(before) != len(lines):
            self.refresh()
            return
        regions = [
            self._changed_part(y, old, new)
            for y, (old, new) in enumerate(zip(before, lines, strict=True))
            if old != new
        ]
        if regions:
            self.refresh(*regions)

    def _changed_part(self, y: int, old: Line, new: Line) -> Region:
        left = width_of(new[: _shared(old, new)])
        right = width_of(new[: len(new) - _shared(old[::-1], new[::-1])])
        if left < right:
            return Region(left, y, right - left, 1)
        return Region(0, y, self.size.width, 1)

    def _row(self, y: int) -> Line:
        return self.lines[y] if 0 <= y < len(self.lines) else ()

    def render_line(self, y: int) -> Strip:
        return _strip(self._row(y), self.size.width, self.palette, self.ascii_only)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The canvas has no CSS to apply, so this passes by Textual's styles cache."""
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def token_at(self, x: int, y: int) -> str:
        for span in self._row(y):
            x -= width_of((span,))
            if x < 0:
                return token_of(span)
        return ""
