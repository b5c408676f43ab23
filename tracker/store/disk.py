"""Making private files and folders so that a crash leaves none of them half done."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tracker.core.errors import BadFile, Inaccessible
from tracker.operating_system.files import (
    RAW_BYTES,
    file_name_fault,
    replace,
    sync,
    sync_folder,
)


def make_folder(folder: Path) -> None:
    """Whatever is made on the way to it is private too."""
    try:
        for step in (*reversed(folder.parents), folder):
            if not step.is_dir():
                step.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Inaccessible("create the folder", folder, error.strerror) from None


def _write_and_close(descriptor: int, chunks: Iterable[bytes]) -> None:
    with open(descriptor, "wb") as file:
        file.writelines(chunks)
        file.flush()
        sync(descriptor)


def write_new(path: Path, chunks: Iterable[bytes]) -> None:
    """Creates a file, all of it or none, and never over another."""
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
        _write_and_close(descriptor, chunks)
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError):
            raise Inaccessible("write", path, error.strerror) from None
        raise
    sync_folder(path.parent)


def replace_file(path: Path, text: str) -> None:
    """A crash leaves either the old text or the new."""
    make_folder(path.parent)
    data = text.encode()
    try:
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".new-")
        try:
            _write_and_close(descriptor, [data])
            replace(temporary, path)
        except OSError:
            os.unlink(temporary)
            raise
    except OSError as error:
        raise Inaccessible("write", path, error.strerror) from None
