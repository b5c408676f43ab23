"""Combatants from the layouts that DCC and Umerica GMs publish, type and paste."""

import re
from functools import partial
from itertools import groupby

from tracker.core.errors import BadLine
from tracker.core.printed.blocks import find_blocks, or_fault
from tracker.core.printed.page import page_rows
from tracker.core.printed.reading import with_remarks
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.character import is_a_sheet, read_sheet, sheets_in
from tracker.rules.umerica.importers.generator_json import read_json
from tracker.rules.umerica.importers.stat_blocks import LAYOUT, read_block

_JSON_START = re.compile(r'^[ \t]*+(?:\[\s*+)?\{\s*+["“\'}]', re.MULTILINE)
_TITLE_ROOM = 500  # JSON is looked for only this many characters down
_NOTHING_FOUND = (
    "no stat block, character sheet or spreadsheet here: "
    "a block reads like Rat: Init +1; Atk bite +1 melee (1d3); AC 12; hp 3"
)


def read_text(text: str, *, classic: bool) -> list[Parsed]:
    """Stat blocks and characters, in the order of the text. Raises `BadLine`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    indent = len(text) - len(text.lstrip())
    if json_start := _JSON_START.search(text, 0, indent + _TITLE_ROOM):
        return read_json(text, json_start.start(), classic=classic)
    rows = page_rows(text)
    found: list[Parsed] = []
    skipped: list[str] = []
    for are_sheets, sheets in groupby(sheets_in(rows), is_a_sheet):
        if are_sheets:
            found += [read_sheet(sheet, classic=classic) for sheet in sheets]
            continue
        blocks, above = find_blocks([r for s in sheets for r in s.all_rows], LAYOUT)
        skipped += above
        for block in blocks:
            read = partial(read_block, block, classic=classic)
            found.append(or_fault(block.line, block.title, read))
    if not found:
        raise BadLine(rows[0].number if rows else 1, _NOTHING_FOUND)
    return with_remarks(found, skipped)
