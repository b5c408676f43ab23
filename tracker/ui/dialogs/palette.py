"""The palette, the forms that it fills from the screen, and the open questions."""

from functools import partial

from tracker.core.commands import Args, CommandSpec
from tracker.core.errors import listing
from tracker.engine.answer_book import rolling_of
from tracker.fight import Answered
from tracker.fight.commands import makes_entry, needs_confirming
from tracker.ui.actions import MOVING_TOPIC
from tracker.ui.dialogs.adding import AddForm
from tracker.ui.dialogs.command_form import CommandForm, main_fields
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.bindings import Action, key_name
from tracker.ui.toolkit.picker import Choice, Picker, narrowed

_GUIDE = "Type to search, or type a whole command."


def _aimed(screen: FightView, spec: CommandSpec) -> Args:
    """Fills in a command's first argument with the cursor or the marked, if it fits."""
    subject = spec.params[0]
    if not subject.names or not subject.required or not screen.roster.subject:
        return {}
    if subject.names == "one":
        return {subject.name: screen.roster.subject}
    return {subject.name: screen.selection()}


def _form_for(screen: FightView, spec: CommandSpec, inserted: int = 0) -> CommandForm:
    if spec.verb == "add" and not inserted:
        return AddForm(screen)
    if spec.verb == "set" and not inserted:
        return edit_form(screen)
    if spec.verb == "rule":
        rules = {
            param.name: screen.system.house_rule(screen.state, param.name)
            for param in spec.params
        }
        return CommandForm(screen, spec, rules, changes_only=True, inserted=inserted)
    return CommandForm(screen, spec, _aimed(screen, spec), inserted=inserted)


def edit_form(screen: FightView) -> CommandForm:
    """The form that edits the selection, with the first one's values."""
    targets = screen.selection()
    edited = [screen.state.anyone(label) for label in targets]
    who = edited[0]
    args = {
        "targets": targets,
        "name": who.name,
        "player": who.player or None,
        "side": who.side,
        "group": who.group or None,
        "init": who.initiative,
        "hidden": who.hidden,
    }
    if any(each.marker for each in edited):
        short = ["name", "init", "hidden"]
        first = "init"
    else:
        args |= screen.system.form_values(who.sheet)
        numbers = main_fields(screen.system.fields)
        short = ["name", "side", "init", "hidden", *numbers]
        first = next(iter(numbers), "name")
    if who.arrives:
        args["arrives"] = who.arrives
        short.append("arrives")
        first = "arrives"
    form = CommandForm(
        screen,
        screen.commands["set"],
        args,
        changes_only=True,
        short=short,
    )
    form.name = f"Edit {listing((each.name for each in edited), 2)}"
    form.go_to(first)
    return form


def rolling_form(screen: FightView) -> CommandForm:
    """The form for who rolls the dice, set to switch the cursor's side over."""
    who = screen.state.anyone(screen.need_a_sheet())
    asked = rolling_of(screen.state, who.label, screen.fight.usual_rolling) == "ask"
    args = {
        "targets": screen.selection() if screen.roster.marks else who.side,
        "mode": "auto" if asked else "ask",
    }
    return CommandForm(screen, screen.commands["rolls"], args)


def keep_form(screen: FightView) -> CommandForm:
    return CommandForm(screen, screen.commands["keep"], {"who": screen.need_a_sheet()})


def delay_form(screen: FightView) -> CommandForm:
    cursor = screen.need_someone()
    args = {} if cursor == screen.state.active else {"after": cursor}
    return CommandForm(screen, screen.commands["delay"], args)


class Palette(Picker):
    """Every action and command, found by typing.

    With `inserted`, the palette offers only commands, to go in before the entry with
    that number.
    """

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
            # A command that has an action is listed once, as the action. The exception
            # is `log`: the action opens the log, and the command writes in it.
            covered = {action.name for action in actions} - {"log"}
            specs = [
                spec for spec in specs if screen.action_for(spec.verb) not in covered
            ]
        # Nobody opens the palette to move the cursor, so those come last.
        self.everything = [
            *(self._action(each) for each in actions if each.topic != MOVING_TOPIC),
            *map(self._command, specs),
            *(self._action(each) for each in actions if each.topic == MOVING_TOPIC),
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
            self.stack.push(_form_for(self.screen, spec, self.inserted))
        else:
            self._run(spec.verb)

    def _search(self, query: str) -> list[Choice]:
        found = narrowed(self.everything, query)
        verb, _, arguments = query.strip().partition(" ")
        spec = self.screen.commands.get(verb.casefold())
        if spec and arguments:
            found.append(Choice(query, spec.usage, partial(self._run, query)))
        return found


# The open questions


def has_several_open(screen: FightView) -> bool:
    session = screen.session
    return bool(session.waiting_for) and len(session.paused) > 1


def open_commands(screen: FightView) -> Picker:
    session = screen.session

    def resume(words: str) -> None:
        if words not in session.paused:
            raise Answered
        screen.take(partial(session.resume, session.paused.index(words)))

    def choice(words: str) -> Choice:
        waits, _, command = words.partition(": ")
        if not waits.startswith("waiting for"):
            waits, command = "paused", words
        return Choice(command, waits, partial(resume, words))

    def search(query: str) -> list[Choice]:
        return narrowed(list(map(choice, session.paused)), query)

    return Picker(screen.stack, "Open questions", search)
