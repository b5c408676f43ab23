"""Reads and writes saves from the description in docs/save-format.md alone, without the store."""

import struct
from zlib import crc32

import msgpack


def read_records(path):
    """Each as `[kind, parent, number, body]`."""
    with path.open("rb") as file:
        return [record[3:] for record in msgpack.Unpacker(file)]


def uint32(number):
    return struct.pack(">BI", 0xCE, number)


def write_records(path, records):
    """A body of bytes is written as it is."""
    with path.open("wb") as file:
        for index, (kind, parent, number, body) in enumerate(records):
            body = body if isinstance(body, bytes) else msgpack.packb(body)
            links = (
                uint32(len(body))
                + uint32(crc32(body))
                + msgpack.packb(kind)
                + uint32(parent)
                + uint32(number)
            )
            file.write(b"\x97" + uint32(crc32(links, index)) + links + body)
