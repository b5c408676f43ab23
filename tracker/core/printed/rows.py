"""The way from a `Record` to a combatant, whatever kind of file the record is from."""

from typing import Any

from tracker.core.printed.columns import Columns
from tracker.core.printed.record import Record
from tracker.core.printed.record_fields import (
    finish,
    guess_side,
    read_fields,
    read_identity,
)
from tracker.core.printed.record_weapons import read_weapons
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed


def columns_of(system: RuleSystem[Any]) -> Columns:
    weapon = system.commands.get("weapon")
    is_armed = weapon and "weapons" in system.sheet_type.model_fields
    return Columns(
        fields=system.fields,
        weapon_params=weapon.params if weapon and is_armed else (),
        own=system.column_names,
        of_characters=system.character_columns,
    )


def read_row(system: RuleSystem[Any], state: State, record: Record) -> Parsed:
    """The game reads the cells that it has meanings for. Its fields read the rest."""
    read_identity(record)
    guess_side(record)
    system.read_record(record, state)
    read_fields(record, system.per_copy)
    read_weapons(record)
    return finish(record)
