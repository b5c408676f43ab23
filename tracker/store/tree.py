"""`Tree`: the entries and snapshots of a save, as the engine's `History`.

Most records hold one entry. A correction holds a whole branch, and an undo holds the
talk that it kept. So an entry's place, its node, has two parts: a record, and how far
back from that record's last entry it is. `node_of` packs both into one number, which is
always higher than the parent's node.
"""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field

from tracker.core.errors import BadFile
from tracker.core.state import State
from tracker.core.values import Frozen
from tracker.engine.entry import ROOT, Entry, Outline
from tracker.operating_system.processes import peak_memory
from tracker.store.codec import Codec
from tracker.store.index import MAX_ENTRY_NUMBER, MAX_RECORDS, Index
from tracker.store.journal import DamagedSave
from tracker.store.old_data import upgraded_fork
from tracker.store.records import (
    ENTRY,
    EXPANDED,
    FORK,
    UNREADABLE,
    decode,
    expand,
    largest_expansion,
    unbundle,
)

T = TypeVar("T")

_NODES_PER_RECORD = 2**20
_BUNDLES_KEPT = 32


def node_of(record: int, back: int = 0) -> int:
    return record * _NODES_PER_RECORD - back


def record_of(node: int) -> int:
    return -(-node // _NODES_PER_RECORD)


def back_of(node: int) -> int:
    return -node % _NODES_PER_RECORD


BUNDLE_SLOTS = 256

_Natural = Annotated[int, Field(ge=0)]


class Address(NamedTuple):
    """Where a body is stored: in a record of its own, or in a slot of a bundle."""

    record: _Natural
    slot: _Natural | None = None

    def plus(self, steps: int) -> "Address":
        if self.slot is None:
            return Address(self.record + steps)
        return Address(self.record, self.slot + steps)


class Run(NamedTuple):
    """Entries that are stored and numbered one after another."""

    first: Address
    number: Annotated[int, Field(ge=1, le=MAX_ENTRY_NUMBER)]
    length: Annotated[int, Field(ge=1)]


class Fork(Frozen):
    """The body of an `F` record, which is a correction.

    Its branch starts after the node `node_of(record, back)`. `runs` points to the
    bodies of its entries, so an unchanged entry is not stored twice.
    """

    record: _Natural
    back: _Natural
    runs: Annotated[list[Run], Field(min_length=1)]
    snapshots: list[tuple[_Natural, Address]]  # by the entry's offset in the branch
    note: str


class Branch:
    """A fork, ready for looking up its entries by their offset."""

    def __init__(self, fork: Fork) -> None:
        self.fork = fork
        self.snapshots = dict(fork.snapshots)
        self._starts = list(accumulate((run.length for run in fork.runs), initial=0))
        self.length = self._starts.pop()
        if self.length > MAX_RECORDS:
            raise ValueError("too many entries")

    def _find(self, offset: int) -> tuple[Run, int]:
        place = bisect(self._starts, offset) - 1
        return self.fork.runs[place], offset - self._starts[place]

    def address(self, offset: int) -> Address:
        run, steps = self._find(offset)
        return run.first.plus(steps)

    def number(self, offset: int) -> int:
        run, steps = self._find(offset)
        return run.number + steps


MAX_GROWTH = 2**30
_BYTES_BETWEEN_CHECKS = 2**20

# A process inherits its parent's peak, so only growth is counted.
_PEAK_AT_START = peak_memory()


class Tree:
    """Finds a node's parent, entry and snapshot. What does not decode is damage.

    Its nodes stay valid even if the file is later replaced. `rules` are the house rules
    with which the fight began.
    """

    def __init__(
        self, path: Path, index: Index, codec: Codec, rules: dict[str, str]
    ) -> None:
        self.path = path
        self.index = index
        self.codec = codec
        self._rules = rules
        self._unchecked_bytes = 0
        self._branches: dict[int, Branch] = {}
        self._bundle = lru_cache(_BUNDLES_KEPT)(self._read_bundle)

    def damage(self, record: int) -> DamagedSave:
        return DamagedSave(self.path, self.index.last_number_before(record))

    # Finding a node

    @property
    def head(self) -> int:
        return node_of(self.index.head)

    def length(self, record: int) -> int:
        """How many entries a record holds."""
        if self.index.kinds[record] == FORK:
            return self.branch(record).length
        carried = self.index.carried.get(record)
        return len(carried) if carried else 1

    def nodes(self, record: int) -> range:
        last = node_of(record)
        return range(last - self.length(record) + 1, last + 1)

    def parent(self, node: int) -> int:
        record = record_of(node)
        if self.index.kinds[record] == ENTRY:  # the usual case, asked of the whole log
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
        if self.index.kinds[record] == FORK:
            return self.branch(record).number(self._offset(node))
        return self.index.numbers[self._own_record(node)]

    def _own_record(self, node: int) -> int:
        record = record_of(node)
        carried = self.index.carried.get(record)
        return self.index.talk[carried[self._offset(node)]] if carried else record

    def address(self, node: int) -> Address:
        record = record_of(node)
        if self.index.kinds[record] == FORK:
            return self.branch(record).address(self._offset(node))
        return Address(self._own_record(node))

    def snapshot_address(self, node: int) -> Address | None:
        record = record_of(node)
        if not back_of(node) and record in self.index.snapshots:
            return Address(self.index.snapshots[record])
        if self.index.kinds[record] == FORK:
            return self.branch(record).snapshots.get(self._offset(node))
        return None

    def has_snapshot(self, node: int) -> bool:
        return node == ROOT or self.snapshot_address(node) is not None

    # Decoding it

    def entry(self, node: int) -> Entry:
        reader = partial(self.codec.entry, number=self.number(node))
        entry = self.read(self.address(node), reader)
        record = record_of(node)
        if self.index.kinds[record] == FORK:
            note = "" if back_of(node) else self.branch(record).fork.note
            return entry._replace(correction=note)
        if record in self.index.carried:
            return entry._replace(round=self._round_before(record))
        return entry

    def outline(self, node: int) -> Outline:
        outline = self.read(self.address(node), self.codec.outline)
        record = record_of(node)
        if record in self.index.carried:
            return outline._replace(round=self._round_before(record))
        return outline

    def _round_before(self, record: int) -> int:
        """The round of talk that an undo kept: the round that play returned to."""
        play = node_of(self.index.parents[record])
        return 0 if play == ROOT else self.outline(play).round

    def snapshot(self, node: int) -> State:
        address = self.snapshot_address(node)
        if node == ROOT or address is None:
            return State(rules=self._rules)
        return self.read(address, self.codec.snapshot)

    def read(self, address: Address, reader: Callable[[bytes], T]) -> T:
        try:
            return reader(self._body(address))
        except UNREADABLE as error:
            raise self.damage(address.record) from error

    def _body(self, address: Address) -> bytes:
        if address.slot is None:
            body = self.index.body(address.record)
        else:
            body = self._bundle(address.record)[address.slot]
        self._unchecked_bytes += largest_expansion(body)
        if self._unchecked_bytes >= _BYTES_BETWEEN_CHECKS:
            self._check_memory()
            self._unchecked_bytes = 0
        return body

    def _check_memory(self) -> None:
        """Refuses to read on once a save has made the process grow by `MAX_GROWTH`.

        Each record's size is limited, but it may take fifty times that once decoded,
        and callers keep many.
        """
        if peak_memory() - _PEAK_AT_START > MAX_GROWTH:
            cause = f"goes past the limit of {MAX_GROWTH // 2**20:,} MB of memory"
            raise BadFile(self.path, cause, f"reading {self.path} {cause}")

    def _read_bundle(self, record: int) -> list[bytes]:
        return unbundle(self._body(Address(record)), BUNDLE_SLOTS)

    def branch(self, record: int) -> Branch:
        """The branch of an `F` record, which is decoded when it is first needed."""
        if record not in self._branches:
            self._branches[record] = self.read(
                Address(record), partial(self._read_branch, record)
            )
        return self._branches[record]

    def _read_branch(self, record: int, body: bytes) -> Branch:
        fork = Fork.model_validate(upgraded_fork(decode(expand(body), EXPANDED)))
        if fork.record >= record or not self.index.is_in_tree(fork.record):
            raise ValueError("the fork starts from no entry")
        # Another branch's length is checked when it is reached, to save decoding it.
        from_branch = self.index.kinds[fork.record] == FORK
        most = _NODES_PER_RECORD if from_branch else self.length(fork.record)
        if fork.back >= most:
            raise ValueError("the fork starts from no entry")
        return Branch(fork)
