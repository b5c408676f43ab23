"""A link as a QR code, drawn in half blocks so that each module is square."""

from functools import lru_cache

from tracker.core.text import Line, Span

_BLOCKS = "█▄▀ "  # the ink is white, so a dark module is a gap
_MARGINS = (4, 3, 2)  # the standard asks for 4 modules, and phones manage with 2


def _row(upper: list[bool], lower: list[bool]) -> Line:
    cells = zip(upper, lower, strict=True)
    return (Span("".join(_BLOCKS[top + 2 * low] for top, low in cells), "qr"),)


@lru_cache(maxsize=16)
def qr_rows(link: str, width: int, height: int) -> list[Line]:
    """The rows of the code, or none if it does not fit."""
    import segno

    code = segno.make_qr(link)
    for margin in _MARGINS:
        modules = [list(map(bool, row)) for row in code.matrix_iter(border=margin)]
        if len(modules) <= min(width, 2 * height + 1):
            # The count is odd, so the bottom margin gains a row, or else loses one.
            return list(map(_row, modules[::2], [*modules[1::2], modules[0]]))[:height]
    return []
