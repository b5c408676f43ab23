"""Finding character sheets in text: the generators', and those typed in a post."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tracker.core.printed.record import Cell
from tracker.core.printed.text import Row, pattern
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.character import (
    finish_sheet,
    read_character,
    sheet_record,
)
from tracker.rules.umerica.importers.classes import class_in
from tracker.rules.umerica.importers.sheet_cells import (
    cells_of,
    key_of,
    with_lists_joined,
)

_ZERO_LEVEL = pattern(r"(?:(?:0|zero)[- ]?level|level[- ]?0) (?=occupation ?:)")
_UPPER_LEVEL = pattern(
    r"(?P<calling>[^():;]{1,80}+)"
    r"\((?:(?P<ordinal>[0-9]{1,2})(?:st|nd|rd|th)?[- ]level"
    r"|level (?P<level>[0-9]{1,2}))\)"
)
_FIRST_ENTRY = pattern(r"(?:name|occupation|strength) ?:")
_SETTINGS = pattern(r"generator settings:?$|source ?:.{0,200}roll mode")
_COULD_HOLD_A_SHEET = pattern(r"\b(?:name|occupation|race|class) ?[-:=]|luck|level\)")
_STAT_BLOCK = pattern(r"\batk\b|(?:^|[^;,] )init:? ?[+-]")
_BLOCK_ONLY = pattern(r"\b(?:hd|sv|act|mv)\b:? ?[-+0-9frw]")
_TITLE = re.compile(r"[^:;=]{1,80}")
_PLACE_IN_A_LIST = re.compile(r"^#?[0-9]{1,2}[.)]? (?=[^\W\d])")
_TITLE_PARTS = re.compile(r", | - | \(|\)$")
_LONGEST_TITLE = 8  # words
_NAMING = {"name", "player"}
_MARKS_OF_A_CHARACTER = {"luck", "race", "occupation", "class"}
_HEALTH = {"hp", "max_hp", "current_hp"}


@dataclass
class Section:
    """One sheet, or else text that may hold stat blocks."""

    rows: list[Row] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)  # of its labels
    is_generated: bool = False
    is_titled: bool = False  # its first row is a name with no label
    is_block: bool = False

    @property
    def is_sheet(self) -> bool:
        if self.is_generated:
            return True
        if self.is_block:
            return False
        text = " ".join(row.text for row in self.rows)
        if _STAT_BLOCK.search(text) and len(_BLOCK_ONLY.findall(text)) > 1:
            return False
        if not self.keys & _HEALTH:
            return {"name", "luck"} <= self.keys
        is_armed = {"name", "weapon"} <= self.keys
        return is_armed or bool(self.keys & _MARKS_OF_A_CHARACTER)

    def add(self, other: "Section") -> None:
        self.rows += other.rows
        self.keys |= other.keys
        self.is_generated = self.is_generated or other.is_generated


class _Rows:
    """The rows of a text, and which of them could begin something."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self.keys = [[key_of(cell) for cell in cells_of(row)] for row in rows]

    def _text(self, index: int) -> str:
        return self._rows[index].text if 0 <= index < len(self._rows) else ""

    def opens_generated(self, index: int) -> bool:
        if _ZERO_LEVEL.match(self._text(index)):
            return True
        below = (self._text(index + 1), self._text(index + 2))
        is_heading = _UPPER_LEVEL.fullmatch(self._text(index))
        return bool(is_heading) and any(map(_FIRST_ENTRY.match, below))

    def opens_block(self, index: int, keys_so_far: set[str]) -> bool:
        first = self.keys[index][0]
        is_new_field = first and first not in keys_so_far
        has_health = keys_so_far & _HEALTH
        is_like_one = _STAT_BLOCK.search(self._text(index))
        if not is_like_one or is_new_field:
            return False
        return bool(has_health and first != "weapon") or ";" in self._text(index)

    def names_what_follows(self, index: int) -> bool:
        """A name with a gap below it and none above ends a sheet instead."""
        is_last = self._text(index - 1) and not self._text(index + 1)
        has_gaps = not self._text(index - 2)
        return self.keys[index][0] in _NAMING and not (is_last and not has_gaps)

    def is_title(self, index: int) -> bool:
        text = self._text(index)
        if self._text(index - 1) or self.keys[index][0] or not _TITLE.fullmatch(text):
            return False
        if len(text.split()) > _LONGEST_TITLE or text.endswith("."):
            return False
        below = index + 1 if self._text(index + 1) else index + 2
        if self.opens_generated(below):
            return below == index + 1
        return bool(self._text(below)) and self.keys[below][0] not in ("", *_NAMING)


