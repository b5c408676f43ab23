"""Reads a spreadsheet's text into records.

`_find_grid` finds the separator, the header, and which way round the table lies.
`read_tables` sorts its rows into headers, combatants, and what stands between them.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, takewhile, zip_longest
from typing import NamedTuple

from tracker.core.errors import BadLine
from tracker.core.printed.numbers import unformatted
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import MOST_ROWS, Row, pattern, tidy, without_markup
from tracker.core.state import FOES, PARTY

_MARKDOWN = "|"
_ALIGNED = "  "  # columns lined up with spaces, as copied from a PDF
_SEPARATORS = ("\t", ",", ";", _MARKDOWN, _ALIGNED)
_ROOM_FOR_TITLES = 40  # rows
_MOST_COLUMNS = 1_100
_MOST_ABREAST = 10
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[=:+ ]*+--[-=:+ ]*+|(?::?-:?){2,}+")  # under a Markdown header
# How a spreadsheet is told that +1 or 2-8 is text: '+1, =+1 or ="2-8".
_FORCED_TEXT = re.compile(r"""['=]([-+0-9][^']*+)|="([^"]*+)\"""")
_SUMMARY = pattern(r"(?:grand |sub ?)?(?:totals?|sum|average|avg)\W*|notes?:.*")
_SEPARATOR_HINT = pattern(r"sep=.?")  # a first line that Excel understands
_PARTY_HEADING = pattern(
    r"(?:the |our )?(?:party|pcs|players|heroes|allies|(?:player )?characters):?"
)
_FOE_HEADING = pattern(r"(?:the )?(?:foes|enemies|monsters|npcs|opponents|villains):?")
_LETTER = re.compile(r"[^\W\d]")
_NUMBER_OR_EMPTY_BOX = pattern(r"[-+0-9., ]*+|false")
_ROW_NUMBER_LABELS = ("#", "no", "no.", "num", "number")
_NAMING_KEYS = ("name", "occupation", "race", "player")
_HEALTH_KEYS = ("hp", "max_hp", "current_hp", "hd")
_LONGEST_RUN_OF_COUNTS = 3  # as 2 orcs, 3 wolves and 4 rats are


class GridRow(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def _cell_text(raw: str) -> str:
    # A line break inside a cell separates the items of a list.
    *items, last = raw.strip().split("\n")
    items = [item.rstrip(";, ") for item in items]
    text = tidy("; ".join([*filter(None, items), last]))
    forced = _FORCED_TEXT.fullmatch(text)
    return (forced[1] or forced[2]) if forced else text


def _csv_rows(lines: list[str], separator: str) -> Iterator[GridRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield GridRow(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise BadLine(line, "a cell is too long: is a quote left open?") from None


def _drawn_rows(lines: list[str], separator: str) -> Iterator[GridRow]:
    for number, line in enumerate(lines, 1):
        if separator == _ALIGNED:
            yield GridRow(number, re.split(r" {2,}", line.strip()))
        else:
            cells = _CELL_BORDER.split(line.strip())
            yield GridRow(number, [_markdown_cell(cell) for cell in cells])


def _markdown_cell(raw: str) -> str:
    text = without_markup(re.sub(r"(?i)<br ?/?>", "\n", raw)).strip()
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
    return text[1:-1] if is_quoted else text


def _rows(lines: list[str], separator: str) -> Iterator[GridRow]:
    """The rows that are not empty."""
    split = _drawn_rows if separator in (_MARKDOWN, _ALIGNED) else _csv_rows
    for row in split(lines, separator):
        if row.line > MOST_ROWS or len(row.cells) > _MOST_COLUMNS:
            size = f"{MOST_ROWS:,} lines and {_MOST_COLUMNS:,} columns"
            raise BadLine(row.line, f"a spreadsheet is limited to {size}")
        tidied = GridRow(row.line, [cell and _cell_text(cell) for cell in row.cells])
        if tidied.filled and not _RULE.fullmatch("".join(tidied.cells)):
            yield tidied


def _known_keys(labels: list[str], columns: Columns) -> set[str]:
    return {columns.key_of(label) for label in labels} - {""}


def _has_a_value(label: str) -> bool:
    """Whether a label is part of a stat block, as `HP 4` and `Atk (1d6)` are."""
    return bool(re.search(r"[0-9]|:.|\(.*\)\s*\S", label))


def _is_header(labels: list[str], columns: Columns) -> bool:
    """A header names the combatants and something more, or else several fields."""
    keys = _known_keys([label for label in labels if not _has_a_value(label)], columns)
    if keys & {"name", "occupation", "player"}:
        return len(keys) > 1
    fields = keys & columns.fields.keys()
    required = {key for key, param in columns.fields.items() if param.required}
    return len(fields) > 1 and required <= fields


def _turned(rows: list[GridRow], columns: Columns) -> list[GridRow]:
    """Returns the columns as rows, or none unless each column is a combatant."""
    titles = list(takewhile(lambda row: len(row.filled) == 1, rows))
    table = rows[len(titles) :]
    turned = zip_longest(*(row.cells for row in table), fillvalue="")
    grid = [GridRow(table[0].line, list(cells)) for cells in turned if any(cells)]
    labels = grid[0].cells if grid else []
    # "HP 4, AC 9" and "HP:  4" down a page are typed sheets, which a game may read.
    bare = [label for label in labels if not re.search("[:0-9]", label)]
    if len(_known_keys(bare, columns) & columns.fields.keys()) < 2:
        return []
    if "name" not in _known_keys(labels, columns):
        if columns.key_of(labels[0]):
            return []
        labels[0] = "Name"  # the corner, above the labels and beside the names
    return [*titles, *grid]


def _one_below_another(
    rows: list[GridRow], header: GridRow, columns: Columns
) -> list[GridRow]:
    """The same rows, unless tables stand side by side with an empty column between."""
    labels = header.cells
    gaps = [index for index, label in enumerate(labels) if not label]
    starts = [
        start + 1
        for start, stop in pairwise([-1, *gaps, len(labels)])
        if "name" in _known_keys(labels[start + 1 : stop], columns)
        and _is_header(labels[start + 1 : stop], columns)
    ]
    if len(starts) < 2:
        return rows
    if len(starts) > _MOST_ABREAST:
        cause = f"a spreadsheet is limited to {_MOST_ABREAST} tables side by side"
        raise BadLine(header.line, cause)
    parts = [
        GridRow(row.line, row.cells[start:stop])
        for start, stop in pairwise([0, *starts[1:], _MOST_COLUMNS])
        for row in rows
    ]
    return [part for part in parts if part.filled]


def _find_grid(text: str, columns: Columns) -> list[GridRow]:
    """Returns the rows, titles included, or none unless they are a table."""
    lines = [f"{line}\n" for line in text.split("\n")]
    tops: dict[str, list[GridRow]] = {}
    for separator in (each for each in _SEPARATORS if each in text):
        # Text that is no table under one separator may be one under the next.
        with suppress(BadLine):
            tops[separator] = list(islice(_rows(lines, separator), _ROOM_FOR_TITLES))
    for separator, top in tops.items():
        header = next((row for row in top if _is_header(row.cells, columns)), None)
        if header:
            return _one_below_another(list(_rows(lines, separator)), header, columns)
    for separator, top in tops.items():
        if separator != _ALIGNED and _turned(top, columns):
            rows = list(islice(_rows(lines, separator), _MOST_COLUMNS))
            return _turned(rows, columns)
    return []


class Member(NamedTuple):
    """A combatant's row."""

    row: GridRow
    side: str  # as named by a heading above the row
    more_weapons: list[GridRow]  # the rows under it that hold nothing else


