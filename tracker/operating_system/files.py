"""Naming, syncing, replacing and locking files, on every system.

Every atomic replacement in the program goes through `replacing`. Every lock between
processes is `flock` on Unix, and a lock on one byte on Windows.

On a Linux SMB mount `flock` is mandatory. While one descriptor has an exclusive lock,
any other gets PermissionError from a read or a write, even in the same process. So read
and write a locked file only through the descriptor that has the lock.
"""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from tracker.operating_system import WINDOWS

if sys.platform == "win32":
    import msvcrt

    # Without O_BINARY, Windows rewrites line ends and stops reading at Ctrl+Z.
    RAW_BYTES = os.O_BINARY
    NO_LINKS = 0
else:
    import fcntl

    # Without O_NONBLOCK, opening what turns out to be a pipe would wait for ever.
    RAW_BYTES = os.O_NONBLOCK
    NO_LINKS = os.O_NOFOLLOW

_RETRY_SECONDS = 0.001
# A patience is the longest wait, in seconds.
_READER_PATIENCE = 2.0  # for a reader to close a file, on Windows
_REPLACER_PATIENCE = 0.1  # for a replacement to finish, on Windows
_PROBE_PATIENCE = 1.0  # for `is_held`, which takes a lock for a moment
_BYTE_NOBODY_READS = 2**30
_NOT_IN_WINDOWS_NAMES = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?")

_Result = TypeVar("_Result")


def file_name_fault(name: str) -> str:
    """The reason why this system forbids a file name, or "" if it is allowed."""
    if not WINDOWS:
        return ""
    forbidden = _NOT_IN_WINDOWS_NAMES.search(name)
    if forbidden:
        return f"Windows does not allow {forbidden[0]} in a file's name"
    if _WINDOWS_DEVICES.fullmatch(name):
        return "Windows keeps that name for a device"
    return ""


def sync(descriptor: int) -> None:
    """Waits until everything written to the file is on the disk."""
    if sys.platform == "darwin":
        # On macOS, fsync stops at the drive's cache. F_FULLFSYNC may be unsupported.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def write_and_sync(descriptor: int, chunks: Iterable[bytes]) -> None:
    with open(descriptor, "wb", closefd=False) as file:
        file.writelines(chunks)
    sync(descriptor)


def sync_folder(folder: Path) -> None:
    """Makes a new name outlast a power cut, where the system can promise that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


# Replacing


def _once_free(use: Callable[[], _Result], patience: float) -> _Result:
    """Retries `use` on Windows, where an open file cannot be replaced or removed."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return use()
        except PermissionError:
            if not WINDOWS or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)


@contextmanager
def replacing(path: Path, folder: int | None = None) -> Iterator[tuple[int, Path]]:
    """Gives the descriptor and path of a new private file, which then replaces `path`.

    A reader sees all of the old contents or all of the new. If the block raises, the
    old file stays. With `folder`, both paths are relative to that descriptor.
    """
    new = path.parent / f".new-{secrets.token_hex(8)}"
    # A shared lock, which an SMB mount may need, takes a descriptor that can read.
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL | RAW_BYTES
    descriptor = os.open(new, flags, 0o600, dir_fd=folder)
    try:
        try:
            yield descriptor, new
        finally:
            os.close(descriptor)  # Windows cannot rename an open file
        _once_free(
            lambda: os.replace(new, path, src_dir_fd=folder, dst_dir_fd=folder),
            _READER_PATIENCE,
        )
    except BaseException:
        with suppress(OSError):
            os.unlink(new, dir_fd=folder)
        raise


def replace_bytes(path: Path, data: bytes, *, access_of: Path | None = None) -> None:
    """Replaces a file so that a crash leaves either the old contents or the new.

    The file is private, unless it takes the group and permissions of `access_of`.
    """
    with replacing(path) as (descriptor, new):
        write_and_sync(descriptor, [data])
        if access_of:
            group = access_of.stat().st_gid
            if new.stat().st_gid != group:
                shutil.chown(new, group=group)
            shutil.copymode(access_of, new)


def name_unless_taken(new: Path, path: Path) -> None:
    """Gives the file `new` the name `path`. Raises FileExistsError if that is taken."""
    try:
        os.link(new, path)
    except OSError:  # the name is taken, or the file system has no links, as FAT
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        os.replace(new, path)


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
    """Makes a file public. On Windows it already has its folder's permissions."""
    if sys.platform != "win32":
        os.fchmod(descriptor, 0o644)


class HeldFolder:
    """An open folder, reached through no symbolic link.

    On Unix, nobody can redirect it by putting a link in its place later. Open a file in
    it with `os.open(folder.entry(name), dir_fd=folder.descriptor)`.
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


# Locking


def _try_lock(descriptor: int, *, shared: bool, byte: int = 0) -> bool:
    """Takes the lock, or returns False if it is taken. Windows has no shared locks."""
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
        time.sleep(_RETRY_SECONDS)


@contextmanager
def lock_open(
    descriptor: int, path: Path, *, patience: float, shared: bool = False
) -> Iterator[None]:
    """Locks the file at `path`, which is already open as `descriptor`.

    Raises TimeoutError if the lock stays taken for more than `patience` seconds.
    """
    with ExitStack() as held:
        if WINDOWS:  # where a lock keeps readers out, a file beside this one is locked
            beside = path.with_name(f".{path.name}.lock")
            descriptor = held.enter_context(beside.open("ab")).fileno()
        _await_lock(descriptor, patience, shared=shared)
        held.callback(_unlock, descriptor)
        yield


@contextmanager
def lock(path: Path, *, patience: float) -> Iterator[BinaryIO]:
    """Opens a private file, creating it if need be, and locks it with `lock_open`."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | RAW_BYTES, 0o600)
    with (
        open(descriptor, "r+b", buffering=0) as file,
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
        except PermissionError:  # on an SMB mount, only a shared lock lets others read
            _unlock(descriptor)
            _await_lock(descriptor, _PROBE_PATIENCE, shared=True)


def is_held(descriptor: int) -> bool:
    """Whether the process that called `write_and_hold` on a file still has it open.

    The check may leave a lock on `descriptor`, so close it straight afterwards.
    """
    if not _try_lock(descriptor, shared=True, byte=_BYTE_NOBODY_READS):
        return True
    if WINDOWS:
        return False
    _unlock(descriptor)
    try:
        return not _try_lock(descriptor, shared=False)
    except OSError:  # NFS gives a reader no exclusive lock
        return False
