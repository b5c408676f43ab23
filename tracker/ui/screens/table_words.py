"""The header's words for who is seated, and for what is open to the players."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.core.text import Line, Span, line
from tracker.ui.layout import width_of

if TYPE_CHECKING:
    from tracker.table.gm_table import GmTable


def where_players_are(table: GmTable, table_key: str) -> str:
    """A notice for a GM whose players are not shown this fight."""
    where = f"at {table.other_fight}" if table.other_fight else "waiting"
    return f"The players are {where}. {table_key} and then b brings them here."


def _elsewhere(fight: str, room: int) -> Line:
    if not fight:
        return line(Span("players wait", "warn"), "  ")
    named = line(Span(f"players at {fight}", "warn"), "  ")
    return (
        named if width_of(named) <= room else line(Span("players away", "warn"), "  ")
    )


def table_words(table: GmTable | None, room: int) -> Line:
    if table is None:
        return ()
    if table.are_players_elsewhere:
        return _elsewhere(table.other_fight, room)
    if table.seated:
        names = Span(", ".join(table.seated), "party")
        named = line(names, Span(" seated", "dim"), "  ")
        counted = line(Span(f"{len(table.seated)} seated", "party"), "  ")
        fitting = (
            words for words in (named, line(names, "  ")) if width_of(words) <= room
        )
        return next(fitting, counted)
    if table.is_here and (table.host or table.record.hosting):
        return line(Span("hosting", "dim"), "  ")
    return line(Span("sharing", "dim"), "  ") if table.feed else ()
