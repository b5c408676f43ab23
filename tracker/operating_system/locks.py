"""Locks on files, between processes: `flock` on Unix, and one byte on Windows.

On a Linux SMB mount `flock` is mandatory. While one descriptor has an exclusive lock,
any other gets PermissionError from a read or a write, even in the same process. So a
locked file is read and written only through the descriptor that has the lock.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tracker.operating_system import WINDOWS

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
