"""A character from Purple Sorcerer's generators, whichever layout it came in."""

from functools import partial

from tracker.core.errors import BadLine
from tracker.core.printed.numbers import leading_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.record_fields import finish, read_identity
from tracker.core.printed.text import pattern
from tracker.core.values import read_name
from tracker.core.views import Parsed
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
_USUALLY_TWO_HANDED = pattern(
    r"\b(?:pole ?arm|battle ?axe|great ?(?:sword|axe)|(?:long|short|cross) ?bow)\b"
)


def _main_weapon_first(cells: list[Cell]) -> list[Cell]:
    weapons = [
        cell
        for label in _WEAPON_ORDER
        for cell in cells
        if cell.label.casefold() == label
    ]
    others = [cell for cell in cells if cell.label.casefold() not in _WEAPON_ORDER]
    return weapons + others


def sheet_record(line: int, cells: list[Cell]) -> Record:
    """With its name and side read."""
    record = Record(line, _main_weapon_first(cells), sheet_columns())
    for key in ("ac", "hp"):
        for second in record.cells(key)[1:2]:
            question = "is the next character's first line missing?"
            raise BadLine(second.line, f"a second {second.label}: {question}")
    read_identity(record)
    return record


def _report_hands(reading: Reading) -> None:
    """Sheets seldom print it, and the first weapon's hands set the initiative die."""
    for weapon in reading.fields.get("weapons", [])[:1]:
        name = weapon["name"]
        if _USUALLY_TWO_HANDED.search(name) and not weapon.get("two_handed"):
            reading.remarks.append(
                f"{name} is not printed as two-handed, so initiative is on a d20: "
                "for a d16, give the weapon two_handed"
            )


def finish_sheet(record: Record) -> Parsed:
    reading = record.reading
    read_record(record)
    _report_hands(reading)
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
    record = sheet_record(line, cells)
    reading = record.reading
    reading.fields["side"] = "party"
    _read_name(record)
    _read_hp(record)
    for key in ("ref", "agility"):
        reading.set(key, record.take(key, leading_number))
    read_ac = keep_ac if classic else convert_ac
    if record.take("ac", partial(read_ac, record)) is None:
        reading.defaults.append("AC 10 + Ref")
    return finish_sheet(record)
