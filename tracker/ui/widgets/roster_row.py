"""One combatant's row in the initiative list, and the heading over the rows."""

from collections.abc import Sequence

from tracker.core.state import FOES, PARTY, SIDES, Side
from tracker.core.text import Line, Span, line
from tracker.core.views import Column
from tracker.fight.rows import MARKER, Row
from tracker.ui.layout import SPACE, clamp, clip, fit, restyled, width_of, with_role
from tracker.ui.widgets.tags import fit_tags

WHO_TOKEN = "who:"
_LEAD_WIDTH = 6


def name_width(columns: Sequence[Column], width: int, longest: int) -> int:
    """What short names do not need goes to the conditions."""
    spare = width - _LEAD_WIDTH - sum(column.width + 1 for column in columns)
    share = spare - 8 if spare < 28 else spare * 6 // 10
    return clamp(min(longest + 1, share), 7, 24)


def heading(columns: Sequence[Column], names: int) -> Line:
    """The title, and the names of the columns set into the frame above them."""
    gap = _LEAD_WIDTH + names - len(" Initiative ")
    spans = [Span("Initiative ", "title"), Span("─" * gap, "border")]
    for column in columns:
        spans.append(Span(f" {column.title}", "dim"))
        rest = column.width - len(column.title)
        if rest > 0:
            spans.append(Span(" " + "─" * (rest - 1), "border"))
    return tuple(spans)


def lead(initiative: int | None, *, active: bool, acted: bool, marked: bool) -> Line:
    """What stands before a name: the turn, the initiative and the mark."""
    if active:
        turn = Span("▶", "key")
    elif acted:
        turn = Span("✓", "dim")
    else:
        turn = SPACE
    number = Span("" if initiative is None else str(initiative), "dim")
    mark = Span("●", "key") if marked else SPACE
    return (turn, *fit((number,), 3, right=True), SPACE, mark)


def ink_of(side: Side) -> str:
    if side == MARKER:
        return "accent"
    return PARTY if side == PARTY else FOES


def side_words(side: Side) -> Line:
    """A colour tells only the party from the rest, so any third side is named."""
    return () if side in SIDES else line(Span(side, ink_of(side)))


def name_style(row: Row, active: bool) -> str:
    if row.status in ("dead", "out"):
        return "dim"
    ink = ink_of(row.side)
    return f"{ink} strong" if active else ink


def draw_row(
    row: Row,
    columns: Sequence[Column],
    width: int,
    names: int,
    *,
    active: bool,
    marked: bool = False,
) -> Line:
    spans = lead(row.initiative, active=active, acted=row.acted, marked=marked)
    spans += fit(line(Span(row.name, name_style(row, active))), names)
    cells = [cell for cell in row.cells if cell]
    unpadded = spans
    for column, cell in zip(columns, cells, strict=False):
        unpadded = (*spans, SPACE, *clip(cell, column.width))
        spans += (SPACE, *fit(cell, column.width))
    tags = (*side_words(row.side), *row.tags)
    if tags and width_of(spans) + width_of(tags) + len(tags) > width:
        spans = unpadded  # tags that must be cut take what the last column leaves
    spans += fit_tags(tags, width - width_of(spans))
    return fit(spans, width)


def with_changes_marked(row: Row, old: Row) -> Row:
    cells = tuple(
        cell if cell == was else restyled(cell, "changed")
        for cell, was in zip(row.cells, old.cells, strict=True)
    )
    tags = tuple(
        tag if tag in old.tags else with_role(tag, "changed") for tag in row.tags
    )
    return row._replace(cells=cells, tags=tags)
