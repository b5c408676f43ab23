"""The `:` line, with completion and history."""

from os.path import commonprefix

from tracker.core.text import Line, Span, line
from tracker.fight.line_session import answer_on_screen, is_answer
from tracker.language.completion import Completion
from tracker.language.words import split
from tracker.ui.prompts.base import Prompt
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.dialog import TABS, Keys, On, steps
from tracker.ui.toolkit.layout import wrap

_HISTORY_STEPS = {"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1}
_MOST_OFFERED = 30
_OFFERED_BEFORE_CHOSEN = 4


class CommandPrompt(Prompt):
    """Reads a command. `prefix` is a start of it that the user need not type."""

    def __init__(self, screen: PlayScreen, prefix: str = "") -> None:
        super().__init__(screen)
        self.prefix = prefix
        self.label = line(Span(":", "key"))
        self.history = [] if prefix else screen.history
        self._recalled = len(self.history)
        self._unsent = ""  # the line that going back in history set aside
        self._cycle: Completion | None = None  # what Tab is stepping through
        self._chosen = -1

    def submit(self) -> None:
        text = self.editor.text.strip()
        if text.casefold() in ("q", "quit"):
            self.stack.quit()
            return
        if text:
            if self.history[-1:] != [text]:
                self.history.append(text)
            self._recalled = len(self.history)
            if is_answer(text):
                self.screen.take(lambda: answer_on_screen(self.screen.session, text))
            else:
                self.screen.run(text)
        self.close()

    def keys(self) -> Keys:
        yield On("enter", self.submit, "does it")
        yield from steps(TABS, self._complete, "completes")
        yield from steps(
            _HISTORY_STEPS, self._recall, "history" if self.history else ""
        )

    def edit(self, key: str) -> bool:
        """Ends Tab's cycle even if the key only moves the caret."""
        if handled := super().edit(key):
            self.edited()
        return handled

    def edited(self) -> None:
        self._cycle = None
        self._chosen = -1

    def _recall(self, step: int) -> None:
        if self._recalled == len(self.history):
            self._unsent = self.editor.text
        lines = [*self.history, self._unsent]
        if 0 <= self._recalled + step < len(lines):
            self._recalled += step
            self.editor.set(lines[self._recalled])
            self.edited()

    # Completion

    def completion(self) -> Completion:
        typed = self.prefix + self.editor.before_caret
        start, words = self.screen.session.complete(typed)
        return Completion(max(0, start - len(self.prefix)), words)

    def _complete(self, step: int) -> None:
        """Fills in what all the candidates share, then steps through them."""
        start, words = self._cycle or self.completion()
        shared = commonprefix(words)  # noqa: RUF071
        if len(words) == 1:
            gap = "" if shared.endswith("=") else " "
            self.editor.complete(start, shared + gap)
        elif not self._cycle and len(shared) > self.editor.caret - start:
            self.editor.complete(start, shared)
        elif words:
            first_step_back = self._chosen < 0 and step < 0
            self._cycle = Completion(start, words)
            self._chosen = (-1 if first_step_back else self._chosen + step) % len(words)
            self.editor.complete(start, words[self._chosen])

    # Drawing

    def guide(self) -> Line:
        words = split(self.editor.text)
        spec = self.screen.commands.get(words[0].value.casefold()) if words else None
        text = spec.usage if spec else "Tab completes. help lists the commands."
        return line(Span(text, "dim"))

    def _offered(self) -> Line:
        words = (self._cycle or self.completion()).words
        first = max(0, self._chosen - _OFFERED_BEFORE_CHOSEN)
        offered: Line = ()
        for at, word in enumerate(words[first : first + _MOST_OFFERED], first):
            style = "marked" if at == self._chosen else "accent"
            offered += line(Span(word, style), "  ")
        return offered

    def footer(self, width: int) -> list[Line]:
        typed = self.field_row(self.label, width)
        offered = self._offered()
        guide = self.guide()
        within_word = self.editor.before_caret[-1:].strip()
        if offered and (within_word or not guide):
            return [offered, typed]
        return [*wrap(guide, width)[:2], typed]
