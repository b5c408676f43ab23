"""JOINED: say what this module is."""

import struct
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple
from zlib import crc32

import msgpack

from tracker.core.errors import Refusal
from tracker.store.old_data import LAST_REVISED_ENTRY, REVISED_ENTRY

# JOINED store.frames: One record on disk: `[check, size, crc, kind, parent, number,
# body]`, in msgpack.
#
# All but the body has a fixed width, so a file is checked and indexed without decoding.


HEADER = ord("H")
ENTRY = ord("E")
TALK = ord("T")
BUNDLE = ord("B")
FORK = ord("F")
UNDO = ord("U")
REDO = ord("R")
SNAPSHOT = ord("S")
MARK = ord("M")

CORRECTIONS = (FORK, LAST_REVISED_ENTRY)  # the record that completes a correction
PROVISIONAL = (BUNDLE, REVISED_ENTRY)  # ignored until their correction is complete
PLAYS = (ENTRY, *CORRECTIONS)  # what an undo takes back
NUMBERED = (*PLAYS, TALK, REVISED_ENTRY)  # the kinds that hold entries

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


# JOINED store.bodies: Plain data to bytes and back, within limits that keep a
# stranger's save harmless.


# Whatever reading a body that has the right checksum and the wrong contents may raise.
UNREADABLE = (
    BadFrame,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    RecursionError,
    zlib.error,
)

_BEST_COMPRESSION = 1032
_COMPRESSED = "zlib"
_COMPRESSED_START = b"\x81" + msgpack.packb(_COMPRESSED)


class Limits(NamedTuple):
    size: int
    containers: int
    list_length: int


PLAIN = Limits(size=MAX_BODY, containers=400_000, list_length=100_000)
EXPANDED = Limits(size=32 * 1024 * 1024, containers=2_000_000, list_length=1_000_000)


def encode(value: object, limits: Limits = PLAIN) -> bytes:
    try:
        body = msgpack.packb(value)
    except (OverflowError, UnicodeError, TypeError, ValueError):
        raise Refusal(
            "not done: a save cannot hold a number that large, "
            "or text that is not UTF-8"
        ) from None
    if len(body) > limits.size:
        raise too_big()
    return body


def too_big() -> Refusal:
    limit = f"{PLAIN.size // 2**20} MB and {PLAIN.containers:,} parts"
    return Refusal(f"one entry is limited to {limit} in the save: do it in several")


def decode(body: bytes, limits: Limits = PLAIN) -> Any:
    """Raises ValueError for anything but plain, modest data."""
    containers = 0

    def counted(container: object) -> object:
        nonlocal containers
        containers += 1
        if containers > limits.containers:
            raise ValueError("too many lists and maps")
        return container

    # A list or map can take one byte on disk, and takes sixty in memory.
    hook = counted if len(body) > limits.containers else None
    return msgpack.unpackb(
        body,
        object_hook=hook,
        list_hook=hook,
        max_ext_len=0,
        max_bin_len=0,
        max_array_len=limits.list_length,
    )


def compress(body: bytes) -> bytes:
    return encode({_COMPRESSED: zlib.compress(body)})


def expand(body: bytes) -> bytes:
    """The body that `compress` was given. One that is not compressed is its own."""
    if not body.startswith(_COMPRESSED_START):
        return body
    wrapper = msgpack.unpackb(body, max_array_len=0, max_map_len=1)
    stream = zlib.decompressobj()
    expanded = stream.decompress(wrapper[_COMPRESSED], EXPANDED.size)
    if not stream.eof:
        raise ValueError("cut short, or too big")
    return expanded


def weight(body: bytes) -> int:
    """The most bytes that it can stand for."""
    if body.startswith(_COMPRESSED_START):
        return len(body) * _BEST_COMPRESSION
    return len(body)


def bundle(bodies: list[bytes]) -> bytes:
    """Several bodies as one. They are much alike, so together they compress well."""
    return compress(encode(bodies, EXPANDED))


def unbundle(body: bytes, most: int) -> list[bytes]:
    bodies = msgpack.unpackb(expand(body), max_array_len=most, max_map_len=0)
    if not all(type(inner) is bytes for inner in bodies):
        raise ValueError("a bundle holds only bodies")
    return list(bodies)
