"""Writes private files and folders whole, and refuses in words if that fails."""

import os
from collections.abc import Iterable
from pathlib import Path

from tracker.core.errors import BadFile, Inaccessible
from tracker.operating_system.files import (
    RAW_BYTES,
    file_name_fault,
    replace_bytes,
    sync_folder,
    write_and_sync,
)


def make_folder(folder: Path) -> None:
    """Creates a private folder, and any missing folders above it."""
    try:
        for step in (*reversed(folder.parents), folder):
            if not step.is_dir():
                step.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Inaccessible("create the folder", folder, error.strerror) from None


def write_new(path: Path, chunks: Iterable[bytes]) -> None:
    """Creates a file, or leaves none if writing fails. An existing file is refused."""
    fault = file_name_fault(path.name)
    if fault:
        raise Inaccessible("create", path, fault)
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | RAW_BYTES
        descriptor = os.open(path, flags, 0o600)
    except FileExistsError:
        raise BadFile(path, "already exists: choose another name") from None
    except OSError as error:
        raise Inaccessible("create", path, error.strerror) from None
    try:
        try:
            write_and_sync(descriptor, chunks)
        finally:
            os.close(descriptor)
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError):
            raise Inaccessible("write", path, error.strerror) from None
        raise
    sync_folder(path.parent)


def replace_file(path: Path, text: str) -> None:
    """Writes a text file so that a crash leaves either the old text or the new."""
    make_folder(path.parent)
    try:
        replace_bytes(path, text.encode())
    except OSError as error:
        raise Inaccessible("write", path, error.strerror) from None
