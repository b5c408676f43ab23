"""Writes private files and folders whole, and refuses in words if that fails."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tracker.core.errors import BadFile, Inaccessible
from tracker.operating_system.files import (
    RAW_BYTES,
    file_name_fault,
    name_unless_taken,
    replace_bytes,
    sync_folder,
    write_and_sync,
)

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | RAW_BYTES


def make_folder(folder: Path) -> None:
    """Creates a private folder, and any missing folders above it."""
    try:
        for step in (*reversed(folder.parents), folder):
            if not step.is_dir():
                step.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Inaccessible("create the folder", folder, error.strerror) from None


def write_new(path: Path, chunks: Iterable[bytes]) -> None:
    """Creates a whole file or, even in a crash, none. An existing one is refused."""
    fault = file_name_fault(path.name)
    if fault:
        raise Inaccessible("create", path, fault)
    new = path.parent / f".new-{secrets.token_hex(8)}"
    doing = "create"
    try:
        descriptor = os.open(new, _CREATE, 0o600)
        try:
            doing = "write"
            write_and_sync(descriptor, chunks)
        finally:
            os.close(descriptor)
        doing = "create"
        name_unless_taken(new, path)
    except FileExistsError:
        raise BadFile(path, "already exists: choose another name") from None
    except OSError as error:
        raise Inaccessible(doing, path, error.strerror) from None
    finally:
        with suppress(OSError):
            new.unlink()
    sync_folder(path.parent)


def replace_file(path: Path, text: str) -> None:
    """Writes a text file so that a crash leaves either the old text or the new."""
    make_folder(path.parent)
    try:
        replace_bytes(path, text.encode())
    except OSError as error:
        raise Inaccessible("write", path, error.strerror) from None
