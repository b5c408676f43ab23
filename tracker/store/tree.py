"""The tree of entries that a save's records make.

Most records hold one entry. A correction holds a whole branch, and an undo holds the
talk that it carried along. So a node names a record and counts back from its last
entry, in one number that is always higher than its parent's.
"""

from functools import lru_cache
from pathlib import Path

from tracker.store import bodies, frames
from tracker.store.bodies import UNREADABLE
from tracker.store.branch import BUNDLE_SLOTS, Address, Branch, Fork
from tracker.store.index import Index
from tracker.store.journal import DamagedSave
from tracker.store.memory import MemoryGuard

_NODES_PER_RECORD = 2**20
_BUNDLES_KEPT = 32


def node_of(record: int, back: int = 0) -> int:
    return record * _NODES_PER_RECORD - back


def record_of(node: int) -> int:
    return -(-node // _NODES_PER_RECORD)


def back_of(node: int) -> int:
    return -node % _NODES_PER_RECORD


class Tree:
    def __init__(self, path: Path, index: Index) -> None:
        self.path = path
        self.index = index
        self._memory = MemoryGuard(path)
        self._branches: dict[int, Branch] = {}
        self._bundle = lru_cache(_BUNDLES_KEPT)(self._read_bundle)

    def damage(self, record: int) -> DamagedSave:
        return DamagedSave(self.path, self.index.last_number_before(record))

    def length(self, record: int) -> int:
        """How many entries it holds."""
        if self.index.kinds[record] == frames.FORK:
            return self.branch(record).length
        carried = self.index.carried.get(record)
        return len(carried) if carried else 1

    def nodes(self, record: int) -> range:
        last = node_of(record)
        return range(last - self.length(record) + 1, last + 1)

    def parent(self, node: int) -> int:
        record = record_of(node)
        if self.index.kinds[record] == frames.ENTRY:  # as nearly all are
            return self.index.parents[record] * _NODES_PER_RECORD
        if back_of(node) + 1 < self.length(record):
            return node - 1
        if record in self._branches:
            fork = self._branches[record].fork
            return node_of(fork.record, fork.back)
        return node_of(self.index.parents[record])

    def _offset(self, node: int) -> int:
        record = record_of(node)
        offset = self.length(record) - 1 - back_of(node)
        if offset < 0:
            raise self.damage(record)
        return offset

    def number(self, node: int) -> int:
        record = record_of(node)
        if self.index.kinds[record] == frames.FORK:
            return self.branch(record).number(self._offset(node))
        return self.index.numbers[self._own_record(node)]

    def _own_record(self, node: int) -> int:
        record = record_of(node)
        carried = self.index.carried.get(record)
        return self.index.talk[carried[self._offset(node)]] if carried else record

    def address(self, node: int) -> Address:
        record = record_of(node)
        if self.index.kinds[record] == frames.FORK:
            return self.branch(record).address(self._offset(node))
        return Address(self._own_record(node))

    def snapshot_address(self, node: int) -> Address | None:
        record = record_of(node)
        if not back_of(node) and record in self.index.snapshots:
            return Address(self.index.snapshots[record])
        if self.index.kinds[record] == frames.FORK:
            return self.branch(record).snapshots.get(self._offset(node))
        return None

    def body(self, address: Address) -> bytes:
        if address.slot is None:
            body = self.index.body(address.record)
        else:
            body = self._bundle(address.record)[address.slot]
        self._memory.admit(bodies.weight(body))
        return body

    def _read_bundle(self, record: int) -> list[bytes]:
        return bodies.unbundle(self.body(Address(record)), BUNDLE_SLOTS)

    def records_spared(self) -> int:
        """By all of the forks, undone or not. The last one written holds the sum."""
        record = self.index.kinds.rfind(frames.FORK)
        return self.branch(record).fork.spared if record > 0 else 0

    def branch(self, record: int) -> Branch:
        """That of an `F` record. It is decoded only when it is first needed."""
        if record not in self._branches:
            try:
                self._branches[record] = self._read_branch(record)
            except UNREADABLE as error:
                raise self.damage(record) from error
        return self._branches[record]

    def _read_branch(self, record: int) -> Branch:
        body = bodies.expand(self.body(Address(record)))
        fork = Fork.model_validate(bodies.decode(body, bodies.EXPANDED))
        if fork.record >= record or not self.index.is_in_tree(fork.record):
            raise ValueError("it grows from nothing")
        # Another branch's length is checked when it is reached, to save decoding it.
        from_branch = self.index.kinds[fork.record] == frames.FORK
        most = _NODES_PER_RECORD if from_branch else self.length(fork.record)
        if fork.back >= most:
            raise ValueError("it grows from nothing")
        return Branch(fork)
