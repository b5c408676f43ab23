"""New save files: empty, copied whole, or branched from part of another."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tracker.engine.entry import Entry
from tracker.engine.systems import load_system
from tracker.store.codec import Codec
from tracker.store.disk import write_new
from tracker.store.header import Header, in_present_format
from tracker.store.index import Index
from tracker.store.records import (
    ENTRY,
    HEADER,
    SNAPSHOT,
    TALK,
    UNREADABLE,
    Frame,
    encode,
    pack,
)
from tracker.store.tree import Tree, record_of


def _write(path: Path, header: bytes, rest: Iterable[Frame]) -> None:
    def packed() -> Iterator[bytes]:
        yield pack(Frame(HEADER, header), 0)
        for record, frame in enumerate(rest, start=1):
            yield pack(frame, record)

    write_new(path, packed())


def create_save(path: Path, header: Header, entries: Sequence[Entry] = ()) -> None:
    codec = Codec(load_system(header.system))
    records = [
        Frame(ENTRY, codec.entry_body(entry), parent, entry.number)
        for parent, entry in enumerate(entries)
    ]
    _write(path, encode(header.model_dump()), records)


def copy_records(index: Index, count: int, path: Path) -> None:
    """Copies the first `count` records of a save, undone ones included."""
    _write(path, in_present_format(index.body(0)), map(index.frame, range(1, count)))


def copy_entries(tree: Tree, nodes: Iterable[int], header: Header, path: Path) -> None:
    """Writes a fight that has only these entries: nothing to redo, and no mark."""
    _write(path, encode(header.model_dump()), _chained(tree, nodes))


def _chained(tree: Tree, nodes: Iterable[int]) -> Iterator[Frame]:
    """The records of these entries and their snapshots, linked as one straight log."""
    parent = 0
    written = 1
    for node in nodes:
        try:
            entry, *snapshot = _frames_of(tree, node)
        except UNREADABLE as error:
            raise tree.damage(record_of(node)) from error
        yield entry._replace(parent=parent)
        parent = written
        yield from (frame._replace(parent=parent) for frame in snapshot)
        written += 1 + len(snapshot)


def _frames_of(tree: Tree, node: int) -> Iterator[Frame]:
    address = tree.address(node)
    is_talk = tree.index.kinds[address.record] == TALK
    yield Frame(
        kind=TALK if is_talk else ENTRY,
        body=tree.body(address),
        number=tree.number(node),
    )
    snapshot = tree.snapshot_address(node)
    if snapshot:
        yield Frame(SNAPSHOT, tree.body(snapshot))
