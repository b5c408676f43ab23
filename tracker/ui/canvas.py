"""The frame that the terminal should show, and the codes that bring it up to date.

Textual's compositor would take as long as all the rest of a key, and cannot paint
before Textual is loaded.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from rich.color import ColorSystem
from rich.control import Control
from rich.segment import Segment

from tracker.core.text import Line, plain
from tracker.ui import colours
from tracker.ui.editor import CARET
from tracker.ui.glyphs import to_ascii
from tracker.ui.layout import cut_after_wide, filled, fit, is_narrow, token_of, width_of
from tracker.ui.selection import Cell, locate
from tracker.ui.stack import LayerStack
from tracker.ui.theme import style_of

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
        found = colours.of_terminal()
        if colours.are_few(found):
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
        palette = colours.as_shown(self._stack.theme, self._colours)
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
