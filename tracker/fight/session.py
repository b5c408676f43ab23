"""`Session`: one person at a fight, the GM or a player.

A screen gives it commands and answers, and draws the `Step` that comes back. The
session holds the draft that is being answered. `OpenCommands` keeps the others.
"""

import os
from contextlib import suppress
from dataclasses import replace
from typing import Self

from tracker.core.asks import ACCEPT, Amount, Answer, OutOfReach, Roll
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.core.text import clean
from tracker.core.values import read_name
from tracker.engine.answer_book import Pending, rolled
from tracker.engine.claims import plays, same_player
from tracker.engine.corrections import OWN
from tracker.engine.offers import is_loan
from tracker.fight.commands import needs_confirming
from tracker.fight.drafts import THE_GM, Draft, RollingMode, waiting_for
from tracker.fight.fight import Fight
from tracker.fight.open_commands import OpenCommands, note_stop
from tracker.fight.players.filter import LOG_ROWS, PlayerView
from tracker.fight.queries import reply_to_query
from tracker.fight.reply import (
    Answered,
    Preview,
    Question,
    Reply,
    Step,
    Waiting,
    question_at,
)
from tracker.fight.seats.burn import may_burn, open_offer
from tracker.fight.seats.rights import check_answer, unless_too_few
from tracker.fight.seats.seat import WAITING_FOR_THE_GM, Seat, players_question
from tracker.language.completion import Completion, complete
from tracker.language.names import find_one
from tracker.language.parser import split_extras

_CHANGED = "another terminal changed the fight"


