"""The GM's side of the table: who is seated, and running the feed and the host."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.core.errors import Refusal
from tracker.hosting.feed import FeedProcess
from tracker.hosting.table import (
    LOOK_SECONDS,
    Attendee,
    Presence,
    StoredTable,
    is_gm_at,
    present,
    read_table,
    running_host,
    seated_at,
    stop_hosting,
    table_file,
    write_table,
)
from tracker.operating_system.processes import ChildProcess

if TYPE_CHECKING:
    from tracker.hosting.invitations import Invitation, Issued

_EVENING_SECONDS = 12 * 3600
_LOOK_SECONDS_ALONE = 1.0  # with no seat, host or feed, there is less to watch for


def start_host(listen: str, web: str) -> ChildProcess:
    """Starts a host that outlives the screen, so a GM's dropped link unseats nobody."""
    arguments = ("host", "--until-idle", f"--listen={listen}", f"--web={web}")
    try:
        return ChildProcess("tracker", *arguments, own_session=True)
    except OSError as error:
        raise Refusal(f"cannot start the host: {error.strerror}") from None


def _has_audience(stored: StoredTable) -> bool:
    """Whether anyone may be following the table, or waiting for it."""
    is_open = stored.feed or stored.hosting or present("host")
    return bool(is_open or seated_at(stored.fight) or seated_at(""))


def _has_lapsed(stored: StoredTable) -> bool:
    """Whether the GM has left the table's fight alone for over twelve hours."""
    if is_gm_at(stored.fight):
        return False
    latest = 0.0
    for path in (table_file(), stored.fight):
        with suppress(OSError):
            latest = max(latest, os.path.getmtime(path))
    return time.time() - latest > _EVENING_SECONDS


