"""Odds for the panel: asked for while drawing, worked out in a thread, and cached."""

from collections.abc import Hashable
from threading import Thread
from typing import Any

from tracker.core.combat import on_turn
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.engine.odds import Odds, odds_of

_KEPT = 500


class OddsCache:
    def __init__(self) -> None:
        self._known: dict[Hashable, Odds | None] = {}
        self._wanted: tuple[Hashable, Scene[Any], Command] | None = None
        self._worker: Thread | None = None
        self._changed_since_tick = False

    def get(self, scene: Scene[Any], command: Command) -> Odds | None:
        """The odds if they are known. If not, a later `tick` says when they are."""
        state, args = scene.state, command.args
        attacker, target = (
            state.combatants[args["attackers"][0]],
            state.combatants[args["targets"][0]],
        )
        made = (
            state.attacks.get(attacker.label, 0)
            if on_turn(state, attacker.label)
            else 0
        )
        options = tuple(
            (key, value)
            for key, value in args.items()
            if key not in ("attackers", "targets")
        )
        key = (
            attacker.sheet,
            target.sheet,
            attacker.side,
            made,
            options,
            tuple(state.rules.items()),
        )
        if key not in self._known and (not self._wanted or self._wanted[0] != key):
            self._wanted, self._changed_since_tick = (key, scene, command), True
        return self._known.get(key)

    def tick(self) -> bool:
        """Starts work only once the keys have rested for a tick. True when a result has come."""
        if self._worker:
            if self._worker.is_alive():
                return False
            self._worker = None
            return True
        resting, self._changed_since_tick = not self._changed_since_tick, False
        if self._wanted and self._wanted[0] in self._known:
            self._wanted = None  # it was asked for again while being worked out
        if self._wanted and resting:
            self._worker = Thread(target=self._work, args=self._wanted, daemon=True)
            self._wanted = None
            self._worker.start()
        return False

    def _work(self, key: Hashable, scene: Scene[Any], command: Command) -> None:
        if len(self._known) > _KEPT:
            self._known = {}
        try:
            self._known[key] = odds_of(scene, command)
        except Refusal:
            self._known[key] = None
