"""Writing a correction so that the save grows only by what has changed."""

from collections.abc import Iterable

from tracker.core.state import State
from tracker.engine.entry import Entry
from tracker.store.codec import Codec
from tracker.store.journal import Journal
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
    """Collects the branch of a correction, entry by entry, while the save is locked.

    Nothing is written until `commit`, and only compressed bytes are held until then.
    """

    def __init__(
        self, journal: Journal, tree: Tree, codec: Codec, parent: int, position: int
    ) -> None:
        """The branch starts after the node `parent`, which is at `position`."""
        self._journal = journal
        self._tree = tree
        self._codec = codec
        self._parent = parent
        self._parent_position = position
        self._length = 0
        self._runs: list[Run] = []
        self._snapshots: list[tuple[int, Address]] = []
        self._bundles: list[Frame] = []
        self._unbundled: list[bytes] = []
        self._unbundled_bytes = 0

    def add(self, entry: Entry, state: State) -> None:
        """Adds an entry that is new or has changed. `state` is the state after it."""
        body = self._codec.entry_body(entry._replace(correction=""))
        self._extend(self._store(body), entry.number)
        self._snapshot_if_due(state)

    def keep(self, node: int, state: State) -> None:
        """Reuses an unchanged entry. The `state` after it may have changed."""
        self._extend(self._tree.address(node), self._tree.number(node))
        self._snapshot_if_due(state)

    def keep_rest(self, nodes: Iterable[int]) -> None:
        """Reuses entries with their snapshots, since the states are unchanged too."""
        for node in nodes:
            self._extend(self._tree.address(node), self._tree.number(node))
            snapshot = self._tree.snapshot_address(node)
            if snapshot:
                self._snapshots.append((self._length - 1, snapshot))

    def commit(self, note: str) -> None:
        """Writes the branch and makes it the log. An undo describes it as `note`."""
        self._close_bundle()
        fork = Fork(
            record=record_of(self._parent),
            back=back_of(self._parent),
            runs=self._runs,
            snapshots=self._snapshots,
            note=note,
        )
        frame = Frame(
            kind=FORK,
            body=compress(encode(dict(fork), EXPANDED)),
            parent=self._tree.index.head,
            number=max(run.number + run.length - 1 for run in self._runs),
        )
        self._journal.append([*self._bundles, frame])

    @property
    def _position(self) -> int:
        return self._parent_position + self._length

    def _extend(self, address: Address, number: int) -> None:
        self._length += 1
        if self._runs:
            first, first_number, length = self._runs[-1]
            if number == first_number + length and address == first.plus(length):
                self._runs[-1] = Run(first, first_number, length + 1)
                return
        self._runs.append(Run(first=address, number=number, length=1))

    def _snapshot_if_due(self, state: State) -> None:
        if self._position % _CORRECTED_SNAPSHOT_EVERY == 0:
            body = self._codec.snapshot_body(state)
            if body:
                self._snapshots.append((self._length - 1, self._store(body)))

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
