"""The prompts that type the start of a command, and ask only for the rest."""

import re

from tracker.core.commands import CommandSpec
from tracker.core.errors import listing
from tracker.core.text import Line, Span, line
from tracker.language.completion import Completion, starting
from tracker.language.parser import spell
from tracker.language.words import split
from tracker.ui.layer import Hints
from tracker.ui.prompts.command import CommandPrompt
from tracker.ui.screens.play import PlayScreen


def _targets_of(screen: PlayScreen, spec: CommandSpec) -> list[str]:
    names = spec.params[0].names if spec.params else ""
    if not names:
        return []
    if names == "one":
        return [screen.need_someone()]
    return screen.usual_targets(spec.verb)


class QuickPrompt(CommandPrompt):
    """A command for the cursor or the marked. What follows the targets is typed."""

    def __init__(self, screen: PlayScreen, spec: CommandSpec) -> None:
        self.spec = spec
        self.targets = _targets_of(screen, spec)
        given = {spec.params[0].name: self.targets} if self.targets else {}
        self.rest = [param for param in spec.params if param.name not in given]
        super().__init__(screen, f"{spell(spec, given, screen.state)} ")
        self.label = self._label()

    def _label(self) -> Line:
        label = line(Span(self.spec.verb.title(), "key"))
        if len(self.targets) > 1:
            label += line(Span(f" all {len(self.targets)},", "warn strong"))
        if self.targets:
            combatants = self.screen.state.combatants
            names = (combatants[target].short_name for target in self.targets)
            label += line(f" {listing(names, 4)}")
        return line(*label, ": ")

    def submit(self) -> None:
        self.screen.run(self.command())
        self.screen.roster.marks.clear()
        self.close()

    def guide(self) -> Line:
        wanted = ", then ".join(param.help for param in self.rest if param.required)
        sentence = wanted[:1].upper() + wanted[1:] or self.spec.help
        optional = tuple(param for param in self.rest if not param.required)
        usage = CommandSpec(verb="", help="", params=optional).usage
        return line(Span(f"{sentence}.", "dim"), Span(usage, "dim"))


class ConditionPrompt(QuickPrompt):
    """Takes `prone`, `prone 2` for two rounds, or `-prone` to clear it."""

    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen, screen.commands["condition"])

    def completion(self) -> Completion:
        everyone = list(self.screen.state.in_order())
        targets = set(self.targets)
        clearable = [
            f"-{condition.name}"
            for who in everyone
            if who.label in targets
            for condition in who.conditions
        ]
        in_play = [condition.name for who in everyone for condition in who.conditions]
        usual = self.screen.system.usual_conditions
        names = list(dict.fromkeys([*clearable, *in_play, *usual]))
        return Completion(0, starting(self.editor.before_caret, names))

    def command(self) -> str:
        text = self.editor.text.strip()
        if text.startswith("-"):
            cleared = {"targets": self.targets, "name": text[1:].strip()}
            return spell(self.screen.commands["clear"], cleared, self.screen.state)
        words = split(text)
        keyed = [word.raw for word in words if word.key]
        name = " ".join(word.value for word in words if not word.key)
        args: dict[str, object] = {"targets": self.targets, "name": name}
        if timed := re.fullmatch(r"(.+) ([0-9]+)", name):
            args |= {"name": timed[1], "rounds": timed[2]}
        return " ".join([spell(self.spec, args, self.screen.state), *keyed])

    def guide(self) -> Line:
        if self.completion().words:
            return ()
        how = (
            "Any text. A number after it is its rounds; "
            "on=WHO and at=end say when they end."
        )
        return line(Span(how, "dim"))

    def hints(self) -> Hints:
        return [
            ("enter", "applies"),
            ("tab", "completes"),
            ("space", "then a number: rounds"),
            ("-", "clears"),
            ("escape", "cancel"),
        ]
