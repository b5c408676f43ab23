"""An open save: reading its entries, checking them, and adding to them.

`Save` is what the rest of the program uses. It reads through `tree.py` and `codec.py`,
and writes through `journal.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from tracker.core.errors import BadFile, Damaged
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import plural
from tracker.engine.entry import ROOT, Entry, Outline
from tracker.engine.systems import is_installed, load_system
from tracker.engine.timeline import Timeline, fold
from tracker.store import copies
from tracker.store.codec import Codec
from tracker.store.header import Header, new_header, newer, now, read_header
from tracker.store.index import Index
from tracker.store.journal import Journal
from tracker.store.records import (
    BUNDLE,
    CORRECTIONS,
    ENTRY,
    FORK,
    MARK,
    PROVISIONAL,
    REDO,
    SNAPSHOT,
    TALK,
    UNDO,
    UNREADABLE,
    Frame,
    decode,
    encode,
)
from tracker.store.rewrite import Rewrite
from tracker.store.tree import Address, Tree, back_of, node_of, record_of

T = TypeVar("T")

# In entries. Seeded dice count the records, so they change if this number does.
SNAPSHOT_EVERY = 64
# A snapshot also follows an entry of this many bytes, which is as slow to read as one.
_HEAVY_ENTRY = 256 * 1024


class StoredHistory:
    """A save's entries and snapshots, as the engine's `History`.

    A record that does not decode is refused as damage.
    """

    def __init__(self, header: Header, codec: Codec, tree: Tree) -> None:
        self.header = header
        self.codec = codec
        self.tree = tree

    def pinned(self) -> "StoredHistory":
        """A history whose nodes stay valid even if the file is later replaced."""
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
        if self.index.kinds[record] == FORK:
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
        """The round of talk that an undo kept: the round that play returned to."""
        play = node_of(self.index.parents[record])
        return 0 if play == ROOT else self.outline(play).round

    def has_snapshot(self, node: int) -> bool:
        return node == ROOT or self.tree.snapshot_address(node) is not None

    def snapshot(self, node: int) -> State:
        address = self.tree.snapshot_address(node)
        if node == ROOT or address is None:
            return State(rules=self.header.rules)
        return self.read(address, self.codec.snapshot)


class _Checker:
    """Decodes records in order, and compares each snapshot with the entries."""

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
        if kind == SNAPSHOT:
            node = node_of(index.parents[record])
            self._check_snapshot(Address(record), self._folded(node))
        elif index.numbers[record]:
            for node in self.save.tree.nodes(record):
                state = self._folded(node)
                self.states.remember(node, state)
                snapshot = self.save.tree.snapshot_address(node)
                if snapshot and kind == FORK:
                    self._check_snapshot(snapshot, state)
        elif kind != BUNDLE:  # a bundle is read through its fork
            decode(index.body(record))


def good_records(save: StoredHistory) -> int:
    """How many records precede the first damage. A correction counts all or none."""
    checker = _Checker(save)
    for record in range(len(save.index)):
        try:
            checker.check(record)
        except (Damaged, *UNREADABLE):
            return len(save.index.kinds[:record].rstrip(bytes(PROVISIONAL)))
    return len(save.index)


class Step(NamedTuple):
    """What an undo would take back, or a redo bring back."""

    node: int
    entry: Entry
    is_correction: bool
    target: int  # the node whose state the fight would then have


class Mark(NamedTuple):
    """How far the fight has been posted. The path to `node` is the log as posted."""

    node: int
    format: str
    by: str
    at: int


class Save(StoredHistory):
    """An open save. Call every method that writes inside `with save.locked()`."""

    def __init__(
        self, path: Path, *, writable: bool = True, salvage: bool = False
    ) -> None:
        """With `salvage`, a damaged file opens for reading, up to the damage."""
        self.path = path
        self.journal = Journal(path, writable=writable and not salvage)
        try:
            self.journal.catch_up(patience=0.5)
            self.header = self._read_header()
            self.system = self._load_system()
            if not salvage:
                self.refuse_if_damaged()
        except BaseException:
            self.journal.close()
            raise
        tree = Tree(path, self.journal.index)
        super().__init__(self.header, Codec(self.system), tree)
        self.generation = 0  # rises when the file is read afresh: old nodes are void

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.journal.close()

    def _read_header(self) -> Header:
        try:
            return read_header(self.journal.index.body(0))
        except UNREADABLE:
            cause = "is not a tracker save, or its first bytes are damaged"
            raise BadFile(self.path, cause) from None

    def _load_system(self) -> RuleSystem[Any]:
        name = self.header.system
        if not is_installed(name):
            cause = f"is a fight of {name}: install that rule system to open it"
            raise BadFile(self.path, cause)
        system = load_system(name)
        if self.header.system_version > system.version:
            raise newer(system.title)
        return system

    # The file

    @property
    def read_only(self) -> str:
        """The reason why the save cannot be written, or "" if it can."""
        return self.journal.read_only

    def refresh(self) -> bool:
        """Reads what other programs have written. Returns whether the file changed."""
        if not self.journal.changed():
            return False
        self.journal.catch_up(patience=0.05)
        self._follow()
        return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Locks the save and brings it up to date. Never wait for a user inside it."""
        with self.journal.locked():
            self._follow()
            yield

    def _follow(self) -> None:
        self.refuse_if_damaged()
        if self.index is not self.journal.index:
            self.tree = Tree(self.path, self.journal.index)
            self.generation += 1

    def refuse_if_damaged(self) -> None:
        if self.journal.mishap:
            raise self.journal.mishap.refusal.with_traceback(None)

    def trouble(self) -> str:
        """A short warning, such as "save deleted", or "" while the file is well."""
        if self.journal.mishap:
            return f"save {self.journal.mishap.summary}"
        if self.journal.in_place():
            return ""
        return "save replaced" if self.path.exists() else "save deleted"

    def copy_to(self, path: Path) -> None:
        """Copies every record that has been read, even if the file is now gone."""
        copies.copy_records(self.index, len(self.index), path)

    def recover_to(self, path: Path) -> None:
        """Copies the records that come before the first damage."""
        copies.copy_records(self.index, good_records(self), path)

    def branch_to(self, path: Path, nodes: Iterable[int]) -> None:
        """Writes a new fight that has only these entries, and a new seed."""
        header = new_header(self.system, None, self.header.rules)
        copies.copy_entries(self.tree, nodes, header, path)

    def verify(self) -> str:
        """Checks every record, and says how many. Refuses a damaged or cut save."""
        good = good_records(self)
        if good < len(self.index) or self.journal.mishap:
            raise self.tree.damage(good)
        if self.journal.size > self.index.end:
            last = f"entry {self.number(self.head)}" if self.head else "its header"
            outcome = "it opens without the cut record, and play goes on"
            raise BadFile(self.path, f"is cut short after {last}: {outcome}")
        return f"{self.path} is whole: {plural(good, 'record')} checked"

    # Where play stands

    def only_talk_since(self, seen: int) -> bool:
        """Whether the head is the node `seen`, or follows it by nothing but talk."""
        record = self.index.head
        while node_of(record) != seen and self.index.kinds[record] == TALK:
            record = self.index.parents[record]
        return node_of(record) == seen

    @property
    def next_number(self) -> int:
        return self.index.last_number + 1

    @property
    def seed(self) -> str:
        """The seed of the next command's dice.

        It changes with each record of play, so neither a restart nor an undo repeats
        the dice.
        """
        written = len(self.index) - len(self.index.marks)
        return f"{self.header.seed}:{written}"

    # Adding

    def add(
        self, entry: Entry, state: State, position: int, *, talk: bool = False
    ) -> int:
        """Appends an entry and returns its node.

        `position` is its place in the log, and `state` is the state after it. An entry
        of `talk` changes nothing: undo passes over it, and it does not cancel a redo.
        """
        record = len(self.index)
        frame = Frame(
            kind=TALK if talk and not entry.events else ENTRY,
            body=self.codec.entry_body(entry),
            parent=self.index.head,
            number=entry.number,
        )
        is_due = position % SNAPSHOT_EVERY == 0 or len(frame.body) > _HEAVY_ENTRY
        snapshot = is_due and self.codec.snapshot_body(state)
        if snapshot:
            self.journal.append([frame, Frame(SNAPSHOT, snapshot, record)])
        else:
            self.journal.append([frame])
        return node_of(record)

    def rewrite(self, parent: int, position: int) -> Rewrite:
        """Begins a correction of all that follows `parent`, which is at `position`."""
        return Rewrite(self.journal, self.tree, self.codec, parent, position)

    def undo_step(self) -> Step | None:
        if not self.index.last_play:
            return None
        return self._step(self.index.last_play, target=self.index.undo_target())

    def redo_step(self) -> Step | None:
        if not self.index.undone:
            return None
        return self._step(self.index.undone[-1], target=self.index.undone[-1])

    def _step(self, record: int, *, target: int) -> Step:
        return Step(
            node=node_of(record),
            entry=self.entry(node_of(record)),
            is_correction=self.index.kinds[record] in CORRECTIONS,
            target=node_of(target),
        )

    def move_head(self, *, undo: bool, by: str) -> None:
        """Undoes or redoes. Check first that `undo_step` or `redo_step` gives one."""
        body = encode({"by": by, "at": now()})
        if undo:
            frame = Frame(UNDO, body, parent=self.index.undo_target())
        else:
            frame = Frame(REDO, body, parent=self.index.undone[-1])
        self.journal.append([frame])

    @property
    def mark(self) -> Mark | None:
        return self.earlier_mark(0)

    def earlier_mark(self, back: int) -> Mark | None:
        """The mark `back` posts before the latest one, if there is one."""
        if back >= len(self.index.marks):
            return None
        record = self.index.marks[-1 - back]
        node = node_of(self.index.parents[record])
        return self.read(Address(record), partial(_read_mark, node))

    def set_mark(self, *, by: str, format: str = "", node: int | None = None) -> None:
        """Records that the log is posted up to the head, or up to an earlier `node`.

        A mark is not an entry, and undo does not move it.
        """
        record = self.index.head if node is None else record_of(node)
        body = encode({"format": format, "by": by, "at": now()})
        self.journal.append([Frame(MARK, body, parent=record)])


def _read_mark(node: int, body: bytes) -> Mark:
    fields = decode(body)
    return Mark(
        node=node,
        format=str(fields["format"]),
        by=str(fields["by"]),
        at=int(fields["at"]),
    )
