"""A grid's rows as tables: headers, combatants, and what stands between them."""

import re
from itertools import pairwise, zip_longest
from typing import NamedTuple

from tracker.core.errors import BadLine
from tracker.core.printed.columns import Columns
from tracker.core.printed.numbers import unformatted
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.record_fields import side_in_heading
from tracker.core.printed.text import pattern
from tracker.files.grids import GridRow, is_header

_SUMMARY = pattern(r"(?:grand |sub ?)?(?:totals?|sum|average|avg)\W*|notes?:.*")
_SEPARATOR_HINT = pattern(r"sep=.?")  # a first line that Excel understands
_LETTER = re.compile(r"[^\W\d]")
_NUMBER_OR_EMPTY_BOX = pattern(r"[-+0-9., ]*+|false")
_ROW_NUMBER_LABELS = ("#", "no", "no.", "num", "number")
_NAMING_KEYS = ("name", "occupation", "race")
_HEALTH_KEYS = ("hp", "max_hp", "current_hp", "hd")
_LONGEST_RUN_OF_COUNTS = 3  # as 2 orcs, 3 wolves and 4 rats are


class Member(NamedTuple):
    """A combatant's row."""

    row: GridRow
    side: str  # that the heading above it names
    more_weapons: list[GridRow]  # the rows under it that hold nothing else


def _is_numbering(values: list[str]) -> bool:
    """Whether they count up the rows, perhaps with a gap where one was deleted."""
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
    """As the row of someone called Hero, of the type PC, would."""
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

    # The header

    def _joined_labels(self, row: GridRow) -> list[str]:
        """A merged cell's text is saved only in the first of its columns."""
        labels = []
        merged = ""
        for upper, lower in zip_longest(self._labels, row.cells, fillvalue=""):
            merged = upper or merged
            both = f"{merged} {lower}"
            if lower and self._columns.key_of(both):
                labels.append(both)
            else:
                labels.append(lower or upper)
        return labels

    def continues_header(self, row: GridRow) -> bool:
        """As `Fort Ref Will` does under a merged `Saves`."""
        if self.members or len(row.filled) < 2 or _holds_numbers(row):
            return False
        pairs = zip(self._joined_labels(row), row.cells, strict=False)
        return all(self._columns.key_of(label) for label, lower in pairs if lower)

    def extend_header(self, row: GridRow) -> None:
        self._label(self._joined_labels(row))

    # Kinds of row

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
        return is_padded and not needs_more and not side_in_heading(row.filled[0])

    # The combatants

    def _column(self, index: int) -> list[str]:
        return ["".join(each.row.cells[index : index + 1]) for each in self.members]

    def _settle_labels(self) -> None:
        """Tells a row's number from a count, and finds names that have no label."""
        for index, label in enumerate(self._labels):
            may_number = label.lower() in _ROW_NUMBER_LABELS
            if may_number and _is_numbering(self._column(index)):
                for member in self.members:
                    member.row.cells[index] = ""
        if "name" in self._keys or "occupation" in self._keys:
            return
        # Names often stand under an empty corner cell.
        for index, label in enumerate(self._labels):
            if not label and all(map(_LETTER.search, self._column(index))):
                self._labels[index] = "Name"
                return
        cause = "this table has no column of names: add one, headed Name"
        raise BadLine(self.line, cause)

    def _cells(self, row: GridRow) -> list[Cell]:
        if any(row.cells[len(self._labels) :]):
            raise BadLine(
                row.line,
                "this row has more cells than the header: "
                "put quotes around a value that holds the separator",
            )
        texts = row.cells[: len(self._labels)]
        return [
            Cell(row.line, label, text)
            for label, text in zip_longest(self._labels, texts, fillvalue="")
        ]

    def _record(self, member: Member) -> Record:
        rows = [member.row, *member.more_weapons]
        cells = [cell for row in rows for cell in self._cells(row)]
        record = Record(member.row.line, cells, self._columns)
        record.reading.set("side", member.side or None)
        return record

    def records(self) -> list[Record]:
        if self.members:
            self._settle_labels()
        return [self._record(member) for member in self.members]


class SortedRows:
    """The tables, of which a sheet may have several, and the rows that are in none."""

    def __init__(self, grid: list[GridRow], columns: Columns) -> None:
        self.tables: list[Table] = []
        self.skipped: list[GridRow] = []
        self._columns = columns
        self._side = ""
        self._is_under_heading = False  # with no combatant between
        for row in grid:
            self._take(row)

    def _take(self, row: GridRow) -> None:
        table = self.tables[-1] if self.tables else None
        if table and table.continues_header(row):
            table.extend_header(row)
        elif is_header(row.cells, self._columns) and not _holds_numbers(row):
            self.tables.append(Table(row, self._columns))
            if not self._is_under_heading:
                self._side = ""
        elif table and table.holds_only_weapons(row):
            table.members[-1].more_weapons.append(row)
        elif table and table.holds_a_combatant(row):
            table.members.append(Member(row, self._side, more_weapons=[]))
            self._is_under_heading = False
        elif not _SEPARATOR_HINT.fullmatch(row.filled[0]):
            self._take_other(row)

    def _take_other(self, row: GridRow) -> None:
        is_heading = len(row.filled) == 1 and _LETTER.search(row.filled[0])
        if is_heading:
            self._side = side_in_heading(row.filled[0])
            self._is_under_heading = True
        if not (is_heading and self._side):
            self.skipped.append(row)
