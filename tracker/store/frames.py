"""One record on disk: `[check, size, crc, kind, parent, number, body]`, in msgpack.

All but the body has a fixed width, so a file is checked and indexed without decoding.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple
from zlib import crc32

HEADER = ord("H")
ENTRY = ord("E")
TALK = ord("T")
BUNDLE = ord("B")
FORK = ord("F")
UNDO = ord("U")
REDO = ord("R")
SNAPSHOT = ord("S")
MARK = ord("M")
# Format 1 wrote a correction as revisions, and then its last entry.
REVISION = ord("V")
CORRECTION = ord("C")

# These count only once the correction that they lead to is whole.
PROVISIONAL = (BUNDLE, REVISION)

MAX_BODY = 4 * 1024 * 1024

_ARRAY_OF_SEVEN = 0x97
_UINT32 = 0xCE
_ONE_LETTER = 0xA1
_MAGIC = bytes([_ARRAY_OF_SEVEN, _UINT32])
_LEAD = struct.Struct(">2sI")
_LINKS = struct.Struct(">" + "BI" + "BI" + "BB" + "BI" + "BI")
_WITHOUT_TYPE_BYTES = struct.Struct(">2sI" + "xI" + "xI" + "xB" + "xI" + "xI")
PREFIX = _LEAD.size + _LINKS.size


class Frame(NamedTuple):
    kind: int
    body: bytes
    parent: int = 0
    number: int = 0


class BadFrame(Exception):
    """The bytes are all there, and wrong."""


def pack(frame: Frame, index: int) -> bytes:
    links = _LINKS.pack(
        *(_UINT32, len(frame.body)),
        *(_UINT32, crc32(frame.body)),
        *(_ONE_LETTER, frame.kind),
        *(_UINT32, frame.parent),
        *(_UINT32, frame.number),
    )
    # Seeding the check with the record's place catches dropped and swapped records.
    return _LEAD.pack(_MAGIC, crc32(links, index)) + links + frame.body


def read_frames(file: BinaryIO, index: int, room: int) -> Iterator[Frame]:
    """Each whole record in the next `room` bytes. A cut one ends them quietly."""
    while room >= PREFIX:
        prefix = file.read(PREFIX)
        if len(prefix) < PREFIX:
            return
        magic, check, size, crc, kind, parent, number = _WITHOUT_TYPE_BYTES.unpack(
            prefix
        )
        expected = crc32(prefix[_LEAD.size :], index)
        if magic != _MAGIC or check != expected or size > MAX_BODY:
            # A power cut can leave a file longer than what was written to it.
            if not any(prefix) and _only_zeros(file):
                return
            raise BadFrame
        body = file.read(size)
        room -= PREFIX + size
        if len(body) < size or room < 0:
            return
        if crc32(body) != crc:
            raise BadFrame
        yield Frame(kind, body, parent, number)
        index += 1


def _only_zeros(file: BinaryIO) -> bool:
    blocks = iter(lambda: file.read(2**20), b"")
    return not any(block.strip(b"\0") for block in blocks)
