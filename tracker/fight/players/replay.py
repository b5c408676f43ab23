"""JOINED: say what this module is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from operator import attrgetter, is_not
from typing import Any

from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.engine.timeline import Timeline
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.sightings import Sighting

# JOINED fight.state_changes: Who differs between one state and the next, without
# reading those who do not.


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


# JOINED fight.seen_states: The players' filter for one position after another, as a
# replay needs it.


class _Memory:
    """What the filter made of the last state that it was given."""

    def __init__(self) -> None:
        self.changes = StateChanges()
        self.shown: dict[str, Sighting] = {}
        self.labels: dict[str, str] = {}
        self.known: dict[str, Combatant | None] = {}  # by the GM's labels
        self.present: dict[str, Combatant] = {}  # by the players' labels
        self.targets: dict[str, str] = {}
        self.removed: dict[str, Combatant] = {}


class RememberingFilter(PlayerFilter):
    """Gives the same as a `PlayerFilter`, but filters again only those who changed.

    The filters that `at` makes share one memory. Start anew if the log is corrected,
    or if `withdrawals` has changed.
    """

    def __init__(
        self,
        system: RuleSystem[Any],
        timeline: Timeline,
        position: int | None = None,
        memory: _Memory | None = None,
    ) -> None:
        super().__init__(system, timeline, position)
        self._memory = memory or _Memory()

    @property
    def withdrawals(self) -> object:
        """Changes when the GM takes back an arrival, which alters the past too."""
        return self._withdrawn

    def at(self, position: int) -> "RememberingFilter":
        return RememberingFilter(self.system, self.timeline, position, self._memory)

    def visible(self, state: State) -> State:
        memory = self._memory
        last = memory.changes.last
        if self._catch_up(state):
            seen = super().visible(state)
        else:
            # Nobody has come or gone, so only the new targets need the filter.
            aiming = list(replaced(last.last_target, state.last_target))
            aims = {x: state.last_target[x] for x in aiming}
            seen = super().visible(state.but(last_target=aims))
            targets = memory.targets.copy() if aiming else memory.targets
            for label in aiming:
                targets.pop(memory.labels.get(label, ""), None)
            targets.update(seen.last_target)
            seen = seen.but(last_target=targets)
        memory.targets = seen.last_target
        return seen

    def _labels(self, state: State) -> dict[str, str]:
        return self._memory.labels

    def _seen(self, among: dict[str, Combatant], state: State) -> dict[str, Combatant]:
        memory = self._memory
        return memory.present if among is state.combatants else memory.removed

    def _catch_up(self, state: State) -> bool:
        """Returns whether anyone has come, gone or changed their identity."""
        memory = self._memory
        last = memory.changes.last
        changed = memory.changes.follow(state)
        shown = self._cast.shown
        is_recast = shown is not memory.shown or state.removed is not last.removed
        if is_recast or state.order is not last.order:
            memory.labels = super()._labels(state)
        if is_recast:
            changed.update(replaced(memory.shown, shown), memory.shown.keys() - shown)
            # A condition may end on the turn of someone who has come or gone.
            changed.update(x for x, who in state.combatants.items() if who.conditions)
            changed.intersection_update(state.combatants)
            memory.shown = shown
            memory.removed = super()._seen(state.removed, state)
        fresh = {x: self.known(state.combatants[x], state) for x in changed}
        memory.known |= fresh
        if is_recast:
            everyone = filter(None, map(memory.known.get, state.combatants))
            by_arrival = sorted(everyone, key=attrgetter("arrival"))
            memory.present = {who.label: who for who in by_arrival}
        elif fresh:
            seen = filter(None, fresh.values())
            memory.present = memory.present | {who.label: who for who in seen}
        return is_recast
