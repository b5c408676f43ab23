"""The prompt for the roll, amount or choice at which a command has stopped."""

import re
from collections.abc import Callable

from tracker.core.asks import DECLINE, Amount, Choose, Roll
from tracker.core.errors import Refusal
from tracker.core.text import Line
from tracker.fight import Question, Step
from tracker.ui.prompts import wording
from tracker.ui.prompts.base import Prompt
from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.dialog import ARROWS, TABS, following
from tracker.ui.toolkit.stack import Hints

_OPTION_STEPS = TABS | ARROWS | {"right": 1}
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

    def _back(self) -> None:
        question = self.session.back()
        self._show(question)
        self.error = f"that was {question.taken_back}: type another, or go on"

    # Keys

    def key(self, key: str) -> None:
        ask = self.question.ask
        is_blank = self.editor.is_untouched
        if key == "enter":
            self._answer(self._meant())
        elif key == "escape":
            self.close()
            self.session.pause(self.editor.text)
        elif key == ":" and is_blank and self._is_a_players():
            self.key("escape")
            self.screen.key(key)
        elif key == "left" and not self.editor.text:
            self._back()
        elif key == "?" and is_blank:
            self.screen.show_help()
        elif isinstance(ask, Choose):
            self._choose(ask, key, is_blank)
        elif key == "r" and (is_blank or self._reads()):
            self._roll_the_rest(is_blank)
        elif key == "n" and is_blank and isinstance(ask, Roll) and ask.optional:
            self.editor.set("")
            self._answer(DECLINE)
        elif self.edit(key) and isinstance(ask, Roll):
            self._refuse_all_but_faces()
            if key.isdecimal() and _digit_faces(ask, self.editor.text):
                self._answer_at_once(self._meant())

    def _roll_the_rest(self, is_blank: bool) -> None:
        if is_blank:
            self.editor.set("")
        self._go_on(lambda: self.session.roll_the_rest(self._meant()))

    def _answer_at_once(self, text: str) -> None:
        # The Enter that follows from habit would roll someone else's dice.
        self.stack.ignore_next_enter()
        self._answer(text)

    def _choose(self, ask: Choose, key: str, is_blank: bool) -> None:
        options = list(ask.options)
        numbers = [str(number) for number in range(1, len(options) + 1)]
        moves_caret = key == "right" and not is_blank
        if key in _OPTION_STEPS and not moves_caret:
            self.editor.set("")
            self.highlighted = following(options, self.highlighted, _OPTION_STEPS[key])
        elif is_blank and key in numbers and len(options) < 10:
            self._answer_at_once(options[int(key) - 1])
        else:
            self.edit(key)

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

    def hints(self) -> Hints:
        ask = self.question.ask
        typed = self.editor.text
        if isinstance(ask, Choose):
            hints = [("enter", f"takes {self._meant()[:24]}"), ("tab", "next")]
        elif isinstance(ask, Amount):
            hints = [("enter", "accepts" if typed else ask.if_none)]
        else:
            hints = [("enter", "accepts" if typed else "rolls it")]
            if ask.optional:
                hints.append(("n", "no"))
            hints.append(("r", "rolls the rest"))
            if ask.any_total or not ask.by_face:
                hints.append(("=", "a total"))
        leaves = "pause"
        if self._is_a_players():
            leaves = f"leaves it to {self.question.asked_of}"
        return [*hints, ("left", "back"), ("escape", leaves)]
