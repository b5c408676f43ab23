"""Naming, opening, syncing and replacing files."""

import errno
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from tracker.operating_system import WINDOWS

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