def _pieces(rows: list[Row]) -> Iterator[Section]:
    """The text cut at every row that could begin a sheet or a stat block."""
    known = _Rows(rows)
    piece = Section()
    for index, row in enumerate(rows):
        is_fresh = not piece.rows or not piece.rows[-1].text
        first = known.keys[index][0]
        start = None
        if known.opens_generated(index):
            if piece.is_titled and len(piece.rows) == 1:
                piece.is_generated = True
            else:
                start = Section(is_generated=True)
        elif known.names_what_follows(index):
            start = Section()
        elif known.is_title(index):
            start = Section(is_titled=True)
        elif is_fresh and first in _MARKS_OF_A_CHARACTER & piece.keys:
            start = Section()
        elif not piece.is_block and known.opens_block(index, piece.keys):
            if piece.is_titled and not piece.keys:
                piece.is_block = True
            else:
                start = Section(is_block=True)
        if start:
            yield piece
            piece = start
        piece.rows.append(row)
        piece.keys |= set(known.keys[index]) - {""}
    yield piece


def _belongs_to(earlier: Section, piece: Section) -> bool:
    """Whether a piece is more of the sheet before it."""
    if piece.is_block or earlier.is_block or not earlier.keys:
        return False
    if earlier.keys & _HEALTH:
        is_a_subheading = piece.is_titled and not piece.is_generated
        return is_a_subheading and not piece.keys & (earlier.keys - {"weapon"})
    if piece.is_generated:
        return not earlier.is_generated and earlier.keys <= _NAMING
    return not earlier.keys & piece.keys & _NAMING


def sections(rows: list[Row]) -> list[Section]:
    rows = [row for row in rows if not _SETTINGS.match(row.text)]
    if not any(_COULD_HOLD_A_SHEET.search(row.text) for row in rows):
        return [Section(rows=rows, is_block=True)] if rows else []
    joined: list[Section] = []
    for piece in filter(lambda piece: piece.rows, _pieces(rows)):
        if joined and _belongs_to(joined[-1], piece):
            joined[-1].add(piece)
        else:
            joined.append(piece)
    found: list[Section] = []
    for section in joined:
        if section.is_sheet:
            found.append(section)
        elif found and found[-1].is_block:
            found[-1].add(section)
        else:
            found.append(Section(rows=section.rows, is_block=True))
    return found


def _title_cells(title: Row, keys: set[str]) -> list[Cell]:
    """`Tilda, 2nd level thief` gives a name, and a class if the sheet has none."""
    if "name" in keys:
        return [Cell(title.number, "", title.text)]
    text = _PLACE_IN_A_LIST.sub("", title.text)
    name, *others = filter(None, _TITLE_PARTS.split(text))
    rest = " ".join(others)
    label = "Class" if class_in(rest) and "class" not in keys else ""
    return [Cell(title.number, "Name", name), Cell(title.number, label, rest)]


def _heading_cells(row: Row) -> list[Cell]:
    heading = _UPPER_LEVEL.fullmatch(row.text)
    if not heading:
        return []
    return [
        Cell(row.number, "Class", heading["calling"].strip()),
        Cell(row.number, "Level", heading["ordinal"] or heading["level"]),
    ]


def read_sheet(section: Section, *, classic: bool) -> Parsed:
    rows = list(section.rows)
    line = next(row.number for row in rows if row.text)
    cells = _title_cells(rows.pop(0), section.keys) if section.is_titled else []
    if not section.is_generated:
        return finish_sheet(sheet_record(line, cells + with_lists_joined(rows)))
    heading = next((row for row in rows if _heading_cells(row)), None)
    if heading and "class" not in section.keys:
        cells += _heading_cells(heading)
        rows.remove(heading)
    rows = [row._replace(text=_ZERO_LEVEL.sub("", row.text, 1)) for row in rows]
    return read_character(line, cells + with_lists_joined(rows), classic=classic)
