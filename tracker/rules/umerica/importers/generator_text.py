"""The text that Purple Sorcerer's level-0 and upper-level generators write."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tracker.core.views import Parsed
from tracker.rules.umerica.importers.character import Character, Entry
from tracker.rules.umerica.importers.rows import Row

_ZERO_LEVEL = re.compile(
    r"(?:(?:0|zero)[- ]?level|level[- ]?0) (?=occupation ?:)", re.IGNORECASE
)
_UPPER_LEVEL = re.compile(
    r"([^():;]{1,80}+)\((?:([0-9]{1,2})(?:st|nd|rd|th)?[- ]level|level ([0-9]{1,2}))\)",
    re.I,
)
_FIRST_ENTRY = re.compile(r"(?:occupation|strength) ?:", re.IGNORECASE)
_SETTINGS = re.compile(
    r"generator settings:?$|source ?:.{0,200}roll mode", re.IGNORECASE
)
_STAT_BLOCK = re.compile(r"\batk\b|[^;,] init:? ?[+-]", re.IGNORECASE)
_LABELLED = re.compile(r"([a-z][a-z0-9 /&'-]{0,30}+): ?", re.IGNORECASE)
_NEXT_ENTRY = re.compile(
    r"(?:[;,|] ?| )(?=(?:ac|hp|speed|init|ref|fort|will|crit die/table) ?:)",
    re.IGNORECASE,
)


def _opens_character(rows: list[Row], index: int) -> bool:
    if _ZERO_LEVEL.match(rows[index].text):
        return True
    below = rows[index + 1 : index + 3]
    return bool(_UPPER_LEVEL.fullmatch(rows[index].text)) and any(
        _FIRST_ENTRY.match(row.text) for row in below
    )


def _character_ends(rows: list[Row]) -> int:
    """Where stat blocks pasted under a character begin."""
    for index, row in enumerate(rows[1:], 1):
        if _STAT_BLOCK.search(row.text) and not _NEXT_ENTRY.search(row.text):
            # The name may stand on a line of its own, after a blank one.
            return (
                index - 1
                if index > 2 and rows[index - 1].text and not rows[index - 2].text
                else index
            )
    return len(rows)


def sections(rows: list[Row]) -> Iterator[tuple[bool, list[Row]]]:
    """The rows of each generated character, marked True, and of the other text around them."""
    rows = [row for row in rows if not _SETTINGS.match(row.text)]
    starts = [index for index in range(len(rows)) if _opens_character(rows, index)]
    if above := rows[: starts[0] if starts else None]:
        yield False, above
    for start, stop in pairwise([*starts, len(rows)]):
        end = start + _character_ends(rows[start:stop])
        yield True, rows[start:end]
        if end < stop:
            yield False, rows[end:stop]


def _entries(row: Row) -> Iterator[Entry]:
    for part in _NEXT_ENTRY.split(row.text):
        found = _LABELLED.match(part)
        label, text = (found[1].strip(), part[found.end() :]) if found else ("", part)
        yield Entry(row.number, label, text.strip(" ;,|"))


def read_character(rows: list[Row], *, classic: bool) -> Parsed:
    first, level, calling = rows[0], 0, ""
    if upper := _UPPER_LEVEL.fullmatch(first.text):
        rows, level, calling = rows[1:], int(upper[2] or upper[3]), upper[1].strip()
    else:
        rows = [first._replace(text=_ZERO_LEVEL.sub("", first.text, 1)), *rows[1:]]
    entries = [entry for row in rows for entry in _entries(row)]
    return Character(first.number, entries).read(level, calling, classic=classic)
