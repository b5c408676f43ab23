"""Users' files as text."""

import sys
import tomllib
from pathlib import Path
from typing import Any

from tracker.core.errors import MAX_IMPORT_BYTES, Refusal


def as_text(data: bytes) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data else ""
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path | str) -> str:
    """`-` is standard input."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(MAX_IMPORT_BYTES + 1)
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_IMPORT_BYTES:
        raise Refusal(f"{path} is past the limit of 1 MB for a file: split it")
    return as_text(data)


def _lowered(value: Any) -> Any:
    if isinstance(value, list):
        return [_lowered(item) for item in value]
    if not isinstance(value, dict):
        return value
    lowered = {key.lower(): _lowered(item) for key, item in value.items()}
    if len(lowered) < len(value):
        raise ValueError("a key is given twice, in different letter case")
    return lowered


def read_toml(path: Path) -> dict[str, Any]:
    """A small TOML file, with its keys in lower case."""
    try:
        tables: dict[str, Any] = _lowered(tomllib.loads(read_text(path)))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path}: {error}") from None
    return tables
