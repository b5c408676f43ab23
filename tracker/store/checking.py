"""Checking every record of a save, beyond the checksums that opening it checks."""

from tracker.core.errors import Damaged
from tracker.core.state import State
from tracker.engine.entry import ROOT
from tracker.engine.timeline import Timeline, fold
from tracker.store import frames
from tracker.store.bodies import UNREADABLE, decode
from tracker.store.branch import Address
from tracker.store.history import StoredHistory
from tracker.store.tree import node_of


class _Checker:
    def __init__(self, save: StoredHistory) -> None:
        self.save = save
        self.states = Timeline(save, head=ROOT)  # the path to the head may be damaged

    def _folded(self, node: int) -> State:
        before = self.states.state_of(self.save.parent(node))
        return fold(before, self.save.entry(node).events)

    def _check_snapshot(self, address: Address, state: State) -> None:
        if self.save.read(address, self.save.codec.snapshot) != state:
            raise ValueError("the snapshot is not what the entries lead to")

    def check(self, record: int) -> None:
        index = self.save.index
        kind = index.kinds[record]
        if kind == frames.SNAPSHOT:
            node = node_of(index.parents[record])
            self._check_snapshot(Address(record), self._folded(node))
        elif index.numbers[record]:
            for node in self.save.tree.nodes(record):
                state = self._folded(node)
                self.states.remember(node, state)
                snapshot = self.save.tree.snapshot_address(node)
                if snapshot and kind == frames.FORK:
                    self._check_snapshot(snapshot, state)
        elif kind != frames.BUNDLE:  # a bundle is read through its fork
            decode(index.body(record))


def good_records(save: StoredHistory) -> int:
    """How many decode and follow from one another. A correction counts whole."""
    checker = _Checker(save)
    for record in range(len(save.index)):
        try:
            checker.check(record)
        except (Damaged, *UNREADABLE):
            return len(save.index.kinds[:record].rstrip(bytes(frames.PROVISIONAL)))
    return len(save.index)