def _side_in_heading(text: str) -> str:
    """Returns the side that a heading such as `Monsters` names, or else ""."""
    if _PARTY_HEADING.fullmatch(text):
        return PARTY
    return FOES if _FOE_HEADING.fullmatch(text) else ""


def _is_numbering(values: list[str]) -> bool:
    """Whether the cells number the rows, perhaps with a gap where one was deleted."""
    values = [unformatted(value) for value in values]
    if not all(re.fullmatch("[0-9]{1,4}", value) for value in values):
        return False
    numbers = [int(value) for value in values]
    if numbers[0] != 1 and len(numbers) <= _LONGEST_RUN_OF_COUNTS:
        return False
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    gaps = [step for step in steps if step != 1]
    return not gaps or (min(gaps) > 1 and 2 * len(gaps) < len(steps))


def _holds_numbers(row: GridRow) -> bool:
    """A row with a number is no header, even if it is of Hero, of the type PC."""
    values = map(unformatted, row.cells)
    return any(re.fullmatch("[-+0-9d]*[0-9]", value) for value in values)


class Table:
    """A header and the rows under it."""

    def __init__(self, header: GridRow, columns: Columns) -> None:
        self.line = header.line
        self.members: list[Member] = []
        self._columns = columns
        self._label([label.rstrip(":") for label in header.cells])

    def _label(self, labels: list[str]) -> None:
        self._labels = labels
        self._keys = [self._columns.key_of(label) for label in labels]

    @property
    def lacks_sides(self) -> bool:
        return "side" not in self._keys and not all(row.side for row in self.members)

    def takes_as_header(self, row: GridRow) -> bool:
        """Joins a second header row, as `Fort Ref Will` under a merged `Saves`."""
        if self.members or len(row.filled) < 2 or _holds_numbers(row):
            return False
        labels = []
        merged = ""  # a merged cell's text is saved only in the first of its columns
        for upper, lower in zip_longest(self._labels, row.cells, fillvalue=""):
            merged = upper or merged
            known = filter(self._columns.key_of, (f"{merged} {lower}", lower))
            labels.append(next(known, "") if lower else upper)
            if lower and not labels[-1]:
                return False
        self._label(labels)
        return True

    def _filled(self, row: GridRow) -> list[tuple[str, str]]:
        """Each value, after the key of its column."""
        pairs = zip_longest(self._keys, row.cells, fillvalue="")
        return [(key, text) for key, text in pairs if text]

    def holds_only_weapons(self, row: GridRow) -> bool:
        keys = [key for key, _ in self._filled(row)]
        are_weapons = all(key.startswith("weapon") for key in keys)
        return bool(self.members) and "weapon" in keys and are_weapons

    def _is_unused(self, row: GridRow) -> bool:
        """A row left for later still has its number, formulas and check boxes."""
        for key, text in self._filled(row):
            has_health = key in _HEALTH_KEYS and re.search("[1-9]", text)
            if key in _NAMING_KEYS or has_health:
                return False
        return all(map(_NUMBER_OR_EMPTY_BOX.fullmatch, map(unformatted, row.cells)))

    def holds_a_combatant(self, row: GridRow) -> bool:
        """A lone cell is a heading, unless the game needs no more than a name."""
        if _SUMMARY.fullmatch(row.filled[0]) or self._is_unused(row):
            return False
        if len(row.filled) > 1:
            return True
        is_padded = len(row.cells) >= len(self._labels) > 1
        needs_more = any(param.required for param in self._columns.fields.values())
        return is_padded and not needs_more and not _side_in_heading(row.filled[0])

    def _column(self, index: int) -> list[str]:
        return ["".join(each.row.cells[index : index + 1]) for each in self.members]

    def find_names(self) -> None:
        """Tells a row's number from a count, and finds names that have no label."""
        for index, label in enumerate(self._labels):
            may_number = label.lower() in _ROW_NUMBER_LABELS
            if may_number and _is_numbering(self._column(index)):
                for member in self.members:
                    member.row.cells[index] = ""
        if "name" in self._keys or "occupation" in self._keys:
            return
        # Names often stand under an empty corner cell, and a roster's under Players.
        cornered = [at for at, label in enumerate(self._labels) if not label]
        named = [at for at in cornered if all(map(_LETTER.search, self._column(at)))]
        if named:
            self._labels[named[0]] = "Name"
        elif "player" in self._keys:
            self._labels[self._keys.index("player")] = "Name"
            self.members = [
                row._replace(side=row.side or PARTY) for row in self.members
            ]
        else:
            cause = "this table has no column of names: add one, headed Name"
            raise BadLine(self.line, cause)

    def record(self, member: Member) -> Record:
        cells = []
        for row in (member.row, *member.more_weapons):
            if any(row.cells[len(self._labels) :]):
                fix = "put quotes around a value that holds the separator"
                cause = f"this row has more cells than the header: {fix}"
                raise BadLine(row.line, cause)
            texts = zip_longest(self._labels, row.cells, fillvalue="")
            cells += [Cell(row.line, label, text) for label, text in texts]
        record = Record(member.row.line, cells, self._columns)
        record.reading.set("side", member.side or None)
        return record


