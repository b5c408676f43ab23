"""Combatants from the layouts that DCC and Umerica GMs publish and paste."""

import re

from tracker.core.errors import MAX_COMBATANTS, Refusal, quoted
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.blocks import Page
from tracker.rules.umerica.importers.generator_json import read_json
from tracker.rules.umerica.importers.generator_text import read_character, sections
from tracker.rules.umerica.importers.rows import tidy_rows
from tracker.rules.umerica.importers.stat_block import read_block

_JSON_START = re.compile(r'^[ \t]*+(?:\[\s*+)?\{\s*+["“\'}]', re.MULTILINE)
# JSON is looked for only this far down, under a title at most.
_TITLE_ROOM = 500


def read_text(text: str, *, classic: bool) -> list[Parsed]:
    """Stat blocks and generated characters, in the order of the text. A refusal starts with `line N: `."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if start := _JSON_START.search(
        text, 0, len(text) - len(text.lstrip()) + _TITLE_ROOM
    ):
        return read_json(text, start.start(), classic=classic)
    rows = tidy_rows(text)
    found: list[Parsed] = []
    skipped: list[str] = []
    labels = 0
    for generated, section in sections(rows):
        if generated:
            found.append(read_character(section, classic=classic))
        else:
            page = Page(section, labels)
            labels = page.labels_so_far
            blocks, above = page.blocks()
            found += [read_block(block, classic=classic) for block in blocks]
            if above:
                skipped.append(
                    f"skipped the text at line {page.line_at(0)}, {quoted(above)}"
                )
        if len(found) > MAX_COMBATANTS:
            raise Refusal(
                f"line {found[MAX_COMBATANTS].line}: a fight is limited to {MAX_COMBATANTS:,} combatants"
            )
    if not found:
        raise Refusal(
            f"line {rows[0].number if rows else 1}: no stat block or generated character here: "
            "a block reads like Rat: Init +1; Atk bite +1 melee (1d3); AC 12; hp 3"
        )
    return [found[0]._replace(remarks=(*skipped, *found[0].remarks)), *found[1:]]
