"""The entries that lead to the head of a history, and the state after each."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

from tracker.core.errors import Damaged, Refusal
from tracker.core.events import Event
from tracker.core.state import State
from tracker.engine.entry import ROOT, Entry, History, Outline

# Enough to step back through play from one snapshot to the last without folding twice.
_STATES_KEPT = 96
_ENTRIES_KEPT = 128
_KEPT_IN_ONE_PASS = 4


def fold(state: State, events: Iterable[Event]) -> State:
    for event in events:
        state = event.apply(state)
    return state


class Timeline:
    """The log: the entries from the start of a fight to its head, and their states.

    A position counts entries: 0 is before the first, and `len()` is now. An entry's
    number, which the GM sees, stays the same when a correction moves its position.
    """

    def __init__(
        self, history: History, head: int | None = None, *, one_pass: bool = False
    ) -> None:
        """Follows the history's head, or stays at the node `head` if one is given.

        With `one_pass` it caches little, for a reader that never steps back.
        """
        self.history = history
        self._head = head
        self._one_pass = one_pass
        self.nodes: list[int] = []
        self._states: OrderedDict[int, State] = OrderedDict()
        self._entries: OrderedDict[int, Entry] = OrderedDict()
        self._outlines: dict[int, Outline] = {}
        self.follow()

    def __len__(self) -> int:
        return len(self.nodes)

    def copy(self, *, one_pass: bool = False) -> "Timeline":
        """A timeline that stays at the present head."""
        head = self.node(len(self))
        copy = Timeline(self.history, ROOT, one_pass=one_pass)
        copy._head = head
        copy.nodes = self.nodes.copy()
        copy.remember(head, self.state_of(head))
        return copy

    def follow(self) -> None:
        """Catches up with the head, after play, an undo or a correction.

        Nodes rise along a path, so walking back from the head finds where it meets the
        old path.
        """
        node = self.history.head if self._head is None else self._head
        added = []
        while True:
            while self.nodes and self.nodes[-1] > node:
                self.nodes.pop()
            if node == ROOT or (self.nodes and self.nodes[-1] == node):
                break
            added.append(node)
            node = self.history.parent(node)
        self.nodes += reversed(added)

    def node(self, position: int) -> int:
        return self.nodes[position - 1] if position else ROOT

    def position_of(self, number: int) -> int:
        for position in range(len(self.nodes), 0, -1):
            if self.history.number(self.nodes[position - 1]) == number:
                return position
        if not self.nodes:
            raise Refusal(f"there is no entry {number}: the log is empty")
        last = self.history.number(self.nodes[-1])
        raise Refusal(
            f"there is no entry {number} in the log: "
            f"it was undone or never made; the last is {last}"
        )

    def entry(self, position: int) -> Entry:
        return self.entry_of(self.node(position))

    def entry_of(self, node: int) -> Entry:
        if node not in self._entries:
            self._entries[node] = self.history.entry(node)
            self._trim(self._entries, _ENTRIES_KEPT)
        return self._entries[node]

    def outline(self, position: int) -> Outline:
        node = self.node(position)
        if node not in self._outlines:
            self._outlines[node] = self.history.outline(node)
        return self._outlines[node]

    def state(self, position: int) -> State:
        return self.state_of(self.node(position))

    def state_after(self, number: int) -> State:
        """The state after entry `number` or, if it was undone, the one before it."""
        earlier = (n for n in reversed(self.nodes) if self.history.number(n) <= number)
        return self.state_of(next(earlier, ROOT))

    def state_of(self, node: int) -> State:
        path = []
        while node not in self._states and not self.history.has_snapshot(node):
            path.append(node)
            node = self.history.parent(node)
        state = self._states.get(node) or self.history.snapshot(node)
        self.remember(node, state)
        for node in reversed(path):
            entry = self.entry_of(node)
            try:
                state = fold(state, entry.events)
            except (ValueError, KeyError) as error:
                where = f"entry {entry.number}, which does not follow from those before"
                raise Damaged(
                    f"the save is damaged at {where}: "
                    "tracker recover copies what is whole"
                ) from error
            if node == path[0] or not self._one_pass:
                self.remember(node, state)
        return state

    def remember(self, node: int, state: State) -> None:
        """Caches the state after a node."""
        self._states[node] = state
        self._states.move_to_end(node)
        self._trim(self._states, _STATES_KEPT)

    def _trim(self, kept: OrderedDict[int, Any], most: int) -> None:
        if len(kept) > (_KEPT_IN_ONE_PASS if self._one_pass else most):
            kept.popitem(last=False)
