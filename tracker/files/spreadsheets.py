"""Characters or monsters from a CSV, TSV or Markdown table, or from typed sheets."""

from typing import Any

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.columns import Columns
from tracker.core.printed.reading import with_remarks
from tracker.core.printed.record import Record
from tracker.core.printed.record_fields import finish, read_fields, read_identity
from tracker.core.printed.record_weapons import read_weapons
from tracker.core.printed.text import Row
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.files.grids import find_grid
from tracker.files.spreadsheet_tables import SortedRows
from tracker.files.typed_sheets import typed_records

_MOST_SKIPS_TOLD = 5


def columns_of(system: RuleSystem[Any]) -> Columns:
    weapon = system.commands.get("weapon")
    is_armed = weapon and "weapons" in system.sheet_type.model_fields
    weapon_params = weapon.params if weapon and is_armed else ()
    return Columns(
        fields=system.fields,
        weapon_params=weapon_params,
        own=system.column_names,
        of_characters=system.character_columns,
    )


def _read_row(system: RuleSystem[Any], state: State, record: Record) -> Parsed:
    read_identity(record)
    system.read_record(record, state)
    read_fields(record, system.per_copy)
    read_weapons(record)
    return finish(record)


def _remarks(combatants: list[Parsed], skipped: list[Row]) -> list[str]:
    remarks = [
        f"skipped line {row.number}, {quoted(row.text)}"
        for row in skipped[:_MOST_SKIPS_TOLD]
    ]
    if more := skipped[_MOST_SKIPS_TOLD:]:
        remarks.append(f"skipped {len(more)} more lines, from line {more[0].number}")
    if any("side" not in parsed.fields for parsed in combatants):
        remarks.append("rows with no Side join the foes, unless they are characters")
    return remarks


def _refuse_too_many(lines: list[int]) -> None:
    if len(lines) > MAX_COMBATANTS:
        cause = f"a fight is limited to {MAX_COMBATANTS:,} combatants"
        raise BadLine(lines[MAX_COMBATANTS], cause)


def read_spreadsheet(
    system: RuleSystem[Any], state: State, text: str
) -> list[Parsed] | None:
    """None if the text is no table of combatants. Raises `BadLine`."""
    columns = columns_of(system)
    rows = SortedRows(find_grid(text, columns) or [], columns)
    if not rows.tables:
        return None
    lines = [member.row.line for table in rows.tables for member in table.members]
    if not lines:
        raise BadLine(rows.tables[0].line, "there are no rows under this header")
    _refuse_too_many(lines)
    records = [record for table in rows.tables for record in table.records()]
    combatants = [_read_row(system, state, record) for record in records]
    skipped = [Row(row.line, " ".join(row.filled)) for row in rows.skipped]
    return with_remarks(combatants, _remarks(combatants, skipped))


def read_typed_sheets(
    system: RuleSystem[Any], state: State, text: str
) -> list[Parsed] | None:
    """None if the text gives none of the game's fields. Raises `BadLine`."""
    records, skipped = typed_records(text, columns_of(system))
    if not records:
        return None
    _refuse_too_many([record.reading.line for record in records])
    combatants = [_read_row(system, state, record) for record in records]
    return with_remarks(combatants, _remarks(combatants, skipped))
