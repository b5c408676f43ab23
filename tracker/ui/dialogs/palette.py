"""Every action and command, found by typing."""

from functools import partial

from tracker.core.commands import CommandSpec
from tracker.fight.invocation import makes_entry, needs_confirming
from tracker.ui.actions import MOVING_ABOUT
from tracker.ui.bindings import Action, key_name
from tracker.ui.dialogs.command_forms import form_for
from tracker.ui.dialogs.picker import Choice, Picker, narrowed
from tracker.ui.screens.fight_view import FightView

_GUIDE = "Type to search, or type a whole command."


class Palette(Picker):
    """With `inserted`, it offers only commands, to put before that entry."""

    def __init__(self, screen: FightView, inserted: int = 0) -> None:
        self.screen = screen
        self.inserted = inserted
        by_verb = sorted(screen.commands.values(), key=lambda spec: spec.verb)
        specs = [spec for spec in by_verb if not needs_confirming(spec)]
        if inserted:
            name = f"What was forgotten before entry {inserted}?"
            actions = []
            specs = [spec for spec in specs if makes_entry(spec)]
        else:
            name = "Palette"
            actions = [action for action in screen.actions if action.name != "palette"]
            # The action `log` opens the log, and the command writes in it.
            covered = {action.name for action in actions} - {"log"}
            specs = [spec for spec in specs if spec.verb not in covered]
        # Nobody opens the palette to move the cursor, so those come last.
        moves = {action.name for action in MOVING_ABOUT}
        self.everything = [
            *(self._action(each) for each in actions if each.name not in moves),
            *map(self._command, specs),
            *(self._action(each) for each in actions if each.name in moves),
        ]
        super().__init__(screen.stack, name, self._search, _GUIDE)

    def _action(self, action: Action) -> Choice:
        return Choice(
            name=action.name.replace("_", " "),
            detail=action.help,
            take=partial(self.screen.act, action.name),
            key=key_name(action.keys[0]) if action.keys else "",
        )

    def _command(self, spec: CommandSpec) -> Choice:
        return Choice(spec.verb, spec.help, partial(self._open, spec))

    def _run(self, text: str) -> None:
        self.screen.run(f"insert {self.inserted} {text}" if self.inserted else text)

    def _open(self, spec: CommandSpec) -> None:
        if spec.params:
            self.stack.push(form_for(self.screen, spec, self.inserted))
        else:
            self._run(spec.verb)

    def _search(self, query: str) -> list[Choice]:
        found = narrowed(self.everything, query)
        verb, _, arguments = query.strip().partition(" ")
        spec = self.screen.commands.get(verb.casefold())
        if spec and arguments:
            found.append(Choice(query, spec.usage, partial(self._run, query)))
        return found
