"""The bytes of a save's records. `docs/save-format.md` describes the format.

A record is the msgpack list `[check, size, crc, kind, parent, number, body]`. The first
six values have a fixed width, so a save is checked and indexed without decoding a body.
Bodies are decoded within limits, so that a stranger's save cannot exhaust the memory.
"""

import secrets
import struct
import time
import zlib
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, Literal, NamedTuple
from zlib import crc32

import msgpack
from pydantic import Field

from tracker.core.errors import Refusal
from tracker.core.system import RuleSystem
from tracker.core.values import Frozen
from tracker.store.old_data import LAST_REVISED_ENTRY, REVISED_ENTRY

# The kinds of record.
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
    """One record, without its checksums. `parent` is an earlier record's place."""

    kind: int
    body: bytes
    parent: int = 0
    number: int = 0


class BadFrame(Exception):
    """A complete record has a wrong checksum, kind, parent or number."""


def pack(frame: Frame, index: int) -> bytes:
    """The bytes of the record at place `index` in its file."""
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
    """Yields each record in the next `room` bytes, and ignores a cut one at the end."""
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


# Bodies

# The errors that a body with a right checksum and wrong contents may raise when read.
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

_BEST_COMPRESSION = 1032  # the highest ratio that zlib can reach
_COMPRESSED = "zlib"
_COMPRESSED_START = b"\x81" + msgpack.packb(_COMPRESSED)


class Limits(NamedTuple):
    """The most that one body may hold. `containers` counts its lists and maps."""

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
    """Reads a body as plain data. Raises ValueError if it goes past `limits`."""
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
    """Reverses `compress`. A body that is not compressed is returned as it is."""
    if not body.startswith(_COMPRESSED_START):
        return body
    wrapper = msgpack.unpackb(body, max_array_len=0, max_map_len=1)
    stream = zlib.decompressobj()
    expanded = stream.decompress(wrapper[_COMPRESSED], EXPANDED.size)
    if not stream.eof:
        raise ValueError("cut short, or too big")
    return expanded


def largest_expansion(body: bytes) -> int:
    """The most bytes that a body can expand to."""
    if body.startswith(_COMPRESSED_START):
        return len(body) * _BEST_COMPRESSION
    return len(body)


def bundle(bodies: list[bytes]) -> bytes:
    """Packs several bodies into one. Similar entries compress well together."""
    return compress(encode(bodies, EXPANDED))


def unbundle(body: bytes, most: int) -> list[bytes]:
    bodies = msgpack.unpackb(expand(body), max_array_len=most, max_map_len=0)
    if not all(type(inner) is bytes for inner in bodies):
        raise ValueError("a bundle holds only bodies")
    return list(bodies)


# The first record, which says what wrote the save


FORMAT = 3
_LAST_TIMESTAMP = 2**35 - 1

Timestamp = Annotated[int, Field(ge=0, le=_LAST_TIMESTAMP)]


class Header(Frozen):
    tracker: Literal["fight"] = "fight"
    format: Annotated[int, Field(ge=1)] = FORMAT
    system: Annotated[str, Field(max_length=80)]
    system_version: int
    seed: int
    created: Timestamp
    rules: dict[str, str] = {}
    id: Annotated[str, Field(max_length=80)] = ""  # random; releases to 1.1 wrote none

    @property
    def identity(self) -> str:
        """Tells the fight from others. It lasts through play, renaming and copying."""
        return self.id or f"{self.created}-{crc32(str(self.seed).encode())}"


def timestamp(seconds: float) -> int:
    """Unix seconds, clamped to what a save can hold, in case the clock is wrong."""
    return max(0, min(int(seconds), _LAST_TIMESTAMP))


def now() -> int:
    return timestamp(time.time())


def newer(what: str) -> Refusal:
    """The refusal for a save from a later version of tracker or of a game."""
    return Refusal(
        f"this fight was saved by a newer version of {what}: upgrade to open it"
    )


def new_header(
    system: RuleSystem[Any], seed: int | None, rules: dict[str, str]
) -> Header:
    return Header(
        system=system.name,
        system_version=system.version,
        seed=secrets.randbits(63) if seed is None else seed,
        created=now(),
        rules=rules,
        id=secrets.token_hex(8),
    )


def read_header(body: bytes) -> Header:
    fields = decode(body)
    if type(fields.get("format")) is int and fields["format"] > FORMAT:
        raise newer("tracker")
    return Header.model_validate(fields)


def in_present_format(body: bytes) -> bytes:
    """A header's body with `format` raised to today's. Only that one byte changes."""
    return encode(decode(body) | {"format": FORMAT})


def same_fight(body: bytes, other: bytes) -> bool:
    """Whether two header bodies are equal apart from their format."""
    try:
        return in_present_format(body) == in_present_format(other)
    except UNREADABLE:
        return False
