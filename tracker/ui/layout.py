"""Fitting, wrapping and framing lines of spans."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from tracker.core.text import Line, Span, clean


def _cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def widest(texts: Iterable[str]) -> int:
    return max(map(_cells, texts), default=0)


def width_of(spans: Line) -> int:
    return sum([_cells(span.text) for span in spans])


def _safe(span: Span) -> Span:
    return span if span.text.isprintable() else span._replace(text=clean(span.text))


@lru_cache(maxsize=2048)
def fit(spans: Line, width: int, right: bool = False) -> Line:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    if width <= 0:
        return ()
    spans = tuple(map(_safe, spans))
    spare = width - width_of(spans)
    if spare >= 0:
        padding = (Span(" " * spare),) if spare else ()
        return padding + spans if right else spans + padding
    kept, room = [], width - 1
    for span in spans:
        if _cells(span.text) > room:
            kept.append(
                span._replace(text=set_cell_size(span.text[: 4 * room + 8], room) + "…")
            )
            break
        kept.append(span)
        room -= _cells(span.text)
    return tuple(kept)


def clip(spans: Line, width: int) -> Line:
    return fit(spans, width) if width_of(spans) > width else spans


def spread(left: Line, right: Line, width: int) -> Line:
    """`right` against the far edge. `left` gives way."""
    right = clip(right, width)
    return fit(left, width - width_of(right)) + right


def restyled(spans: Iterable[Span], role: str) -> Line:
    return tuple([Span(text, f"{style} {role}", who) for text, style, who, _ in spans])


def clickable(spans: Iterable[Span], token: str) -> Line:
    """A click on these spans hands `token` to the top layer."""
    return tuple([Span(text, style, token) for text, style, _, _ in spans])


def wrap(spans: Line, width: int, indent: int = 0) -> list[Line]:
    """Breaks at spaces. Rows after the first are indented."""
    spans = tuple(map(_safe, spans))
    if width_of(spans) <= width or width <= indent + 1:
        return [spans]
    words: list[list[Span]] = [[]]
    for span in spans:
        for text in re.findall(r"[^ ]+ *| +", span.text):
            for piece in (
                chop_cells(text, width - indent)
                if _cells(text.rstrip()) > width - indent
                else (text,)
            ):
                if words[-1] and (
                    words[-1][-1].text.endswith(" ")
                    or width_of((*words[-1], Span(piece))) > width - indent
                ):
                    words.append([])
                words[-1].append(span._replace(text=piece))
    rows: list[list[Span]] = [[]]
    used = 0
    for word in words:
        size = width_of(tuple(word))
        trailing = len(word[-1].text) - len(word[-1].text.rstrip(" "))
        if used + size - trailing > width and used > indent:
            rows.append([Span(" " * indent)])
            used = indent
        rows[-1] += word
        used += size
    return [
        (*row[:-1], row[-1]._replace(text=row[-1].text.rstrip(" ")))
        for row in rows
        if row
    ]


def wrap_all(rows: Iterable[Line], width: int, indent: int = 0) -> list[Line]:
    return [part for row in rows for part in wrap(row, width, indent)]


def _edge(corners: str, left: Line, right: Line, width: int, style: str) -> Line:
    right = clip((Span(" "), *right, Span(" ")), (width - 2) * 2 // 3) if right else ()
    left = (
        clip((Span(" "), *left, Span(" ")), width - 2 - width_of(right)) if left else ()
    )
    rule = Span("─" * (width - 2 - width_of(left) - width_of(right)), style)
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
    side, inside = (
        (Span("│", style),),
        [*rows[: height - 2], *[()] * (height - 2 - len(rows))],
    )
    return [
        _edge("╭╮", title, corner, width, style),
        *(side + fit(row, width - 2) + side for row in inside),
        _edge("╰╯", (), foot, width, style),
    ]


def padded(rows: Iterable[Line]) -> list[Line]:
    return [(Span(" "), *row) for row in rows]


def beside(*columns: Sequence[Line]) -> list[Line]:
    return [sum(rows, ()) for rows in zip(*columns, strict=True)]


def scrolled(top: int, cursor: int, count: int, height: int) -> int:
    """The first visible row: as near `top` as keeps the cursor and its neighbours in view."""
    margin = 1 if height > 4 else 0
    return max(
        0, min(max(top, cursor + margin + 1 - height), cursor - margin, count - height)
    )


def more(top: int, count: int, height: int) -> Line:
    """How much is out of view above and below."""
    counts = (("▲", top), ("▼", count - top - height))
    text = " ".join(f"{mark}{hidden}" for mark, hidden in counts if hidden > 0)
    return (Span(text, "accent"),) if text else ()


def title(text: str) -> Line:
    return (Span(text, "title"),)