class Session:
    """The GM's use of a fight or, with a `player`, that player's seat.

    All that a seat's session gives out is filtered for the player, except `fight`.
    Sessions on one save may be in different processes. A question for a player's
    combatant is open to that player and to the GM, and the first answer counts.
    """

    def __init__(self, fight: Fight, player: str | None = None) -> None:
        self.fight = fight
        self.player = "" if player is None else read_name(player)
        self.question: Question | None = None
        self._draft: Draft | None = None  # of the question or the preview
        self._seat: Seat | None = None
        self._open = OpenCommands(fight, self.player)
        if self.player:
            fight.wait_longer_for_lock()

    # What this person sees

    @property
    def seat(self) -> Seat:
        """The player's seat. The GM's has no combatant: it sees what all players do."""
        if self._seat is None or not self._seat.is_current:
            self._seat = Seat(self.fight, self.player)
        return self._seat

    @property
    def state(self) -> State:
        return self.seat.state if self.player else self.fight.state

    @property
    def commands(self) -> dict[str, CommandSpec]:
        return self.seat.commands if self.player else self.fight.commands

    @property
    def own(self) -> list[str]:
        """The labels of a player's combatants, in turn order."""
        return self.seat.own

    @property
    def offer(self) -> Answer | None:
        """What a player's bare `burn` would spend. None under secret rolls."""
        return open_offer(self.seat)

    @property
    def may_burn(self) -> bool:
        """Whether a player's `burn N` would spend on their latest roll."""
        return may_burn(self.seat)

    def complete(self, text: str) -> Completion:
        if self.player:
            return self.seat.complete(text)
        return complete(text, self.commands, self.state)

    @property
    def moment(self) -> tuple[int, int]:
        """A value that changes whenever the fight or its open questions do."""
        return self.fight.head, self._open.changes

    @property
    def waiting_for(self) -> str:
        """Who must answer the open questions, such as "ann, the GM". May be empty."""
        return waiting_for(self._open.shared)

    @property
    def paused(self) -> list[str]:
        """The commands that can be resumed, in words. The last is resumed first."""
        return [self._open.words(draft) for draft in self._resumable()]

    @property
    def asked_about(self) -> list[str]:
        """The labels of those whose shared questions this person can answer now."""
        drafts = filter(self._open.may_answer, self._open.shared)
        labels = dict.fromkeys(each.asked.who for each in drafts if each.asked)
        return self.seat.to_player.labels(labels) if self.player else list(labels)

    @property
    def has_news(self) -> bool:
        """Whether a question has come that `incoming` has yet to take up."""
        return not self.question and bool(self._open.news())

    def view(self, log_rows: int | None = None) -> PlayerView:
        """The players' view. Asking for fewer `log_rows` makes it quicker."""
        rows = min(log_rows or LOG_ROWS, LOG_ROWS)
        return self.seat.filter.view(self.fight.title, rows, self.waiting_for)

    # Giving commands

    def do(self, request: str | Command) -> Reply:
        """Carries out a command without asking: dice are rolled, defaults are taken."""
        if not self.player:
            return self.fight.do(request)
        reply = self._start_from_seat(request, "auto", rolled_for=[])
        assert isinstance(reply, Reply)
        return reply

    def begin(self, request: str | Command, rolling: RollingMode = "usual") -> Step:
        """Starts a command, which stops wherever someone must be asked."""
        if self.player:
            # A player says how their own dice are rolled, and nobody else's.
            rolled_for = [self.player] if rolling == "auto" else []
            mode: RollingMode = "post" if rolling == "post" else "usual"
            return self._start_from_seat(request, mode, rolled_for)
        if self.fight.spec_of(request).reads:
            return self.fight.do(request)
        draft = self._new_draft(request, rolling)
        return self._advance(draft, leave_open=rolling == "post")

    def _start_from_seat(
        self, request: str | Command, rolling: RollingMode, rolled_for: list[str]
    ) -> Step:
        self.fight.refresh()
        spec = self.seat.spec_of(request)
        if spec.reads:
            return reply_to_query(self.seat, request)
        draft = self._new_draft(request, rolling)
        draft.rolled_for = rolled_for
        with self.fight.locked():
            self._open.run_stale()
            if any(map(self._open.began, self._open.shared)) and not spec.talk:
                raise Refusal("your last command is not finished, and its dice stand")
            return self._advance(draft)

    def _new_draft(self, request: str | Command, rolling: RollingMode) -> Draft:
        return Draft(
            request=clean(request).strip() if isinstance(request, str) else request,
            seen=self.fight.head,
            rolling=rolling,
            id=os.urandom(8).hex(),
            player=self.player,
            by=self.fight.author,
            usual=self.fight.usual_rolling,
        )

    def confirm(self) -> Step:
        """Writes the correction that was last previewed."""
        if self._draft is None or self.question:
            raise Refusal("there is no correction to confirm")
        return self._correct(self._draft, confirmed=True)

    # Answering

    def answer(self, text: str = "", *, and_the_rest: bool = False) -> Step:
        """Answers the question. With no text, dice are rolled and choices default."""
        with self.fight.locked():
            draft, question = self._still_asked()
            blank = draft.asked or question.blank
            extras, text = split_extras(question.ask, text)
            if extras:
                draft.add_extras(blank, extras)
                if not (text or and_the_rest):
                    return self._advance(draft)
            try:
                answer = self._answer_to(question, blank, text)
            except OutOfReach as doubt:
                text = self.fight.doubts.insisted(text, doubt)
                answer = self._answer_to(question, blank, text)
            if self.player and isinstance(question.ask, Amount):
                answer = unless_too_few(self.fight.stop_of(draft), answer)
            draft.remember(draft.asked_in, [answer._replace(by=self.player)])
            draft.asked = None
            if and_the_rest and self.player:
                draft.rolled_for.append(self.player)
            elif and_the_rest:
                draft.rolling = "auto"
            return self._advance(draft)

    def roll_the_rest(self, text: str = "") -> Step:
        """Answers, then lets the program answer this person's other questions."""
        return self.answer(text, and_the_rest=True)

    def _answer_to(self, question: Question, blank: Answer, text: str) -> Answer:
        """Checks the text of an answer, or rolls the dice if there is none.

        `blank` has the GM's label, where a seat's `question` has the players'.
        """
        ask = question.ask
        if not isinstance(ask, Roll):
            text = text or ask.default
        elif not text or (ask.optional and text.casefold() == ACCEPT):
            return rolled(ask, blank, f"{self.fight.seed}:{question.entry}")
        if self.player:
            check_answer(ask, text, self.own, self.state)
        value = ask.read(text)
        if self.player and is_loan(blank):
            text = self.seat.to_gm.label(value)
        return blank._replace(value=text)

    def back(self) -> Question:
        """Takes back the last answer, and asks for it again."""
        with self.fight.locked():
            draft, _ = self._still_asked()
            taken, pending = self._open.go_back(draft)
            self.question = replace(self._ask(draft, pending), taken_back=taken.value)
            return self.question

    def pause(self, typed: str = "") -> None:
        """Sets the command aside, with the text that was `typed` of its next answer.

        A command of this person's that has no answers yet simply ends.
        """
        draft, _ = self._asked()
        self._stop_asking()
        is_blank = not typed and not draft.known_answers
        if not draft.shared:
            if not is_blank:
                self._open.set_aside(draft, typed)
            self._open.keep_private()
            return
        self._open.set_aside(draft, typed)
        self._open.leave_to_players(draft)
        if is_blank and self.player and self._open.began(draft):
            with self.fight.locked():
                if draft in self.fight.shared_drafts.load():
                    self._open.abandon(draft)

    def resume(self, which: int = -1) -> Step:
        """Takes up one of the `paused` commands: the last, unless `which` is given."""
        with self.fight.locked():
            draft = self._paused(which)
            step = self._advance(draft)
        if not isinstance(step, Question):
            self._open.take_up(draft)
        if draft.shared or not isinstance(step, Question):
            self._open.keep_private()
        return step

    def discard(self) -> None:
        """Ends the last of the `paused` commands. It leaves no entry."""
        with self.fight.locked():
            draft = self._paused(-1)
            if draft.shared:
                self._open.abandon(draft)
            self._open.take_up(draft)
            self._open.keep_private()

    def take_over(self, original: Self) -> None:
        """Adopts the open commands of `original`, whose fight this one is a copy of."""
        with self.fight.locked():
            self._open.take_over(original._open)

    def _resumable(self) -> list[Draft]:
        current = self._draft.id if self._draft and self.question else None
        shared = filter(self._open.may_answer, self._open.shared)
        return [each for each in (*self._open.private, *shared) if each.id != current]

    def _paused(self, which: int) -> Draft:
        """A paused draft, if it is still open. Call it while `locked`."""
        drafts = self._resumable()
        if not drafts or which >= len(drafts):
            raise Refusal("no command is paused")
        draft = drafts[which]
        return self._latest(draft) if draft.shared else draft

    # Following the others

    def refresh(self) -> bool:
        """Takes in what others have done, and says whether there was anything."""
        before = self.moment
        self.fight.refresh()
        self._open.refresh()
        return self.moment != before

    def called_off(self) -> str:
        """Tells of this person's commands that ended with no entry, each only once."""
        return self._open.tell_called_off()

    def incoming(self) -> Question | None:
        """Takes up a question that has come for this person, unless they are busy."""
        for draft in [] if self.question else self._open.news():
            if question := self._take_up(draft):
                return question
        return None

    def question_for(self, who: str) -> Question | None:
        """Takes up the oldest shared question for a combatant or a player.

        With no name, it takes the oldest that this person may answer.
        """
        drafts = list(filter(self._open.may_answer, self._open.shared))
        label = self._label_of(who, drafts)
        for draft in drafts:
            is_theirs = draft.asked and draft.asked.who == label
            is_wanted = (
                is_theirs if label else not who or same_player(who, draft.asked_of)
            )
            if is_wanted and (question := self._take_up(draft)):
                return question
        return None

    def _label_of(self, who: str, drafts: list[Draft]) -> str:
        """The GM's label for a combatant's name. Empty for a player's name, or none."""
        is_player = any(same_player(who, each.asked_of) for each in drafts)
        everyone = self.state.combatants
        if who.casefold() not in everyone and (
            not who or is_player or any(plays(who, each) for each in everyone.values())
        ):
            return ""
        label = find_one(self.state, who)
        return self.seat.to_gm.label(label) if self.player else label

    def recheck(self) -> str:
        """Brings `question` up to date after `refresh`, and says what came of it."""
        draft, _ = self._asked()
        if draft.shared:
            self._stop_asking()
            now = self._open.find(draft.id)
            if now and self._open.may_answer(now):
                self._take_up(now)
            is_same = now and now.asked == draft.asked
            return "" if is_same else Answered.MESSAGE
        if self.fight.finished(draft):
            self._stop_asking()
            return "Another terminal finished that."
        if not self.fight.has_moved_on(draft.checked):
            return ""
        draft.checked = self.fight.head
        try:
            stop = self.fight.run(draft, preview=True)
        except Refusal as refusal:
            return f"{_CHANGED}: {refusal}"
        if not isinstance(stop, Pending):
            return f"{_CHANGED}, and no more rolls are needed: Enter finishes it"
        self._ask_privately(draft, stop)
        return f"{_CHANGED}, so this was checked again"

    def _take_up(self, draft: Draft) -> Question | None:
        stop = self.fight.stop_of(draft)
        return self._ask(draft, stop) if stop and stop.blank == draft.asked else None

    # Moving a command on

    def _asked(self) -> tuple[Draft, Question]:
        if self._draft is None or self.question is None:
            raise Refusal("nothing is being asked")
        return self._draft, self.question

    def _stop_asking(self) -> None:
        self._draft = None
        self.question = None

    def _latest(self, draft: Draft) -> Draft:
        """A copy of a shared draft as it is stored now. Call it while `locked`.

        Raises `Answered` if someone else has answered its question.
        """
        self._open.run_stale()
        now = self._open.find(draft.id)
        if not now or now.asked != draft.asked or not self._open.may_answer(now):
            raise Answered
        return now.model_copy(deep=True)

    def _still_asked(self) -> tuple[Draft, Question]:
        draft, question = self._asked()
        return self._latest(draft) if draft.shared else draft, question

    def _advance(self, draft: Draft, *, leave_open: bool = False) -> Step:
        """Runs a draft to its next question or end, and gives this person's step."""
        if not draft.player and needs_confirming(self.fight.spec_of(draft.request)):
            return self._correct(draft, confirmed=False)
        is_current = self._draft is not None and self._draft.id == draft.id
        was_private = is_current and not draft.shared
        with self.fight.locked():
            try:
                stop = self._open.advance(draft)
            except Refusal as refusal:
                if not (self.player and refusal.is_secret):
                    raise
                news = f'{self.player} waits for you with "{draft.words}": {refusal}.'
                self.fight.note_for_gm(news, draft)
                raise Refusal(WAITING_FOR_THE_GM) from None
            # `run_stale` may finish another command, which this reply must not tell of.
            if isinstance(stop, Reply) and self.player:
                stop = self.seat.reply(stop)
            with suppress(Refusal):
                self._open.run_stale()
        if is_current:
            self._stop_asking()
        if was_private and (draft.shared or isinstance(stop, Reply)):
            self._open.keep_private()
        if isinstance(stop, Reply):
            return stop
        if leave_open:
            return Waiting(self.waiting_for)
        if not self._open.may_answer(draft):
            return Waiting(draft.asked_of or THE_GM)
        question = self._ask(draft, stop)
        if not draft.shared:
            self._open.keep_private(draft)
        return question

    def _correct(self, draft: Draft, *, confirmed: bool) -> Step:
        """Runs the GM's correction: as a preview first, and again if `confirmed`."""
        stop = self.fight.run(draft, preview=not confirmed)
        if isinstance(stop, Pending):
            return self._ask_privately(draft, stop)
        if self.question:
            self._open.keep_private()
        self._stop_asking()
        if confirmed:
            return stop
        first = stop.revisions[0]
        if first.old is None:
            # Keep an inserted command's dice, so that `confirm` writes what was shown.
            draft.answers[OWN] = list(first.new.answers)
        self._draft = draft
        return Preview(draft.request, stop)

    def _ask_privately(self, draft: Draft, pending: Pending) -> Question:
        """Asks the GM their own question, and keeps the draft in case of a crash."""
        note_stop(self.fight, draft, pending)
        question = self._ask(draft, pending)
        self._open.keep_private(draft)
        return question

    def _ask(self, draft: Draft, pending: Pending) -> Question:
        typed = self._open.take_up(draft)
        self._draft = draft
        if self.player:
            question = players_question(
                self.seat, pending, by_player=bool(draft.player)
            )
        else:
            question = replace(question_at(pending), is_late=self.fight.is_late(draft))
        asked_of = draft.asked_of if draft.shared else ""
        self.question = replace(question, asked_of=asked_of, typed=typed)
        return self.question
