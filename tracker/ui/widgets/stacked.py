"""A narrow screen, whose parts lie one above another with a rule and no frame."""

from collections.abc import Sequence

from tracker.core.text import Line, Span
from tracker.ui.layout import SPACE, clip, filled, fit, width_of

_LEAST_BAND = 3  # its rule and two rows


def band(
    rows: Sequence[Line], width: int, height: int, title: Line, corner: Line = ()
) -> list[Line]:
    """Exactly this size, which may be no rows at all."""
    end = Span("─", "border")
    right = clip((SPACE, *corner, SPACE, end), width * 2 // 3) if corner else ()
    left = clip((end, SPACE, *title, SPACE), width - width_of(right))
    rule = Span("─" * (width - width_of((*left, *right))), "border")
    return [fit(row, width) for row in filled([(*left, rule, *right), *rows], height)]


def share_rows(height: int, wanted: Sequence[int]) -> list[int]:
    """Equal shares, but none more than it wants while another wants more.

    `wanted` is in order of importance, and the last go without if rows are too few.
    """
    shares = [0] * len(wanted)
    present = [at for at, rows in enumerate(wanted) if rows]
    present = present[: max(1, height // _LEAST_BAND)]
    for _ in range(height):
        short = [at for at in present if shares[at] < wanted[at]] or present[-1:]
        shares[min(short, key=lambda at: shares[at])] += 1
    return shares
