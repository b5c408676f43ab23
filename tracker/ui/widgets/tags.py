"""The words at the end of a row of the list, in the little room that is left there."""

from collections.abc import Sequence
from functools import lru_cache

from tracker.core.text import Line, Span, plain
from tracker.ui.layout import SPACE, clip, widest, width_of, with_text

_SHORTEST_NAME = 4  # cells, the ellipsis included


def _shortened(tag: Span, most: int) -> Span:
    """Its name cut to `most` cells. A number at its end, such as rounds, is kept."""
    name, _, number = tag.text.rpartition(" ")
    if not name or not number.isdecimal():
        return with_text(tag, plain(clip((tag,), most)))
    if widest([name]) <= most:
        return tag
    return with_text(tag, plain(clip((Span(name),), most)) + number)


def _spaced(tags: Sequence[Span], most: int, left_out: int) -> Line:
    spans = [span for tag in tags for span in (SPACE, _shortened(tag, most))]
    if left_out:
        spans.append(Span(f" +{left_out}", "dim"))
    return tuple(spans)


@lru_cache(maxsize=256)
def fit_tags(tags: Line, room: int) -> Line:
    """As many as fit, with their names as long as fit, and a count of the rest."""
    whole = tuple(span for tag in tags for span in (SPACE, tag))
    if not tags or width_of(whole) <= room:
        return whole
    most_shown = min(len(tags), room // (_SHORTEST_NAME + 1))
    for count in range(most_shown, 0, -1):
        shown = tags[:count]
        left_out = len(tags) - count
        fitting: Line = ()
        for most in range(_SHORTEST_NAME, room):
            longer = _spaced(shown, most, left_out)
            if width_of(longer) > room:
                break
            fitting = longer
        if fitting:
            return fitting
    return (Span(f" +{len(tags)}", "dim"),)
