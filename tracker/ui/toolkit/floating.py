"""Draws a dialog over a dimmed copy of what lies beneath it."""

from collections.abc import Sequence

from rich.segment import Segment

from tracker.core.text import Line, Span, plain
from tracker.ui.toolkit.layout import fit, width_of

_NARROWEST_WITH_MARGINS = 60
_WIDEST_DIALOG = 116
_LOWEST_WITH_MARGINS = 25


def room_to_float(width: int, height: int) -> tuple[int, int]:
    """The size of the largest dialog. A small window spares it no margins."""
    if width >= _NARROWEST_WITH_MARGINS:
        width = min(width - 4, _WIDEST_DIALOG)
    return width, height - 2 if height >= _LOWEST_WITH_MARGINS else height


def _faded(text: str) -> Line:
    return (Span(text, "faded"),) if text else ()


def floated(
    dialog: Sequence[Line], beneath: Sequence[Line], width: int, top: int
) -> list[Line]:
    """`dialog` centred on `beneath` from row `top`. Only the dialog can be clicked."""
    own = width_of(dialog[0])
    left = (width - own) // 2
    rows = []
    for y, row in enumerate(beneath):
        behind = Segment(plain(fit(row, width)))
        if top <= y < top + len(dialog):
            before, _ = behind.split_cells(left)
            _, after = behind.split_cells(left + own)
            rows.append(_faded(before.text) + dialog[y - top] + _faded(after.text))
        else:
            rows.append(_faded(behind.text))
    return rows
