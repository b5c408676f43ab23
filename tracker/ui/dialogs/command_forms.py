"""The forms of particular commands, each filled in from the screen."""

from tracker.core.commands import Args, CommandSpec
from tracker.core.errors import listing
from tracker.fight.odds import rolling_of
from tracker.ui.dialogs.add_form import AddForm
from tracker.ui.dialogs.command_form import CommandForm, main_fields
from tracker.ui.screens.fight_view import FightView


def _aimed(screen: FightView, spec: CommandSpec) -> Args:
    """The cursor or the marked, for a command that starts with whom it is about."""
    subject = spec.params[0]
    if not subject.names or not subject.required or not screen.roster.cursor:
        return {}
    if subject.names == "one":
        return {subject.name: screen.roster.cursor}
    return {subject.name: screen.selection()}


def form_for(screen: FightView, spec: CommandSpec, inserted: int = 0) -> CommandForm:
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
    targets = screen.selection()
    edited = [screen.state.combatants[label] for label in targets]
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
    """Opens on the likeliest change: the opposite of what the cursor's side does."""
    who = screen.state.combatants[screen.need_someone()]
    asked = rolling_of(screen.state, who.label, screen.fight.usual_rolling) == "ask"
    args = {
        "targets": screen.selection() if screen.roster.marks else who.side,
        "mode": "auto" if asked else "ask",
    }
    return CommandForm(screen, screen.commands["rolls"], args)


def keep_form(screen: FightView) -> CommandForm:
    return CommandForm(screen, screen.commands["keep"], {"who": screen.need_someone()})


def delay_form(screen: FightView) -> CommandForm:
    cursor = screen.need_someone()
    args = {} if cursor == screen.state.active else {"after": cursor}
    return CommandForm(screen, screen.commands["delay"], args)
