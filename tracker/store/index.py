"""What has been read of a save: each checked record, and where the log ends."""

import tempfile
import weakref
from array import array
from bisect import bisect
from contextlib import suppress
from threading import Lock
from typing import IO

from tracker.store.records import (
    HEADER,
    MARK,
    NUMBERED,
    PLAYS,
    PREFIX,
    PROVISIONAL,
    REDO,
    SNAPSHOT,
    TALK,
    UNDO,
    BadFrame,
    Frame,
)

_KEPT_IN_MEMORY = 256 * 1024


class _Mirror:
    """A private copy of the bodies, which survives if the save is deleted or spoilt.

    Recent bytes are in memory. Older ones move to a temporary file, if the disk has
    room.
    """

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._in_file = 0
        self._recent = bytearray()
        self._move_at = _KEPT_IN_MEMORY
        self._seeking = Lock()

    def extend(self, data: bytes) -> None:
        self._recent += data
        if len(self._recent) >= self._move_at:
            with self._seeking, suppress(OSError):
                self._move_to_file()
            self._move_at = len(self._recent) + _KEPT_IN_MEMORY

    def _move_to_file(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._file.seek(self._in_file)
        if self._file.write(self._recent) == len(self._recent):
            self._in_file += len(self._recent)
            self._recent = bytearray()

    def read(self, start: int, size: int) -> bytes:
        """Reads back the bytes of one earlier call to `extend`."""
        with self._seeking:
            if self._file is not None and start < self._in_file:
                self._file.seek(start)
                return self._file.read(size)
            start -= self._in_file
            return bytes(self._recent[start : start + size])

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


MAX_RECORDS = 1_000_000
MAX_ENTRY_NUMBER = 2**31


class Index:
    """The records of a save, each known by its place in the file, from 0.

    The log is the path to `last_play`, followed by all the talk written after that.
    """

    def __init__(self) -> None:
        self.kinds = bytearray()
        self.parents = array("I")
        self.numbers = array("I")
        self.offsets = array("Q", [0])  # of each record, and then of the end
        self.last_number = 0
        self.head = 0  # the record whose last entry ends the log
        self.last_play = 0  # the entry or correction that an undo would take back
        self.undone: list[int] = []  # what a redo can bring back, the next one last
        self.talk: list[int] = []  # the records of entries that change nothing
        # Talk outlasts an undo or redo. For each, the part of `talk` that it kept.
        self.carried: dict[int, range] = {}
        self.snapshots: dict[int, int] = {}  # by the record whose state it holds
        self.marks: list[int] = []
        self._play_before: dict[int, int] = {}  # where undo's target is not the parent
        self._bodies = _Mirror()

    def __len__(self) -> int:
        return len(self.kinds)

    def close(self) -> None:
        self._bodies.close()

    @property
    def end(self) -> int:
        return self.offsets[-1]

    def body(self, record: int) -> bytes:
        start = self.offsets[record]
        size = self.offsets[record + 1] - start - PREFIX
        return self._bodies.read(start - record * PREFIX, size)

    def frame(self, record: int) -> Frame:
        return Frame(
            kind=self.kinds[record],
            body=self.body(record),
            parent=self.parents[record],
            number=self.numbers[record],
        )

    def is_in_tree(self, record: int) -> bool:
        """Whether a record can be the parent of an entry."""
        return record == 0 or self.kinds[record] in NUMBERED or record in self.carried

    def undo_target(self) -> int:
        return self._play_before.get(self.last_play, self.parents[self.last_play])

    def add(self, frame: Frame) -> None:
        """Adds the next record, or raises BadFrame if it cannot follow the others."""
        kind, body, parent, number = frame
        record = len(self.kinds)
        if (kind == HEADER) != (record == 0) or record >= MAX_RECORDS:
            raise BadFrame
        if bool(number) != (kind in NUMBERED) or number > MAX_ENTRY_NUMBER:
            raise BadFrame
        if record and (parent >= record or not self.is_in_tree(parent)):
            raise BadFrame
        self._take_effect(kind, record, parent)
        self.kinds.append(kind)
        self.parents.append(parent)
        self.numbers.append(number)
        self.offsets.append(self.offsets[-1] + PREFIX + len(body))
        self._bodies.extend(body)
        if number > self.last_number:
            self.last_number = number

    def _take_effect(self, kind: int, record: int, parent: int) -> None:
        if kind in PLAYS:
            if parent != self.last_play:
                self._play_before[record] = self.last_play
            self.head = self.last_play = record
            self.undone.clear()
        elif kind == TALK and parent == self.head:
            self.talk.append(record)
            self.head = record
        elif kind == UNDO and self.last_play and parent == self.undo_target():
            self.undone.append(self.last_play)
            self._return_to(parent, by=record)
        elif kind == REDO and self.undone and parent == self.undone[-1]:
            self._return_to(self.undone.pop(), by=record)
        elif kind == SNAPSHOT:
            self.snapshots[parent] = record
        elif kind == MARK:
            self.marks.append(record)
        elif kind != HEADER and kind not in PROVISIONAL:
            raise BadFrame

    def _return_to(self, play: int, *, by: int) -> None:
        self.head = self.last_play = play
        talk_since = range(bisect(self.talk, play), len(self.talk))
        if talk_since:
            self.carried[by] = talk_since
            self.head = by

    def last_number_before(self, record: int) -> int:
        """The number of the last entry stored before a record, or 0."""
        return next(filter(None, reversed(self.numbers[:record])), 0)
