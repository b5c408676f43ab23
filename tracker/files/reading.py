"""Users' files as text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tracker.core.errors import BadFile, Inaccessible, Refusal
from tracker.core.limits import MAX_IMPORT_BYTES
from tracker.core.text import clean
from tracker.files.toml_document import read_document

STANDARD_INPUT = "-"


def _read_bytes(path: Path | str) -> bytes:
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_IMPORT_BYTES + 1)
    with open(path, "rb") as file:
        return file.read(MAX_IMPORT_BYTES + 1)


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from bs4 import UnicodeDammit  # too slow to load at every start

        dammit = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        return dammit.unicode_markup or ""


def read_text(path: Path | str) -> str:
    """Raises `BadFile`."""
    try:
        data = _read_bytes(path)
    except OSError as error:
        raise Inaccessible("read", path, error.strerror) from None
    if len(data) > MAX_IMPORT_BYTES:
        raise BadFile(path, "is past the limit of 1 MB for a file: split it")
    return _decoded(data).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def naming(source: Path | str) -> Iterator[None]:
    """Puts the name of a file or a paste before any refusal that lacks one."""
    try:
        yield
    except BadFile:
        raise
    except Refusal as refusal:
        raise BadFile(source, refusal, clean(f"{source}: {refusal}")) from None


def read_toml(path: Path) -> dict[str, Any]:
    """Settings or a theme, with keys in lower case."""
    with naming(path):
        return read_document(read_text(path)).tables
