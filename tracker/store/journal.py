"""The file of an open save: follows others' writes, locks it, and appends safely."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tracker.core.errors import BadFile, Damaged, Inaccessible, Refusal
from tracker.core.limits import MAX_SAVE_BYTES
from tracker.operating_system.files import RAW_BYTES, lock_open, sync
from tracker.store.disk import write_new
from tracker.store.index import MAX_ENTRY_NUMBER, MAX_RECORDS, Index
from tracker.store.records import (
    MAX_BODY,
    PREFIX,
    PROVISIONAL,
    UNREADABLE,
    BadFrame,
    Frame,
    in_present_format,
    pack,
    read_frames,
    read_header,
    same_fight,
)

LOCK_PATIENCE = 5.0
_BLOCK = 2**16


class DamagedSave(BadFile, Damaged):
    def __init__(self, path: Path, last_good: int) -> None:
        where = "before its first entry"
        if last_good:
            where = f"after entry {last_good}, the last good one"
        advice = "tracker recover copies what is whole into a new fight"
        super().__init__(path, f"is damaged {where}: {advice}")


class Mishap(NamedTuple):
    """What went wrong with the file: a word such as "emptied", and the refusal."""

    summary: str
    refusal: Refusal


def _busy() -> Refusal:
    return Refusal("another program has been holding the save for seconds: try again")


def _open(path: Path, *, writable: bool) -> tuple[int, str]:
    """Opens a save. Returns the descriptor, and the reason if it is read-only."""
    read_only = "it was opened only to read"
    if writable:
        try:
            return os.open(path, os.O_RDWR | RAW_BYTES), ""
        except OSError as error:
            read_only = str(error.strerror)
    return os.open(path, os.O_RDONLY | RAW_BYTES), read_only


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return (status.st_ino, status.st_size, status.st_mtime_ns)


class Journal:
    """Keeps `index` in step with the file.

    The records that were read stay in `index`, even if the file is then emptied or
    damaged.
    """

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path = path
        self.lock_patience = LOCK_PATIENCE  # seconds that a writer waits for another
        self.index = Index()
        self.mishap: Mishap | None = None
        self.size = 0  # more than `index.end` when the last record is cut
        self._modified = -1
        self._last_prefix = b""
        self.is_locked = False
        self._lock = ExitStack()
        self._lock_fault = ""
        self._writable = writable
        self._rejected: tuple[int, ...] = ()  # the stamp of a file without our records
        try:
            self._descriptor, self.read_only = _open(path, writable=writable)
        except OSError as error:
            raise Inaccessible("open", path, error.strerror) from None
        if not stat.S_ISREG(os.fstat(self._descriptor).st_mode):
            self.close()
            raise BadFile(path, "is not a file")

    def close(self) -> None:
        if self._descriptor >= 0:
            self._lock.close()
            os.close(self._descriptor)
            self._descriptor = -1
            self.index.close()

    def in_place(self) -> bool:
        """Whether the path still leads to the file that is open."""
        try:
            return os.path.samestat(os.stat(self.path), os.fstat(self._descriptor))
        except OSError:
            return False

    # Reading

    def changed(self) -> bool:
        """Whether the file has been written or replaced since it was last read."""
        if self._has_new_replacement():
            return True
        status = os.fstat(self._descriptor)
        return (status.st_size, status.st_mtime_ns) != (self.size, self._modified)

    def read_new(self, patience: float) -> None:
        """Reads what others have written. Waits at most `patience` for a writer."""
        self._follow_replacement(patience)
        self._read_unlocked(patience)

    def _read_unlocked(self, patience: float) -> None:
        """Reads with no lock, and again with a shared one if a writer was in the way.

        On an SMB mount a writer keeps readers out. Anywhere, a writer who is replacing
        a cut record can make the file look damaged.
        """
        with suppress(PermissionError):
            self._scan()
            if not (self.mishap and self.in_place()):
                return
        is_opening = not self.index and not self.mishap
        wait = self.lock_patience if is_opening else patience
        try:
            with lock_open(self._descriptor, self.path, patience=wait, shared=True):
                self._scan()
        except TimeoutError:
            if is_opening:
                raise _busy() from None
        except OSError as error:
            if is_opening:
                raise Inaccessible("read", self.path, error.strerror) from None

    def _read_at(self, offset: int, size: int) -> bytes:
        os.lseek(self._descriptor, offset, os.SEEK_SET)
        return os.read(self._descriptor, size)

    def _stored_last_prefix(self) -> bytes:
        return self._read_at(self.index.offsets[-2], PREFIX) if self.index else b""

    def _scan(self) -> None:
        status = os.fstat(self._descriptor)
        if status.st_size > MAX_SAVE_BYTES:
            limit = f"{MAX_SAVE_BYTES // 2**20} MB"
            raise BadFile(self.path, f"is past the limit of {limit} for a save")
        # A save normally only grows. After any other change, read it from the start.
        rewritten = (
            status.st_size < self.index.end
            or (status.st_size == self.size and status.st_mtime_ns != self._modified)
            or self._stored_last_prefix() != self._last_prefix
        )
        if self.mishap or rewritten:
            self._read_afresh(status.st_size)
        elif status.st_size > self.index.end:
            self.mishap = self._read_into(self.index, status.st_size)
        self._last_prefix = self._stored_last_prefix()
        # Noted last, so that a read that failed is tried again.
        self.size = status.st_size
        self._modified = status.st_mtime_ns

    def _read_into(self, index: Index, size: int) -> Mishap | None:
        waiting: list[Frame] = []
        with open(self._descriptor, "rb", buffering=_BLOCK, closefd=False) as file:
            file.seek(index.end)
            try:
                for frame in read_frames(file, len(index), size - index.end):
                    waiting.append(frame)
                    if frame.kind not in PROVISIONAL or len(waiting) > MAX_RECORDS:
                        for whole in waiting:
                            index.add(whole)
                        waiting.clear()
            except BadFrame:
                last_good = index.last_number_before(len(index))
                return Mishap("damaged", DamagedSave(self.path, last_good))
        return None

    def _read_afresh(self, size: int) -> None:
        """Reads the file from its start, as after a backup was copied over it.

        The result replaces `index` only if it is undamaged and the same fight.
        """
        fresh = Index()
        self.mishap = self._read_into(fresh, size)
        advice = "save a copy, or open it again"
        if not size:
            emptied = BadFile(self.path, "has been emptied: save a copy to play on")
            self.mishap = Mishap("emptied", emptied)
        elif not fresh or (
            self.index and not same_fight(self.index.body(0), fresh.body(0))
        ):
            overwritten = BadFile(self.path, f"has been overwritten: {advice}")
            self.mishap = Mishap("overwritten", overwritten)
        if self.mishap:
            fresh.close()
        else:
            self.index = fresh  # a pinned history may still read the old index

    # Following a sync tool, which replaces the save by renaming a copy over it

    def _has_new_replacement(self) -> bool:
        if self._descriptor < 0 or self.in_place():
            return False
        try:
            status = os.stat(self.path)
        except OSError:
            return False
        return stat.S_ISREG(status.st_mode) and _stamp(status) != self._rejected

    def _follow_replacement(self, patience: float) -> bool:
        """Switches to the file now at the path, if it has every record read so far.

        Any lock on the old file is given up. Returns whether it switched.
        """
        if not self._has_new_replacement():
            return False
        with suppress(OSError):
            self._scan()  # another program's last entry may be in the old file alone
        with suppress(OSError), ExitStack() as unused:
            descriptor, read_only = _open(self.path, writable=self._writable)
            unused.callback(os.close, descriptor)
            with lock_open(descriptor, self.path, patience=patience, shared=True):
                status = os.fstat(descriptor)
                if not self._is_all_in(descriptor, status.st_size):
                    self._rejected = _stamp(status)
                    return False
            unused.pop_all()
            self._lock.close()
            unused.callback(os.close, self._descriptor)
            self._descriptor = descriptor
            self.read_only = read_only
            self.size = self.index.end
            self._modified = status.st_mtime_ns
            return True
        return False

    def _is_all_in(self, descriptor: int, size: int) -> bool:
        """Whether another file starts with every record that has been read."""
        with open(descriptor, "rb", buffering=_BLOCK, closefd=False) as file:
            theirs = read_frames(file, 0, size)
            try:
                header = next(theirs, None)
                if not (header and self.index):
                    return False
                return same_fight(self.index.body(0), header.body) and all(
                    next(theirs, None) == self.index.frame(record)
                    for record in range(1, len(self.index))
                )
            except BadFrame:
                return False

    # Writing

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Locks the file and reads what is new. Calls may nest."""
        if self.is_locked:
            yield
            return
        self.is_locked = True
        try:
            self._take_lock()
            yield
        finally:
            self.is_locked = False
            self._lock.close()

    def _take_lock(self) -> None:
        """Locks and reads. If locking fails, it still reads, and `append` refuses."""
        self._lock_file()
        while self._follow_replacement(self.lock_patience):
            self._lock_file()
        if self.read_only or self._lock_fault:
            self._read_unlocked(self.lock_patience)
        else:
            self._scan()

    def _lock_file(self) -> None:
        self._lock_fault = ""
        if self.read_only:
            return
        try:
            self._lock.enter_context(
                lock_open(self._descriptor, self.path, patience=self.lock_patience)
            )
        except TimeoutError:
            raise _busy() from None
        except OSError as error:
            self._lock_fault = str(error.strerror)

    def _keep_up_with_replacement(self) -> None:
        """Follows a replacement made while the command was being worked out."""
        if self._has_new_replacement():
            before = (self.index, len(self.index))
            self._take_lock()
            if (self.index, len(self.index)) != before:
                self.size = -1  # so that `changed` reports the new records
                raise Refusal("not done, because the save has just changed: try again")

    def _check_writable(self, records: int, size: int) -> None:
        if self.mishap:
            raise self.mishap.refusal
        if not self.in_place():
            raise BadFile(
                self.path,
                "has been moved, replaced or deleted: save a copy, or open it again",
            )
        obstacle = self.read_only or self._lock_fault
        if obstacle:
            raise Refusal(
                f"the save cannot be written ({obstacle}): "
                "save a copy elsewhere and play that"
            )
        if (
            self.index.end + size > MAX_SAVE_BYTES
            or len(self.index) + records > MAX_RECORDS
            or self.index.last_number >= MAX_ENTRY_NUMBER
        ):
            limit = f"{MAX_SAVE_BYTES // 2**20} MB or {MAX_RECORDS:,} records"
            raise Refusal(
                f"the save has reached its limit of {limit}: "
                "carry the party into a new fight"
            )

    def append(self, frames: list[Frame]) -> None:
        """Adds all of the records or none, and returns once they are on disk.

        Call it while `locked`.
        """
        self._keep_up_with_replacement()
        numbered = enumerate(frames, start=len(self.index))
        data = b"".join(pack(frame, record) for record, frame in numbered)
        self._check_writable(len(frames), len(data))
        try:
            self._set_cut_record_aside()
            with self._format_raised():
                self._write_at(self.index.end, data)
        except OSError as error:
            raise Refusal(
                f"not done, because the save cannot be written: {error.strerror}"
            ) from None
        for frame in frames:
            self.index.add(frame)
        self.size = self.index.end
        self._modified = os.fstat(self._descriptor).st_mtime_ns
        self._last_prefix = self._stored_last_prefix()

    def _write_at(self, offset: int, data: bytes) -> None:
        try:
            os.lseek(self._descriptor, offset, os.SEEK_SET)
            while data:
                data = data[os.write(self._descriptor, data) :]
            sync(self._descriptor)
        except OSError:
            with suppress(OSError):
                os.ftruncate(self._descriptor, self.index.end)
            raise

    def _set_cut_record_aside(self) -> None:
        """Moves an incomplete last record into a file of its own."""
        end = self.index.end
        if self.size > end:
            # The save's own name may leave no room for a suffix.
            aside = self.path.with_name(f"{self.path.name[:50]}.cut-{time.time_ns()}")
            starts = range(end, self.size, _BLOCK)
            write_new(aside, (self._read_at(start, _BLOCK) for start in starts))
            os.ftruncate(self._descriptor, end)

    @contextmanager
    def _format_raised(self) -> Iterator[None]:
        """Raises the header's format before a write, and restores it if that fails.

        The header goes first so that an older release refuses the save as newer, and
        never reports the new records as damage.
        """
        header = self.index.frame(0)
        present = pack(header._replace(body=in_present_format(header.body)), 0)
        stored = self._read_at(0, self.index.offsets[1])
        if stored == present:
            yield
            return
        if len(stored) != len(present):
            raise BadFile(self.path, "has a header of its own: play a copy of it")
        # Only the first sector changes, which a disk writes whole or not at all.
        self._write_at(0, present)
        try:
            yield
        except OSError:
            self._write_at(0, stored)
            raise


def _identity_in(file: BinaryIO) -> str:
    file.seek(0)
    for frame in read_frames(file, 0, MAX_BODY):
        return read_header(frame.body).identity
    return ""


def fight_identity(path: Path) -> str:
    """An id that stays the same through play and copying, or "" if it is unreadable."""
    with (
        suppress(OSError, BadFrame, Refusal, *UNREADABLE),
        open(os.open(path, os.O_RDONLY | RAW_BYTES), "rb") as file,
    ):
        with suppress(PermissionError):  # on an SMB mount, a writer has the lock
            return _identity_in(file)
        with lock_open(file.fileno(), path, patience=LOCK_PATIENCE, shared=True):
            return _identity_in(file)
    return ""
