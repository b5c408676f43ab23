"""One record on disk: `[check, size, crc, kind, parent, number, body]`, in msgpack of a fixed width.

The fixed width lets a whole file be checked and indexed without decoding any body.
"""

import struct
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple
from zlib import crc32

import msgpack

from tracker.core.errors import Refusal

HEADER, ENTRY, REVISION, CORRECTION, UNDO, REDO, SNAPSHOT = b"HEVCURS"
MAX_BODY = 4 * 1024 * 1024
MAX_RECORDS = 1_000_000
_MAX_CONTAINERS = 400_000
_MAX_LIST = 100_000

_LEAD = struct.Struct(">2sI")
_LINKS = struct.Struct(">BIBIBBBIBI")
_MAGIC = b"\x97\xce"
PREFIX = _LEAD.size + _LINKS.size


class Frame(NamedTuple):
    kind: int
    parent: int
    number: int
    body: bytes


class BadFrame(Exception):
    """The bytes are all there, and wrong."""


def pack(frame: Frame, index: int) -> bytes:
    links = _LINKS.pack(
        0xCE,
        len(frame.body),
        0xCE,
        crc32(frame.body),
        0xA1,
        frame.kind,
        0xCE,
        frame.parent,
        0xCE,
        frame.number,
    )
    # Seeding the check with the record's place also catches records that were dropped or swapped.
    return _LEAD.pack(_MAGIC, crc32(links, index)) + links + frame.body


def read_frames(file: BinaryIO, index: int) -> Iterator[Frame]:
    """Each whole record from here on. It stops quietly at one that is cut short."""
    while len(prefix := file.read(PREFIX)) == PREFIX:
        magic, check = _LEAD.unpack_from(prefix)
        _, size, _, crc, _, kind, _, parent, _, number = _LINKS.unpack_from(
            prefix, _LEAD.size
        )
        if (
            magic != _MAGIC
            or check != crc32(prefix[_LEAD.size :], index)
            or size > MAX_BODY
        ):
            if not any(prefix) and _only_zeros(file):
                return  # a power cut can leave a file longer than what was written to it
            raise BadFrame
        body = file.read(size)
        if len(body) < size:
            return
        if crc32(body) != crc:
            raise BadFrame
        yield Frame(kind, parent, number, body)
        index += 1


def _only_zeros(file: BinaryIO) -> bool:
    return not any(block.strip(b"\0") for block in iter(lambda: file.read(2**20), b""))


def encode(value: Any) -> bytes:
    """Refuses whatever could not be read back."""
    try:
        body = msgpack.packb(value)
    except (OverflowError, UnicodeError):
        raise Refusal(
            "not done: a save cannot hold a number that large, or text that is not UTF-8"
        ) from None
    if len(body) > MAX_BODY or (len(body) > _MAX_LIST and not _decodes(body)):
        limit = f"{MAX_BODY // 2**20} MB and {_MAX_CONTAINERS:,} parts"
        raise Refusal(f"one entry is limited to {limit} in the save: do it in several")
    return body


def _decodes(body: bytes) -> bool:
    try:
        decode(body)
    except ValueError:
        return False
    return True


def decode(body: bytes) -> Any:
    """Raises ValueError for anything but plain, modest data."""
    containers = 0

    def counted(container: Any) -> Any:
        nonlocal containers
        if (containers := containers + 1) > _MAX_CONTAINERS:
            raise ValueError("too many lists and maps")
        return container

    # A list or map takes one byte on disk and sixty in memory, so a big record's are counted.
    hook = counted if len(body) > _MAX_CONTAINERS else None
    return msgpack.unpackb(
        body,
        object_hook=hook,
        list_hook=hook,
        max_ext_len=0,
        max_bin_len=0,
        max_array_len=_MAX_LIST,
    )
