"""`Save`: an open save file. It also makes new files: empty, copied or branched.

A save reads its entries through `tree.py`, and writes through `journal.py`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from tracker.core.errors import BadFile, Damaged
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import plural
from tracker.engine.corrections import Revision
from tracker.engine.entry import ROOT, Entry
from tracker.engine.systems import is_installed, load_system
from tracker.engine.timeline import Timeline, fold
from tracker.store.codec import Codec
from tracker.store.disk import write_new
from tracker.store.journal import Journal
from tracker.store.records import (
    BUNDLE,
    CORRECTIONS,
    ENTRY,
    FORK,
    HEADER,
    MARK,
    PROVISIONAL,
    REDO,
    SNAPSHOT,
    TALK,
    UNDO,
    UNREADABLE,
    Frame,
    Header,
    decode,
    encode,
    in_present_format,
    new_header,
    newer,
    now,
    pack,
    read_header,
)
from tracker.store.rewrite import Rewrite
from tracker.store.tree import Address, Tree, node_of, record_of

# In entries. Seeded dice count the records, so they change if this number does.
SNAPSHOT_EVERY = 64
# A snapshot also follows an entry of this many bytes, which is as slow to read as one.
_HEAVY_ENTRY = 256 * 1024


class HeadMove(NamedTuple):
    """What an undo would take back, or a redo bring back."""

    kind: int  # UNDO or REDO
    entry: Entry
    is_correction: bool
    target: int  # the node whose state the fight would then have


class PostMark(NamedTuple):
    """How far the fight has been posted. The path to `node` is the log as posted."""

    node: int = ROOT
    format: str = ""


class Save:
    """An open save. Call every method that writes inside `with save.locked()`."""

    def __init__(
        self, path: Path, *, writable: bool = True, salvage: bool = False
    ) -> None:
        """With `salvage`, a damaged file opens for reading, up to the damage."""
        self.path = path
        self.journal = Journal(path, writable=writable and not salvage)
        try:
            self.journal.read_new(patience=0.5)
            self.header = self._read_header()
            self.system = self._load_system()
            if not salvage:
                self.refuse_if_damaged()
        except BaseException:
            self.journal.close()
            raise
        self._read_tree()
        self.generation = 0  # rises when the file is read afresh, into a new `tree`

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

    def _read_tree(self) -> None:
        self.index = self.journal.index
        self.tree = Tree(self.path, self.index, Codec(self.system), self.header.rules)

    # The file

    def refresh(self) -> bool:
        """Reads what other programs have written. Returns whether the file changed."""
        if self.journal.is_locked or not self.journal.changed():
            return False
        self.journal.read_new(patience=0.05)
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
            self._read_tree()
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

    def copy_to(self, path: Path, *, salvage: bool = False) -> None:
        """Copies every record that has been read, even if the file is now gone.

        With `salvage`, it stops before the first damage.
        """
        count = good_records(self.tree) if salvage else len(self.index)
        header = in_present_format(self.index.body(0))
        _write(path, header, map(self.index.frame, range(1, count)))

    def branch_to(self, path: Path, nodes: Iterable[int]) -> None:
        """Writes a new fight that has only these entries, and a new seed."""
        header = new_header(self.system, None, self.header.rules)
        _write(path, encode(header.model_dump()), _chained(self.tree, nodes))

    def verify(self) -> str:
        """Checks every record, and says how many. Refuses a damaged or cut save."""
        good = good_records(self.tree)
        if good < len(self.index) or self.journal.mishap:
            raise self.tree.damage(good)
        if self.journal.size > self.index.end:
            head = self.tree.head
            last = f"entry {self.tree.number(head)}" if head else "its header"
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
    def seed(self) -> str:
        """The seed of the next command's dice.

        It changes with each record of play, so neither a restart nor an undo repeats
        the dice.
        """
        written = len(self.index) - len(self.index.marks)
        if not self.header.id and FORK in self.index.kinds:
            # Release 1.1 counted on further after a correction, so it may have used
            # this number already.
            return f"{self.header.seed}:{written}c"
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
            body=self.tree.codec.entry_body(entry),
            parent=self.index.head,
            number=entry.number,
        )
        is_due = position % SNAPSHOT_EVERY == 0 or len(frame.body) > _HEAVY_ENTRY
        snapshot = is_due and self.tree.codec.snapshot_body(state)
        if snapshot:
            self.journal.append([frame, Frame(SNAPSHOT, snapshot, record)])
        else:
            self.journal.append([frame])
        return node_of(record)

    def rewrite(
        self, nodes: Sequence[int], first: int, revisions: Iterable[Revision], note: str
    ) -> None:
        """Replaces the log `nodes` from the position `first` on, as one correction."""
        self.journal.append(Rewrite(self.tree, nodes, first).records(revisions, note))

    def head_move(self, *, back: bool) -> HeadMove | None:
        """What an undo would do or, if not `back`, a redo. None if there is nothing."""
        index = self.index
        if back and index.last_play:
            kind, record, target = UNDO, index.last_play, index.undo_target()
        elif not back and index.undone:
            kind, record, target = REDO, index.undone[-1], index.undone[-1]
        else:
            return None
        entry = self.tree.entry(node_of(record))
        return HeadMove(
            kind, entry, index.kinds[record] in CORRECTIONS, node_of(target)
        )

    def move_head(self, move: HeadMove, by: str) -> None:
        body = encode({"by": by, "at": now()})
        self.journal.append([Frame(move.kind, body, record_of(move.target))])

    def mark(self, back: int = 0) -> PostMark:
        """The mark of the latest post, or of the one `back` posts before it."""
        if back >= len(self.index.marks):
            return PostMark()
        record = self.index.marks[-1 - back]
        format = self.tree.read(Address(record), lambda body: decode(body)["format"])
        return PostMark(node_of(self.index.parents[record]), str(format))

    def set_mark(self, mark: PostMark, by: str) -> None:
        """Records how far the log is posted. A mark is no entry, and undo leaves it."""
        body = encode({"format": mark.format, "by": by, "at": now()})
        self.journal.append([Frame(MARK, body, record_of(mark.node))])


# Checking


def good_records(tree: Tree) -> int:
    """How many records precede the first damage. A correction counts all or none."""
    states = Timeline(tree, head=ROOT)  # the path to the head may be damaged
    for record in range(len(tree.index)):
        try:
            _check(tree, states, record)
        except (Damaged, *UNREADABLE):
            return len(tree.index.kinds[:record].rstrip(bytes(PROVISIONAL)))
    return len(tree.index)


def _check(tree: Tree, states: Timeline, record: int) -> None:
    """Decodes a record, and compares its snapshots with what the entries lead to."""

    def check_node(node: int, snapshot: Address | None) -> None:
        state = fold(states.state_of(tree.parent(node)), tree.entry(node).events)
        if snapshot and tree.read(snapshot, tree.codec.snapshot) != state:
            raise ValueError("the snapshot is not what the entries lead to")
        states.remember(node, state)

    kind = tree.index.kinds[record]
    if kind == SNAPSHOT:
        check_node(node_of(tree.index.parents[record]), Address(record))
    elif tree.index.numbers[record]:
        for node in tree.nodes(record):
            check_node(node, tree.snapshot_address(node) if kind == FORK else None)
    elif kind != BUNDLE:  # a bundle is read through its fork
        decode(tree.index.body(record))


# New files


def create_save(path: Path, header: Header, entries: Sequence[Entry] = ()) -> None:
    codec = Codec(load_system(header.system))
    records = [
        Frame(ENTRY, codec.entry_body(entry), parent, entry.number)
        for parent, entry in enumerate(entries)
    ]
    _write(path, encode(header.model_dump()), records)


def _write(path: Path, header: bytes, rest: Iterable[Frame]) -> None:
    frames = chain([Frame(HEADER, header)], rest)
    write_new(path, (pack(frame, record) for record, frame in enumerate(frames)))


def _chained(tree: Tree, nodes: Iterable[int]) -> Iterator[Frame]:
    """The records of these entries and their snapshots, linked as one straight log."""
    parent = written = 0
    for node in nodes:
        address = tree.address(node)
        body = tree.read(address, bytes)
        kind = TALK if tree.index.kinds[address.record] == TALK else ENTRY
        yield Frame(kind, body, parent, tree.number(node))
        parent = written = written + 1
        if snapshot := tree.snapshot_address(node):
            yield Frame(SNAPSHOT, tree.read(snapshot, bytes), parent)
            written += 1
