"""Figures as lines of text, for the screen and for plain output alike."""

from collections.abc import Mapping
from math import ceil

from tracker.core.text import Line, Span, line, percent

_PERCENTAGE_WIDTH = 7  # with the spaces around it


def histogram(
    shares: Mapping[int, float], width: int, most_rows: int, *, apart: int | None = None
) -> list[Line]:
    """A bar for each value, or for each few. The value `apart` keeps its own."""
    rest = dict(shares)
    bars = {}
    if apart is not None and apart in rest:
        bars[str(apart)] = rest.pop(apart)
    bars |= _binned(rest, max(1, most_rows - len(bars)))
    margin = max(map(len, bars))
    room = max(1, width - margin - _PERCENTAGE_WIDTH)
    tallest = max(bars.values())
    return [
        line(
            f"{name:>{margin}} ",
            f"{percent(share):>4} ",
            Span("█" * ceil(room * share / tallest), "accent"),
        )
        for name, share in bars.items()
    ]


def _binned(shares: Mapping[int, float], most: int) -> dict[str, float]:
    if not shares:
        return {}
    lowest = min(shares)
    highest = max(shares)
    step = ceil((highest - lowest + 1) / most)
    bins = {}
    for first in range(lowest, highest + 1, step):
        last = min(highest, first + step - 1)
        name = str(first) if first == last else f"{first}-{last}"
        bins[name] = sum(shares[value] for value in shares if first <= value <= last)
    return bins
