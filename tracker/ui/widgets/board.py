"""How the list, the panels and the log share the screen."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.core.text import Line, Span, line
from tracker.engine.player import PlayerView
from tracker.ui.layout import beside, box, clip, more, restyled, scrolled, spread, title, width_of
from tracker.ui.widgets.log import text_rows
from tracker.ui.widgets.panel import framed_sheet
from tracker.ui.widgets.roster import draw_row, heading

_TWO_PANELS = 116
_NO_PANEL = 64


class Plan(NamedTuple):
    roster: int
    panels: tuple[int, ...]
    top: int
    log: int


def plan(width: int, height: int, combatants: int) -> Plan:
    """The split follows the number of combatants and not their folding, so the screen does not jump."""
    top = min(max(combatants + 2, min(height * 6 // 10, 20)), height - max(5, height * 3 // 10))
    top = max(top, min(5, height - 3))
    if width < _NO_PANEL:
        return Plan(width, (), top, height - top)
    if width < _TWO_PANELS:
        panel = max(30, width * 3 // 8)
        return Plan(width - panel, (panel,), top, height - top)
    panel = min(50, (width - 52) * 9 // 20 + 1)
    return Plan(width - 2 * panel, (panel, panel), top, height - top)


def header(name: str, system: str, middle: Line, right: Line, width: int) -> Line:
    right = (*middle, Span("   "), *right, Span(" "))
    left = line(" ", Span(name, "title"), Span(f" · {system}", "dim"))
    return spread(left if width_of(left + right) < width else left[:2], (Span(" "), *right), width)


def turn_words(round_number: int, active: Span | None, following: Span | None, aside: str = "") -> Line:
    if not round_number:
        return line(Span("Not started", "dim"))
    spans = line(Span(f"Round {round_number}", "strong"))
    if active:
        spans += line(" · ", *clip(restyled((active,), "strong"), 18), " is up", aside)
        spans += line(", then ", *clip((following,), 12)) if following and following.who != active.who else ()
    return spans


def player_turn_words(view: PlayerView) -> Line:
    names = {row.label: Span(row.name, row.side, row.label) for row in view.rows}
    return turn_words(view.round, names.get(view.active or ""), names.get(view.up_next or ""))


def player_board(
    view: PlayerView, chosen: str, width: int, height: int, log: Sequence[Line] | None = None
) -> list[Line]:
    """The players' list, the sheet of `chosen` and those after it, and their log."""
    sizes = plan(width, height, len(view.rows))
    labels, inner = [row.label for row in view.rows], sizes.top - 2
    focus = labels.index(view.active) if view.active in labels else 0
    top = scrolled(focus - 2, focus, len(labels), inner)
    rows = [
        draw_row(row, view.columns, sizes.roster - 2, active=row.label == view.active)
        for row in view.rows[top : top + inner]
    ]
    head = clip(heading(view.columns, sizes.roster - 2), sizes.roster - 4)
    columns = [box(rows, sizes.roster, sizes.top, head, foot=more(top, len(labels), inner))]
    party = [row for row in view.rows if row.label in view.panels]
    first = next((at for at, row in enumerate(party) if row.label == chosen), 0)
    shown = party[first:] + party[:first]
    for at, panel_width in enumerate(sizes.panels):
        if at < len(shown):
            headline, sheet = view.panels[shown[at].label]
            name = Span(shown[at].name, "party strong")
            columns.append(framed_sheet(name, Span(headline, "strong"), sheet, panel_width, sizes.top))
        else:
            columns.append(box([], panel_width, sizes.top, ()))
    lines = text_rows((view.log if log is None else log)[-sizes.log :], width - 2)[-(sizes.log - 2) :]
    return [*beside(*columns), *box(lines, width, sizes.log, title("Log"))]
