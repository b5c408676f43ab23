"""A whole sheet."""

from __future__ import annotations

from tracker.fight.rows import titled
from tracker.ui.dialogs.reader import Reader
from tracker.ui.dialogs.summary import recap_reader
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.panel import sheet_rows

__all__ = ["recap_reader", "whole_sheet"]


def whole_sheet(screen: FightView) -> Reader:
    state, focus = screen.state, screen.usual_focus()
    who = state.combatants[screen.roster.cursor]
    against = state.combatants.get(
        focus.target if who.label == focus.attacker else focus.attacker
    )
    name = f"{titled(who)} · {screen.system.headline(who.sheet)}"
    return Reader(
        screen.stack,
        name,
        lambda width: sheet_rows(screen.system, state, who, against, width),
    )
