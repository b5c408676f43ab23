"""The one Textual widget. It shows a frame of lines and repaints only the cells that changed."""

from functools import lru_cache

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.core.text import Line, clean
from tracker.ui.glyphs import to_ascii
from tracker.ui.layout import token_of, width_of
from tracker.ui.theme import Theme, style_of

_style = lru_cache(maxsize=512)(style_of)


def _shared(old: Line, new: Line) -> int:
    """How many spans both lines start with."""
    return next(
        (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b),
        min(len(old), len(new)),
    )


class Canvas(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self, palette: Theme) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.palette, self.ascii_only = palette, False

    def show(self, lines: list[Line], palette: Theme, ascii_only: bool) -> None:
        before, self.lines = self.lines, lines
        if (len(before), self.palette, self.ascii_only) != (
            len(lines),
            palette,
            ascii_only,
        ):
            self.palette, self.ascii_only = palette, ascii_only
            self.refresh()
            return
        regions = []
        for y, (old, new) in enumerate(zip(before, lines, strict=True)):
            if old != new:
                left = width_of(new[: _shared(old, new)])
                right = width_of(new[: len(new) - _shared(old[::-1], new[::-1])])
                regions.append(
                    Region(left, y, right - left, 1)
                    if right > left
                    else Region(0, y, self.size.width, 1)
                )
        if regions:
            self.refresh(*regions)

    def render_line(self, y: int) -> Strip:
        # Segments are literal, and `clean` is the last guard: whatever a save holds, it is only ever text here.
        segments = [
            Segment(
                to_ascii(clean(span.text)) if self.ascii_only else clean(span.text),
                _style(self.palette, span.style),
            )
            for span in (self.lines[y] if y < len(self.lines) else ())
        ]
        return Strip(Segment.simplify(segments)).adjust_cell_length(
            self.size.width, _style(self.palette, "")
        )

    def render_lines(self, crop: Region) -> list[Strip]:
        """The canvas has no CSS to apply, so this passes by Textual's styles cache."""
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def token_at(self, x: int, y: int) -> str:
        for span in self.lines[y] if 0 <= y < len(self.lines) else ():
            if (x := x - width_of((span,))) < 0:
                return token_of(span)
        return ""
