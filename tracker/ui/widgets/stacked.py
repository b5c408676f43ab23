"""A narrow screen, whose parts lie one above another with a rule and no frame."""

from collections.abc import Sequence

from tracker.core.text import Line, Span
from tracker.ui.layout import SPACE, clip, filled, fit, trimmed, width_of

_LEAST_BAND = 3  # its rule and two rows
_WEIGHT_OF_FIRST = 1.5
_BETWEEN = Span(" · ", "dim")


def band(
    rows: Sequence[Line], width: int, height: int, title: Line, corner: Line = ()
) -> list[Line]:
    """Exactly this size, which may be no rows at all."""
    end = Span("─", "border")
    right = clip((SPACE, *corner, SPACE, end), width * 2 // 3) if corner else ()
    left = clip((end, SPACE, *title, SPACE), width - width_of(right))
    rule = Span("─" * (width - width_of((*left, *right))), "border")
    return [fit(row, width) for row in filled([(*left, rule, *right), *rows], height)]


def packed(rows: Sequence[Line], width: int) -> list[Line]:
    """Rows that fit side by side share one."""
    joined: list[Line] = []
    for row in map(trimmed, rows):
        if joined and width_of((*joined[-1], _BETWEEN, *row)) <= width:
            joined[-1] += (_BETWEEN, *row)
        else:
            joined.append(row)
    return joined


def share_rows(height: int, wanted: Sequence[int]) -> list[int]:
    """The first has the largest share, but none grows past its want before the rest.

    `wanted` is in order of importance, and the last go without if rows are too few.
    """
    shares = [0] * len(wanted)
    present = [at for at, rows in enumerate(wanted) if rows]
    present = present[: max(1, height // _LEAST_BAND)]
    weights = [_WEIGHT_OF_FIRST, *[1] * len(wanted)]

    def fullness(at: int) -> tuple[bool, float]:
        return shares[at] >= _LEAST_BAND, shares[at] / weights[at]

    for _ in range(height):
        short = [at for at in present if shares[at] < wanted[at]] or present
        shares[min(short, key=fullness)] += 1
    return shares
