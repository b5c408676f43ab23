"""The records of a correction, which make the save grow only by what has changed."""

from collections.abc import Iterable, Sequence

from tracker.engine.corrections import Revision
from tracker.engine.entry import ROOT
from tracker.store.records import (
    BUNDLE,
    EXPANDED,
    FORK,
    Frame,
    bundle,
    compress,
    encode,
)
from tracker.store.tree import (
    BUNDLE_SLOTS,
    Address,
    Fork,
    Run,
    Tree,
    back_of,
    record_of,
)

# One changed number spoils every later snapshot, so a correction makes fewer than play.
_CORRECTED_SNAPSHOT_EVERY = 256
_BUNDLE_BYTES = 256 * 1024


class Rewrite:
    """Collects the branch that replaces a log from the position `first` on.

    `nodes` is that log. Only compressed bytes are held, however long the branch is.
    """

    def __init__(self, tree: Tree, nodes: Sequence[int], first: int) -> None:
        self._tree = tree
        self._first = first
        self._parent = nodes[first - 2] if first > 1 else ROOT
        self._old_nodes = iter(nodes[first - 1 :])
        self._length = 0
        self._runs: list[Run] = []
        self._snapshots: list[tuple[int, Address]] = []
        self._bundles: list[Frame] = []
        self._unbundled: list[bytes] = []
        self._unbundled_bytes = 0

    def records(self, revisions: Iterable[Revision], note: str) -> list[Frame]:
        """The records to append. An undo describes the correction as `note`.

        If the revisions end early, the entries after them are kept, with their states.
        """
        for revision in revisions:
            self._take(revision)
        for node in self._old_nodes:
            self._extend(self._tree.address(node), self._tree.number(node))
            if snapshot := self._tree.snapshot_address(node):
                self._snapshots.append((self._length - 1, snapshot))
        self._close_bundle()
        fork = Fork(
            record=record_of(self._parent),
            back=back_of(self._parent),
            runs=self._runs,
            snapshots=self._snapshots,
            note=note,
        )
        body = compress(encode(dict(fork), EXPANDED))
        highest = max(run.number + run.length - 1 for run in self._runs)
        return [*self._bundles, Frame(FORK, body, self._tree.index.head, highest)]

    def _take(self, revision: Revision) -> None:
        """Stores a new or changed entry, or points to the body of an unchanged one."""
        codec = self._tree.codec
        old_node = ROOT if revision.old is None else next(self._old_nodes)
        if revision.same:
            address = self._tree.address(old_node)
        else:
            address = self._store(
                codec.entry_body(revision.new._replace(correction=""))
            )
        position = self._first + self._length
        self._extend(address, revision.new.number)
        is_due = position % _CORRECTED_SNAPSHOT_EVERY == 0
        if is_due and (snapshot := codec.snapshot_body(revision.state)):
            self._snapshots.append((self._length - 1, self._store(snapshot)))

    def _extend(self, address: Address, number: int) -> None:
        self._length += 1
        if self._runs:
            first, first_number, length = self._runs[-1]
            if number == first_number + length and address == first.plus(length):
                self._runs[-1] = Run(first, first_number, length + 1)
                return
        self._runs.append(Run(first=address, number=number, length=1))

    def _store(self, body: bytes) -> Address:
        full = len(self._unbundled) == BUNDLE_SLOTS
        if full or self._unbundled_bytes + len(body) > _BUNDLE_BYTES:
            self._close_bundle()
        record = len(self._tree.index) + len(self._bundles)
        self._unbundled.append(body)
        self._unbundled_bytes += len(body)
        return Address(record, slot=len(self._unbundled) - 1)

    def _close_bundle(self) -> None:
        if self._unbundled:
            self._bundles.append(Frame(BUNDLE, bundle(self._unbundled)))
            self._unbundled = []
            self._unbundled_bytes = 0
