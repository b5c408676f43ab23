"""A player's side of the table: a session that follows the GM from fight to fight."""

import hashlib
import time
from pathlib import Path

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.values import read_name
from tracker.fight import Fight, Reply, Session, Step
from tracker.fight.drafts import RollingMode
from tracker.fight.fight import SEAT_PATIENCE
from tracker.fight.seats.seat import naming_no_file
from tracker.hosting.table import Attendee, Follower, Presence, table_folder
from tracker.operating_system.files import lock
from tracker.store.disk import make_folder

_COMMANDS_A_SECOND = 20
_LONGEST_QUEUE_SECONDS = 10.0


def _book_turn(path: Path) -> float:
    """Books the player's next command, and returns the seconds until it may run.

    The file at `path` holds the earliest time for the command after that one.
    """
    with lock(path, patience=SEAT_PATIENCE) as file:
        now = time.time()
        free_at = int.from_bytes(file.read(8)) / 1e6
        # A time further off than any queue means that the clock was put back.
        if not now < free_at < now + _LONGEST_QUEUE_SECONDS:
            free_at = now
        file.seek(0)
        file.write(int((free_at + 1 / _COMMANDS_A_SECOND) * 1e6).to_bytes(8))
    return free_at - now


def wait_for_turn(player: str) -> None:
    """Sleeps as needed to keep a player to 20 commands a second over all seats."""
    name = hashlib.sha256(player.casefold().encode()).hexdigest()[:16]
    path = table_folder() / "pace" / name
    with naming_no_file():
        make_folder(path.parent)
        time.sleep(_book_turn(path))


class _PacedSession(Session):
    """A player's session, in which commands that come too fast are delayed."""

    def do(self, request: str | Command) -> Reply:
        wait_for_turn(self.player)
        return super().do(request)

    def begin(self, request: str | Command, rolling: RollingMode = "usual") -> Step:
        wait_for_turn(self.player)
        return super().begin(request, rolling)


class Seating:
    """Keeps a player's `session` open on the fight that the table is at.

    With `fight`, the session stays on that fight instead.
    """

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
        """Follows the table. Returns whether `session` or `gm_away` has changed."""
        before = (self.session, self.gm_away)
        if at_once:
            self._table.look()
        else:
            self._table.refresh()
        if self._table.place != self._place:
            self._move_to(self._table.fight)
            self._place = self._table.place
        self.gm_away = self._table.gm_away
        return (self.session, self.gm_away) != before

    def need_session(self) -> Session:
        if self.session is None:
            raise Refusal("the GM has not brought the players to a fight yet")
        return self.session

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
