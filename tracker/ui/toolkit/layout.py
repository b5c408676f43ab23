"""Fits, wraps and frames lines of spans, and spells their marks in ASCII.

Widths are in terminal cells, so "竜" counts as two.
"""

import locale
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from rich.cells import cell_len, chop_cells, set_cell_size

from tracker.core.text import Line, Span, clean, line
from tracker.operating_system.terminals import stream_encoding

SPACE = Span(" ")
# Any character but Latin, dashes, arrows, frames, blocks and shapes: those take a cell.
_MAY_BE_WIDE = re.compile("[^ -~\xa0-\xac\xae-\u024f\u2010-\u2027←-⇿─-◼✓✗]")


class Link(Span):
    """A span that can be clicked. The top layer gets its token, such as "key:a"."""

    __slots__ = ()

    @property
    def token(self) -> str:
        return str(self[-1])

    def _replace(self, **fields: Any) -> Span:  # type: ignore[override]
        return link(Span(*self[:4])._replace(**fields), self.token)


def link(span: Span, token: str) -> Span:
    return tuple.__new__(Link, (*span[:4], token))


def token_of(span: object) -> str:
    return span.token if isinstance(span, Link) else ""


def clickable(spans: Iterable[Span], token: str) -> Line:
    return tuple([link(span, token) for span in spans])


def _redrawn(span: Span, text: str, style: str) -> Span:
    """`span` with another text and style, keeping its link if it has one."""
    redrawn = Span(text, style, span.who)
    return link(redrawn, span.token) if isinstance(span, Link) else redrawn


def with_text(span: Span, text: str) -> Span:
    return _redrawn(span, text, span.style)


def with_role(span: Span, role: str) -> Span:
    return _redrawn(span, span.text, f"{span.style} {role}")


def restyled(spans: Iterable[Span], role: str) -> Line:
    return tuple([with_role(span, role) for span in spans])


def _is_narrow(text: str) -> bool:
    return text.isascii() or not _MAY_BE_WIDE.search(text)


def _cells(text: str) -> int:
    return len(text) if _is_narrow(text) else cell_len(text)


def _text_of(spans: Iterable[Span]) -> str:
    return "".join([span.text for span in spans])


def widest(texts: Iterable[str]) -> int:
    return max(map(_cells, texts), default=0)


def is_narrow(spans: Iterable[Span]) -> bool:
    """Whether every terminal gives each character of these spans one cell."""
    return _is_narrow(_text_of(spans))


def cut_after_wide(spans: Iterable[Span]) -> Iterator[Span]:
    """The spans, cut after each run of characters that may not take one cell each."""
    for span in spans:
        for text in re.findall(f".*?{_MAY_BE_WIDE.pattern}+|.+", span.text):
            yield Span(text, span.style)


def width_of(spans: Iterable[Span]) -> int:
    texts = [span.text for span in spans]
    whole = "".join(texts)
    return len(whole) if _is_narrow(whole) else sum(map(_cells, texts))


def _safe(span: Span) -> Span:
    return span if span.text.isprintable() else with_text(span, clean(span.text))


def _most_characters(cells: int) -> int:
    """The most characters that `cells` can show, so that no more need be measured."""
    return 4 * cells + 8


def _cut(spans: Line, width: int) -> Line:
    kept = []
    room = width - 1
    for span in spans:
        if _cells(span.text) > room:
            start = span.text[: _most_characters(room)]
            kept.append(with_text(span, set_cell_size(start, room) + "…"))
            break
        kept.append(span)
        room -= _cells(span.text)
    return tuple(kept)


@lru_cache(maxsize=320)
def fit(spans: Line, width: int, right: bool = False) -> Line:
    """The spans in exactly `width` cells: padded, or cut with an ellipsis."""
    if width <= 0:
        return ()
    spans = tuple(map(_safe, spans))
    spare = width - width_of(spans)
    if spare < 0:
        return _cut(spans, width)
    padding = (Span(" " * spare),) if spare else ()
    return padding + spans if right else spans + padding


def clip(spans: Line, width: int) -> Line:
    return fit(spans, width) if width_of(spans) > width else spans


def spread(left: Line, right: Line, width: int) -> Line:
    """A row with `right` against its far edge. `left` is cut if both do not fit."""
    right = clip(right, width)
    return fit(left, width - width_of(right)) + right


def trimmed(row: Sequence[Span]) -> Line:
    *start, last = row
    return (*start, with_text(last, last.text.rstrip(" ")))


def _fitting(text: str, room: int) -> int:
    """How many characters from the start fit in `room` cells. At least one does."""
    if _is_narrow(text):
        return min(room, len(text))
    return len(next(filter(None, chop_cells(text, room))))


def _breaks(text: str, width: int, indent: int) -> Iterator[tuple[int, int]]:
    """Where each row starts and ends in the text. A word too wide for one is cut."""
    start = 0
    room = width
    while start < len(text):
        end = start + _fitting(text[start : start + _most_characters(room)], room)
        if end < len(text):
            words = text[start : end + 1].rpartition(" ")[0].rstrip(" ")
            end = start + len(words) if words else end
        yield start, end
        start = end
        while text.startswith(" ", start):
            start += 1
        room = width - indent


def between(spans: Line, start: int, end: int) -> Line:
    """The part of a line from one character up to another, like a slice of a string."""
    kept = []
    at = 0
    for span in spans:
        after = at + len(span.text)
        if start <= at < after <= end:
            kept.append(span)
        elif at < end and start < after and span.text:
            kept.append(with_text(span, span.text[max(0, start - at) : end - at]))
        at = after
    return tuple(kept)


