"""Finding a table in text: its separator, its header, and which way round it lies."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, takewhile, zip_longest
from typing import NamedTuple

from tracker.core.errors import BadLine
from tracker.core.printed.record import Columns
from tracker.core.printed.text import MOST_ROWS, tidy, without_markup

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


class GridRow(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def _cell_text(raw: str) -> str:
    # A line break inside a cell separates the items of a list.
    *items, last = raw.strip().split("\n")
    text = tidy(
        "; ".join([*filter(None, (item.rstrip(";, ") for item in items)), last])
    )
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
    """As `HP 4` and `Atk (1d6)` have, which are parts of a stat block."""
    return bool(re.search(r"[0-9]|:.|\(.*\)\s*\S", label))


def is_header(labels: list[str], columns: Columns) -> bool:
    """A header names the combatants and something more, or else several fields."""
    keys = _known_keys([label for label in labels if not _has_a_value(label)], columns)
    if keys & {"name", "occupation", "player"}:
        return len(keys) > 1
    fields = keys & columns.fields.keys()
    required = {key for key, param in columns.fields.items() if param.required}
    return len(fields) > 1 and required <= fields


def _turned(rows: list[GridRow], columns: Columns) -> list[GridRow] | None:
    """The columns as rows, if the sheet has one combatant in each column."""
    titles = list(takewhile(lambda row: len(row.filled) == 1, rows))
    table = rows[len(titles) :]
    turned = zip_longest(*(row.cells for row in table), fillvalue="")
    grid = [GridRow(table[0].line, list(cells)) for cells in turned if any(cells)]
    if not grid:
        return None
    labels = grid[0].cells
    # "HP 4, AC 9" and "HP:  4" down a page are typed sheets, which a game may read.
    bare = [label for label in labels if not re.search("[:0-9]", label)]
    if len(_known_keys(bare, columns) & columns.fields.keys()) < 2:
        return None
    if "name" not in _known_keys(labels, columns):
        if columns.key_of(labels[0]):
            return None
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
        and is_header(labels[start + 1 : stop], columns)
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


def find_grid(text: str, columns: Columns) -> list[GridRow] | None:
    """The rows, titles included, if the text is a table of combatants."""
    lines = [f"{line}\n" for line in text.split("\n")]
    tops: dict[str, list[GridRow]] = {}
    for separator in (each for each in _SEPARATORS if each in text):
        # Text that is no table under one separator may be one under the next.
        with suppress(BadLine):
            tops[separator] = list(islice(_rows(lines, separator), _ROOM_FOR_TITLES))
    for separator, top in tops.items():
        header = next((row for row in top if is_header(row.cells, columns)), None)
        if header:
            return _one_below_another(list(_rows(lines, separator)), header, columns)
    for separator, top in tops.items():
        if separator != _ALIGNED and _turned(top, columns):
            return _turned(
                list(islice(_rows(lines, separator), _MOST_COLUMNS)), columns
            )
    return None
