"""The dialogs of a player's seat: commands, effects, sheets, the log and help."""

from functools import partial

from tracker.core.commands import Command
from tracker.core.effects import describe
from tracker.core.errors import Refusal
from tracker.core.gear_lists import gear_moves
from tracker.core.text import Line, Span, line
from tracker.core.views import Move
from tracker.fight.seats.seat import acts_for_someone
from tracker.language.parser import spell
from tracker.ui.dialogs.help import CHOOSING, ROLLING, command_list, paragraphs
from tracker.ui.prompts.command import QuickPrompt
from tracker.ui.screens.seat_view import SeatView
from tracker.ui.toolkit.picker import Choice, Picker, narrowed
from tracker.ui.toolkit.reader import THE_END, Reader
from tracker.ui.toolkit.stack import Topic
from tracker.ui.widgets.log import text_rows

_WITH_THE_GM = (
    "Once the program has rolled, that roll stands. Esc sets a question aside. The GM "
    "is asked each question too, and the first answer counts."
)


def _usable_commands(screen: SeatView) -> dict[str, str]:
    """The help line of each command that this seat may use, by verb."""
    return {
        verb: spec.help
        for verb, spec in sorted(screen.commands.items())
        if screen.own or not acts_for_someone(spec)
    }


def seat_reference(screen: SeatView) -> list[Topic]:
    return [
        paragraphs("At a prompt", (CHOOSING, ROLLING, _WITH_THE_GM)),
        command_list(_usable_commands(screen)),
    ]


def command_picker(screen: SeatView) -> Picker:
    """Every command of the seat, whether or not the game gave it a key."""
    actions = {"effect": "condition", "show": "sheet", "history": "log"}
    actions |= dict.fromkeys(("stow", "don", "give"), "gear")
    choices = []
    for verb, does in _usable_commands(screen).items():
        action = actions.get(verb) or screen.action_for(verb)
        take = partial(screen.act, action)
        choices.append(Choice(verb, does, take, key=screen.key_of(action)))
    return Picker(screen.stack, "Your commands", partial(narrowed, choices))


def preset_picker(screen: SeatView) -> Picker:
    targets = screen.selection()

    def take_on(name: str) -> None:
        args = {"targets": targets, "name": name}
        screen.run(spell(screen.commands["effect"], args, screen.state))

    choices = [
        Choice(name, describe(preset), partial(take_on, name))
        for name, preset in sorted(screen.session.seat.presets.items())
    ]
    search = partial(narrowed, choices)
    return Picker(screen.stack, "Effects", search, "Only the GM can end one early.")


def gear_picker(screen: SeatView) -> Picker:
    """What the player can don, stow or give, with what each would do."""
    label = screen.need_someone()

    def make(move: Move) -> None:
        spec = screen.commands[move.verb]
        if move.tip:
            screen.stack.push(QuickPrompt(screen, spec, given=move.args))
        else:
            screen.run(Command(move.verb, dict(move.args)))

    choices = [
        Choice(move.name, move.detail, partial(make, move))
        for move in gear_moves(screen.system, screen.state, label)
    ]
    if not choices:
        raise Refusal("you have nothing to put on, take off or give")
    return Picker(
        screen.stack, "Your gear", partial(narrowed, choices), "Type to search."
    )


class SheetReader(Reader):
    """Every open sheet, whole, with the player's own first."""

    def __init__(self, screen: SeatView) -> None:
        super().__init__(screen.stack, "Sheets", self._sheets)
        self.screen = screen

    def fight_changed(self) -> None:
        self.rewrap()

    def _sheets(self, width: int) -> list[Line]:
        view = self.screen.view
        names = {row.label: row.name for row in view.rows}
        rows: list[Line] = []
        for label in self.screen.sheets():
            headline, sheet = view.panels[label]
            name = Span(names[label], "party strong")
            rows += [line(name, "  ", Span(headline, "strong")), *sheet, ()]
        return rows[:-1] or [line("Nobody of the party is in this fight.")]


class LogReader(Reader):
    """The players' log. The view stays at its end until the player scrolls up."""

    def __init__(self, screen: SeatView) -> None:
        super().__init__(screen.stack, "Log", self._log)
        self.screen = screen
        self.top = THE_END
        self._is_at_end = True

    def fight_changed(self) -> None:
        self.rewrap()
        if self._is_at_end:
            self.top = THE_END

    def _log(self, width: int) -> list[Line]:
        return text_rows(self.screen.session.view().log, width, margin=0)

    def body(self, width: int, height: int) -> list[Line]:
        rows = super().body(width, height)
        self._is_at_end = self.top + height - 2 >= len(self.wrapped(width))
        return rows
