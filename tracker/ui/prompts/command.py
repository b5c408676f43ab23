"""The `:` line, and the shorter prompts that type the start of a command for the GM."""

import re
from os.path import commonprefix

from tracker.core.commands import CommandSpec
from tracker.core.errors import listing
from tracker.core.text import Line, Span, line
from tracker.language.completion import Completion, complete, starting
from tracker.language.parser import spell
from tracker.language.words import split
from tracker.ui.editor import Editor
from tracker.ui.layer import Hints
from tracker.ui.layout import width_of, wrap
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.fight_view import FightLayer


class CommandPrompt(FightLayer):
    def __init__(self, screen: FightScreen, prefix: str = "") -> None:
        super().__init__(screen)
        self.prefix, self.editor = prefix, Editor()
        self.label = line(Span(":", "key"))
        self.history = screen.history if not prefix else []
        self._recalled = len(self.history)
        self._cycle: Completion | None = None
        self._cycled = -1

    def completion(self) -> Completion:
        start, words = complete(
            self.prefix + self.editor.text, self.fight.commands, self.screen.state
        )
        return Completion(start - len(self.prefix), words)

    def command(self) -> str:
        return self.prefix + self.editor.text

    def _complete(self, step: int) -> None:
        """Fills in what all the candidates share, then steps through them."""
        start, words = self._cycle or self.completion()
        shared, before = commonprefix(words), self.editor.text[:start]  # noqa: RUF071
        if len(words) == 1:
            self.editor.set(before + words[0] + ("" if words[0].endswith("=") else " "))
        elif not self._cycle and len(shared) > len(self.editor.text) - start:
            self.editor.set(before + shared)
        elif words:
            self._cycle, self._cycled = (
                Completion(start, words),
                (self._cycled + step) % len(words),
            )
            self.editor.set(before + words[self._cycled])

    def _submit(self) -> None:
        text = self.editor.text.strip()
        if not self.prefix and text.casefold() in ("q", "quit"):
            self.stack.quit()
            return
        if text and self.history[-1:] != [text]:
            self.history.append(text)
        self._recalled = len(self.history)
        if text or self.prefix:
            self.screen.run(self.command())
            if self.prefix:
                self.screen.roster.marks.clear()
        self.close()

    def key(self, key: str) -> None:
        if key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return
        self._cycle, self._cycled = None, -1
        if key == "enter":
            self._submit()
        elif key == "escape":
            self.close()
        elif key in ("up", "down") and self.history:
            self._recalled = min(
                max(self._recalled + (1 if key == "down" else -1), 0), len(self.history)
            )
            self.editor.set([*self.history, ""][self._recalled])
        else:
            self.editor.key(key)

    def paste(self, text: str) -> None:
        self.editor.insert(text.strip())

    def guide(self) -> Line:
        words = split(self.prefix + self.editor.text)
        spec = self.fight.commands.get(words[0].value.casefold()) if words else None
        return line(
            Span(
                spec.usage if spec else "Tab completes. help lists the commands.", "dim"
            )
        )

    def footer(self, width: int) -> list[Line]:
        words, typing = (
            (self._cycle or self.completion()).words,
            self.editor.text[-1:].strip(),
        )
        first = max(0, self._cycled - 4)
        offered = [
            span
            for at, word in enumerate(words[first : first + 30], first)
            for span in (
                Span(word, "marked" if at == self._cycled else "accent"),
                Span("  "),
            )
        ]
        typed = self.editor.shown(width - width_of(self.label) - 1)
        above = (
            [tuple(offered)]
            if offered and (typing or not self.guide())
            else wrap(self.guide(), width)[:2]
        )
        return [*above, (*self.label, *typed)]

    def hints(self) -> Hints:
        return [
            ("enter", "does it"),
            ("tab", "completes"),
            *([("up", "history")] if self.history else []),
            ("escape", "cancel"),
        ]


class QuickPrompt(CommandPrompt):
    """A command for the cursor or the marked: the GM types only what follows the targets."""

    def __init__(self, screen: FightScreen, spec: CommandSpec) -> None:
        first = spec.params[0]
        targets = (
            []
            if not first.names
            else [screen.need_someone()]
            if first.names == "one"
            else screen.selection()
        )
        super().__init__(
            screen, spell(spec, {first.name: targets} if targets else {}) + " "
        )
        self.spec, self.targets = spec, targets
        names = listing(
            (screen.state.combatants[label].short_name for label in targets), 4
        )
        several = (
            Span(f" all {len(targets)},", "warn strong") if len(targets) > 1 else ""
        )
        self.label = line(
            Span(spec.verb.title(), "key"), several, f" {names}" if names else "", ": "
        )
        self.rest = spec.params[1:] if targets else spec.params

    def guide(self) -> Line:
        wanted = ", then ".join(param.help for param in self.rest if param.required)
        optional = CommandSpec(
            "", "", tuple(param for param in self.rest if not param.required)
        ).usage
        return line(
            Span(
                f"{wanted[:1].upper()}{wanted[1:]}."
                if wanted
                else f"{self.spec.help}.",
                "dim",
            ),
            Span(optional, "dim"),
        )


class ConditionPrompt(QuickPrompt):
    """Takes `prone`, `prone 2` for two rounds, or `-prone` to clear it."""

    def __init__(self, screen: FightScreen) -> None:
        super().__init__(screen, screen.fight.commands["condition"])

    def completion(self) -> Completion:
        state, text = self.screen.state, self.editor.text
        present = [
            state.combatants[label]
            for label in self.targets
            if label in state.combatants
        ]
        held = [f"-{condition.name}" for who in present for condition in who.conditions]
        in_play = [
            condition.name for who in state.in_order() for condition in who.conditions
        ]
        return Completion(
            0,
            starting(
                text,
                list(
                    dict.fromkeys(
                        [*held, *in_play, *self.fight.system.usual_conditions]
                    )
                ),
            ),
        )

    def command(self) -> str:
        text = self.editor.text.strip()
        if text.startswith("-"):
            return spell(
                self.fight.commands["clear"],
                {"targets": self.targets, "name": text[1:].strip()},
            )
        words = split(text)
        keyed, name = (
            [word.raw for word in words if word.key],
            " ".join(word.value for word in words if not word.key),
        )
        args: dict[str, object] = {"targets": self.targets, "name": name}
        if timed := re.fullmatch(r"(.+) ([0-9]+)", name):
            args |= {"name": timed[1], "rounds": timed[2]}
        return " ".join([spell(self.spec, args), *keyed])

    def guide(self) -> Line:
        if self.completion().words:
            return ()
        return line(
            Span(
                "Any text. A number after it is its rounds; on=WHO and at=end say when they end.",
                "dim",
            )
        )

    def hints(self) -> Hints:
        return [
            ("enter", "applies"),
            ("tab", "completes"),
            ("space", "then a number: rounds"),
            ("-", "clears"),
            ("escape", "cancel"),
        ]
