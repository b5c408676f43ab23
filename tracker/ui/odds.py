"""Odds for the panel: asked for while drawing, and worked out between keys."""

from functools import partial
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.scene import Scene
from tracker.engine.odds import Odds, OddsCache
from tracker.ui.toolkit.stack import LayerStack


class _Request(NamedTuple):
    scene: Scene[Any]
    attack: Command


class PanelOdds:
    def __init__(self, stack: LayerStack) -> None:
        self._stack = stack
        self._cache = OddsCache()
        self._wanted: _Request | None = None
        self._asked_since_tick = False
        self._working = False
        self._result_came = False

    @property
    def busy(self) -> bool:
        return self._wanted is not None or self._working or self._result_came

    def get(self, scene: Scene[Any], attack: Command) -> Odds | None:
        """The odds if they are known. If not, a later `tick` says when they are."""
        request = _Request(scene, attack)
        if not self._cache.knows(scene, attack) and request != self._wanted:
            self._wanted = request
            self._asked_since_tick = True
        return self._cache.known(scene, attack)

    def tick(self) -> bool:
        """Starts work once the keys have rested for a tick. True if a result came."""
        if self._working:
            return False
        if self._result_came:
            self._result_came = False
            return True
        if self._asked_since_tick:
            self._asked_since_tick = False
        elif self._wanted:
            self._working = True
            self._stack.work(partial(self._work, self._wanted))
            self._wanted = None
        return False

    def _work(self, request: _Request) -> None:
        try:
            if not self._cache.knows(*request):
                self._cache.work_out(*request)
        except Exception:
            pass  # a fault in a rule must not end a fight that only glanced at it
        else:
            self._result_came = True
        finally:
            self._working = False
