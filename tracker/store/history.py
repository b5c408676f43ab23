"""A save's entries and snapshots, as the engine reads them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from tracker.core.state import State
from tracker.engine.entry import ROOT, Entry, Outline
from tracker.store import frames
from tracker.store.bodies import UNREADABLE
from tracker.store.branch import Address
from tracker.store.codec import Codec
from tracker.store.header import Header
from tracker.store.index import Index
from tracker.store.tree import Tree, back_of, node_of, record_of

T = TypeVar("T")


class StoredHistory:
    """Implements `History`. Whatever does not decode is refused as damage."""

    def __init__(self, header: Header, codec: Codec, tree: Tree) -> None:
        self.header = header
        self.codec = codec
        self.tree = tree

    def pinned(self) -> "StoredHistory":
        """Its nodes keep their meanings even if the file is replaced."""
        return StoredHistory(self.header, self.codec, self.tree)

    @property
    def index(self) -> Index:
        return self.tree.index

    @property
    def head(self) -> int:
        return node_of(self.index.head)

    def parent(self, node: int) -> int:
        return self.tree.parent(node)

    def number(self, node: int) -> int:
        return self.tree.number(node)

    def read(self, address: Address, reader: Callable[[bytes], T]) -> T:
        try:
            return reader(self.tree.body(address))
        except UNREADABLE as error:
            raise self.tree.damage(address.record) from error

    def entry(self, node: int) -> Entry:
        reader = partial(self.codec.entry, number=self.number(node))
        entry = self.read(self.tree.address(node), reader)
        record = record_of(node)
        if self.index.kinds[record] == frames.FORK:
            note = "" if back_of(node) else self.tree.branch(record).fork.note
            return entry._replace(correction=note)
        if record in self.index.carried:
            return entry._replace(round=self._round_before(record))
        return entry

    def outline(self, node: int) -> Outline:
        outline = self.read(self.tree.address(node), self.codec.outline)
        record = record_of(node)
        if record in self.index.carried:
            return outline._replace(round=self._round_before(record))
        return outline

    def _round_before(self, record: int) -> int:
        """Talk that an undo has carried along belongs to the round that it lands in."""
        play = node_of(self.index.parents[record])
        return 0 if play == ROOT else self.outline(play).round

    def has_snapshot(self, node: int) -> bool:
        return node == ROOT or self.tree.snapshot_address(node) is not None

    def snapshot(self, node: int) -> State:
        address = self.tree.snapshot_address(node)
        if node == ROOT or address is None:
            return State(rules=self.header.rules)
        return self.read(address, self.codec.snapshot)
