"""The first record of a save, which says what wrote it."""

import secrets
import time
from typing import Annotated, Any, Literal
from zlib import crc32

from pydantic import Field

from tracker.core.errors import Refusal
from tracker.core.system import RuleSystem
from tracker.core.values import Frozen
from tracker.store.records import UNREADABLE, decode, encode

FORMAT = 3
_LAST_MOMENT = 2**35 - 1

Moment = Annotated[int, Field(ge=0, le=_LAST_MOMENT)]


class Header(Frozen):
    tracker: Literal["fight"] = "fight"
    format: Annotated[int, Field(ge=1)] = FORMAT
    system: Annotated[str, Field(max_length=80)]
    system_version: int
    seed: int
    created: Moment
    rules: dict[str, str] = {}
    id: Annotated[str, Field(max_length=80)] = ""  # random; releases to 1.1 wrote none

    @property
    def identity(self) -> str:
        """Tells the fight from others. It lasts through play, renaming and copying."""
        return self.id or f"{self.created}-{crc32(str(self.seed).encode())}"


def moment(seconds: float) -> int:
    """Unix seconds, clamped to what a save can hold, in case the clock is wrong."""
    return max(0, min(int(seconds), _LAST_MOMENT))


def now() -> int:
    return moment(time.time())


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
