"""The prompts that type the start of a command, and ask only for the rest."""

from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal, listing
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.text import Line, Span, line
from tracker.language.parser import spell
from tracker.language.stray_words import NameOrType
from tracker.language.words import split
from tracker.ui.prompts.command import CommandPrompt
from tracker.ui.screens.play import PlayScreen


def _targets_of(screen: PlayScreen, spec: CommandSpec) -> list[str]:
    names = spec.params[0].names if spec.params else ""
    if not names:
        return []
    if names == "one":
        return [screen.need_someone()]
    return screen.usual_targets(spec.verb)


def _in_words(param: Param, *, alone: bool) -> str:
    if param.name == DAMAGE_TYPE.name:
        return "a type such as fire"
    spelling = f"{param.name}=" if param.place == "key" else param.name
    return f"{spelling} ({param.help})" if alone else spelling


class QuickPrompt(CommandPrompt):
    """A command for the cursor or the marked. What follows the targets is typed."""

    def __init__(
        self, screen: PlayScreen, spec: CommandSpec, targets: list[str] | None = None
    ) -> None:
        self.spec = spec
        self.targets = _targets_of(screen, spec) if targets is None else targets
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
        command = self.command()
        typed = {word.key or word.raw.casefold() for word in split(command)}
        flags = [flag for flag in self.spec.key_flags if flag not in typed]
        try:
            self.screen.run(" ".join([command, *flags]))
        except NameOrType as doubt:
            raise Refusal(doubt.advising("put the cursor there first")) from None
        self.screen.roster.marks.clear()
        self.close()

    def guide(self) -> Line:
        wanted = ", then ".join(param.help for param in self.rest if param.required)
        sentence = wanted[:1].upper() + wanted[1:] or self.spec.help
        optional = [
            param
            for param in self.rest
            if not param.required and param.name not in self.spec.key_flags
        ]
        extras = [_in_words(param, alone=len(optional) == 1) for param in optional]
        more = f" You may add {', '.join(extras)}." if extras else ""
        return line(Span(f"{sentence}.{more}", "dim"))
