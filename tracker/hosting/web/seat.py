"""The process behind one open page: taps come in, and frames go out, as lines of JSON.

A frame is all that the page draws, and is sent only when it differs from the last. The
process ends when its standard input closes, so it never outlives the host.
"""

import json
import re
import secrets
import sys
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from tracker.core.errors import Refusal, listing
from tracker.fight import Answered, Fight, Question, Reply, Session, Step
from tracker.fight.drafts import THE_GM
from tracker.fight.seats.seat import naming_no_file
from tracker.garbage import collect_seldom
from tracker.hosting.seating import Seating
from tracker.hosting.table import Follower
from tracker.hosting.web.prompts import actions_json, form_or_line, question_json
from tracker.operating_system.processes import input_lines, polled
from tracker.reports.page.data import Json, board_data, runs_of
from tracker.reports.page.steps import Cards

_POLL_SECONDS = 0.02
_LOG_ROWS = 60  # `history` gives more
_BETWEEN_FACES = re.compile(r"(?<=\d)[ ,]+(?=\d)")


class Tap(BaseModel):
    """One message from the page."""

    do: Literal["action", "line", "answer", "rest", "back", "cancel", "other"]
    ticket: str  # of the frame that was showing. Each ticket is good for one tap
    question: str = ""  # the name of the question that is being answered
    text: str = ""
    verb: str = ""
    args: dict[str, str | list[str]] = {}


def public_frame(session: Session, cards: Cards) -> Json:
    """What anyone at the table is shown: the order, the open sheets and the log."""
    players = session.seat.filter
    board = cards.board(players.state, players)
    return {
        "title": session.fight.title,
        "game": players.system.title,
        "board": board_data(players.system, board, session.own),
        "log": [runs_of(row) for row in players.log(_LOG_ROWS, folds=True)],
        "waiting": session.waiting_for,
    }


class PageSeat:
    """One page's use of a player's session.

    `name` begins every ticket and question's name, so that a tap from another
    connection or another fight fits none of them.
    """

    def __init__(self, session: Session, name: str) -> None:
        self.session = session
        self._name = name
        self._cards = Cards(session.fight.system)
        self._taps = 0
        self._questions = 0
        self._moment: object = None
        self._frame: Json = {}

    @property
    def _ticket(self) -> str:
        state = self.session.state
        return f"{self._name}.{self._taps}.{state.round}.{state.active}"

    @property
    def _question_name(self) -> str:
        return f"{self._name}.{self._questions}"

    # What the page is sent

    def frame(self) -> Json:
        session = self.session
        session.refresh()
        if session.moment != self._moment:
            self._follow_questions()
            self._moment = session.moment
            self._frame = public_frame(session, self._cards) | self._own_part()
        return self._frame

    def _follow_questions(self) -> None:
        session = self.session
        if asked := session.question:
            notice = session.recheck()
            now = session.question
            if notice or not now or now.ask != asked.ask:
                self._questions += 1
        if not session.question and session.incoming():
            self._questions += 1

    def _own_part(self) -> Json:
        session = self.session
        state = session.state
        up = session.seat.up
        part: Json = {
            "ticket": self._ticket,
            "up": listing(state.combatants[x].short_name for x in up) if up else "",
            "actions": actions_json(session),
        }
        if state.active in session.own and not up and not session.waiting_for:
            part["waiting"] = THE_GM
        if question := session.question:
            part["question"] = question_json(question) | {
                "name": self._question_name,
                "back": any(each.source == "typed" for each in question.answered),
                "cancel": bool(question.command.args),
                "other": bool(session.paused),
            }
        return part

    # What the page sends

    def take(self, tap: Tap) -> Json:
        """Carries out a tap. Returns a `form`, `rows` to read, or nothing more."""
        self.frame()
        self._moment = None
        is_answer = tap.do not in ("action", "line")
        if is_answer:
            if not self.session.question or tap.question != self._question_name:
                raise Answered
        elif tap.ticket != self._ticket:
            raise Refusal("the fight has moved on, so that was not done: look again")
        self._taps += 1
        step = self._answer(tap) if is_answer else self._command(tap)
        if is_answer or isinstance(step, Question):
            self._questions += 1
        if isinstance(step, Reply) and step.state is None:
            return {"rows": [runs_of(row) for row in step.rows]}
        return {"form": step} if isinstance(step, dict) else {}

    def _command(self, tap: Tap) -> Step | Json:
        session = self.session
        if tap.do == "line":
            return session.begin(tap.text)
        spec = session.commands[session.seat.spec_of(tap.verb).verb]
        request = form_or_line(session, spec, tap.args)
        return session.begin(request) if isinstance(request, str) else request

    def _answer(self, tap: Tap) -> Step | None:
        session = self.session
        match tap.do:
            case "back":
                return session.back()
            case "other":
                return session.resume()
            case "cancel":
                self._cancel()
                return None
        text = _BETWEEN_FACES.sub(",", tap.text)
        return session.answer(text, and_the_rest=tap.do == "rest")

    def _cancel(self) -> None:
        session = self.session
        others = len(session.paused)
        session.pause()  # which ends a command that has no answers yet
        try:
            if len(session.paused) > others:
                session.discard()
        except Refusal:
            session.resume()
            raise


