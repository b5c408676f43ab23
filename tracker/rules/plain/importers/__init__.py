"""Stat blocks of the fifth edition, Old-School Essentials and Cairn, as pasted."""

from tracker.core.errors import BadLine, quoted
from tracker.core.printed.reading import Reading, with_remarks
from tracker.core.printed.text import at_line, pattern
from tracker.core.views import Parsed
from tracker.rules.plain.importers.blocks import Block, Layout, find_blocks
from tracker.rules.plain.importers.cairn import read_cairn
from tracker.rules.plain.importers.fifth import read_fifth
from tracker.rules.plain.importers.notes import keep_notes
from tracker.rules.plain.importers.old_school import read_old_school
from tracker.rules.plain.importers.page import Page

_READERS = {
    Layout.FIFTH: read_fifth,
    Layout.OLD_SCHOOL: read_old_school,
    Layout.CAIRN: read_cairn,
}
_OF_A_CHARACTER = pattern(
    r"(?:^|[\n;,|]) ?(?:class(?: (?:&|and) level)?|race|player|occupation) ?: ?\w"
)
_EXAMPLES = "such as Hit Points 13, HD 2 (9hp) or 5 HP"


def _read_block(block: Block) -> Parsed:
    title = block.title
    reading = Reading(block.line, nameless=not title.name)
    reading.set("name", title.name or "Creature")
    reading.set("count", title.copies)
    with at_line(block.line):
        unread = _READERS[block.layout](block.body, reading)
    if "hp" not in reading.fields:
        who = title.name or "this stat block"
        raise BadLine(block.line, f"{who} has no hit points: add them, {_EXAMPLES}")
    if _OF_A_CHARACTER.search(f"{title.description}\n{block.body}"):
        reading.set("side", "party")
    keep_notes(f"{title.description}\n\n{unread}", reading)
    return reading.finished()


def read_text(text: str) -> list[Parsed]:
    """In the order of the text. Raises `BadLine`."""
    page = Page(text)
    blocks = find_blocks(page)
    if not blocks:
        cause = f"there are no hit points here: a stat block needs them, {_EXAMPLES}"
        raise BadLine(page.line_at(0), cause)
    above = " ".join(page.text[: blocks[0].title.start].split())
    skipped = [f"skipped the text above it, {quoted(above)}"] if above else []
    return with_remarks([_read_block(block) for block in blocks], skipped)