def wrap(spans: Line, width: int, indent: int = 0) -> list[Line]:
    """Breaks a line into rows at spaces. Rows after the first are indented."""
    spans = tuple(map(_safe, spans))
    text = _text_of(spans)
    if _cells(text) <= width or width <= indent + 1:
        return [spans]
    first, *rest = (
        between(spans, start, end)
        for start, end in _breaks(text.rstrip(" ") or " ", width, indent)
    )
    margin = line(" " * indent)
    return [first, *(margin + row for row in rest)]


def wrap_all(rows: Iterable[Line], width: int, indent: int = 0) -> list[Line]:
    return [part for row in rows for part in wrap(row, width, indent)]


def filled(rows: Sequence[Line], height: int) -> list[Line]:
    """The rows made exactly `height` high: cut, or padded with blank ones."""
    blank: list[Line] = [()] * (height - len(rows))
    return [*rows[:height], *blank]


def _caption(spans: Line, width: int, frame: str) -> Line:
    """Words on a frame. A title is a lit tab if the pane has the keys, else quiet."""
    if not spans:
        return ()
    first, *rest = (
        _redrawn(span, span.text, frame) if span.style == "border" else span
        for span in spans
    )
    if first.style != "title":
        return clip((SPACE, *spans, SPACE), width)
    role = "tab" if frame == "focus" else "strong"
    heading = _redrawn(first, f" {first.text}{'' if rest else ' '}", role)
    return clip((heading, *rest, SPACE) if rest else (heading,), width)


def _edge(corners: str, left: Line, right: Line, width: int, style: str) -> Line:
    inner = width - 2
    right = _caption(right, inner * 2 // 3, style)
    left = _caption(left, inner - width_of(right), style)
    rule = Span("─" * (inner - width_of(left) - width_of(right)), style)
    return (Span(corners[0], style), *left, rule, *right, Span(corners[1], style))


def box(
    rows: Sequence[Line],
    width: int,
    height: int,
    title: Line,
    corner: Line = (),
    foot: Line = (),
    focus: bool = False,
) -> list[Line]:
    """A frame of exactly this size. `corner` goes top right and `foot` bottom right."""
    style = "focus" if focus else "border"
    side = (Span("│", style),)
    return [
        _edge("╭╮", title, corner, width, style),
        *(side + fit(row, width - 2) + side for row in filled(rows, height - 2)),
        _edge("╰╯", (), foot, width, style),
    ]


def unfocused(rows: Iterable[Line]) -> list[Line]:
    """Panes with their lit frames put out, because another pane has the keys."""
    quiet = {"focus": "border", "tab": "strong"}
    return [
        tuple(
            _redrawn(span, span.text, quiet.get(span.style, span.style)) for span in row
        )
        for row in rows
    ]


def padded(rows: Iterable[Line]) -> list[Line]:
    return [(SPACE, *row) for row in rows]


def beside(*columns: Sequence[Line]) -> list[Line]:
    return [sum(rows, ()) for rows in zip(*columns, strict=True)]


def clamp(value: int, least: int, most: int) -> int:
    """`value` within its bounds. `least` wins if they cross, as for an empty list."""
    return max(least, min(value, most))


def scrolled(top: int, cursor: int, count: int, height: int) -> int:
    """The first row in view: the nearest to `top` that shows the cursor."""
    neighbours = 1 if height > 4 else 0
    top = max(top, cursor + neighbours + 1 - height)
    top = min(top, cursor - neighbours)
    return clamp(top, 0, count - height)


def more(top: int, count: int, height: int) -> Line:
    """How many rows are out of view above and below, such as "▲2 ▼5"."""
    counts = (("▲", top), ("▼", count - top - height))
    text = " ".join(f"{mark}{hidden}" for mark, hidden in counts if hidden > 0)
    return (Span(text, "accent"),) if text else ()


def title(text: str) -> Line:
    return (Span(text, "title"),)


# The ASCII stand-in for each mark that the screens draw, as wide as the mark.
_MARKS = {
    "╭╮╰╯├┤": "+",
    "─–—−": "-",
    "│": "|",
    "\xa0": " ",
    "▶→»": ">",
    "←": "<",
    "↑▲": "^",
    "↓▼": "v",
    "✓": "*",
    "✗×": "x",
    "█▇■": "#",
    "░□·": ".",
    "◆●◇": "o",
    "▨": "%",
    "▣": "@",
    "◖": "(",
    "…": "~",
    "±": "+",
    "’‘": "'",
    "“”": '"',
    "▁▂": "_",
    "▃▄": "-",
    "▅▆": "=",
}
_STAND_INS = {
    ord(mark): stand_in for marks, stand_in in _MARKS.items() for mark in marks
}


def locale_lacks_unicode() -> bool:
    # Python swaps the C locale for C.UTF-8, and only its UTF-8 mode shows that it did.
    if sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX"):
        return True
    return (stream_encoding() or locale.getencoding()).upper() != "UTF-8"


def _stand_in(letter: str) -> str:
    if letter.isascii():
        return letter
    if unicodedata.combining(letter) or letter == "\u200b":
        return ""
    is_wide = unicodedata.east_asian_width(letter) in "WF"
    return "??" if is_wide else "?"


def to_ascii(text: str) -> str:
    """The text in ASCII at the same width: "▶ Zoë 竜" gives "> Zoe ??"."""
    text = text.translate(_STAND_INS)
    if text.isascii():
        return text
    return "".join(map(_stand_in, unicodedata.normalize("NFD", text)))
