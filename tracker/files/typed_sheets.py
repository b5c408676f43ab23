"""Sheets typed as labels and values, for a game that has no layouts of its own."""

import re
from dataclasses import dataclass, field

from tracker.core.errors import BadLine
from tracker.core.printed.columns import Columns
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.text import Row, split_outside_brackets, tidy_rows

_BETWEEN_VALUES = re.compile(r"[;,|]")
_LABELLED = re.compile(r"(?P<label>[^:=()]{1,60}?)(?: ?[:=]| -(?= )) ?(?P<text>.*)")
_COUNTED = re.compile(r"(?P<name>.+) \(x?(?P<count>[0-9]{1,4})\)")
_LONGEST_LABEL = 3  # words
_LONGEST_NAME = 8  # words
_LONGEST_LIST = 2_000


@dataclass
class _Sheet:
    line: int
    cells: list[Cell] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)

    def add_item(self, item: Cell) -> None:
        """To the list that the last label heads."""
        listed = self.cells.pop()
        if len(listed.text) > _LONGEST_LIST:
            cause = f"a list is limited to {_LONGEST_LIST:,} characters"
            raise BadLine(item.line, cause)
        items = filter(None, [listed.text, item.text])
        self.cells.append(listed._replace(text="; ".join(items)))


def _known_cell(line: int, text: str, columns: Columns) -> Cell | None:
    """`Attack: Jo`. A field's label needs no colon, as in `Attack Jo`."""
    labelled = _LABELLED.fullmatch(text)
    if labelled and columns.key_of(labelled["label"]):
        return Cell(line, labelled["label"], labelled["text"])
    words = text.split(" ", _LONGEST_LABEL)
    for length in range(len(words) - 1, 0, -1):
        label = " ".join(words[:length])
        is_words = label.replace(" ", "").isalpha()
        if is_words and columns.key_of(label) in columns.fields:
            return Cell(line, label, " ".join(words[length:]))
    return None


def _cells_of(row: Row, columns: Columns) -> list[Cell]:
    """A field has one value. Any other label takes what follows, up to the next."""
    parts: list[list[Cell]] = []
    is_open = False
    for text in split_outside_brackets(row.text, _BETWEEN_VALUES):
        known = _known_cell(row.number, text, columns)
        cell = known or Cell(row.number, "", text)
        if known or not is_open:
            parts.append([])
            is_open = columns.key_of(cell.label) not in columns.fields
        parts[-1].append(cell)
    return [
        cells[0]._replace(text=", ".join(cell.text for cell in cells))
        for cells in parts
    ]


def _name_cells(line: int, title: str) -> list[Cell]:
    counted = _COUNTED.fullmatch(title)
    if not counted:
        return [Cell(line, "Name", title)]
    return [Cell(line, "Name", counted["name"]), Cell(line, "Count", counted["count"])]


def _with_name(row: Row, columns: Columns, *, after_a_gap: bool) -> list[Cell]:
    """A name needs no label before its fields, or alone at the top of a paragraph."""
    if row.text.isalpha() and columns.key_of(row.text) not in ("", "name"):
        return [Cell(row.number, row.text, "")]  # it heads a list
    cells = _cells_of(row, columns)
    if not cells or cells[0].label:
        return cells
    name, _, rest = row.text.partition(":")
    fields = _cells_of(row._replace(text=rest), columns)
    is_named = bool(fields[0].label) if fields else after_a_gap
    if is_named and len(name.split()) <= _LONGEST_NAME and not name.endswith("."):
        return [*_name_cells(row.number, name), *fields]
    return cells


def _sheets(text: str, columns: Columns) -> list[_Sheet]:
    sheets: list[_Sheet] = []
    after_a_gap = True
    is_listing = False  # under a label such as Weapons, whose values stand below it
    for row in tidy_rows(text):
        cells = _with_name(row, columns, after_a_gap=after_a_gap)
        after_a_gap = not row.text
        if is_listing and len(cells) == 1 and not cells[0].label:
            sheets[-1].add_item(cells[0])
            continue
        for cell in cells:
            key = columns.key_of(cell.label)
            if not sheets or (key == "name" and key in sheets[-1].keys):
                sheets.append(_Sheet(row.number))
            sheets[-1].cells.append(cell)
            sheets[-1].keys.add(key)
        is_listing = bool(cells) and not cells[-1].text
    return sheets


def typed_records(text: str, columns: Columns) -> tuple[list[Record], list[Row]]:
    """The sheets that give any of the game's fields, and the text that is in none."""
    records = []
    skipped = []
    for sheet in _sheets(text, columns):
        if sheet.keys & columns.fields.keys():
            records.append(Record(sheet.line, sheet.cells, columns))
        else:
            skipped.append(Row(sheet.line, " ".join(cell.text for cell in sheet.cells)))
    return records, skipped
