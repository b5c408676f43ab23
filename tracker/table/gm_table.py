"""The table from the GM's side, for as long as a fight is on the GM's screen."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.core.errors import Refusal
from tracker.table.following import LOOK_SECONDS
from tracker.table.presence import Attendee, Presence, is_gm_at, present, seated_at
from tracker.table.record import TableRecord, read_record, record_file, write_record

# A fight that is neither shared nor hosted loads neither.
if TYPE_CHECKING:
    from tracker.table.hosting import BackgroundHost
    from tracker.table.sharing import Sharing

_EVENING_SECONDS = 12 * 3600
_LOOK_SECONDS_ALONE = 1.0


def _is_in_use(record: TableRecord) -> bool:
    has_company = record.feed or present("host") or seated_at(record.fight)
    return bool(has_company) and is_gm_at(record.fight)


def _has_lapsed(record: TableRecord) -> bool:
    latest = 0.0
    for path in (record_file(), record.fight):
        with suppress(OSError):
            latest = max(latest, os.path.getmtime(path))
    return time.time() - latest > _EVENING_SECONDS


class GmTable:
    """It keeps the feed and the host as the record says that they should be."""

    def __init__(self) -> None:
        self.fight = ""
        self.record = read_record()
        self.seated: list[str] = []
        self.host: Attendee | None = None
        self.codes: dict[str, str] = {}  # those made here, by their hashes
        self._presence: Presence | None = None
        self._sharing: Sharing | None = None
        self._started: BackgroundHost | None = None
        self._next_look = 0.0

    @property
    def is_here(self) -> bool:
        """Whether the players follow this screen, and not another of the GM's."""
        return self.record.fight == self.fight

    @property
    def feed(self) -> Path | None:
        return self._sharing.feed if self._sharing else None

    def _keep(self, record: TableRecord) -> None:
        self.record = record
        self._next_look = 0.0
        write_record(record)

    def sit_at(self, path: Path) -> None:
        """A fight opened beside a table in use is preparation, and takes nothing."""
        record = read_record()
        was_here = record.fight == self.fight
        self.fight = os.path.realpath(path)
        if record.fight != self.fight and not was_here and _has_lapsed(record):
            # Next week's fight must not be shown because last week's was.
            record = record._replace(feed="", hosting=False)
        earlier = self._presence
        self._presence = Presence(Attendee("gm", fight=self.fight))
        if was_here or not _is_in_use(record):
            record = record._replace(fight=self.fight)
        self._keep(record.having_played(self.fight))
        feed = self.feed
        self._stop_writing()
        if earlier:
            earlier.close()
        if feed:
            self.share(feed)

    def bring_here(self) -> None:
        record = read_record()
        self._keep(
            record._replace(fight=self.fight, feed=str(self.feed or record.feed))
        )

    def close(self) -> None:
        """The GM leaves first, so that the feed's last word is that they are away."""
        if self._presence:
            self._presence.close()
        self._stop_writing()

    def refresh(self) -> bool:
        """True if anything is new. It tells once of a failed feed or host."""
        if time.monotonic() < self._next_look:
            return False
        before = (self.record, self.seated, self.host, self.feed)
        self.record = read_record()
        self.seated = seated_at(self.fight)
        self.host = next(iter(present("host")), None)
        has_company = self.seated or self.host or self.record.hosting or self.feed
        rest = LOOK_SECONDS if has_company else _LOOK_SECONDS_ALONE
        self._next_look = time.monotonic() + rest
        self._keep_sharing()
        self._keep_hosting()
        return (self.record, self.seated, self.host, self.feed) != before

    # The feed

    def share(self, feed: Path) -> None:
        from tracker.table.sharing import Sharing

        sharing = Sharing(Path(self.fight), feed.absolute())
        self._stop_writing()
        self._sharing = sharing
        self.record = read_record()
        if self.is_here or self.record.feed == str(self.feed):
            self.bring_here()

    def stop_sharing(self) -> None:
        self._stop_writing()
        if self.is_here:
            self._keep(read_record()._replace(feed=""))

    def _stop_writing(self) -> None:
        if self._sharing:
            self._sharing.stop()
            self._sharing = None

    def _keep_sharing(self) -> None:
        # Another of the GM's screens may have ended the feed, or taken it along.
        if self.is_here != (self.record.feed == str(self.feed)):
            self._stop_writing()
        try:
            if self._sharing:
                self._sharing.check()
            elif self.is_here and self.record.feed:
                self.share(Path(self.record.feed))
        except Refusal as refusal:
            self.stop_sharing()
            raise Refusal(f"sharing has stopped: {refusal}") from None

    # The host

    def start_hosting(self, listen: str) -> None:
        self.stop_hosting()
        self.bring_here()
        self._keep(self.record._replace(hosting=True, listen=listen))

    def stop_hosting(self) -> None:
        from tracker.table.hosting import stop_hosting

        stop_hosting()
        if self._started:
            self._started.stop()
        self.record = read_record()

    def _keep_hosting(self) -> None:
        is_coming = self._started is not None and self._started.is_running
        if self.host or is_coming or not (self.is_here and self.record.hosting):
            return
        from tracker.table.hosting import BackgroundHost

        ended = self._started
        self._started = None
        try:
            if ended and (complaint := ended.complaint()):
                raise Refusal(complaint)
            self._started = BackgroundHost(self.record.listen)
        except Refusal as refusal:
            self._keep(self.record._replace(hosting=False))
            raise Refusal(f"hosting has stopped: {refusal}") from None
