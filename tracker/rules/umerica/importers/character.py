"""Character sheets: from Purple Sorcerer's generators, or typed in a post."""

import re
from functools import partial

from tracker.core.errors import BadLine
from tracker.core.printed.numbers import leading_number
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.record_fields import finish, read_identity
from tracker.core.printed.text import Row, pattern
from tracker.core.printed.typed_sheets import (
    HEALTH,
    NO_SHEET,
    Sheet,
    cells_of,
    find_sheets,
)
from tracker.core.values import read_name
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.classes import class_in
from tracker.rules.umerica.importers.generated_armor import convert_ac, keep_ac
from tracker.rules.umerica.importers.records import read_record, sheet_columns

# The first is the default weapon.
_WEAPON_ORDER = ("main weapon", "weapon", "secondary weapon", "occupation weapon")
_DEFAULTS = {
    "init_mod": "Init +0",
    "ref": "Ref +0",
    "fort": "Fort +0",
    "will": "Will +0",
    "luck": "no Luck score",
}
_LEVELLED_DEFAULTS = {"act": "Act 1d20", "crit_die": "crit die d4"}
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


def sheets_in(rows: list[Row]) -> list[Sheet]:
    """The text in parts, of which those that are no sheet may hold stat blocks."""
    rows = [row for row in rows if not _SETTINGS.match(row.text)]
    if any(_COULD_HOLD_A_SHEET.search(row.text) for row in rows):
        return find_sheets(rows, sheet_columns(), _kind_at)
    return [Sheet(sheet_columns(), NO_SHEET, rows=rows)]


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


def _main_weapon_first(cells: list[Cell]) -> list[Cell]:
    weapons = [
        cell
        for label in _WEAPON_ORDER
        for cell in cells
        if cell.label.casefold() == label
    ]
    others = [cell for cell in cells if cell.label.casefold() not in _WEAPON_ORDER]
    return weapons + others


def _sheet_record(line: int, cells: list[Cell]) -> Record:
    """With its name and side read."""
    record = Record(line, _main_weapon_first(cells), sheet_columns())
    for key in ("ac", "hp"):
        for second in record.cells(key)[1:2]:
            question = "is the next character's first line missing?"
            raise BadLine(second.line, f"a second {second.label}: {question}")
    read_identity(record)
    return record


def _finish_sheet(record: Record) -> Parsed:
    reading = record.reading
    read_record(record)
    defaults = dict(_DEFAULTS)
    if reading.fields.get("level"):
        defaults |= _LEVELLED_DEFAULTS
    for key, default in defaults.items():
        if key not in reading.fields:
            reading.defaults.append(default)
    return finish(record)


def _read_name(record: Record) -> None:
    reading = record.reading
    if "name" not in reading.fields:
        stand_in = record.take("occupation", read_name) or record.text("class")
        reading.fields["name"] = stand_in or "Character"
        reading.nameless = True


def _read_hp(record: Record) -> None:
    reading = record.reading
    hp = record.take("hp", leading_number)
    if hp is None:
        raise BadLine(reading.line, f"{reading.fields['name']} has no HP")
    if hp < 1:
        reading.remarks.append(
            f"HP {hp} is raised to 1, the least that a character starts with"
        )
    reading.fields["hp"] = max(1, hp)


def read_character(line: int, cells: list[Cell], *, classic: bool) -> Parsed:
    record = _sheet_record(line, cells)
    reading = record.reading
    reading.fields["side"] = "party"
    _read_name(record)
    _read_hp(record)
    for key in ("ref", "agility"):
        reading.set(key, record.take(key, leading_number))
    read_ac = keep_ac if classic else convert_ac
    if record.take("ac", partial(read_ac, record)) is None:
        reading.defaults.append("AC 10 + Ref")
    return _finish_sheet(record)


def _meant(cell: Cell, sheet: Sheet) -> Cell:
    """A title may end in a class, and words under `Luck Score` are the lucky sign."""
    if cell.key == "calling" and class_in(cell.text) and "class" not in sheet.keys:
        return Cell(cell.line, "Class", cell.text)
    if sheet.columns.key_of(cell.label) == "luck" and re.match(r"\D+ \D", cell.text):
        return cell._replace(key="lucky_sign")
    return cell


def read_sheet(sheet: Sheet, *, classic: bool) -> Parsed:
    line = sheet.line
    heading_cells: list[Cell] = []
    for index, row in enumerate(sheet.rows if sheet.kind == _GENERATED else ()):
        sheet.rows[index] = row._replace(text=_ZERO_LEVEL.sub("", row.text, 1))
        heading = _UPPER_LEVEL.fullmatch(row.text)
        if heading and "class" not in sheet.keys and not heading_cells:
            sheet.rows[index] = row._replace(text="")
            heading_cells = [
                Cell(row.number, "Class", heading[1].strip()),
                Cell(row.number, "Level", heading[2] or heading[3]),
            ]
    cells = heading_cells + [_meant(cell, sheet) for cell in sheet.cells()]
    if sheet.kind == _GENERATED:
        return read_character(line, cells, classic=classic)
    return _finish_sheet(_sheet_record(line, cells))
