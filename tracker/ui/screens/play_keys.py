"""The keys and handlers that the GM's screen and a seat share."""

from collections.abc import Callable
from functools import partial

from tracker.ui import actions
from tracker.ui.actions import Key
from tracker.ui.prompts.command import QuickPrompt
from tracker.ui.prompts.moves import open_menu
from tracker.ui.prompts.target import TargetPrompt
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.bindings import Action
from tracker.ui.toolkit.stack import Handlers, cursor_handlers


def handlers_of(screen: PlayScreen) -> Handlers:
    """A handler for each of the screen's keys, and for each of its commands."""
    commands = {
        screen.action_for(verb): partial(give_command, screen, verb)
        for verb in screen.commands
    }
    return commands | {key.name: partial(key.handler, screen) for key in screen.keys}


def give_command(screen: PlayScreen, verb: str) -> None:
    """Opens the command's menu if it has one, or else asks for the rest of it."""
    spec = screen.commands[verb]
    if spec.menu:
        open_menu(screen, spec)
    else:
        screen.stack.push(QuickPrompt(screen, spec))


def asks_for(verb: str) -> Callable[[PlayScreen], None]:
    """The handler of a key that prompts for the rest of a command."""
    return lambda screen: give_command(screen, verb)


def runs(command: str) -> Callable[[PlayScreen], None]:
    """The handler of a key that runs a whole command, such as `undo`."""
    return lambda screen: screen.run(command)


def aim(screen: PlayScreen, attackers: list[str], every_action: bool = False) -> None:
    """Opens the target prompt for an attack."""
    screen.stack.push(TargetPrompt(screen, attackers, every_action=every_action))


def _mark(screen: PlayScreen) -> None:
    """Marks or unmarks those under the cursor, but not a group's dead or fled."""
    roster = screen.roster
    if roster.wave:
        screen.need_someone()  # refuses: a reinforcement cannot be a target
    chosen = set(roster.under_cursor(screen.state))
    if len(chosen) > 1:
        combatants = screen.state.combatants
        chosen = {label for label in chosen if not combatants[label].beyond_reach}
    if chosen <= roster.marks:
        roster.marks -= chosen
    else:
        roster.marks |= chosen


def _cursor_key(action: Action) -> Key[PlayScreen]:
    return Key.of(action, lambda screen: cursor_handlers(screen.move)[action.name]())


MARK = Key("mark", "space", "Mark a target; Esc unmarks", _mark)
SAY = Key(
    "say",
    '"',
    "Say something to everyone",
    asks_for("say"),
    verb="say",
)
DOWN_AND_UP = (_cursor_key(actions.DOWN), _cursor_key(actions.UP))
PAGES_AND_ENDS = tuple(map(_cursor_key, (*actions.PAGES, *actions.ENDS)))
