"""One person at a fight: the command that they are answering, and those set aside.

A command runs again from the top after each answer, so it is always checked against
the latest state. A screen only draws the session and feeds it.
"""

from dataclasses import replace

from tracker.core.asks import Answer, Roll
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.answers import Pending, rolled
from tracker.engine.corrections import OWN
from tracker.fight.draft import Draft, RollingMode
from tracker.fight.fight import Fight
from tracker.fight.order import needs_confirming
from tracker.fight.question import Preview, Question, Step, question_at
from tracker.fight.reply import Reply


class Session:
    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self.question: Question | None = None
        self._draft: Draft | None = None  # of the question or the preview
        self._paused = [draft] if (draft := fight.unfinished()) else []

    @property
    def paused(self) -> list[str]:
        """The commands that were set aside, in words. The last is resumed first."""
        return [draft.words for draft in self._paused]

    def do(self, request: str | Command) -> Reply:
        """Carries out a command without asking: dice are rolled, defaults are taken."""
        return self.fight.do(request)

    def begin(self, request: str | Command, rolling: RollingMode = "usual") -> Step:
        """Starts a command, which stops wherever someone must be asked."""
        draft = Draft.model_construct(
            request=request, seen=self.fight.head, answers={}, rolling=rolling
        )
        return self._advance(draft)

    def answer(self, text: str = "") -> Step:
        """Answers the question. With no text, dice are rolled and choices default."""
        draft, question = self._asked()
        ask = question.ask
        if isinstance(ask, Roll) and not text:
            answer = rolled(ask, question.blank, f"{self.fight.seed}:{question.entry}")
        else:
            text = text if text or isinstance(ask, Roll) else ask.default
            ask.read(text)
            answer = question.blank._replace(value=text)
        draft.remember(question.entry, [answer])
        return self._advance(draft)

    def roll_the_rest(self, text: str = "") -> Step:
        """Answers the question, and lets the program answer those that follow."""
        draft, question = self._asked()
        if text:
            question.ask.read(text)
        draft.rolling = "auto"
        return self.answer(text)

    def back(self) -> Question:
        """Takes back the last answer, even an automatic one, and asks for it."""
        draft, question = self._asked()
        drafted = draft.answers.get(question.entry, [])
        given: list[Answer] = [each for each in question.answered if each in drafted]
        asking = draft.model_copy(update={"rolling": "ask"})
        # A choice with one option is never asked, so going back goes past it.
        for answer in reversed(given):
            drafted.remove(answer)
            try:
                self.fight.do(asking, preview=True)
            except Pending as pending:
                if pending.blank != question.blank:
                    earlier = self._stop(draft, pending)
                    self.question = replace(earlier, taken_back=answer.value)
                    return self.question
        raise Refusal("there is nothing to go back to: Esc leaves it")

    def pause(self, typed: str = "") -> None:
        """Sets the command aside, with what was typed of its next answer."""
        draft, _ = self._asked()
        draft.typed = typed
        if typed or any(draft.answers.values()):
            self._paused.append(draft)
        self._let_go()

    def resume(self) -> Step:
        if not self._paused:
            raise Refusal("no command is paused")
        step = self._advance(self._paused[-1])
        self._paused.pop()
        if not isinstance(step, Question):
            self._keep_paused()
        return step

    def discard(self) -> None:
        """Forgets the last paused command. Nothing of it had been written."""
        if not self._paused:
            raise Refusal("no command is paused")
        self._paused.pop()
        self._keep_paused()

    def confirm(self) -> Step:
        """Writes the correction that was last previewed."""
        if self._draft is None or self.question:
            raise Refusal("there is no correction to confirm")
        return self._advance(self._draft, confirmed=True)

    def refresh(self) -> bool:
        """Takes in what others have done, and says whether there was anything."""
        head = self.fight.head
        if not self.fight.refresh() or head == self.fight.head:
            return False
        self._paused = [each for each in self._paused if not self.fight.finished(each)]
        return True

    def recheck(self) -> str:
        """Brings `question` up to date after `refresh`, and says what came of it."""
        draft, _ = self._asked()
        if self.fight.finished(draft):
            self._draft = self.question = None
            return "Another terminal finished that."
        changed = "another terminal changed the fight"
        try:
            self.fight.do(draft, preview=True)
        except Pending as pending:
            self._stop(draft, pending)
            return f"{changed}, so this was checked again"
        except Refusal as refusal:
            return f"{changed}: {refusal}"
        return f"{changed}, and no more rolls are needed: Enter finishes it"

    def _asked(self) -> tuple[Draft, Question]:
        if self._draft is None or self.question is None:
            raise Refusal("nothing is being asked")
        return self._draft, self.question

    def _advance(self, draft: Draft, *, confirmed: bool = False) -> Step:
        preview = needs_confirming(self.fight.spec_of(draft.request)) and not confirmed
        try:
            reply = self.fight.do(draft, preview=preview)
        except Pending as pending:
            return self._stop(draft, pending)
        if self.question:
            self._let_go()
        self._draft = None
        if not preview:
            return reply
        first = reply.revisions[0]
        if first.old is None:
            # What is confirmed must be what was shown, an inserted command's dice too.
            draft.answers[OWN] = list(first.new.answers)
        self._draft = draft
        return Preview(draft.request, reply)

    def _stop(self, draft: Draft, pending: Pending) -> Question:
        self._draft = draft
        self.question = replace(question_at(pending), typed=draft.typed)
        draft.typed = ""
        # Automatic rolls are kept too, so that nothing is rolled twice.
        draft.remember(pending.entry, pending.answered)
        draft.command = pending.command
        draft.last_number = self.fight.last_number
        self.fight.draft_file.keep(draft)
        return self.question

    def _let_go(self) -> None:
        self._draft = self.question = None
        self._keep_paused()

    def _keep_paused(self) -> None:
        """The draft file follows the last paused command."""
        if self._paused:
            self.fight.draft_file.keep(self._paused[-1])
        else:
            self.fight.draft_file.drop()
