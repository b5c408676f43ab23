"""Characters or monsters from a CSV, TSV or Markdown table, for any game."""

import re
from itertools import zip_longest
from typing import Any

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.columns import Columns
from tracker.core.printed.reading import with_remarks
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.record_fields import finish, read_fields, read_identity
from tracker.core.printed.record_weapons import read_weapons
from tracker.core.printed.text import pattern
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.files.grids import GridRow, find_grid, is_header

_SUMMARY = pattern(r"(?:grand |sub ?)?(?:totals?|sum|average|avg)\W*")
_SEPARATOR_HINT = pattern(r"sep=.?")  # a first line that Excel understands
_LETTER = re.compile(r"[^\W\d]")
_ROW_NUMBER_LABELS = ("#", "no", "no.", "num", "number")
_MOST_SKIPS_TOLD = 5


def columns_of(system: RuleSystem[Any]) -> Columns:
    weapon = system.commands.get("weapon")
    is_armed = weapon and "weapons" in system.sheet_type.model_fields
    weapon_params = weapon.params if weapon and is_armed else ()
    return Columns(system.fields, weapon_params, system.column_names)


class _Table:
    """A header and the rows under it."""

    def __init__(self, header: GridRow, columns: Columns) -> None:
        self.line = header.line
        self.labels = [label.rstrip(":") for label in header.cells]
        self.rows: list[GridRow] = []
        self._columns = columns

    def _joined_labels(self, row: GridRow) -> list[str]:
        """A merged cell's text is saved only in the first of its columns."""
        labels = []
        merged = ""
        for upper, lower in zip_longest(self.labels, row.cells, fillvalue=""):
            merged = upper or merged
            both = f"{merged} {lower}"
            is_known = lower and self._columns.key_of(both)
            labels.append(both if is_known else lower or upper)
        return labels

    def continues_header(self, row: GridRow) -> bool:
        """As `Fort Ref Will` does under a merged `Saves`."""
        if self.rows or len(row.filled) < 2 or _holds_numbers(row):
            return False
        pairs = zip(self._joined_labels(row), row.cells, strict=False)
        return all(self._columns.key_of(label) for label, lower in pairs if lower)

    def extend_header(self, row: GridRow) -> None:
        self.labels = self._joined_labels(row)

    def _column(self, index: int) -> list[str]:
        return ["".join(row.cells[index : index + 1]) for row in self.rows]

    def _settle_labels(self) -> None:
        """Tells a row's number from a count, and finds names that have no label."""
        numbering = [str(number) for number in range(1, len(self.rows) + 1)]
        for index, label in enumerate(self.labels):
            if label.lower() in _ROW_NUMBER_LABELS and self._column(index) == numbering:
                for row in self.rows:
                    row.cells[index] = ""
        keys = [self._columns.key_of(label) for label in self.labels]
        if "name" in keys or "occupation" in keys:
            return
        # Names often stand under an empty corner cell.
        for index, label in enumerate(self.labels):
            if not label and all(map(_LETTER.search, self._column(index))):
                self.labels[index] = "Name"
                return
        cause = "this table has no column of names: add one, headed Name"
        raise BadLine(self.line, cause)

    def _cells(self, row: GridRow) -> list[Cell]:
        if any(row.cells[len(self.labels) :]):
            raise BadLine(
                row.line,
                "this row has more cells than the header: "
                "put quotes around a value that holds the separator",
            )
        return [
            Cell(row.line, label, text)
            for label, text in zip(self.labels, row.cells, strict=False)
        ]

    def records(self) -> list[Record]:
        if self.rows:
            self._settle_labels()
        return [Record(row.line, self._cells(row), self._columns) for row in self.rows]


def _is_combatant(row: GridRow, system: RuleSystem[Any], table: _Table) -> bool:
    """A lone cell is a heading, unless the game needs no more than a name."""
    if _SUMMARY.fullmatch(row.filled[0]):
        return False
    if len(row.filled) > 1:
        return True
    is_padded = len(row.cells) >= len(table.labels) > 1
    return is_padded and not any(param.required for param in system.fields)


def _sort_rows(
    system: RuleSystem[Any], grid: list[GridRow], columns: Columns
) -> tuple[list[_Table], list[GridRow]]:
    """The tables, of which a sheet may have several, and the rows that are in none."""
    tables: list[_Table] = []
    skipped: list[GridRow] = []
    for row in grid:
        if tables and tables[-1].continues_header(row):
            tables[-1].extend_header(row)
        elif is_header(row.cells, columns) and not _holds_numbers(row):
            tables.append(_Table(row, columns))
        elif tables and _is_combatant(row, system, tables[-1]):
            tables[-1].rows.append(row)
        elif not _SEPARATOR_HINT.fullmatch(row.filled[0]):
            skipped.append(row)
    return tables, skipped


def _holds_numbers(row: GridRow) -> bool:
    """As the row of someone called Hero, of the type PC, would."""
    return any(re.fullmatch("[-+0-9d]*[0-9]", cell) for cell in row.cells)


def _read_row(system: RuleSystem[Any], state: State, record: Record) -> Parsed:
    read_identity(record)
    system.read_record(record, state)
    read_fields(record, system.per_copy)
    read_weapons(record)
    return finish(record)


def _remarks(combatants: list[Parsed], skipped: list[GridRow]) -> list[str]:
    remarks = [
        f"skipped line {row.line}, {quoted(' '.join(row.filled))}"
        for row in skipped[:_MOST_SKIPS_TOLD]
    ]
    if more := skipped[_MOST_SKIPS_TOLD:]:
        remarks.append(f"skipped {len(more)} more lines, from line {more[0].line}")
    if any("side" not in parsed.fields for parsed in combatants):
        remarks.append("rows with no Side join the foes, unless they are characters")
    return remarks


def read_spreadsheet(
    system: RuleSystem[Any], state: State, text: str
) -> list[Parsed] | None:
    """None if the text is no table of combatants. Raises `BadLine`."""
    columns = columns_of(system)
    grid = find_grid(text, columns)
    tables, skipped = _sort_rows(system, grid or [], columns)
    if not tables:
        return None
    rows = [row for table in tables for row in table.rows]
    if not rows:
        raise BadLine(tables[0].line, "there are no rows under this header")
    if len(rows) > MAX_COMBATANTS:
        cause = f"a fight is limited to {MAX_COMBATANTS:,} combatants"
        raise BadLine(rows[MAX_COMBATANTS].line, cause)
    records = [record for table in tables for record in table.records()]
    combatants = [_read_row(system, state, record) for record in records]
    return with_remarks(combatants, _remarks(combatants, skipped))
