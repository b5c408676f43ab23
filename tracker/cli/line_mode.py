"""`tracker do`: commands from arguments, a script or a plain terminal."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator

from tracker.cli.lines import (
    as_told_to,
    is_way_out,
    print_reply,
    read_input_as_utf_8,
    reply_to_line,
    script_lines,
)
from tracker.cli.output import complain, players_fight, saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.core.text import clean
from tracker.fight import Fight, Session
from tracker.files.settings import load_settings
from tracker.language.words import is_blank
from tracker.operating_system.terminals import enable_line_editing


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
        if is_way_out(text):
            return
        if _is_stale(session, text, seen):
            complain("so that was not done: type it again if it still holds")
        else:
            yield text


def _converse(session: Session) -> None:
    ascii_only = load_settings().ascii is True
    for text in _typed_lines(session):
        try:
            if not is_blank(text):
                print_reply(reply_to_line(session, text), ascii_only=ascii_only)
        except Refusal as refusal:
            complain(str(refusal))


def _run_script(session: Session, lines: Iterable[str], options: Namespace) -> int:
    first_refusal = ""
    for text in lines:
        if is_blank(text):
            continue
        try:
            reply = reply_to_line(session, text)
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
                print_reply(reply, ascii_only=False)
    if first_refusal and options.json:
        complain(first_refusal)
    return 1 if first_refusal else 0


def run_do(options: Namespace) -> int:
    read_input_as_utf_8()
    if options.player:
        path = players_fight(options)
    else:
        path = saves_of(options).existing(options.fight)
    with as_told_to(options.player), Fight(path) as fight:
        session = Session(fight, options.player)
        if options.commands or options.json or not sys.stdin.isatty():
            return _run_script(session, options.commands or script_lines(), options)
        _converse(session)
        return 0
