"""The header's words for who is seated, and for what is open to the players."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.core.text import Line, Span, line
from tracker.ui.layout import width_of

if TYPE_CHECKING:
    from tracker.table.gm_table import GmTable


def table_words(table: GmTable | None, room: int) -> Line:
    if table is None:
        return ()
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
