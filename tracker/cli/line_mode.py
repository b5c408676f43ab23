"""`tracker do`: commands from arguments, a script or a plain terminal."""

import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from tracker.cli.output import complain, players_fight, saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_COMMAND
from tracker.core.text import clean, line
from tracker.fight import Fight, Reply, Session
from tracker.fight.line_session import reply_to
from tracker.files.settings import load_settings
from tracker.language.words import is_blank
from tracker.operating_system import enable_line_editing
from tracker.ui.glyphs import to_ascii

if TYPE_CHECKING:
    from tracker.table.seating import Seating

# A surrogate stands for a byte that is not UTF-8, and NULs are the sign of UTF-16.
_NOT_UTF_8 = re.compile("[\0\ud800-\udfff]")
_WAYS_OUT = ("quit", "exit", "q")


def _as_told_to(player: str | None) -> AbstractContextManager[None]:
    """Within it, a refusal has the words that this person may hear."""
    if not player:
        return nullcontext()
    from tracker.fight.seats.refusals import naming_no_file

    return naming_no_file()


def _script_lines() -> Iterator[str]:
    while text := sys.stdin.readline(MAX_COMMAND + 2):
        # A line past the limit is refused whole, and never held whole.
        rest = text
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(2**16)
        yield text.rstrip("\n")


def _prompt(session: Session) -> str:
    state = session.state
    if not state.round:
        return "> "
    up = f", {state.combatants[state.active].short_name}" if state.active else ""
    return clean(f"round {state.round}{up}> ")


def _is_stale(session: Session, text: str, seen: int) -> bool:
    """A seat needs no such guard: it passes only its own turn."""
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
        if text.strip().casefold() in _WAYS_OUT:
            return
        if _is_stale(session, text, seen):
            complain("so that was not done: type it again if it still holds")
        else:
            yield text


def _reply(session: Session, text: str) -> Reply:
    if _NOT_UTF_8.search(text):
        raise Refusal("that line is not UTF-8 text: save the commands as UTF-8")
    with _as_told_to(session.player):
        return reply_to(session, text)


def _print_reply(reply: Reply, *, ascii_only: bool) -> None:
    rows = [to_ascii(row) for row in reply.text] if ascii_only else reply.text
    if reply.entry and not reply.revisions:
        rows[0] = f"{reply.entry} {rows[0]}"
    show(rows)


def _converse(session: Session) -> None:
    ascii_only = load_settings().ascii is True
    for text in _typed_lines(session):
        try:
            if not is_blank(text):
                _print_reply(_reply(session, text), ascii_only=ascii_only)
        except Refusal as refusal:
            complain(str(refusal))


def _run_script(session: Session, lines: Iterable[str], options: Namespace) -> int:
    first_refusal = ""
    for text in lines:
        if is_blank(text):
            continue
        try:
            reply = _reply(session, text)
        except Refusal as refusal:
            first_refusal = first_refusal or str(refusal)
            if options.json:
                show_json({"ok": False, "error": clean(str(refusal))})
            else:
                complain(str(refusal))
            if not options.keep_going:
                break
        else:
            if options.json:
                show_json(reply.as_json())
            else:
                _print_reply(reply, ascii_only=False)
    if first_refusal and options.json:
        complain(first_refusal)
    return 1 if first_refusal else 0


def _read_input_as_utf_8() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(
            encoding="utf-8" if sys.stdin.isatty() else "utf-8-sig",
            errors="surrogateescape",
            newline=None,
        )


def run_seat_lines(seating: "Seating") -> int:
    """A seat with no terminal. A refusal ends nothing, but shows in the exit status."""
    from tracker.cli.seat_calls import Caller

    _read_input_as_utf_8()
    # A server's own sshd leaves here the command that was given to ssh.
    given = os.environ.get("SSH_ORIGINAL_COMMAND")
    caller = Caller(seating)
    status = 0
    last_at = seating.session
    with caller.running():
        for text in [given] if given else _script_lines():
            if text.strip().casefold() in _WAYS_OUT:
                break
            if is_blank(text):
                continue
            with caller.held():
                try:
                    _print_reply(_seat_reply(seating, text, last_at), ascii_only=False)
                except Refusal as refusal:
                    status = complain(str(refusal))
                last_at = seating.session
    return status


def _seat_reply(seating: "Seating", text: str, last_at: Session | None) -> Reply:
    seating.refresh(at_once=True)
    session = seating.session
    if session is None:
        raise Refusal("the GM has not opened a fight yet")
    if session is not last_at:
        show([f"The table has moved to {session.fight.title}."])
    reply = _reply(session, text)
    if reply.verb == "show" and seating.gm_away:
        reply.rows.append(line("The GM is away."))
    return reply


def run_do(options: Namespace) -> int:
    _read_input_as_utf_8()
    if options.player:
        path = players_fight(options)
    else:
        path = saves_of(options).existing(options.fight)
    with _as_told_to(options.player), Fight(path) as fight:
        session = Session(fight, options.player)
        if options.commands or options.json or not sys.stdin.isatty():
            return _run_script(session, options.commands or _script_lines(), options)
        _converse(session)
        return 0
