"""Reads and writes saves from docs/save-format.md alone, and adds rare records."""

import struct
from zlib import crc32

import msgpack

from tracker.core.commands import Command
from tracker.core.text import say
from tracker.engine.entry import Entry
from tracker.store.save import PostMark


def read_records(path):
    """Each as `[kind, parent, number, body]`."""
    with path.open("rb") as file:
        return [record[3:] for record in msgpack.Unpacker(file)]


def _uint32(number):
    return struct.pack(">BI", 0xCE, number)


def write_records(path, records):
    """A body of bytes is written as it is."""
    with path.open("wb") as file:
        for index, (kind, parent, number, body) in enumerate(records):
            if not isinstance(body, bytes):
                body = msgpack.packb(body)
            links = (
                _uint32(len(body))
                + _uint32(crc32(body))
                + msgpack.packb(kind)
                + _uint32(parent)
                + _uint32(number)
            )
            file.write(b"\x97" + _uint32(crc32(links, index)) + links + body)


def talk(fight, text):
    """Adds an entry as a seated player's talk."""
    with fight.locked():
        entry = Entry(
            number=fight.last_number + 1,
            command=Command("log", {"text": text}),
            sentences=(say(text),),
            round=fight.state.round,
            seat="ann",
        )
        fight.add(entry, fight.state, talk=True)


def mark(fight):
    with fight.locked():
        fight.save.set_mark(PostMark(fight.head, "md"), by="")


def log_of(timeline):
    return [timeline.entry(at) for at in range(1, len(timeline) + 1)]
