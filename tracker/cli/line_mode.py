"""Line mode: typed commands in, replies out, and no screen.

`tracker do` takes the commands from its arguments, a script or a prompt. A seat with no
terminal (`joining.py`) reads and prints its lines with the same functions.
"""

import io
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import filterfalse
from pathlib import Path
from typing import TextIO

from tracker.cli.output import complain, players_fight, saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_COMMAND
from tracker.core.state import PARTY, Combatant
from tracker.core.text import clean, line
from tracker.fight import Fight, Reply, Session
from tracker.fight.carrying import behind_notes
from tracker.fight.line_session import reply_to
from tracker.fight.seats.seat import naming_no_file
from tracker.files.settings import load_settings
from tracker.language.words import is_blank
from tracker.operating_system.terminals import enable_line_editing
from tracker.ui.toolkit.layout import to_ascii

# A surrogate stands for a byte that is not UTF-8, and NULs are the sign of UTF-16.
_NOT_UTF_8 = re.compile("[\0\ud800-\udfff]")
_WAYS_OUT = ("quit", "exit", "q")


def _as_told_to(player: str | None) -> AbstractContextManager[None]:
    """Returns a context that keeps file names out of a player's refusals."""
    return naming_no_file() if player else nullcontext()


def _read_as_utf_8(stream: TextIO) -> None:
    if isinstance(stream, io.TextIOWrapper):
        encoding = "utf-8" if stream.isatty() else "utf-8-sig"
        stream.reconfigure(encoding=encoding, errors="surrogateescape", newline=None)


def script_lines(stream: TextIO) -> Iterator[str]:
    _read_as_utf_8(stream)
    while text := stream.readline(MAX_COMMAND + 2):
        # Skip the rest of an overlong line. Its start is enough to get it refused.
        rest = text
        while rest and not rest.endswith("\n"):
            rest = stream.readline(2**16)
        yield text.rstrip("\n")


def reply_to_line(session: Session, text: str, *, ask: bool = False) -> Reply:
    if _NOT_UTF_8.search(text):
        raise Refusal("that line is not UTF-8 text: save the commands as UTF-8")
    with _as_told_to(session.player):
        return reply_to(session, text, ask=ask)


class _Replies:
    """Carries out lines, and tells the GM when a fight of the campaign is behind.

    That is said in the first reply, by `show`, and after each change to the party.
    """

    def __init__(self, session: Session, folder: Path, *, ask: bool) -> None:
        self._ask = ask
        self._session = session
        self._folder = folder
        self._is_first = True

    def _party(self) -> list[Combatant]:
        everyone = self._session.state.with_reinforcements().fighters()
        return [who for who in everyone if who.side == PARTY]

    def to(self, text: str) -> Reply:
        if self._session.player:
            return reply_to_line(self._session, text, ask=self._ask)
        party = self._party()
        reply = reply_to_line(self._session, text, ask=self._ask)
        looks = self._is_first or reply.verb in ("show", "undo", "redo")
        self._is_first = False
        later = reply.verb == "show" or party != self._party()
        if looks or later:
            fight = self._session.fight
            notes = behind_notes(fight, self._folder, earlier=looks, later=later)
            reply.rows += map(line, notes)
        return reply


def is_way_out(text: str) -> bool:
    return text.strip().casefold() in _WAYS_OUT


def _prompt(session: Session) -> str:
    state = session.state
    if not state.round:
        return "> "
    up = f", {state.combatants[state.active].short_name}" if state.active else ""
    return clean(f"round {state.round}{up}> ")


def _is_stale(session: Session, text: str, seen: int) -> bool:
    """Whether the GM's command depends on a log that changed while it was typed.

    For example, `next` is stale if another terminal has just passed the turn. A seat
    needs no such check, because a player can pass only their own turn.
    """
    fight = session.fight
    fight.refresh()
    if session.player or not fight.has_moved_on(seen):
        return False
    show(["Another terminal has changed the fight: history shows how."])
    try:
        return fight.spec_of(text).needs_head
    except Refusal:
        return False


def _typed_lines(session: Session) -> Iterator[str]:
    _read_as_utf_8(sys.stdin)
    enable_line_editing()
    fight = session.fight
    ways = "Type help for the commands, show for the fight, and quit to leave."
    show([f"{fight.title}, {fight.system.title}. {ways}"])
    while True:
        seen = fight.head
        try:
            text = input(_prompt(session))
        except EOFError:
            print()
            return
        if is_way_out(text):
            return
        if _is_stale(session, text, seen):
            complain("so that was not done: type it again if it still holds")
        else:
            yield text


def run_lines(
    lines: Iterable[str],
    answer: Callable[[str], Reply],
    *,
    keep_going: bool = True,
    as_json: bool = False,
    ascii_only: bool = False,
) -> int:
    """Prints the reply to each line. Returns the exit status: 1 if any was refused."""
    first_refusal = ""
    for text in filterfalse(is_blank, lines):
        try:
            reply = answer(text)
        except Refusal as refusal:
            first_refusal = first_refusal or str(refusal)
            if as_json:
                show_json({"ok": False, "error": clean(str(refusal))})
            else:
                complain(str(refusal))
            if not keep_going:
                break
        else:
            if as_json:
                show_json(reply.as_json())
            else:
                _print_reply(reply, ascii_only)
    if first_refusal and as_json:
        complain(first_refusal)
    return 1 if first_refusal else 0


def _print_reply(reply: Reply, ascii_only: bool) -> None:
    """Prints a reply. A new entry's first row starts with the entry's number."""
    rows = [to_ascii(row) for row in reply.text] if ascii_only else reply.text
    if reply.entry and not reply.revisions:
        rows[0] = f"{reply.entry} {rows[0]}"
    show(rows)


def run_do(options: Namespace) -> int:
    if options.player:
        path = players_fight(options)
    else:
        path = saves_of(options).existing(options.fight)
    with _as_told_to(options.player), Fight(path) as fight:
        session = Session(fight, options.player)
        replies = _Replies(session, saves_of(options).folder, ask=options.ask)
        if options.commands or options.json or not sys.stdin.isatty():
            lines = options.commands or script_lines(sys.stdin)
            return run_lines(
                lines, replies.to, keep_going=options.keep_going, as_json=options.json
            )
        ascii_only = load_settings().ascii is True
        run_lines(_typed_lines(session), replies.to, ascii_only=ascii_only)
        return 0