class GmTable:
    """The table as one GM's screen sees it. The screen calls `refresh` on each tick.

    Opening a fight shows it to nobody. The players move when the GM brings them here,
    or goes on from their fight into the next. The feed and the host are started and
    stopped to match `table.json`, which the GM's other screens may change too.
    """

    def __init__(self) -> None:
        self.fight = ""
        self.stored = read_table()
        self.seated: list[str] = []
        self.host: Attendee | None = None
        self.are_players_elsewhere = False
        self.issued: dict[Invitation, Issued] = {}  # the invitations made here
        self._presence: Presence | None = None
        self._sharing: FeedProcess | None = None
        self._started: ChildProcess | None = None
        self._next_look = 0.0

    @property
    def is_here(self) -> bool:
        """Whether the players are shown this screen's fight."""
        return self.stored.fight == self.fight

    @property
    def other_fight(self) -> str:
        """The title of the fight that the table is at, if that still exists."""
        path = self.stored.fight
        return Path(path).stem if os.path.exists(path) else ""

    @property
    def feed(self) -> Path | None:
        return self._sharing.feed if self._sharing else None

    def _keep(self, stored: StoredTable) -> None:
        self.stored = stored
        self._next_look = 0.0
        write_table(stored)

    def sit_at(self, path: Path) -> None:
        """Notes that this screen has opened the fight at `path`.

        The players come along only if they were at this screen's previous fight.
        """
        stored = read_table()
        comes_along = bool(self.fight) and stored.fight == self.fight
        self.fight = os.path.realpath(path)
        if comes_along:
            stored = stored.moved_to(self.fight)
        elif stored.fight != self.fight and _has_lapsed(stored):
            # Do not reopen last week's port or feed unless the GM asks.
            stored = stored._replace(feed="", hosting=False)
        earlier = self._presence
        self._presence = Presence(Attendee("gm", fight=self.fight))
        self._keep(stored.having_played(self.fight))
        feed = self.feed
        self._stop_writing()
        if earlier:
            earlier.close()
        # Another of the GM's screens may have just taken the table's feed.
        if feed and (comes_along or str(feed) != stored.feed):
            self._start_writing(feed)

    def bring_here(self) -> None:
        """Shows this screen's fight to the seats and the feed."""
        stored = read_table().moved_to(self.fight)
        self._keep(stored._replace(feed=str(self.feed or stored.feed)))

    def _is_free(self) -> bool:
        """Whether the table can come here without taking anyone from another fight."""
        return self.is_here or not self.other_fight or not _has_audience(self.stored)

    def close(self) -> None:
        """Leaves the table, and then stops the feed, so that it says the GM is away."""
        if self._presence:
            self._presence.close()
        self._stop_writing()

    def refresh(self) -> bool:
        """Catches up with the table, and returns whether there is news to draw.

        Raises a `Refusal`, once, if the feed or the host has failed.
        """
        if time.monotonic() < self._next_look:
            return False
        before = self._shown()
        self.stored = read_table()
        self.seated = seated_at(self.fight)
        self.host = running_host()
        has_company = self.seated or self.host or self.stored.hosting or self.feed
        rest = LOOK_SECONDS if has_company else _LOOK_SECONDS_ALONE
        self._next_look = time.monotonic() + rest
        self._keep_sharing()
        self._keep_hosting()
        self.are_players_elsewhere = not self.is_here and _has_audience(self.stored)
        return self._shown() != before

    def _shown(self) -> tuple[object, ...]:
        return (
            self.stored,
            self.seated,
            self.host,
            self.feed,
            self.are_players_elsewhere,
        )

    # The feed

    def share(self, feed: Path) -> None:
        """Starts writing this fight to `feed`.

        The table comes here too if nobody is at another fight, or if `feed` is already
        the table's feed.
        """
        self._start_writing(feed)
        self.stored = read_table()
        if self._is_free() or self.stored.feed == str(self.feed):
            self.bring_here()

    def _start_writing(self, feed: Path, fight: str = "") -> None:
        sharing = FeedProcess(fight or self.fight, feed.absolute())
        self._stop_writing()
        self._sharing = sharing

    def stop_sharing(self) -> None:
        self._stop_writing()
        if self.is_here:
            self._keep(read_table()._replace(feed=""))

    def _stop_writing(self) -> None:
        if self._sharing:
            self._sharing.close()
            self._sharing = None

    def _is_table_unattended(self) -> bool:
        return bool(self.other_fight) and not is_gm_at(self.stored.fight)

    def _keep_sharing(self) -> None:
        is_tables = self.stored.feed == str(self.feed)
        # `tracker carry` may take the table on to a fight that no screen has open.
        follows = is_tables and not self.is_here and self._is_table_unattended()
        shown = self.stored.fight if follows else self.fight
        # Another of the GM's screens may have ended the feed, or taken it along.
        has_ended = self.is_here != is_tables and not follows
        if self._sharing and (has_ended or self._sharing.save != shown):
            self._stop_writing()
        try:
            if self._sharing:
                self._sharing.check()
            elif (self.is_here or follows) and self.stored.feed:
                self._start_writing(Path(self.stored.feed), shown)
        except Refusal as refusal:
            self.stop_sharing()
            raise Refusal(f"sharing has stopped: {refusal}") from None

    # The host

    def start_hosting(self, listen: str, web: str = "") -> None:
        """Has the next `refresh` start a host, which serves the page too if `web`.

        Players at another fight stay there.
        """
        self.stored = read_table()
        if self._is_free():
            self.bring_here()
        self.stop_hosting()
        self._keep(self.stored._replace(hosting=True).hosted_on(listen, web))

    def stop_hosting(self) -> None:
        stop_hosting()
        if self._started:
            self._started.terminate()
        self.stored = read_table()

    def _keep_hosting(self) -> None:
        is_coming = self._started is not None and self._started.poll() is None
        if self.host or is_coming or not self.stored.hosting:
            return
        if not self.is_here and is_gm_at(self.stored.fight):
            return  # the screen at the table's fight starts the host
        web = self.stored.web if self.stored.serves_web else ""
        ended = self._started
        self._started = None
        try:
            if ended and (complaint := ended.complaint()):
                raise Refusal(complaint)
            self._started = start_host(self.stored.listen, web)
        except Refusal as refusal:
            self._keep(self.stored._replace(hosting=False))
            raise Refusal(f"hosting has stopped: {refusal}") from None
