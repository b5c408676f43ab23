"""The list, the sheets and the log as the players see them."""

from collections.abc import Sequence

from tracker.core.text import Line, Span
from tracker.fight.player_filter import PlayerView
from tracker.fight.rows import Row
from tracker.ui.layout import beside, box, clip, more, scrolled, title, widest
from tracker.ui.widgets.arrangement import plan, turn_words
from tracker.ui.widgets.log import text_rows
from tracker.ui.widgets.panel import framed_sheet
from tracker.ui.widgets.roster_row import draw_row, heading, ink_of, name_width


def player_turn_words(view: PlayerView) -> Line:
    names = {
        row.label: Span(row.name, ink_of(row.side), row.label) for row in view.rows
    }
    active = names.get(view.active or "")
    following = names.get(view.up_next or "")
    if view.waiting_for:
        waiting = Span(f" · waiting for {view.waiting_for}", "warn")
        return (*turn_words(view.round, active, None), waiting)
    return turn_words(view.round, active, following)


def _roster(view: PlayerView, width: int, height: int) -> list[Line]:
    labels = [row.label for row in view.rows]
    room = height - 2
    focus = labels.index(view.active) if view.active in labels else 0
    top = scrolled(focus - 2, focus, len(labels), room)
    names = name_width(view.columns, width - 2, widest(row.name for row in view.rows))
    rows = [
        draw_row(row, view.columns, width - 2, names, active=row.label == view.active)
        for row in view.rows[top : top + room]
    ]
    head = clip(heading(view.columns, names), width - 4)
    return box(rows, width, height, head, foot=more(top, len(labels), room))


def _with_sheets(view: PlayerView, first: str) -> list[Row]:
    """Those whose sheets are public, in order from `first`."""
    party = [row for row in view.rows if row.label in view.panels]
    start = next((at for at, row in enumerate(party) if row.label == first), 0)
    return party[start:] + party[:start]


def _sheet(view: PlayerView, row: Row, width: int, height: int) -> list[Line]:
    headline, rows = view.panels[row.label]
    name = Span(row.name, "party strong")
    return framed_sheet(name, Span(headline, "strong"), rows, width, height)


def player_board(
    view: PlayerView,
    chosen: str,
    width: int,
    height: int,
    log: Sequence[Line] | None = None,
) -> list[Line]:
    """The players' list, the sheet of `chosen` and those after it, and their log."""
    party = _with_sheets(view, chosen)
    sizes = plan(width, height, len(view.rows), sheets=len(party))
    columns = [_roster(view, sizes.roster, sizes.top)]
    for row, panel_width in zip(party, sizes.panels, strict=False):
        columns.append(_sheet(view, row, panel_width, sizes.top))
    if log is None:
        log = view.log
    rows = text_rows(log[-sizes.log :], width - 2)
    latest = rows[-(sizes.log - 2) :]
    return [*beside(*columns), *box(latest, width, sizes.log, title("Log"))]
