"""JOINED: say what this module is."""

import errno
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from tracker.operating_system import WINDOWS

# JOINED operating_system.files: Naming, opening, syncing and replacing files.


if sys.platform == "win32":
    # Without O_BINARY, Windows rewrites line ends and stops reading at Ctrl+Z.
    RAW_BYTES = os.O_BINARY
    NO_LINKS = 0
else:
    import fcntl

    # Without O_NONBLOCK, opening what turns out to be a pipe would wait for ever.
    RAW_BYTES = os.O_NONBLOCK
    NO_LINKS = os.O_NOFOLLOW

_RETRY_SECONDS = 0.001
_READER_PATIENCE = 2.0
_REPLACER_PATIENCE = 0.1
_NOT_IN_WINDOWS_NAMES = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?")

_Result = TypeVar("_Result")


def file_name_fault(name: str) -> str:
    """Why this system cannot give a file that name, if it cannot."""
    if not WINDOWS:
        return ""
    forbidden = _NOT_IN_WINDOWS_NAMES.search(name)
    if forbidden:
        return f"Windows does not allow {forbidden[0]} in a file's name"
    if _WINDOWS_DEVICES.fullmatch(name):
        return "Windows keeps that name for a device"
    return ""


def sync(descriptor: int) -> None:
    """Returns once what was written is on the disk."""
    if sys.platform == "darwin":
        # There fsync stops at the drive's cache. Not every file system can do better.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Makes a new name outlast a power cut, where the system can promise that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def _once_free(use: Callable[[], _Result], patience: float) -> _Result:
    """On Windows, reading a file and replacing or removing it shut each other out."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return use()
        except PermissionError:
            if not WINDOWS or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)


def replace(new: str | Path, old: str | Path, folder: int | None = None) -> None:
    _once_free(
        lambda: os.replace(new, old, src_dir_fd=folder, dst_dir_fd=folder),
        _READER_PATIENCE,
    )


def remove(path: Path) -> None:
    _once_free(lambda: path.unlink(missing_ok=True), _READER_PATIENCE)


def read_replaceable(path: Path, limit: int = -1) -> bytes:
    """Reads a file that another program may be replacing at this moment."""
    flags = os.O_RDONLY | RAW_BYTES
    descriptor = _once_free(lambda: os.open(path, flags), _REPLACER_PATIENCE)
    try:
        with open(descriptor, "rb", closefd=False) as file:
            return file.read(limit) or b""
    finally:
        os.close(descriptor)


def let_all_read(descriptor: int) -> None:
    """On Windows a file has its folder's permissions already."""
    if sys.platform != "win32":
        os.fchmod(descriptor, 0o644)


class HeldFolder:
    """A folder reached through no symbolic link, which on Unix none can later replace.

    Reach a file in it as `os.open(folder.entry(name), dir_fd=folder.descriptor)`.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self.descriptor: int | None = None
        if sys.platform == "win32":
            self._path.stat()
            if any(step.is_symlink() for step in (self._path, *self._path.parents)):
                raise OSError(errno.ELOOP, "It is behind a symbolic link")
            return
        flags = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | NO_LINKS
        descriptor = os.open("/", flags)
        for part in self._path.parts[1:]:
            outer = descriptor
            try:
                descriptor = os.open(part, flags, dir_fd=outer)
            finally:
                os.close(outer)
        self.descriptor = descriptor

    def entry(self, name: str) -> str | Path:
        return self._path / name if self.descriptor is None else name

    def close(self) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)
            self.descriptor = None


# JOINED operating_system.locks: Locks on files, between processes: `flock` on Unix, and
# one byte on Windows.
#
# On a Linux SMB mount `flock` is mandatory. While one descriptor has an exclusive lock,
# any other gets PermissionError from a read or a write, even in the same process. So a
# locked file is read and written only through the descriptor that has the lock.


if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_POLL_SECONDS = 0.001
_PROBE_PATIENCE = 1.0  # `is_held` has a lock for a moment only
_BYTE_NOBODY_READS = 2**30


def _try_lock(descriptor: int, *, shared: bool, byte: int = 0) -> bool:
    """False if another descriptor has the lock. Windows has no shared locks."""
    try:
        if sys.platform == "win32":
            os.lseek(descriptor, byte, os.SEEK_SET)
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            finally:
                os.lseek(descriptor, 0, os.SEEK_SET)
        else:
            kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _unlock(descriptor: int) -> None:
    with suppress(OSError):  # closing the file frees the lock anyway
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_UN)


def _await_lock(descriptor: int, patience: float, *, shared: bool) -> None:
    deadline = time.monotonic() + patience
    while not _try_lock(descriptor, shared=shared):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(_POLL_SECONDS)


@contextmanager
def _lock_target(descriptor: int, path: Path) -> Iterator[int]:
    """On Windows a lock would stop the file's readers, so it is on a file beside it."""
    if WINDOWS:
        with path.with_name(f".{path.name}.lock").open("ab") as beside:
            yield beside.fileno()
    else:
        yield descriptor


@contextmanager
def lock_open(
    descriptor: int, path: Path, *, patience: float, shared: bool = False
) -> Iterator[None]:
    """Locks the file at `path`, which is open as `descriptor`.

    Raises TimeoutError if another has the lock for more than `patience` seconds.
    """
    with _lock_target(descriptor, path) as target:
        _await_lock(target, patience, shared=shared)
        try:
            yield
        finally:
            _unlock(target)


@contextmanager
def lock(path: Path, *, patience: float) -> Iterator[BinaryIO]:
    """Opens and locks an existing file, and gives it to read and write."""
    with (
        path.open("r+b", buffering=0) as file,
        lock_open(file.fileno(), path, patience=patience),
    ):
        yield file


def write_and_hold(descriptor: int, data: bytes, reopen: Callable[[], int]) -> None:
    """Fills a new file, and marks it as in use until it is closed or this process ends.

    Others can still read the file. `reopen` opens it as they would.
    """
    with suppress(OSError):  # a file system without locks
        _try_lock(descriptor, shared=False, byte=_BYTE_NOBODY_READS)
    with open(descriptor, "wb", closefd=False) as file:
        file.write(data)
    with open(reopen(), "rb", buffering=0) as as_others:
        try:
            as_others.read(1)
        except PermissionError:  # an SMB mount, where only a shared lock lets them
            _unlock(descriptor)
            _await_lock(descriptor, _PROBE_PATIENCE, shared=True)


def is_held(descriptor: int) -> bool:
    """Whether a living process holds the file. Close the descriptor straight after."""
    if not _try_lock(descriptor, shared=True, byte=_BYTE_NOBODY_READS):
        return True
    if WINDOWS:
        return False
    _unlock(descriptor)
    try:
        return not _try_lock(descriptor, shared=False)
    except OSError:  # NFS gives a reader no exclusive lock
        return False