def read_tables(text: str, columns: Columns) -> tuple[list[Table], list[Row]]:
    """Returns the tables, of which a sheet may have several, and the rows in none."""
    tables: list[Table] = []
    skipped = []
    side = ""
    is_under_heading = False  # with no combatant between
    for row in _find_grid(text, columns):
        table = tables[-1] if tables else None
        first, *others = row.filled
        if table and table.takes_as_header(row):
            pass
        elif _is_header(row.cells, columns) and not _holds_numbers(row):
            tables.append(Table(row, columns))
            side = side if is_under_heading else ""
        elif table and table.holds_only_weapons(row):
            table.members[-1].more_weapons.append(row)
        elif table and table.holds_a_combatant(row):
            table.members.append(Member(row, side, more_weapons=[]))
            is_under_heading = False
        elif not _SEPARATOR_HINT.fullmatch(first):
            if is_heading := not others and _LETTER.search(first):
                side = _side_in_heading(first)
                is_under_heading = True
            if not (is_heading and side):
                skipped.append(Row(row.line, " ".join(row.filled)))
    if tables and not any(table.members for table in tables):
        raise BadLine(tables[0].line, "there are no rows under this header")
    tables = [table for table in tables if table.members]
    for table in tables:
        table.find_names()
    return tables, skipped
