"""Who is at the table. Each holds a lock, which the system frees however they end."""

import json
import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.core.errors import Inaccessible
from tracker.files.places import make_folder
from tracker.operating_system.locks import is_held, write_and_hold
from tracker.table.record import table_folder

Role = Literal["gm", "seat", "host"]

_SECONDS_TO_ARRIVE = 10  # a newer file that nobody holds may be about to be held


class Attendee(NamedTuple):
    role: Role
    fight: str = ""  # the real path of the save that they are at
    player: str = ""
    listen: str = ""  # a host's HOST:PORT
    fingerprint: str = ""  # of a host's key
    process: int = 0


def _folder() -> Path:
    return table_folder() / "present"


class Presence:
    """Says that this process is at the table, until it is closed or killed."""

    def __init__(self, attendee: Attendee) -> None:
        self.attendee = attendee._replace(process=os.getpid())
        make_folder(_folder())
        self._path = _folder() / f"{attendee.role}-{os.urandom(8).hex()}"
        try:
            self._file = self._path.open("xb", buffering=0)
            written = json.dumps(self.attendee._asdict()).encode()
            reopen = partial(os.open, self._path, os.O_RDONLY)
            write_and_hold(self._file.fileno(), written, reopen)
        except OSError as error:
            raise Inaccessible("write", self._path, error.strerror) from None

    def close(self) -> None:
        self._file.close()
        with suppress(OSError):
            self._path.unlink()


def _attendee_in(path: Path) -> Attendee | None:
    with suppress(OSError, ValueError, TypeError):
        with path.open("rb", buffering=0) as file:
            written = file.read()
            if not written:
                return None
            if is_held(file.fileno()):
                return Attendee(**json.loads(written))
        if time.time() - path.stat().st_mtime > _SECONDS_TO_ARRIVE:
            path.unlink()
    return None


def present(role: Role) -> list[Attendee]:
    folder = _folder()
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    found = (_attendee_in(folder / name) for name in names if name.startswith(role))
    return [attendee for attendee in found if attendee]


def is_gm_at(fight: str) -> bool:
    return any(gm.fight == fight for gm in present("gm"))


def seated_at(fight: str) -> list[str]:
    """Each player once, in the order of the alphabet."""
    seats = (seat for seat in present("seat") if seat.fight == fight)
    players = {seat.player.casefold(): seat.player for seat in seats}
    return [players[key] for key in sorted(players)]
