"""JOINED: say what this module is."""

import hashlib
import time
from pathlib import Path

from tracker.core.commands import Command
from tracker.core.values import read_name
from tracker.fight import Fight, Reply, Session, Step
from tracker.fight.drafts import RollingMode
from tracker.fight.open_save import SEAT_PATIENCE
from tracker.fight.seats.seat import naming_no_file
from tracker.hosting.table import Attendee, Follower, Presence, table_folder
from tracker.operating_system.files import lock
from tracker.store.disk import make_folder

# JOINED table.pace: At most so many commands a second from a player, over all their
# connections.


COMMANDS_A_SECOND = 20
_LONGEST_QUEUE_SECONDS = 10.0


def _book_turn(path: Path) -> float:
    """How long to wait. The file holds the time of the next free turn."""
    with lock(path, patience=SEAT_PATIENCE) as file:
        now = time.time()
        free_at = int.from_bytes(file.read(8)) / 1e6
        # Further off than any queue could be, it means that the clock was put back.
        if not now < free_at < now + _LONGEST_QUEUE_SECONDS:
            free_at = now
        file.seek(0)
        file.write(int((free_at + 1 / COMMANDS_A_SECOND) * 1e6).to_bytes(8))
    return free_at - now


def wait_for_turn(player: str) -> None:
    """A command that comes too soon is delayed, and never dropped."""
    name = hashlib.sha256(player.casefold().encode()).hexdigest()[:16]
    path = table_folder() / "pace" / name
    if not path.exists():
        make_folder(path.parent)
        path.touch(mode=0o600)
    time.sleep(_book_turn(path))


# JOINED table.seating: A player's place at the table, which outlasts any one fight.


class _PacedSession(Session):
    def do(self, request: str | Command) -> Reply:
        self._wait_for_turn()
        return super().do(request)

    def begin(self, request: str | Command, rolling: RollingMode = "usual") -> Step:
        self._wait_for_turn()
        return super().begin(request, rolling)

    def _wait_for_turn(self) -> None:
        with naming_no_file():
            wait_for_turn(self.player)


class Seating:
    """Opens the named fight or, with none, each fight that the table comes to."""

    def __init__(self, player: str, fight: Path | None = None) -> None:
        self.player = read_name(player)
        self.session: Session | None = None  # none until the table is at a fight
        self.gm_away = False
        self._table = Follower(fight)
        self._presence: Presence | None = None
        self._place = ("", "")  # the open fight's path and identity
        self.refresh()
        if self.session is None:  # so that the GM's screen can say who is waiting
            with naming_no_file():
                self._presence = Presence(Attendee("seat", player=self.player))

    def refresh(self, *, at_once: bool = False) -> bool:
        """True if `session` is a new one, or `gm_away` has changed."""
        before = (self.session, self.gm_away)
        if at_once:
            self._table.look()
        else:
            self._table.refresh()
        place = (self._table.fight, self._table.identity)
        if place != self._place:
            self._move_to(self._table.fight)
            self._place = place
        self.gm_away = self._table.gm_away
        return (self.session, self.gm_away) != before

    def _move_to(self, fight: str) -> None:
        with naming_no_file():
            session = _PacedSession(Fight(Path(fight)), self.player)
            presence = Presence(Attendee("seat", fight=fight, player=self.player))
        self.close()
        self.session = session
        self._presence = presence

    def close(self) -> None:
        if self.session:
            self.session.fight.close()
        if self._presence:
            self._presence.close()
