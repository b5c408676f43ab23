"""Plain data to bytes and back, within limits that keep a stranger's save harmless."""

import zlib
from typing import Any, NamedTuple

import msgpack

from tracker.core.errors import Refusal
from tracker.store.frames import MAX_BODY, BadFrame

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
