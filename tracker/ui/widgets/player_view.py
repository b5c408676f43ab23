"""The board as the players see it."""

from collections.abc import Sequence

from tracker.core.text import Line, Span
from tracker.fight.player_filter import PlayerView
from tracker.ui.layout import beside, box, clip, more, scrolled, title, widest
from tracker.ui.widgets.arrangement import plan, turn_words
from tracker.ui.widgets.log import text_rows
from tracker.ui.widgets.panel import framed_sheet
from tracker.ui.widgets.roster import draw_row, heading, name_width


def player_turn_words(view: PlayerView) -> Line:
    names = {row.label: Span(row.name, row.side, row.label) for row in view.rows}
    return turn_words(
        view.round, names.get(view.active or ""), names.get(view.up_next or "")
    )


def player_board(
    view: PlayerView,
    chosen: str,
    width: int,
    height: int,
    log: Sequence[Line] | None = None,
) -> list[Line]:
    """The players' list, the sheet of `chosen` and those after it, and their log."""
    sizes = plan(width, height, len(view.rows))
    labels, inner = [row.label for row in view.rows], sizes.top - 2
    focus = labels.index(view.active) if view.active in labels else 0
    top = scrolled(focus - 2, focus, len(labels), inner)
    names = name_width(
        view.columns, sizes.roster - 2, widest(row.name for row in view.rows)
    )
    rows = [
        draw_row(
            row, view.columns, sizes.roster - 2, names, active=row.label == view.active
        )
        for row in view.rows[top : top + inner]
    ]
    head = clip(heading(view.columns, names), sizes.roster - 4)
    columns = [
        box(rows, sizes.roster, sizes.top, head, foot=more(top, len(labels), inner))
    ]
    party = [row for row in view.rows if row.label in view.panels]
    first = next((at for at, row in enumerate(party) if row.label == chosen), 0)
    shown = party[first:] + party[:first]
    for at, panel_width in enumerate(sizes.panels):
        if at < len(shown):
            headline, sheet = view.panels[shown[at].label]
            name = Span(shown[at].name, "party strong")
            columns.append(
                framed_sheet(
                    name, Span(headline, "strong"), sheet, panel_width, sizes.top
                )
            )
        else:
            columns.append(box([], panel_width, sizes.top, ()))
    lines = text_rows((view.log if log is None else log)[-sizes.log :], width - 2)[
        -(sizes.log - 2) :
    ]
    return [*beside(*columns), *box(lines, width, sizes.log, title("Log"))]
