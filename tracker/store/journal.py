"""The file: its index, its lock, and appending to it safely."""

import fcntl
import os
import stat
import time
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from tracker.core.errors import MAX_SAVE_BYTES, Refusal
from tracker.store.frames import (
    CORRECTION,
    ENTRY,
    HEADER,
    MAX_RECORDS,
    PREFIX,
    REDO,
    REVISION,
    SNAPSHOT,
    UNDO,
    BadFrame,
    Frame,
    pack,
    read_frames,
)

LOCK_PATIENCE = 5.0
_MAX_NUMBER = 2**31
_NODES = (HEADER, ENTRY, REVISION, CORRECTION)


def write_new(path: Path, chunks: Iterable[bytes]) -> None:
    """Creates a private file, all of it or none, and never over another."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise Refusal(f"{path} already exists: choose another name") from None
    except OSError as error:
        raise Refusal(f"cannot create {path}: {error.strerror}") from None
    try:
        with open(descriptor, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(descriptor)
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError):
            raise Refusal(f"cannot write {path}: {error.strerror}") from None
        raise
    # The new name must outlast a power cut too, where the file system can promise that.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class Journal:
    """A record's index is its place in the file. Only what has been checked and committed is indexed."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path = path
        self.read_only = "it was opened only to read"
        try:
            self.descriptor = self._open(writable)
        except OSError as error:
            raise Refusal(f"cannot open {path}: {error.strerror}") from None
        if not stat.S_ISREG(os.fstat(self.descriptor).st_mode):
            self.close()
            raise Refusal(f"{path} is not a file")
        self.generation = 0
        self._forget()

    def _open(self, writable: bool) -> int:
        if writable:
            try:
                descriptor = os.open(self.path, os.O_RDWR | os.O_NONBLOCK)
            except OSError as error:
                self.read_only = str(error.strerror)
            else:
                self.read_only = ""
                return descriptor
        return os.open(self.path, os.O_RDONLY | os.O_NONBLOCK)

    def close(self) -> None:
        if self.descriptor >= 0:
            os.close(self.descriptor)
            self.descriptor = -1

    def _forget(self) -> None:
        self.generation += 1
        self.offsets = array(
            "Q", [0]
        )  # one more than there are records: the last is the end
        self.kinds, self.parents, self.numbers = bytearray(), array("I"), array("I")
        self.snapshots: dict[int, int] = {}
        self.before_correction: dict[int, int] = {}
        self.head = self.last_number = 0
        self.undone: list[int] = []
        self.damaged = False
        self.size, self._stamp = 0, (-1, -1)
        self._seal = b""

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def end(self) -> int:
        return self.offsets[-1]

    def undo_target(self) -> int:
        return self.before_correction.get(self.head, self.parents[self.head])

    def _index(self, kind: int, parent: int, number: int, size: int) -> None:
        index = len(self.kinds)
        if (kind == HEADER) != (index == 0) or index >= MAX_RECORDS:
            raise BadFrame
        if (
            bool(number) != (kind in (ENTRY, REVISION, CORRECTION))
            or number > _MAX_NUMBER
        ):
            raise BadFrame
        if index and (parent >= index or self.kinds[parent] not in _NODES):
            raise BadFrame
        if kind in (ENTRY, CORRECTION):
            if kind == CORRECTION:
                self.before_correction[index] = self.head
            self.head = index
            self.undone.clear()
        elif kind == UNDO and self.head and parent == self.undo_target():
            self.undone.append(self.head)
            self.head = parent
        elif kind == REDO and self.undone and parent == self.undone[-1]:
            self.head = self.undone.pop()
        elif kind == SNAPSHOT:
            self.snapshots[parent] = index
        elif kind not in (HEADER, REVISION):
            raise BadFrame
        self.kinds.append(kind)
        self.parents.append(parent)
        self.numbers.append(number)
        self.offsets.append(self.offsets[-1] + PREFIX + size)
        if number > self.last_number:
            self.last_number = number

    def _last_prefix(self) -> bytes:
        return (
            os.pread(self.descriptor, PREFIX, self.offsets[-2]) if self.kinds else b""
        )

    def _scan(self) -> None:
        status = os.fstat(self.descriptor)
        if status.st_size > MAX_SAVE_BYTES:
            raise Refusal(
                f"{self.path} is past the limit of {MAX_SAVE_BYTES // 2**20} MB for a save"
            )
        # Anything but growth means that what was read before may no longer be there.
        rewritten = status.st_size < self.end or (
            status.st_size == self.size and self.changed()
        )
        if self.damaged or rewritten or self._last_prefix() != self._seal:
            self._forget()
        self.size, self._stamp = status.st_size, (status.st_size, status.st_mtime_ns)
        if self.size == self.end:
            return
        uncommitted: list[tuple[int, int, int, int]] = []
        with open(self.descriptor, "rb", buffering=2**16, closefd=False) as file:
            file.seek(self.end)
            try:
                for kind, parent, number, body in read_frames(file, len(self)):
                    uncommitted.append((kind, parent, number, len(body)))
                    # Revisions count only once the correction that they lead to is whole.
                    if kind != REVISION or len(uncommitted) > MAX_RECORDS:
                        for record in uncommitted:
                            self._index(*record)
                        uncommitted.clear()
            except BadFrame:
                self.damaged = True
        self._seal = self._last_prefix()

    def changed(self) -> bool:
        status = os.fstat(self.descriptor)
        return (status.st_size, status.st_mtime_ns) != self._stamp

    def catch_up(self, patience: float) -> None:
        """Reads what others have appended. A writer frozen with the lock delays this by `patience` at most."""
        self._lock(fcntl.LOCK_SH, patience)
        try:
            self._scan()
        finally:
            fcntl.flock(self.descriptor, fcntl.LOCK_UN)

    def _lock(self, mode: int, patience: float) -> bool:
        deadline = time.monotonic() + patience
        while True:
            try:
                fcntl.flock(self.descriptor, mode | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.0005)
            else:
                return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Holds the file, up to date, for one command. Nothing inside may wait for a terminal."""
        if not self._lock(fcntl.LOCK_EX, LOCK_PATIENCE):
            raise Refusal(
                "another program has been holding the save for seconds: try again"
            )
        try:
            self._scan()
            yield
        finally:
            fcntl.flock(self.descriptor, fcntl.LOCK_UN)

    def body(self, index: int) -> bytes:
        start, end = self.offsets[index], self.offsets[index + 1]
        frame = next(
            read_frames(BytesIO(os.pread(self.descriptor, end - start, start)), index),
            None,
        )
        if frame is None:
            raise BadFrame
        return frame.body

    def chunks(self, start: int, end: int) -> Iterator[bytes]:
        return (
            os.pread(self.descriptor, min(2**20, end - at), at)
            for at in range(start, end, 2**20)
        )

    def _check_writable(self, records: int, size: int) -> None:
        if self.damaged:
            raise Refusal(
                f"{self.path} is damaged, and is never written over: tracker recover copies what is whole"
            )
        if self.read_only:
            raise Refusal(
                f"the save cannot be written ({self.read_only}): save a copy elsewhere and play that"
            )
        try:
            in_place = os.path.samestat(os.stat(self.path), os.fstat(self.descriptor))
        except OSError:
            in_place = False
        if not in_place:
            raise Refusal(
                f"{self.path} has been moved, replaced or deleted: save a copy, or open it again"
            )
        if (
            self.end + size > MAX_SAVE_BYTES
            or len(self) + records > MAX_RECORDS
            or self.last_number >= _MAX_NUMBER
        ):
            limit = f"{MAX_SAVE_BYTES // 2**20} MB or {MAX_RECORDS:,} records"
            raise Refusal(
                f"the save has reached its limit of {limit}: carry the party into a new fight"
            )

    def append(self, frames: list[Frame]) -> None:
        """Adds all of the records or none, and returns once they are on disk. Call it while `locked`."""
        data = b"".join(
            pack(frame, index) for index, frame in enumerate(frames, len(self))
        )
        self._check_writable(len(frames), len(data))
        if self.size > self.end:
            # The save's own name may leave no room for a suffix.
            aside = self.path.with_name(f"{self.path.name[:50]}.cut-{time.time_ns()}")
            write_new(aside, self.chunks(self.end, self.size))
        try:
            if self.size > self.end:
                os.ftruncate(self.descriptor, self.end)
            written = 0
            while written < len(data):
                written += os.pwrite(
                    self.descriptor, data[written:], self.end + written
                )
            os.fsync(self.descriptor)
        except OSError as error:
            with suppress(OSError):
                os.ftruncate(self.descriptor, self.end)
            raise Refusal(
                f"not done, because the save cannot be written: {error.strerror}"
            ) from None
        for frame in frames:
            self._index(frame.kind, frame.parent, frame.number, len(frame.body))
        status = os.fstat(self.descriptor)
        self.size, self._stamp = self.end, (self.end, status.st_mtime_ns)
        self._seal = self._last_prefix()
