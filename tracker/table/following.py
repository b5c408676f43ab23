"""Keeping up with the table from outside: which fight, and whether the GM is there."""

import os
import time
from pathlib import Path

from tracker.table.presence import is_gm_at
from tracker.table.record import read_record

LOOK_SECONDS = 0.25


class Follower:
    """With no `fight` it goes wherever the table does. With one it stays there."""

    def __init__(self, fight: Path | None = None) -> None:
        self.fight = os.path.realpath(fight) if fight else ""
        self.identity = ""  # the table's mark for `fight`, if that is followed
        self.follows = fight is None
        self.gm_away = False
        self._next_look = 0.0
        self.look()

    def look(self) -> None:
        self._next_look = time.monotonic() + LOOK_SECONDS
        record = read_record()
        if self.follows and os.path.exists(record.fight):
            self.fight = record.fight
            self.identity = record.identity
        # Of a fight that is run by a bot, or from another account, nothing is known.
        is_known = not self.fight or self.fight in record.played
        self.gm_away = is_known and not is_gm_at(self.fight)

    def refresh(self) -> None:
        """Cheap enough for every tick."""
        if time.monotonic() >= self._next_look:
            self.look()
