"""One simulated fight, played to its end with the real rules and simple tactics."""

from collections.abc import Callable
from typing import Any

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Added, Changed, Edited, Event, Fact, Removed
from tracker.core.scene import Scene
from tracker.core.sides import still_fights
from tracker.core.state import State
from tracker.core.turns import anyone_can_act
from tracker.engine.driver import play_trial

TACTICS = {
    "random": "Everyone attacks a random enemy",
    "focus": "Everyone attacks the enemy nearest to falling",
}
_START = Command("start", {})
_NEXT = Command("next", {})
_CALLS_FOR_A_RESPONSE = ("down", "due")  # kinds of fact
_ROSTER_EVENTS = frozenset[type]({Added, Removed, Edited})


def standing_in(state: State) -> dict[str, str]:
    """The side of each combatant who still fights, by label. Reinforcements count."""
    state = state.with_reinforcements()
    return {
        label: who.side for label, who in state.combatants.items() if still_fights(who)
    }


class Playout:
    """One simulated fight, in which each side fights all the others."""

    def __init__(
        self, scene: Scene[Any], tactics: str, uniform: Callable[[], float]
    ) -> None:
        self.scene = scene
        self.tactics = tactics
        self.uniform = uniform
        self.events: list[Event] = []
        self._find_who_stands()

    def play(self, most_rounds: int) -> None:
        if not self.scene.state.round:
            self._pass_turn(_START)
        last_round = self.scene.state.round + most_rounds - 1
        while self.goes_on and 0 < self.scene.state.round <= last_round:
            self._take_turn()
            if not self.goes_on or not self._pass_turn(_NEXT):
                return

    def _pass_turn(self, command: Command) -> bool:
        """Passes the turn. False if nobody can ever act, as when all are asleep."""
        try:
            self._do(command)
        except Refusal:
            if anyone_can_act(self.scene.state):
                raise
            return False
        return True

    def _take_turn(self) -> None:
        scene = self.scene
        label = scene.state.active
        if label not in self.standing or not self._has_enemies:
            return
        who = scene.state.combatants[label]
        if who.skipped:
            return
        for command in scene.system.simulated_turn(scene, label, self._pick_target):
            self._do(command)
            if not self._has_enemies or label not in self.standing:
                return

    def _pick_target(self, *besides: str) -> str:
        """An enemy of the active combatant, or "" if there is none `besides` those."""
        state = self.scene.state
        side = self.standing[state.active or ""]
        if side not in self._enemies_of:
            self._enemies_of[side] = [
                label for label, theirs in self.standing.items() if theirs != side
            ]
        enemies = self._enemies_of[side]
        if besides:
            enemies = [label for label in enemies if label not in besides]
        if not enemies:
            return ""
        if self.tactics == "focus":
            return min(enemies, key=lambda x: state.combatants[x].sheet.health[0])
        return enemies[int(self.uniform() * len(enemies))]

    def _do(self, command: Command) -> None:
        before = self.scene.state.combatants
        first = len(self.events)
        play_trial(self.scene, command, self.events, self.uniform)
        # Looking at everyone after every blow would be most of a big fight's time.
        if self.scene.state.combatants is before:
            return
        events = self.events[first:]
        if self._changes_who_stands(events):
            self._find_who_stands()
        facts = [
            event
            for event in events
            if type(event) is Fact and event.kind in _CALLS_FOR_A_RESPONSE
        ]
        if facts and self.goes_on:
            for response in self.scene.system.simulated_response(self.scene, facts):
                self._do(response)

    def _changes_who_stands(self, events: list[Event]) -> bool:
        for event in events:
            if type(event) is Changed:
                stands = still_fights(self.scene.state.anyone(event.who))
                if stands != (event.who in self.standing):
                    return True
            elif type(event) in _ROSTER_EVENTS:
                return True
        return False

    def _find_who_stands(self) -> None:
        state = self.scene.state
        sides = standing_in(state)
        self.goes_on = len(set(sides.values())) > 1
        self.standing = {x: side for x, side in sides.items() if x not in state.coming}
        self._has_enemies = len(set(self.standing.values())) > 1
        self._enemies_of: dict[str, list[str]] = {}
