"""Reads users' files as text, within the size limit, and names the file in errors."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tracker.core.errors import BadFile, Inaccessible, Refusal, quoted
from tracker.core.limits import MAX_IMPORT_BYTES
from tracker.core.text import clean
from tracker.files.toml_document import read_document

_STANDARD_INPUT = "-"
_USUAL_ENCODING = "cp1252"  # of files that are not Unicode


def read_encoding(name: str) -> str:
    """Returns Python's name for an encoding: `cp1251` for `Windows-1251`."""
    try:
        "".encode(name)  # refuses codecs that are not for text, such as zip
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        examples = "cp1250, cp1251, cp1252 or shift-jis"
        raise Refusal(f"no encoding {quoted(name)}: try {examples}") from None


def read_bytes(path: Path | str, most: int = MAX_IMPORT_BYTES) -> bytes:
    """Reads up to `most` bytes of a file, or of standard input for `-`."""
    try:
        if path == _STANDARD_INPUT:
            data = sys.stdin.buffer.read(most + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(most + 1)
    except OSError as error:
        raise Inaccessible("read", path, error.strerror) from None
    if len(data) > most:
        raise BadFile(
            path, f"is past the limit of {most >> 20} MB for a file: split it"
        )
    return data


def decode(data: bytes, encoding: str = _USUAL_ENCODING) -> tuple[str, str]:
    """Returns the text, and the encoding that was used unless the bytes are Unicode.

    Detectors misread too many short files, so nothing is guessed: after Unicode comes
    `encoding`, and then Latin-1, which accepts any bytes.
    """
    from bs4 import UnicodeDammit  # too slow to load at every start

    dammit = UnicodeDammit(data, user_encodings=["utf-8", encoding, "latin-1"])
    text = (dammit.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n")
    used = dammit.original_encoding or "utf-8"
    return text, "" if used.startswith("utf") else used


def read_text(path: Path | str) -> str:
    """Reads a file as Unicode or else as Windows-1252. Raises `BadFile`."""
    text, _ = decode(read_bytes(path))
    return text


def read_file(
    path: Path | str, encoding: str | None = None, data: bytes | None = None
) -> tuple[str, list[str]]:
    """Returns a file's text, and a remark for the report if it is not Unicode.

    `data` is the file's bytes, if they have been read already.
    """
    wanted = read_encoding(encoding or _USUAL_ENCODING)
    text, used = decode(read_bytes(path) if data is None else data, wanted)
    if not used:
        return text, []
    if encoding and used != wanted:
        raise BadFile(path, f"is neither Unicode nor {wanted}: give another encoding")
    remark = f"{path} is not Unicode, and was read as {used}"
    if not encoding:
        remark += (
            ": if names look wrong, give another encoding, as in --encoding cp1251"
        )
    return text, [clean(remark)]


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
    """Reads a settings or theme file, with its keys in lower case."""
    with naming(path):
        return read_document(read_text(path)).values