class _Player:
    """A player's page, which follows the table from fight to fight."""

    def __init__(self, player: str) -> None:
        self._seating = Seating(player)
        self._seat: PageSeat | None = None

    def frame(self) -> Json:
        seating = self._seating
        seating.refresh()
        frame: Json = {"player": seating.player, "away": seating.gm_away}
        if session := seating.session:
            if not self._seat or self._seat.session is not session:
                self._seat = PageSeat(session, secrets.token_hex(8))
            frame |= self._seat.frame()
            if notice := session.called_off():
                _send({"notice": notice})
        return frame

    def take(self, tap: Tap) -> Json:
        self._seating.refresh(at_once=True)
        self.frame()
        self._seating.need_session()
        assert self._seat
        return self._seat.take(tap)

    def close(self) -> None:
        self._seating.close()


class _Watcher:
    """A page that only watches. The save is opened read-only."""

    def __init__(self) -> None:
        self._table = Follower()
        self._place = ("", "")
        self._session: Session | None = None
        self._frame: Json = {}

    def frame(self) -> Json:
        table = self._table
        table.refresh()
        if self._place != table.place:
            session = Session(Fight(Path(table.fight), writable=False))
            self.close()
            self._place = table.place
            self._session = session
            self._cards = Cards(session.fight.system)
            self._frame = public_frame(session, self._cards)
        elif self._session and self._session.refresh():
            self._frame = public_frame(self._session, self._cards)
        return self._frame | {"away": table.gm_away}

    def take(self, tap: Tap) -> Json:
        raise Refusal("this link only watches")

    def close(self) -> None:
        if self._session:
            self._session.fight.close()


def _send(message: Json) -> None:
    print(json.dumps(message, separators=(",", ":")), flush=True)


def _reply_to(page: _Player | _Watcher, row: bytes) -> Json:
    try:
        with naming_no_file():
            return page.take(Tap.model_validate_json(row))
    except ValidationError:
        return {"refused": "that was not understood: load the page again"}
    except Refusal as refusal:
        return {"refused": str(refusal)}


def _serve(page: _Player | _Watcher) -> None:
    shown: Json = {}
    for row in chain([None], polled(input_lines(), _POLL_SECONDS)):
        message: Json = {"reply": _reply_to(page, row)} if row else {}
        with naming_no_file():
            frame = page.frame()
        if frame != shown:
            message["frame"] = shown = frame
        if message:
            _send(message)


def main(player: str = "") -> None:
    collect_seldom()
    with suppress(BrokenPipeError):
        try:
            with closing(_Player(player) if player else _Watcher()) as page:
                _serve(page)
        except Refusal as refusal:
            _send({"notice": str(refusal)})  # the page connects again by itself


if __name__ == "__main__":
    main(*sys.argv[1:])
