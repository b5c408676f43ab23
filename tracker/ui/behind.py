"""Keeps the GM's screen told of which fights of its campaign are behind.

Other saves are read in a background thread and never at a key.
"""

import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.fight.campaign import Campaigns, Summary
from tracker.ui.toolkit.background import Background
from tracker.ui.toolkit.stack import LayerStack

_SECONDS_BETWEEN_LOOKS = 2.0


class Behind(NamedTuple):
    so_far: tuple[str, ...] = ()  # of this fight and those that lead to it
    later: tuple[str, ...] = ()  # of those that follow it directly
    gap: str = ""  # why the fight before this one cannot be read


def _names(fights: list[Summary]) -> tuple[str, ...]:
    return tuple(fight.name for fight in fights)


def _look(campaigns: Campaigns, fight: Fight, *, later: bool) -> Behind:
    return Behind(
        so_far=_names(campaigns.behind_up_to(fight.path)),
        later=_names(campaigns.behind_after(fight)) if later else (),
        gap=campaigns.gap(campaigns.summary(fight.path)),
    )


class BehindWatch:
    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        self.found = Behind()
        self._stack = stack
        self._fight = fight
        self._looking = Background(stack)
        self._next_look = 0.0
        self._has_looked = False

    def look_soon(self) -> None:
        self._next_look = 0.0

    def tick(self) -> bool:
        """Starts a look when one is due. True if `found` has changed."""
        if not self._looking.is_busy and time.monotonic() >= self._next_look:
            campaigns = Campaigns.around(self._fight, self._stack.saves.folder)
            # Later fights take the whole folder to find, so the first look skips them.
            job = partial(_look, campaigns, self._fight, later=self._has_looked)
            if self._has_looked:
                self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            self._has_looked = True
            self._looking.start(job, self._take)
        before = self.found
        with suppress(Refusal):  # the header tells of trouble with the save itself
            self._looking.tick()
        return self.found != before

    def _take(self, found: Behind) -> None:
        if found.gap and found.gap != self.found.gap:
            self._stack.notice = f"{found.gap}."
        self.found = found
