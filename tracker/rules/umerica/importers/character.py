"""Tells character sheets, typed or generated, from the stat blocks around them."""

import re

from tracker.core.errors import BadLine
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import Row, pattern
from tracker.core.printed.typed_sheets import (
    HEALTH,
    NO_SHEET,
    Sheet,
    cells_of,
    find_sheets,
)
from tracker.rules.umerica.importers.generators import generated_record
from tracker.rules.umerica.importers.records import class_in

# The first is the default weapon.
_WEAPON_ORDER = ("main weapon", "weapon", "secondary weapon", "occupation weapon")
_ZERO_LEVEL = pattern(r"(?:(?:0|zero)[- ]?level|level[- ]?0) (?=occupation ?:)")
_UPPER_LEVEL = pattern(
    r"([^():;]{1,80}+)\((?:([0-9]{1,2})(?:st|nd|rd|th)?[- ]level|level ([0-9]{1,2}))\)"
)
_FIRST_ENTRY = pattern(r"(?:name|occupation|strength) ?:")
_SETTINGS = pattern(r"generator settings:?$|source ?:.{0,200}roll mode")
_COULD_HOLD_A_SHEET = pattern(r"\b(?:name|occupation|race|class) ?[-:=]|luck|level\)")
_STAT_BLOCK = pattern(r"\batk\b|(?:^|[^;,] )init:? ?[+-]")
_BLOCK_ONLY = pattern(r"\b(?:hd|sv|act|mv)\b:? ?[-+0-9frw]")
_GENERATED = "generated"


def _kind_at(rows: list[Row], index: int, sheet: Sheet) -> str:
    """Tells the first row of a generated character, or of a stat block."""
    text = rows[index].text
    below = (row.text for row in rows[index + 1 : index + 3])
    is_a_heading = _UPPER_LEVEL.fullmatch(text) and any(map(_FIRST_ENTRY.match, below))
    if is_a_heading or _ZERO_LEVEL.match(text):
        return _GENERATED
    if sheet.kind == NO_SHEET or not _STAT_BLOCK.search(text):
        return ""
    first = sheet.columns.key_of(cells_of(rows[index], sheet.columns)[0].label)
    is_after_a_sheet = sheet.keys & HEALTH and first != "weapon"
    is_new_field = first and first not in sheet.keys
    return NO_SHEET if not is_new_field and (is_after_a_sheet or ";" in text) else ""


def sheets_in(rows: list[Row], columns: Columns) -> list[Sheet]:
    """Cuts the text into parts. Those that are no sheet may hold stat blocks."""
    rows = [row for row in rows if not _SETTINGS.match(row.text)]
    if any(_COULD_HOLD_A_SHEET.search(row.text) for row in rows):
        return find_sheets(rows, columns, _kind_at)
    return [Sheet(columns, NO_SHEET, rows=rows)]


def is_a_sheet(sheet: Sheet) -> bool:
    if sheet.kind:
        return sheet.kind == _GENERATED
    text = " ".join(row.text for row in sheet.rows)
    if _STAT_BLOCK.search(text) and len(_BLOCK_ONLY.findall(text)) > 1:
        return False
    if not sheet.keys & HEALTH:
        return {"name", "luck"} <= sheet.keys
    is_a_character = sheet.keys & {"luck", "race", "occupation", "class"}
    return bool(is_a_character) or {"name", "weapon"} <= sheet.keys


def _meant(cell: Cell, sheet: Sheet) -> Cell:
    """A title may end in a class, and words under `Luck Score` are the lucky sign."""
    if cell.key == "calling" and class_in(cell.text) and "class" not in sheet.keys:
        return Cell(cell.line, "Class", cell.text)
    if sheet.columns.key_of(cell.label) == "luck" and re.match(r"\D+ \D", cell.text):
        return cell._replace(key="lucky_sign")
    return cell


def _main_weapon_first(cell: Cell) -> int:
    label = cell.label.casefold()
    return _WEAPON_ORDER.index(label) if label in _WEAPON_ORDER else len(_WEAPON_ORDER)


def sheet_record(sheet: Sheet) -> Record:
    line = sheet.line
    cells: list[Cell] = []
    for index, row in enumerate(sheet.rows if sheet.kind == _GENERATED else ()):
        sheet.rows[index] = row._replace(text=_ZERO_LEVEL.sub("", row.text, 1))
        heading = _UPPER_LEVEL.fullmatch(row.text)
        if heading and "class" not in sheet.keys and not cells:
            sheet.rows[index] = row._replace(text="")
            cells.append(Cell(row.number, "Class", heading[1].strip()))
            cells.append(Cell(row.number, "Level", heading[2] or heading[3]))
    cells += [_meant(cell, sheet) for cell in sheet.cells()]
    cells.sort(key=_main_weapon_first)
    record = Record(line, cells, sheet.columns)
    for second in record.cells("ac")[1:] + record.cells("hp")[1:]:
        question = "is the next character's first line missing?"
        raise BadLine(second.line, f"a second {second.label}: {question}")
    if sheet.kind == _GENERATED:
        return generated_record(line, cells, sheet.columns)
    return record
