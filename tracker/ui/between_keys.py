"""What the GM's screen works out between keys, in the background.

`BehindWatch` finds the fights of the campaign that are behind, and `PanelOdds` gives
the odds at the foot of the panel.
"""

import time
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.engine.odds import Odds, OddsCache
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


class PanelOdds:
    """Works out one attack's odds at a time, and only the latest that was asked for."""

    def __init__(self, stack: LayerStack) -> None:
        self._cache = OddsCache()
        self._wanted: tuple[Scene[Any], Command] | None = None
        self._has_rested = False
        self._working = Background(stack)

    def get(self, scene: Scene[Any], attack: Command) -> Odds | None:
        """The odds if they are known. If not, a later `tick` says when they are."""
        if not self._cache.knows(scene, attack) and (scene, attack) != self._wanted:
            self._wanted = (scene, attack)
            self._has_rested = False
        return self._cache.known(scene, attack)

    def tick(self) -> bool:
        """Starts work once the keys have rested for a tick. True if a result came."""
        if self._wanted and self._has_rested and not self._working.is_busy:
            self._working.start(partial(self._work_out, *self._wanted), lambda _: None)
            self._wanted = None
        self._has_rested = True
        return self._working.tick()

    def _work_out(self, scene: Scene[Any], attack: Command) -> None:
        with suppress(
            Exception
        ):  # a rule's fault must not end the fight over a preview
            if not self._cache.knows(scene, attack):
                self._cache.work_out(scene, attack)
