"""A save as the engine sees it: a tree of entries with snapshots."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tracker.core.errors import Damaged, Refusal
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import plural
from tracker.engine.entry import ROOT, Entry, Outline
from tracker.engine.systems import load_system, system_names
from tracker.engine.timeline import SNAPSHOT_EVERY, Timeline, fold
from tracker.store import frames
from tracker.store.codec import Codec, Header, newer, read_header
from tracker.store.frames import BadFrame, Frame, decode, encode, pack
from tracker.store.journal import Journal, write_new
from tracker.store.memory import MemoryGuard

T = TypeVar("T")
_UNREADABLE = (
    BadFrame,
    ValueError,
    TypeError,
    KeyError,
    IndexError,
    AttributeError,
    OverflowError,
    RecursionError,
)


def _header_frame(header: Header) -> Frame:
    return Frame(frames.HEADER, 0, 0, encode(header.model_dump()))


def new_header(
    system: RuleSystem[Any], seed: int | None, rules: dict[str, str]
) -> Header:
    seed = secrets.randbits(63) if seed is None else seed
    return Header(
        system=system.name,
        system_version=system.version,
        seed=seed,
        created=int(time.time()),
        rules=rules,
    )


def create_save(path: Path, header: Header, entries: Sequence[Entry] = ()) -> None:
    codec = Codec(load_system(header.system))
    records = [_header_frame(header)]
    records += [
        Frame(frames.ENTRY, at, e.number, encode(codec.entry_body(e)))
        for at, e in enumerate(entries)
    ]
    write_new(path, [pack(frame, index) for index, frame in enumerate(records)])


class Save:
    """Implements `History`. With `salvage`, a damaged file opens as far as it is whole, and only to be read."""

    def __init__(
        self, path: Path, *, writable: bool = True, salvage: bool = False
    ) -> None:
        self.path = path
        self.journal = Journal(path, writable=writable and not salvage)
        self._memory = MemoryGuard(path)
        try:
            self.journal.catch_up(patience=0.5)
            self.header, self._generation = self._read_header(), self.journal.generation
            if self.header.system not in system_names():
                raise Refusal(
                    f"{path} is a fight of {self.header.system}: install that rule system to open it"
                )
            self.system = load_system(self.header.system)
            if self.header.system_version > self.system.version:
                raise newer(self.system.title)
            if not salvage:
                self.refuse_if_damaged()
        except BaseException:
            self.journal.close()
            raise
        self.codec = Codec(self.system)

    def _read_header(self) -> Header:
        try:
            return read_header(decode(self.journal.body(0)))
        except _UNREADABLE:
            raise Refusal(
                f"{self.path} is not a tracker save, or its first bytes are damaged"
            ) from None

    def damage(self, good_records: int) -> Damaged:
        last = next(filter(None, reversed(self.journal.numbers[:good_records])), 0)
        where = (
            f"after entry {last}, the last good one"
            if last
            else "before its first entry"
        )
        return Damaged(
            f"{self.path} is damaged {where}: tracker recover copies what is whole into a new fight"
        )

    def refuse_if_damaged(self) -> None:
        if self.journal.damaged or not self.journal:
            raise self.damage(len(self.journal))
        if self._generation != self.journal.generation:
            if self._read_header() != self.header:
                raise Refusal(
                    f"another fight has been copied over {self.path}: open it again"
                )
            self._generation = self.journal.generation

    def _read(self, index: int, reader: Callable[[Any], T]) -> T:
        try:
            self._memory.admit(len(body := self.journal.body(index)))
            return reader(decode(body))
        except _UNREADABLE as error:
            raise self.damage(index) from error

    @property
    def head(self) -> int:
        return self.journal.head

    def parent(self, node: int) -> int:
        return self.journal.parents[node]

    def number(self, node: int) -> int:
        return self.journal.numbers[node]

    def entry(self, node: int) -> Entry:
        return self._read(node, lambda body: self.codec.entry(self.number(node), body))

    def outline(self, node: int) -> Outline:
        return self._read(node, self.codec.outline)

    def has_snapshot(self, node: int) -> bool:
        return node == ROOT or node in self.journal.snapshots

    def snapshot(self, node: int) -> State:
        if node == ROOT:
            return State(rules=self.header.rules)
        return self._read(self.journal.snapshots[node], self.codec.snapshot)

    def _snapshot_frames(self, node: int, state: State) -> list[Frame]:
        """A snapshot is only a cache, so one that is too big is left out."""
        try:
            body = encode(self.codec.snapshot_body(state))
        except Refusal:
            return []
        return (
            [Frame(frames.SNAPSHOT, node, 0, body)]
            if len(body) <= frames.MAX_BODY // 2
            else []
        )

    def append(
        self,
        parent: int,
        steps: Sequence[tuple[Entry, State]],
        depth: int,
        *,
        correction: bool,
    ) -> range:
        """Adds a chain of entries under `parent`, which is `depth` entries past a snapshot, and gives their nodes."""
        nodes = range(len(self.journal), len(self.journal) + len(steps))
        records, snapshots = [], []
        for node, (entry, state) in zip(nodes, steps, strict=True):
            kind = (
                frames.ENTRY
                if not correction
                else frames.CORRECTION
                if node == nodes[-1]
                else frames.REVISION
            )
            records.append(
                Frame(kind, parent, entry.number, encode(self.codec.entry_body(entry)))
            )
            parent, depth = node, depth + 1
            if depth >= SNAPSHOT_EVERY:
                snapshots += self._snapshot_frames(node, state)
                depth = 0
        self.journal.append(records + snapshots)
        return nodes

    def move_head(self, to: int, *, undo: bool, by: str) -> None:
        body = encode({"by": by, "at": int(time.time())})
        self.journal.append([Frame(frames.UNDO if undo else frames.REDO, to, 0, body)])

    def copy_to(self, path: Path, records: int | None = None) -> None:
        write_new(
            path,
            self.journal.chunks(
                0,
                self.journal.offsets[len(self.journal) if records is None else records],
            ),
        )

    def branch_to(self, path: Path, nodes: Sequence[int]) -> None:
        """A new fight of these entries alone, with dice of its own."""

        def records() -> Iterator[Frame]:
            yield _header_frame(new_header(self.system, None, self.header.rules))
            parent, count = ROOT, 1
            for node in nodes:
                yield Frame(frames.ENTRY, parent, self.number(node), self._body(node))
                parent, count = count, count + 1
                if node in self.journal.snapshots:
                    yield Frame(
                        frames.SNAPSHOT,
                        parent,
                        0,
                        self._body(self.journal.snapshots[node]),
                    )
                    count += 1

        write_new(path, (pack(frame, index) for index, frame in enumerate(records())))

    def _body(self, index: int) -> bytes:
        try:
            return self.journal.body(index)
        except BadFrame:
            raise self.damage(index) from None

    def good_records(self) -> int:
        """How many records decode and follow from one another, snapshots included. A correction counts whole."""
        return len(
            self.journal.kinds[: self._first_bad_record()].rstrip(
                bytes([frames.REVISION])
            )
        )

    def _first_bad_record(self) -> int:
        timeline = Timeline(self)
        for index, kind in enumerate(self.journal.kinds):
            try:
                if kind in (frames.ENTRY, frames.REVISION, frames.CORRECTION):
                    timeline.remember(
                        index,
                        fold(
                            timeline.state_of(self.parent(index)),
                            self.entry(index).events,
                        ),
                    )
                elif kind == frames.SNAPSHOT:
                    node = self.parent(index)
                    folded = fold(
                        timeline.state_of(self.parent(node)), self.entry(node).events
                    )
                    if self._read(index, self.codec.snapshot) != folded:
                        return index
                else:
                    decode(self.journal.body(index))
            except (Damaged, *_UNREADABLE):
                return index
        return len(self.journal)

    def verify(self) -> str:
        """What was checked. Any damage, or a cut last record, is refused."""
        journal = self.journal
        if (good := self.good_records()) < len(journal) or journal.damaged:
            raise self.damage(good)
        if journal.size > journal.end:
            last = f"entry {self.number(self.head)}" if self.head else "its header"
            raise Refusal(
                f"{self.path} is cut short after {last}: it opens without the cut record, and play goes on"
            )
        return f"{self.path} is whole: {plural(len(journal), 'record')} checked"
