"""Safely writes a file that all may read, in a folder that someone else may own."""

import os
import stat
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tracker.core.errors import Refusal
from tracker.operating_system import WINDOWS
from tracker.operating_system.files import (
    NO_LINKS,
    RAW_BYTES,
    HeldFolder,
    file_name_fault,
    is_held,
    let_all_read,
    replacing,
    write_and_hold,
)


def _hold(folder: Path) -> HeldFolder:
    try:
        return HeldFolder(folder)
    except OSError as error:
        real = folder.resolve()
        if real != Path(os.path.abspath(folder)):
            raise Refusal(
                f"{folder} goes through a symbolic link: name {real} instead"
            ) from None
        raise Refusal(f"cannot write a feed in {folder}: {error.strerror}") from None


def is_abandoned(path: Path) -> bool:
    """Whether the process that wrote this file has ended. Always False on Windows."""
    if WINDOWS:
        return False
    try:
        with open(os.open(path, os.O_RDONLY | RAW_BYTES), "rb") as file:
            if is_held(file.fileno()):
                return False
            # A living writer unlocks a file too, once it has replaced that file.
            return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except OSError:
        return False


class PublicFile:
    """A world-readable file that is replaced whole, such as a feed.

    No symbolic link is followed, and an existing file is replaced only if it is empty
    or starts with `signature`.
    """

    def __init__(self, path: Path, *, signature: bytes) -> None:
        fault = file_name_fault(path.name)
        if fault:
            raise Refusal(f"cannot write the feed {path}: {fault}")
        self.path = path
        self._signature = signature
        self._folder = _hold(path.parent)
        self._kept = ExitStack()  # keeps the latest file locked: see `is_abandoned`

    def close(self) -> None:
        self._kept.close()
        self._folder.close()

    def _open(self, name: str, flags: int) -> int:
        flags |= NO_LINKS | RAW_BYTES
        entry = self._folder.entry(name)
        return os.open(entry, flags, mode=0o600, dir_fd=self._folder.descriptor)

    def _refuse_to_replace_another_file(self) -> None:
        entry = self._folder.entry(self.path.name)
        try:
            mode = os.lstat(entry, dir_fd=self._folder.descriptor).st_mode
        except FileNotFoundError:
            return
        if stat.S_ISLNK(mode):
            raise Refusal(
                f"{self.path} is a symbolic link, which a feed never follows: remove it"
            )
        if stat.S_ISREG(mode):
            with open(self._open(self.path.name, os.O_RDONLY), "rb") as file:
                if file.read(len(self._signature)) in (b"", self._signature):
                    return
        raise Refusal(f"{self.path} exists and is not a feed: choose another name")

    def check(self) -> None:
        """Raises now what `replace` would raise. Creates a missing file, empty."""
        try:
            self._refuse_to_replace_another_file()
        except OSError as error:
            raise self._cannot_write(error) from None
        if not self.path.exists():
            self.replace(b"")

    def _cannot_write(self, error: OSError) -> Refusal:
        return Refusal(f"cannot write the feed {self.path}: {error.strerror}")

    def replace(self, data: bytes) -> None:
        """Replaces the contents. A reader gets all of the old or all of the new."""
        folder = self._folder
        target = Path(folder.entry(self.path.name))
        kept = ExitStack()
        try:
            self._refuse_to_replace_another_file()
            with replacing(target, folder.descriptor) as (descriptor, new):
                let_all_read(descriptor)
                write_and_hold(
                    descriptor, data, partial(self._open, new.name, os.O_RDONLY)
                )
                if not WINDOWS:  # Windows cannot rename a file that is open
                    kept.callback(os.close, os.dup(descriptor))
        except OSError as error:
            kept.close()
            raise self._cannot_write(error) from None
        self._kept.close()
        self._kept = kept
