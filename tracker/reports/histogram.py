"""Figures as lines of text, for the screen and for plain output alike."""

from collections.abc import Mapping
from math import ceil

from tracker.core.text import Line, Span, line, percent


def histogram(
    shares: Mapping[int, float], width: int, most_rows: int, *, apart: int | None = None
) -> list[Line]:
    """One bar for each value, or for each few when there are too many. The value `apart` keeps its own bar."""
    rest = [value for value in shares if value != apart]
    bins = {str(apart): shares[apart]} if apart is not None and apart in shares else {}
    if rest:
        low, high = min(rest), max(rest)
        step = ceil((high - low + 1) / max(1, most_rows - len(bins)))
        for first in range(low, high + 1, step):
            last = min(high, first + step - 1)
            name = str(first) if first == last else f"{first}-{last}"
            bins[name] = sum(shares[value] for value in rest if first <= value <= last)
    margin = max(map(len, bins))
    room, tallest = max(1, width - margin - 7), max(bins.values())
    return [
        line(
            f"{name:>{margin}} ",
            f"{percent(share):>4} ",
            Span("█" * ceil(room * share / tallest), "accent"),
        )
        for name, share in bins.items()
    ]
