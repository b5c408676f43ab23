"""The odds in the panel, which are asked for while drawing and worked out later."""

from contextlib import suppress
from functools import partial
from typing import Any

from tracker.core.commands import Command
from tracker.core.scene import Scene
from tracker.engine.odds import Odds, OddsCache
from tracker.ui.toolkit.background import Background
from tracker.ui.toolkit.stack import LayerStack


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
