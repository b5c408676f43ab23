"""The one-line prompts: the `:` line, the rest of a keyed command, and find."""

import re
from os.path import commonprefix

from tracker.core.commands import Args, CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.text import Line, Span, line
from tracker.fight.line_session import answer_on_screen, is_answer
from tracker.language.completion import Completion
from tracker.language.names import find_one, matches
from tracker.language.parser import spell
from tracker.language.stray_words import NameOrType
from tracker.language.words import split
from tracker.ui.actions import key_words
from tracker.ui.prompts.base import Prompt, targets_label
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.dialog import ARROWS, TABS, Keys, On, steps
from tracker.ui.toolkit.layout import trimmed, width_of, wrap

_HISTORY_STEPS = {"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1}
_MOST_OFFERED = 30
_OFFERED_BEFORE_CHOSEN = 4
_NUMBERED = re.compile(r"(?P<name>[A-Za-z]{2,}|)(?P<number>[0-9]+)")
_MOST_LISTED = 30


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


# The short prompts


def _targets_of(screen: PlayScreen, spec: CommandSpec) -> list[str]:
    names = spec.params[0].names if spec.params else ""
    if not names:
        return []
    if names == "one":
        wave = screen.roster.wave if spec.edits else ()
        return [*wave[:1]] or [screen.need_someone()]
    return screen.usual_targets(spec.verb)


def _in_words(param: Param, *, alone: bool) -> str:
    if param.name == DAMAGE_TYPE.name:
        return "a type such as fire"
    spelling = f"{param.name}=" if param.place == "key" else param.name
    return f"{spelling} ({param.help})" if alone else spelling


class QuickPrompt(CommandPrompt):
    """Fills in a command's verb and targets, and lets the user type the rest."""

    def __init__(
        self,
        screen: PlayScreen,
        spec: CommandSpec,
        targets: list[str] | None = None,
        given: Args | None = None,
    ) -> None:
        self.spec = spec
        self.targets = _targets_of(screen, spec) if targets is None else targets
        given = given or ({spec.params[0].name: self.targets} if self.targets else {})
        self.rest = [param for param in spec.params if param.name not in given]
        super().__init__(screen, f"{spell(spec, given, screen.state)} ")
        self.label = targets_label(screen.state, spec.verb, self.targets)
        if not self.rest and not screen.session.player:
            # Nothing that is typed could mend a refusal, so it comes at the key.
            screen.session.fight.do(self.prefix, preview=True)

    def _with_number_keyed(self) -> str:
        """The text with a key for its number: `agi 12` or `agi12` is `agi dc=12`."""
        if not self.spec.key_number:
            return self.editor.text
        words = []
        for word in split(self.editor.text):
            found = _NUMBERED.fullmatch(word.raw)
            if found and word.raw not in self.screen.state.combatants:
                words += [found["name"], f"{self.spec.key_number}={found['number']}"]
            else:
                words.append(word.raw)
        return " ".join(words)

    def submit(self) -> None:
        command = self.prefix + self._with_number_keyed()
        typed = {word.key or word.raw.casefold() for word in split(command)}
        flags = [flag for flag in self.spec.key_flags if flag not in typed]
        try:
            self.screen.run(" ".join([command, *flags]))
        except NameOrType as doubt:
            raise Refusal(doubt.advising("put the cursor there first")) from None
        self.screen.roster.marks.clear()
        self.close()

    def _neighbours(self) -> Line:
        """The keys of similar commands: "Esc, then s if armor counts"."""
        screen = self.screen
        keys: Line = ()
        for verb, effect in self.spec.see_also.items():
            key = screen.key_of(screen.action_for(verb))
            if key and verb in screen.commands:
                keys += key_words(key, effect)
        return line(Span("  Esc, then ", "dim"), *keys) if keys else ()

    def footer(self, width: int) -> list[Line]:
        rows = super().footer(width)
        if not self.spec.see_also:
            return rows
        does = line(f"{self.spec.help}.")
        whole = trimmed(does + self._neighbours())
        return [whole if width_of(whole) <= width else does, *rows]

    def guide(self) -> Line:
        leading = [param for param in self.rest if param.required or param.fits]
        if self.spec.key_number:
            leading = [
                param
                for param in self.rest
                if param.place == "position" or param.name == self.spec.key_number
            ]
        wanted = ", then ".join(param.help for param in leading)
        sentence = wanted[:1].upper() + wanted[1:] or self.spec.help
        optional = [
            param
            for param in self.rest
            if param not in leading and param.name not in self.spec.key_flags
        ]
        extras = [_in_words(param, alone=len(optional) == 1) for param in optional]
        more = f" You may add {', '.join(extras)}." if extras else ""
        return line(Span(f"{sentence}.{more}", "dim"))


class FindPrompt(Prompt):
    """Moves the cursor to a combatant as their name is typed."""

    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen)
        self.came_from = screen.roster.cursor or screen.need_someone()
        self.found: list[str] = []

    def keys(self) -> Keys:
        yield On("enter", self._stay, "stays there")
        yield from steps(TABS | ARROWS, self._step, "next match")

    def cancel(self) -> None:
        self._point(self.came_from)
        self.close()

    def edited(self) -> None:
        wanted = self.editor.text.strip()
        self.found = [who.label for who in matches(self.screen.state, wanted)]
        self._step(0)

    def fight_changed(self) -> None:
        self.edited()

    def _stay(self) -> None:
        if self.editor.text and not self.found:
            find_one(self.screen.state, self.editor.text)  # raises the refusal
        self.close()

    def _step(self, step: int) -> None:
        if self.found:
            self.found = self.found[step:] + self.found[:step]
            self._point(self.found[0])

    def _point(self, label: str) -> None:
        self.screen.roster.point(label)
        self.screen.roster.forget_the_absent(self.screen.state)

    def footer(self, width: int) -> list[Line]:
        found = line(Span("  ".join(self.found[:_MOST_LISTED]), "accent"))
        return [found, self.field_row(line(Span("/", "key")), width)]
