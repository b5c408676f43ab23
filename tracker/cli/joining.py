"""`tracker join`: a player's seat, on a screen or, with no terminal, in line mode."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from tracker.cli.line_mode import (
    is_way_out,
    reply_to_line,
    run_lines,
    script_lines,
)
from tracker.cli.output import players_fight, show
from tracker.core.errors import Refusal, listing
from tracker.core.text import clean, line, plain
from tracker.fight import Reply, Session
from tracker.fight.line_session import question_rows
from tracker.hosting.seating import Seating
from tracker.operating_system.processes import polled

_LOOK_SECONDS = 0.25
_IDLE_SECONDS = 1.0
# The pause after someone else answers this player's question. Without it, an answer
# that the player was still typing would go to the next question.
_LATE_ANSWER_SECONDS = 3.0
_BELL = "\a"


class Caller:
    """Tells a player in line mode when their turn or one of their rolls comes.

    The calls go to standard error, so that standard output holds nothing but replies.
    """

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._quiet_until = time.monotonic() + _IDLE_SECONDS
        self._greeted: Session | None = None
        self._called_for: tuple[int, list[str]] = (0, [])  # the round, and who is up

    def hold_back(self) -> None:
        """Keeps quiet for a moment after a command, and skips the greeting."""
        self._quiet_until = time.monotonic() + _IDLE_SECONDS
        session = self._seating.session
        if session and self._greeted is None:
            self._greeted = session
            self._called_for = (session.state.round, session.seat.up)

    def call(self) -> None:
        # The player's next command will meet the same error and report it.
        with suppress(Refusal, OSError):
            for row in self.calls(time.monotonic()):
                print(row, file=sys.stderr, flush=True)

    def calls(self, now: float) -> list[str]:
        """Returns the lines that the player has not been told yet."""
        if now < self._quiet_until:
            return []
        self._seating.refresh()
        session = self._seating.session
        if session is None:
            return []
        if session.refresh() and session.question:
            self._quiet_until = now + _LATE_ANSWER_SECONDS
            return []
        rows = self._greeting(session)
        calls = [*self._turn(session), *self._question(session)]
        if notice := session.called_off():
            rows.append(notice)
        if calls:
            calls[-1] += _BELL
        return [*map(clean, rows), *calls]

    def _greeting(self, session: Session) -> list[str]:
        if session is self._greeted:
            return []
        self._greeted = session
        self._called_for = (0, [])
        ways = "Type show for the fight, history for the log, help, or quit."
        return [f"You are seated at {session.fight.title}. {ways}"]

    def _turn(self, session: Session) -> list[str]:
        state = session.state
        up = session.seat.up
        last_round, were_up = self._called_for
        self._called_for = (state.round, up)
        if not up or (state.round == last_round and set(up) <= set(were_up)):
            return []
        names = (state.combatants[label].short_name for label in up)
        return [clean(f"Your turn: {listing(names)}.")]

    def _question(self, session: Session) -> list[str]:
        told = session.question
        notice = session.recheck() if told else ""
        question = session.question or session.incoming()
        rows = [notice] if notice else []
        if question and (notice or not told):
            rows += map(plain, question_rows(question))
        return rows


def _commands() -> Iterable[str]:
    # Under a server's own sshd, `ssh HOST show` puts `show` in this variable.
    if given := os.environ.get("SSH_ORIGINAL_COMMAND"):
        return [given]
    # A thread waits in this stream, which would abort the exit if it were `sys.stdin`.
    return script_lines(open(0, closefd=False))


def _run_lines(seating: Seating) -> int:
    """Runs each line as a command, and calls the player while no line comes."""
    caller = Caller(seating)
    last_at = seating.session

    def lines() -> Iterator[str]:
        for text in polled(_commands(), _LOOK_SECONDS):
            if text is None:
                caller.call()
            elif is_way_out(text):
                return
            else:
                yield text

    def answer(text: str) -> Reply:
        nonlocal last_at
        try:
            seating.refresh(at_once=True)
            session = seating.need_session()
            if session is not last_at:
                show([f"The table has moved to {session.fight.title}."])
            last_at = session
            reply = reply_to_line(session, text)
        finally:
            caller.hold_back()
        if reply.verb == "show" and seating.gm_away:
            reply.rows.append(line("The GM is away."))
        return reply

    return run_lines(lines(), answer)


def run_join(options: Namespace) -> int:
    fight = players_fight(options) if options.fight else None
    with closing(Seating(options.player, fight)) as seating:
        if os.isatty(0) and os.isatty(2) and not os.environ.get("SSH_ORIGINAL_COMMAND"):
            from tracker.cli.screens import run_seat

            return run_seat(options, seating)
        return _run_lines(seating)
