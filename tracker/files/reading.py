"""Users' files as text."""

import sys
from pathlib import Path
from typing import Any

from tracker.core.errors import MAX_IMPORT_BYTES, Refusal
from tracker.files.located import read_located


def as_text(data: bytes) -> str:
    from bs4 import UnicodeDammit

    text = (
        UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
        if data
        else ""
    )
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path | str) -> str:
    """`-` is standard input."""
    try:
        with open(
            sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-"
        ) as file:
            data = file.read(MAX_IMPORT_BYTES + 1)
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_IMPORT_BYTES:
        raise Refusal(f"{path} is past the limit of 1 MB for a file: split it")
    return as_text(data)


def read_toml(path: Path) -> dict[str, Any]:
    """Settings or a theme, with keys in lower case.

    These are read at every start, and `as_text` would add a tenth to it, so they must be UTF-8, as TOML itself says.
    """
    try:
        return read_located(read_utf8(path)).tables
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None


def read_utf8(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_IMPORT_BYTES + 1)
    except OSError as error:
        raise Refusal(f"it cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Refusal(
            "it is not UTF-8 text, which TOML must be: save it as UTF-8"
        ) from None
    if len(text) > MAX_IMPORT_BYTES:
        raise Refusal("it is past the limit of 1 MB for a file")
    return text
