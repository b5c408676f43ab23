"""A seat with no terminal: commands from a pipe, or from the ssh command line."""

import os
from collections.abc import Iterable

from tracker.cli.lines import (
    is_way_out,
    print_reply,
    read_input_as_utf_8,
    reply_to_line,
    script_lines,
)
from tracker.cli.output import complain, show
from tracker.cli.seat_calls import Caller
from tracker.core.errors import Refusal
from tracker.core.text import line
from tracker.fight import Reply, Session
from tracker.language.words import is_blank
from tracker.table.seating import Seating


def _commands() -> Iterable[str]:
    # A server's own sshd leaves here the command that was given to ssh.
    if given := os.environ.get("SSH_ORIGINAL_COMMAND"):
        return [given]
    return script_lines()


def _seat_reply(seating: Seating, text: str, last_at: Session | None) -> Reply:
    seating.refresh(at_once=True)
    session = seating.session
    if session is None:
        raise Refusal("the GM has not brought the players to a fight yet")
    if session is not last_at:
        show([f"The table has moved to {session.fight.title}."])
    reply = reply_to_line(session, text)
    if reply.verb == "show" and seating.gm_away:
        reply.rows.append(line("The GM is away."))
    return reply


def run_seat_lines(seating: Seating) -> int:
    """A refusal ends nothing, but shows in the exit status."""
    read_input_as_utf_8()
    caller = Caller(seating)
    status = 0
    last_at = seating.session
    with caller.running():
        for text in _commands():
            if is_way_out(text):
                break
            if is_blank(text):
                continue
            with caller.held():
                try:
                    reply = _seat_reply(seating, text, last_at)
                    print_reply(reply, ascii_only=False)
                except Refusal as refusal:
                    status = complain(str(refusal))
                last_at = seating.session
    return status
