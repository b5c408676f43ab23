"""Every action and command, found by typing."""

from functools import partial

from tracker.core.commands import CommandSpec
from tracker.fight.order import makes_entry, needs_confirming
from tracker.ui.actions import key_name
from tracker.ui.dialogs.command_forms import form_for
from tracker.ui.dialogs.picker import Choice, Picker, narrowed
from tracker.ui.screens.fight_view import FightView


class Palette(Picker):
    """With `inserted`, it offers only commands, to put before that entry."""

    def __init__(self, screen: FightView, inserted: int = 0) -> None:
        self.screen, self.inserted = screen, inserted
        keyed = (
            []
            if inserted
            else [action for action in screen.actions if action.name != "palette"]
        )
        specs = screen.fight.commands.values()
        done = {action.name for action in keyed if action.name != "log"}
        done |= {spec.verb for spec in specs if needs_confirming(spec)}
        if inserted:
            done |= {spec.verb for spec in specs if not makes_entry(spec)}
        self.everything = [
            Choice(
                a.name.replace("_", " "),
                a.help,
                partial(screen.act, a.name),
                key_name(a.keys[0]) if a.keys else "",
            )
            for a in keyed
        ]
        self.everything += [
            Choice(verb, spec.help, partial(self._open, spec))
            for verb, spec in sorted(screen.fight.commands.items())
            if verb not in done
        ]
        name = f"What was forgotten before entry {inserted}?" if inserted else "Palette"
        super().__init__(
            screen.stack, name, self._search, "Type to search, or type a whole command."
        )

    def _run(self, text: str) -> None:
        self.screen.run(f"insert {self.inserted} {text}" if self.inserted else text)

    def _open(self, spec: CommandSpec) -> None:
        if spec.params:
            self.stack.push(form_for(self.screen, spec, self.inserted))
        else:
            self._run(spec.verb)

    def _search(self, query: str) -> list[Choice]:
        found, words = narrowed(self.everything, query), query.split()
        if len(words) > 1 and (
            spec := self.screen.fight.commands.get(words[0].casefold())
        ):
            found.append(Choice(query, spec.usage, partial(self._run, query)))
        return found
