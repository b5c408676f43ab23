"""One combatant in detail: the armor and weapon editor, and the whole sheet."""

from functools import partial

from tracker.core.commands import Args, Command
from tracker.core.errors import Refusal
from tracker.core.gear_lists import outlook, whole_gear
from tracker.core.text import Line, Span, line
from tracker.core.views import Gear, GearAction
from tracker.fight.rows import titled
from tracker.ui.dialogs.command_form import CommandForm, preview_panel, preview_width
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import LIST_MOVES, Dialog, Keys, On, steps
from tracker.ui.toolkit.layout import beside, padded
from tracker.ui.toolkit.picker import Choice, Picker, RowList
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import hint_line
from tracker.ui.widgets.panel import headline_of, sheet_rows

_EDIT = "e"
_AT_ONCE = ("stow", "don")  # the footer shows what they do, so they need no form

_LEAST_HEIGHT = 22  # for the sheet beside the list


class GearEditor(Dialog):
    """Lists a combatant's gear and pack. The game supplies each item's keys."""

    has_field = False

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.fight = screen.fight
        self.label = screen.need_a_sheet()
        self.owner = screen.state.anyone(self.label)
        self.list = RowList()
        if self.owner.marker:
            raise Refusal(f"{self.owner.name} is a marker, and carries nothing")

    def fight_changed(self) -> None:
        """Closes if an undo or another terminal has removed the combatant."""
        if owner := self.screen.everyone.combatants.get(self.label):
            self.owner = owner
        else:
            self.close()

    def _run(self, command: str | Command) -> None:
        self.screen.run(command)
        self.fight_changed()

    def _things(self) -> list[Gear]:
        return whole_gear(self.fight.system, self.owner)

    def _wearers(self) -> list[str] | str:
        """Who gets new gear: a whole group of copies if all are equipped alike."""
        who = self.owner
        if not who.group or not who.copy_of:
            return [self.label]
        group = [
            mate
            for mate in self.screen.everyone.in_order()
            if (mate.group, mate.arrives) == (who.group, who.arrives)
        ]
        kits = {
            tuple(thing.row for thing in self.fight.system.gear(mate)) for mate in group
        }
        if len(group) < 2 or len(kits) > 1:
            return [self.label]
        return [mate.label for mate in group] if who.arrives else who.group

    def _open(self, verb: str, args: Args, *, editing: bool = False) -> None:
        spec = self.fight.commands[verb]
        if "targets" in args:
            args = {**args, "targets": self._wearers()}
        changes_only = editing and "targets" not in args
        form = CommandForm(self.screen, spec, args, changes_only=changes_only)
        if editing:
            numbers = (
                param.name
                for param in spec.params
                if not param.names and not param.options and param.name != "name"
            )
            form.go_to(next(numbers))
        self.stack.push(form)

    def _in_the_library(self, query: str) -> list[Choice]:
        choices = []
        for item in self.fight.library.search(query, creatures=False):
            if item.kind in self.fight.commands:
                args = item.fields | {"targets": self.label}
                take = partial(self._open, item.kind, args)
                choices.append(Choice(item.name, item.summary, take))
        return choices

    def _browse(self) -> None:
        name = "Armor and weapons in the library"
        picker = Picker(self.stack, name, self._in_the_library, "Type to search.")
        self.stack.push(picker)

    def _do(self, action: GearAction) -> None:
        if action.verb in _AT_ONCE:
            self._run(Command(action.verb, action.args))
        else:
            self._open(action.verb, action.args, editing=action.key == _EDIT)

    def _keep(self, thing: Gear | None) -> None:
        if not thing or not thing.kind:
            raise Refusal("put the cursor on armor or a weapon to keep it")
        self._open("keep", {"who": self.label, "item": thing.name})

    def keys(self) -> Keys:
        things = self._things()
        thing = self.list.chosen(things)
        yield On("q", self.close)
        for action in self.fight.system.new_gear(self.owner):
            yield On(action.key, partial(self._do, action), action.label)
        for action in thing.actions if thing else ():
            keys = f"{_EDIT} enter" if action.key == _EDIT else action.key
            yield On(keys, partial(self._do, action))
        yield from steps(LIST_MOVES, partial(self.list.move, count=len(things)))
        yield On("+", self._browse, "from the library")
        yield On("K", partial(self._keep, thing))
        yield On("u", partial(self._run, "undo"), "undo")
        yield On("U", partial(self._run, "redo"))
        yield On("?", self.screen.show_help)

    def cancel_hint(self) -> str:
        return "done"

    def click(self, token: str) -> None:
        self.list.click(token)

    def floating_height(self, width: int, most: int) -> int:
        return max(len(self._things()) + 2, _LEAST_HEIGHT)

    def body(self, width: int, height: int) -> list[Line]:
        rows = [thing.row for thing in self._things()]
        self.list.move(0, len(rows))
        rows = rows or [line(Span("Nothing yet: see the keys below.", "dim"))]
        side = preview_width(width)
        listed = self.list.draw(padded(rows), "Armor and weapons", width - side, height)
        if not side:
            return listed
        screen = self.screen
        panel = preview_panel(
            screen.system, screen.everyone, screen.before, self.label, (side, height)
        )
        return beside(listed, panel)

    def footer(self, width: int) -> list[Line]:
        thing = self.list.chosen(self._things())
        if not thing:
            return [self.screen.message, ()]
        hints = [(action.key, action.label) for action in thing.actions]
        if thing.kind:
            hints.append(("K", "keep"))
        name = Span(f"{thing.name[:20]}:", "strong")
        told = self.screen.message or self._would_do(thing)
        return [told, (name, *hint_line(hints, width))]

    def _would_do(self, thing: Gear) -> Line:
        """What stowing or donning a thing would change."""
        screen = self.screen
        for action in thing.actions:
            if action.verb in _AT_ONCE:
                command = Command(action.verb, action.args)
                if does := outlook(screen.system, screen.everyone, command, self.label):
                    return line(Span(f"To {action.label} it: {does}", "dim"))
        return ()


class WholeSheet(Reader):
    """The sheet under the cursor, filling the screen."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "", self._sheet)
        self.screen = screen
        self.label = screen.roster.subject
        self.fight_changed()

    def fight_changed(self) -> None:
        who = self.screen.everyone.combatants.get(self.label)
        if not who:
            self.close()
            return
        self.name = f"{titled(who)} · {headline_of(self.screen.system, who)}"
        self.rewrap()

    def _sheet(self, width: int) -> list[Line]:
        state = self.screen.everyone
        who = state.combatants.get(self.label)
        if not who:
            return []
        focus = self.screen.usual_focus()
        other = focus.target if who.label == focus.attacker else focus.attacker
        against = state.combatants.get(other)
        return sheet_rows(self.screen.system, state, who, against, width)
