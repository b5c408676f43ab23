"""The prompt for the roll, amount or choice at which a command has stopped."""

import re
from collections.abc import Callable
from functools import partial

from tracker.core.asks import DECLINE, Amount, Choose, Roll
from tracker.core.errors import Refusal
from tracker.core.text import Line
from tracker.fight import Question, Step
from tracker.ui.prompts import wording
from tracker.ui.prompts.base import Prompt
from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.dialog import ARROWS, TABS, Keys, On, following, steps

_FACES_OR_TOTAL = re.compile(r"[0-9=, +!-]*")
_ONLY_FACES = "type the number on the dice; Enter alone rolls them, and Esc pauses"


def _digit_faces(ask: Roll, text: str) -> list[str]:
    """Splits `23` into two faces, for dice whose faces are all one digit.

    The list is empty until a face has been typed for every die.
    """
    faces = list(re.sub("[ ,]", "", text))
    fits = ask.by_face and max(ask.dice.sides) < 10
    if fits and len(faces) == len(ask.dice.sides) and all(map(str.isdecimal, faces)):
        return faces
    return []


class AskPrompt(Prompt):
    """Draws the session's question, and feeds it the answer.

    Every character typed stays in the field, so `1d4` is never read as 14.
    """

    def __init__(self, screen: PlayScreen, question: Question) -> None:
        super().__init__(screen)
        self.editor.set(question.typed)
        self.session = screen.session
        self._show(question)

    def _show(self, question: Question) -> None:
        self.question = question
        ask = question.ask
        self.highlighted = ask.default if isinstance(ask, Choose) else ""
        subject = question.target or ask.who
        if subject in self.screen.state.combatants:
            self.screen.roster.point(subject)

    def fight_changed(self) -> None:
        notice = self.session.recheck()
        if self._is_a_players() and not self.editor.text:
            notice = ""  # the GM was waiting for the player to answer
        question = self.session.question
        if question is None:
            self.close()
            self.screen.tell(notice)
            self.screen.follow_up(self.question.command.verb)
            return
        if (question.blank, question.ask) == (self.question.blank, self.question.ask):
            self.question = question
        else:
            if question.blank != self.question.blank:
                self.editor.set("")
            self._show(question)
        self.error = notice or self.error

    def _is_a_players(self) -> bool:
        """Whether this is the GM's copy of a question that a seat has too."""
        return bool(self.question.asked_of) and not self.session.player

    # Answering

    def _meant(self) -> str:
        """The answer that Enter would give. An option may be typed as its number."""
        ask = self.question.ask
        text = self.editor.text.strip()
        if isinstance(ask, Choose):
            numbered = {str(number): name for number, name in enumerate(ask.options, 1)}
            return numbered.get(text, text or self.highlighted)
        if isinstance(ask, Amount):
            return text.removeprefix("=")
        parts = _digit_faces(ask, text) or re.split("[ ,]+", text.replace("= ", "="))
        return ",".join(parts)

    def _reads(self) -> bool:
        """Whether what has been typed is a whole answer."""
        try:
            self.question.ask.read(self._meant())
        except Refusal:
            return False
        return True

    def _refuse_all_but_faces(self) -> None:
        ask = self.question.ask
        text = self.editor.text
        if not isinstance(ask, Roll) or _FACES_OR_TOTAL.fullmatch(text):
            return
        word = re.search("[a-z]+", text.casefold())
        names = (param.name for param in ask.extras)
        begins_an_extra = word and any(x.startswith(word[0]) for x in names)
        if not begins_an_extra and not self._reads():
            raise Refusal(_ONLY_FACES)

    def _go_on(self, move: Callable[[], Step]) -> None:
        self.editor.select_all()  # if it is refused, the next character starts afresh
        self._refuse_all_but_faces()
        self.screen.take(move)
        self.close()

    def _answer(self, text: str) -> None:
        self._go_on(lambda: self.session.answer(text))

    def _answer_at_once(self, text: str) -> None:
        # The Enter that follows from habit would roll someone else's dice.
        self.stack.ignore_next_enter()
        self._answer(text)

    def _decline(self) -> None:
        self.editor.set("")
        self._answer(DECLINE)

    def _roll_the_rest(self) -> None:
        if self.editor.is_untouched:
            self.editor.set("")
        self._go_on(lambda: self.session.roll_the_rest(self._meant()))

    def _back(self) -> None:
        question = self.session.back()
        self._show(question)
        self.error = f"that was {question.taken_back}: type another, or go on"

    # Keys

    def keys(self) -> Keys:
        ask = self.question.ask
        yield On("enter", partial(self._answer, self._meant()), self._enter_hint())
        if isinstance(ask, Choose):
            yield from self._choice_keys(list(ask.options))
        else:
            yield from self._number_keys(ask if isinstance(ask, Roll) else None)
        yield On("left", None if self.editor.text else self._back, "back")
        if self.editor.is_untouched:
            yield On("?", self.screen.show_help)
            if self._is_a_players():
                yield On(":", self._leave_for_a_command)

    def _enter_hint(self) -> str:
        ask = self.question.ask
        if isinstance(ask, Choose):
            return f"takes {self._meant()[:24]}"
        if self.editor.text:
            return "accepts"
        return ask.if_none if isinstance(ask, Amount) else "rolls it"

    def _choice_keys(self, options: list[str]) -> Keys:
        def highlight(step: int) -> None:
            self.editor.set("")
            self.highlighted = following(options, self.highlighted, step)

        yield from steps(TABS | ARROWS, highlight, "next")
        if self.editor.is_untouched:
            yield On("right", partial(highlight, 1))
            for number, option in enumerate(options if len(options) < 10 else (), 1):
                yield On(str(number), partial(self._answer_at_once, option))

    def _number_keys(self, roll: Roll | None) -> Keys:
        is_blank = self.editor.is_untouched
        if roll and roll.optional:
            yield On("n", self._decline if is_blank else None, "no")
        rest = self._roll_the_rest if is_blank or self._reads() else None
        yield On("r", rest, "rolls the rest" if roll else "")
        if roll and (roll.any_total or not roll.by_face):
            yield On("=", None, "a total")

    def edit(self, key: str) -> bool:
        """Answers as soon as a digit has been typed for each of some small dice."""
        ask = self.question.ask
        handled = super().edit(key)
        if handled and isinstance(ask, Roll):
            self._refuse_all_but_faces()
            if key.isdecimal() and _digit_faces(ask, self.editor.text):
                self._answer_at_once(self._meant())
        return handled

    def cancel(self) -> None:
        self.close()
        self.session.pause(self.editor.text)

    def cancel_hint(self) -> str:
        if self._is_a_players():
            return f"leaves it to {self.question.asked_of}"
        return "pause"

    def _leave_for_a_command(self) -> None:
        self.cancel()
        self.screen.key(":")

    # Drawing

    def focus(self) -> Focus:
        question = self.question
        focus = Focus(attacker=question.attacker, target=question.target)
        if question.entry or self.screen.roster.cursor not in question.state.combatants:
            return focus
        return focus._replace(state=question.state, said=question.said)

    def footer(self, width: int) -> list[Line]:
        question = self.question
        ask = question.ask
        spec = self.screen.system.commands[question.command.verb]
        who = wording.name_of(question, ask.who)
        if isinstance(ask, Roll):
            rows = wording.roll_rows(who, ask, self.editor, self._meant(), width)
        elif isinstance(ask, Amount):
            rows = wording.amount_rows(who, ask, self.editor, width)
        else:
            rows = wording.choice_rows(who, ask, self.editor, self.highlighted, width)
        is_gm = not self.screen.session.player
        return [wording.context(question, spec, width, is_gm=is_gm), *rows]
