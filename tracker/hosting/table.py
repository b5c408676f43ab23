"""The table: which fight the GM's players are shown, and who is present.

Both are files in the state folder, which every tracker process of this account reads.
`table.json` lasts between runs. `present/` has a file for each GM's screen, seat and
host, which its process keeps locked. The system frees the lock however the process
ends, so a crash leaves nobody behind.
"""

import json
import os
import signal
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.core.errors import Inaccessible
from tracker.files.places import state_folder
from tracker.operating_system.files import is_held, read_replaceable, write_and_hold
from tracker.store.disk import make_folder, replace_file
from tracker.store.journal import fight_identity

Role = Literal["gm", "seat", "host"]

LOOK_SECONDS = 0.25
_FIGHTS_REMEMBERED = 20
_SECONDS_TO_ARRIVE = 10  # an unlocked file that is newer may be about to be locked


def table_folder() -> Path:
    return state_folder() / "table"


class StoredTable(NamedTuple):
    """The contents of `table.json`: the players' fight, the feed and the hosting."""

    fight: str = ""  # the real path of the save that the players are shown
    identity: str = ""  # tells that fight from a later one with the same name
    played: tuple[str, ...] = ()  # the latest fights that a GM's screen has opened
    feed: str = ""
    hosting: bool = False  # whether the GM's screen is to keep a host running
    listen: str = ""  # HOST:PORT, as last hosted
    public_address: str = ""  # what players connect to, if the GM has said
    web: str = ""  # the page's HOST:PORT, as last served
    serves_web: bool = False  # whether the last host served the page
    public_site: str = ""  # the address that links begin with, if the GM has said

    def moved_to(self, fight: str) -> "StoredTable":
        return self._replace(fight=fight, identity=fight_identity(Path(fight)))

    def hosted_on(self, listen: str, web: str) -> "StoredTable":
        return self._replace(listen=listen, web=web or self.web, serves_web=bool(web))

    def having_played(self, fight: str) -> "StoredTable":
        earlier = [other for other in self.played if other != fight]
        return self._replace(played=(*earlier, fight)[-_FIGHTS_REMEMBERED:])


def table_file() -> Path:
    return table_folder() / "table.json"


def read_table() -> StoredTable:
    """Reads `table.json`. A missing or damaged file gives the defaults."""
    try:
        fields = json.loads(read_replaceable(table_file()))
        fields["played"] = tuple(fields["played"])
        known = {
            name: fields[name]
            for name, default in StoredTable._field_defaults.items()
            if isinstance(fields.get(name), type(default))
        }
    except (OSError, ValueError, TypeError, KeyError):
        return StoredTable()
    stored = StoredTable(**known)
    identity = stored.identity and fight_identity(Path(stored.fight))
    if identity not in ("", stored.identity):
        return stored._replace(fight="", identity="")  # another fight has its name now
    return stored


def bring_table_to(fight: Path) -> None:
    """Shows `fight` to every seat and to the table's feed."""
    write_table(read_table().moved_to(os.path.realpath(fight)))


def write_table(stored: StoredTable) -> None:
    if stored != read_table():
        replace_file(table_file(), json.dumps(stored._asdict()))


class Attendee(NamedTuple):
    """One process at the table: a GM's screen, a player's seat or the host."""

    role: Role
    fight: str = ""  # the real path of the save that they are at
    player: str = ""
    listen: str = ""  # a host's HOST:PORT
    fingerprint: str = ""  # of a host's key
    process: int = 0
    web: str = ""  # the HOST:PORT of a host's page, if it serves one


def _folder() -> Path:
    return table_folder() / "present"


class Presence:
    """Lists this process as present, until `close` is called or the process ends."""

    def __init__(self, attendee: Attendee) -> None:
        attendee = attendee._replace(process=os.getpid())
        make_folder(_folder())
        self._path = _folder() / f"{attendee.role}-{os.urandom(8).hex()}"
        try:
            self._file = self._path.open("xb", buffering=0)
            written = json.dumps(attendee._asdict()).encode()
            reopen = partial(os.open, self._path, os.O_RDONLY)
            write_and_hold(self._file.fileno(), written, reopen)
        except OSError as error:
            raise Inaccessible("write", self._path, error.strerror) from None

    def close(self) -> None:
        self._file.close()
        with suppress(OSError):
            self._path.unlink()


def _attendee_in(path: Path) -> Attendee | None:
    """Reads one presence file. Returns None, and tidies up, if its process ended."""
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


def running_host() -> Attendee | None:
    return next(iter(present("host")), None)


def stop_hosting() -> bool:
    """Asks every running host to stop. Returns False if there was none."""
    write_table(read_table()._replace(hosting=False))
    hosts = present("host")
    for host in hosts:
        with suppress(OSError):
            os.kill(host.process, signal.SIGTERM)
    return bool(hosts)


def is_gm_at(fight: str) -> bool:
    return any(gm.fight == fight for gm in present("gm"))


def seated_at(fight: str) -> list[str]:
    """Returns the players who have a seat at `fight`, once each, in name order."""
    seats = (seat for seat in present("seat") if seat.fight == fight)
    players = {seat.player.casefold(): seat.player for seat in seats}
    return [players[key] for key in sorted(players)]


class Follower:
    """Tracks which fight the table is at, and whether the GM is there.

    With `fight`, the follower stays at that fight and tracks only the GM.
    """

    def __init__(self, fight: Path | None = None) -> None:
        self.fight = os.path.realpath(fight) if fight else ""
        self._identity = ""  # of `fight`, when following the table
        self._follows = fight is None
        self.gm_away = False
        self._next_look = 0.0
        self.look()

    @property
    def place(self) -> tuple[str, str]:
        """Changes whenever the table moves, even to a new fight with the old name."""
        return self.fight, self._identity

    def look(self) -> None:
        """Reads the table's files now."""
        self._next_look = time.monotonic() + LOOK_SECONDS
        stored = read_table()
        if self._follows and os.path.exists(stored.fight):
            self.fight = stored.fight
            self._identity = stored.identity
        # The GM is never called away from a fight run by a bot or by another account.
        is_known = not self.fight or self.fight in stored.played
        self.gm_away = is_known and not is_gm_at(self.fight)

    def refresh(self) -> None:
        """Reads the table's files at most four times a second. Call it on each tick."""
        if time.monotonic() >= self._next_look:
            self.look()
