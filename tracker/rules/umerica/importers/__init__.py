"""Combatants from the layouts that DCC and Umerica GMs publish, type and paste."""

import re

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.reading import with_remarks
from tracker.core.printed.text import Row, tidy_rows
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.blocks import Page
from tracker.rules.umerica.importers.generator_json import read_json
from tracker.rules.umerica.importers.stat_block import read_block
from tracker.rules.umerica.importers.typed_sheets import read_sheet, sections

_JSON_START = re.compile(r'^[ \t]*+(?:\[\s*+)?\{\s*+["“\'}]', re.MULTILINE)
_TITLE_ROOM = 500  # JSON is looked for only this many characters down
_NOTHING_FOUND = (
    "no stat block, character sheet or spreadsheet here: "
    "a block reads like Rat: Init +1; Atk bite +1 melee (1d3); AC 12; hp 3"
)


def _read_rows(rows: list[Row], *, classic: bool) -> list[Parsed]:
    found: list[Parsed] = []
    skipped: list[str] = []
    labels_so_far = 0
    for section in sections(rows):
        if section.is_sheet:
            found.append(read_sheet(section, classic=classic))
        else:
            page = Page(section.rows, labels_so_far)
            labels_so_far = page.labels_so_far
            blocks, above = page.blocks()
            found += [read_block(block, classic=classic) for block in blocks]
            if above:
                line = page.line_at(0)
                skipped.append(f"skipped the text at line {line}, {quoted(above)}")
        if len(found) > MAX_COMBATANTS:
            cause = f"a fight is limited to {MAX_COMBATANTS:,} combatants"
            raise BadLine(found[MAX_COMBATANTS].line, cause)
    if not found:
        raise BadLine(rows[0].number if rows else 1, _NOTHING_FOUND)
    return with_remarks(found, skipped)


def read_text(text: str, *, classic: bool) -> list[Parsed]:
    """Stat blocks and characters, in the order of the text. Raises `BadLine`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    indent = len(text) - len(text.lstrip())
    if json_start := _JSON_START.search(text, 0, indent + _TITLE_ROOM):
        return read_json(text, json_start.start(), classic=classic)
    return _read_rows(tidy_rows(text), classic=classic)
