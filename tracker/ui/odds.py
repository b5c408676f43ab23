"""The odds in the panel, which are asked for while drawing and worked out later."""

from functools import partial
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.scene import Scene
from tracker.engine.odds import Odds, OddsCache
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.stack import LayerStack


class _Request(NamedTuple):
    scene: Scene[Any]
    attack: Command


class PanelOdds:
    """Works out one attack's odds at a time, and only the latest that was asked for."""

    def __init__(self, stack: LayerStack) -> None:
        self._stack = stack
        self._cache = OddsCache()
        self._wanted: _Request | None = None
        self._asked_since_tick = False
        self._working: Later[bool] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._wanted or self._working)

    def get(self, scene: Scene[Any], attack: Command) -> Odds | None:
        """The odds if they are known. If not, a later `tick` says when they are."""
        request = _Request(scene, attack)
        if not self._cache.knows(scene, attack) and request != self._wanted:
            self._wanted = request
            self._asked_since_tick = True
        return self._cache.known(scene, attack)

    def tick(self) -> bool:
        """Starts work once the keys have rested for a tick. True if a result came."""
        if working := self._working:
            if not working.is_ready:
                return False
            self._working = None
            return working.result()
        if self._asked_since_tick:
            self._asked_since_tick = False
        elif self._wanted:
            job = partial(self._work_out, self._wanted)
            self._working = Later(self._stack, job, detached=True)
            self._wanted = None
        return False

    def _work_out(self, request: _Request) -> bool:
        try:
            if not self._cache.knows(*request):
                self._cache.work_out(*request)
        except Exception:
            return False  # a fault in a rule must not end the fight over a preview
        return True
