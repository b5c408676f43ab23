"""Lines in and replies out, for `do` and for a seat with no screen."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from tracker.cli.output import show
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_COMMAND
from tracker.fight import Reply, Session
from tracker.fight.line_session import reply_to
from tracker.ui.glyphs import to_ascii

# A surrogate stands for a byte that is not UTF-8, and NULs are the sign of UTF-16.
_NOT_UTF_8 = re.compile("[\0\ud800-\udfff]")
_WAYS_OUT = ("quit", "exit", "q")


def as_told_to(player: str | None) -> AbstractContextManager[None]:
    """Within it, a refusal has the words that this person may hear."""
    if not player:
        return nullcontext()
    from tracker.fight.seats.refusals import naming_no_file

    return naming_no_file()


def script_lines() -> Iterator[str]:
    while text := sys.stdin.readline(MAX_COMMAND + 2):
        # A line past the limit is refused whole, and never held whole.
        rest = text
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(2**16)
        yield text.rstrip("\n")


def reply_to_line(session: Session, text: str) -> Reply:
    if _NOT_UTF_8.search(text):
        raise Refusal("that line is not UTF-8 text: save the commands as UTF-8")
    with as_told_to(session.player):
        return reply_to(session, text)


def print_reply(reply: Reply, *, ascii_only: bool) -> None:
    rows = [to_ascii(row) for row in reply.text] if ascii_only else reply.text
    if reply.entry and not reply.revisions:
        rows[0] = f"{reply.entry} {rows[0]}"
    show(rows)


def read_input_as_utf_8() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(
            encoding="utf-8" if sys.stdin.isatty() else "utf-8-sig",
            errors="surrogateescape",
            newline=None,
        )


def is_way_out(text: str) -> bool:
    return text.strip().casefold() in _WAYS_OUT
