"""What lasts of the GM's table between runs: its fight, its feed and its hosting."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from tracker.files.places import replace_file, state_folder
from tracker.operating_system.files import read_replaceable
from tracker.store.identity import fight_identity

_FIGHTS_REMEMBERED = 20


def table_folder() -> Path:
    return state_folder() / "table"


class TableRecord(NamedTuple):
    fight: str = ""  # the real path of the save that the players are shown
    identity: str = ""  # of that fight, since a new one may be given the same name
    played: tuple[str, ...] = ()  # the latest fights that a GM's screen has opened
    feed: str = ""
    hosting: bool = False  # whether the GM's screen is to keep a host running
    listen: str = ""  # HOST:PORT, as last hosted
    public_address: str = ""  # what players connect to, if the GM has said

    def moved_to(self, fight: str) -> "TableRecord":
        return self._replace(fight=fight, identity=fight_identity(Path(fight)))

    def having_played(self, fight: str) -> "TableRecord":
        earlier = [other for other in self.played if other != fight]
        return self._replace(played=(*earlier, fight)[-_FIGHTS_REMEMBERED:])


def record_file() -> Path:
    return table_folder() / "table.json"


def read_record() -> TableRecord:
    """A missing or spoilt record is an empty table: nothing in it is precious."""
    try:
        stored = json.loads(read_replaceable(record_file()))
        stored["played"] = tuple(stored["played"])
        known = {
            name: stored[name]
            for name, default in TableRecord._field_defaults.items()
            if isinstance(stored.get(name), type(default))
        }
    except (OSError, ValueError, TypeError, KeyError):
        return TableRecord()
    record = TableRecord(**known)
    if record.identity and fight_identity(Path(record.fight)) not in (
        "",
        record.identity,
    ):
        return record._replace(fight="", identity="")  # its name is another fight's now
    return record


def bring_table_to(fight: Path) -> None:
    """Shows `fight` to every seat and to the table's feed."""
    write_record(read_record().moved_to(os.path.realpath(fight)))


def write_record(record: TableRecord) -> None:
    if record != read_record():
        replace_file(record_file(), json.dumps(record._asdict()))
