"""Combatants from the layouts that DCC and Umerica GMs publish, type and paste."""

from itertools import groupby
from typing import Any

from tracker.core.errors import BadLine
from tracker.core.printed.blocks import read_blocks
from tracker.core.printed.page import page_rows
from tracker.core.printed.reading import with_remarks
from tracker.core.printed.rows import columns_of, read_row
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.character import (
    is_a_sheet,
    sheet_record,
    sheets_in,
)
from tracker.rules.umerica.importers.stat_blocks import LAYOUT

_NOTHING_FOUND = (
    "no stat block, character sheet or spreadsheet here: "
    "a block reads like Rat: Init +1; Atk bite +1 melee (1d3); AC 12; hp 3"
)


def read_text(system: RuleSystem[Any], state: State, text: str) -> list[Parsed]:
    """Stat blocks and characters, in the order of the text. Raises `BadLine`."""
    rows = page_rows(text)
    found: list[Parsed] = []
    skipped: list[str] = []
    for are_sheets, sheets in groupby(sheets_in(rows, columns_of(system)), is_a_sheet):
        if are_sheets:
            found += [read_row(system, state, sheet_record(sheet)) for sheet in sheets]
            continue
        text_rows = [row for sheet in sheets for row in sheet.all_rows]
        creatures, above = read_blocks(system, state, text_rows, LAYOUT)
        found += creatures
        skipped += above
    if not found:
        raise BadLine(rows[0].number if rows else 1, _NOTHING_FOUND)
    return with_remarks(found, skipped)
