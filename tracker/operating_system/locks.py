"""Locks on files, between processes.

Importing portalocker takes a tenth of the start-up, so it waits until needed.
"""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracker.lean_import import import_without
from tracker.operating_system import WINDOWS

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_POLL_SECONDS = 0.001
_BYTE_NOBODY_READS = 2**30


def prepare_locks() -> None:
    import_without("portalocker", unused="portalocker.redis")  # half a megabyte


@contextmanager
def lock(path: Path, *, patience: float, shared: bool = False) -> Iterator[None]:
    """Locks an existing file. Raises TimeoutError if another holds it for too long."""
    import portalocker

    flags = portalocker.LockFlags
    if WINDOWS:
        # A lock there is mandatory, so one on the file itself would stop its readers.
        held = portalocker.Lock(path.with_name(f".{path.name}.lock"), "ab")
    elif shared:
        held = portalocker.Lock(path, "rb", flags=flags.SHARED | flags.NON_BLOCKING)
    else:
        held = portalocker.Lock(path, "rb+")
    try:
        held.acquire(timeout=patience, check_interval=_POLL_SECONDS)
    except portalocker.AlreadyLocked:
        raise TimeoutError from None
    except portalocker.LockException:
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK)) from None
    try:
        yield
    finally:
        held.release()


def _try_lock(descriptor: int, *, shared: bool) -> bool:
    """Not portalocker's, which on Windows would keep the file from being read."""
    try:
        if sys.platform == "win32":
            os.lseek(descriptor, _BYTE_NOBODY_READS, os.SEEK_SET)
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


def hold(descriptor: int) -> None:
    """Marks a new file as in use, until it is closed or this process ends."""
    _try_lock(descriptor, shared=False)


def is_held(descriptor: int) -> bool:
    """Whether a living process holds the file. Close the descriptor straight after."""
    return not _try_lock(descriptor, shared=True)
