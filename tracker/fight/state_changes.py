"""Who differs between one state and the next, without reading those who do not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from operator import is_not

from tracker.core.state import State


def replaced(old: Mapping[str, object], new: Mapping[str, object]) -> Iterable[str]:
    """The keys of `new` that hold another object than in `old`, or that it lacks."""
    if old is new:
        return ()
    return compress(new, map(is_not, new.values(), map(old.get, new)))


class StateChanges:
    """States are frozen, so an event leaves the same objects for all whom it spares."""

    def __init__(self) -> None:
        self.last = State()
        # Whose conditions end on the turn of each label. Old ones are left in.
        self._bearers: defaultdict[str, set[str]] = defaultdict(set)

    def follow(self, state: State) -> set[str]:
        """Those present who changed since the last call, or whose conditions ran on."""
        last, self.last = self.last, state
        changed = set(replaced(last.combatants, state.combatants))
        for label in changed:
            for held in state.combatants[label].conditions:
                if held.anchor:
                    self._bearers[held.anchor].add(label)
        for anchor in self._anchors_passed(last, state):
            bearers = self._bearers.get(anchor, ())
            changed.update(filter(state.combatants.__contains__, bearers))
        return changed

    def _anchors_passed(self, last: State, state: State) -> Iterable[str]:
        if state.round != last.round:
            return self._bearers
        if state.reached is last.reached:
            return ()
        return set(state.reached).symmetric_difference(last.reached)
