"""The keys of a player's seat. Each row names an action, its keys and its handler.

A row's `verb` is the command that it gives. The row is left out in a game whose seats
lack that command, and is refused out of turn if the command would be.
"""

from dataclasses import replace

from tracker.core.house_rules import rolls_are_open
from tracker.ui import actions
from tracker.ui.actions import Key, command_actions, opens, yielding_to
from tracker.ui.dialogs.seat_menus import (
    LogReader,
    SheetReader,
    command_picker,
    gear_picker,
    preset_picker,
)
from tracker.ui.prompts.command import CommandPrompt, QuickPrompt
from tracker.ui.screens.base import next_colours, switch_ascii
from tracker.ui.screens.play_keys import (
    DOWN_AND_UP,
    MARK,
    PAGES_AND_ENDS,
    SAY,
    aim,
    asks_for,
    runs,
)
from tracker.ui.screens.seat_view import SeatView
from tracker.ui.toolkit.bindings import Action


def _attack(screen: SeatView) -> None:
    aim(screen, screen.ready()[:1] or [screen.need_someone()])


def _attack_as_group(screen: SeatView) -> None:
    ready = screen.ready()
    marked = [label for label in ready if label in screen.roster.marks]
    aim(screen, marked or ready or [screen.need_someone()])


def _burn(screen: SeatView) -> None:
    """Spends what the roll needs or, where rolls are secret, asks how much."""
    if rolls_are_open(screen.state):
        screen.run("burn")
    else:
        screen.stack.push(_burn_prompt(screen))


def _burn_prompt(screen: SeatView) -> QuickPrompt:
    spec = screen.commands["burn"]
    if not rolls_are_open(screen.state):
        words = f"how much {screen.system.burnable}: it is spent, enough or not"
        points = replace(spec.params[0], required=True, help=words)
        spec = replace(spec, params=(points,))
    return QuickPrompt(screen, spec)


def _delay_prompt(screen: SeatView) -> QuickPrompt:
    return QuickPrompt(screen, screen.commands["delay"], targets=[])


def _next_own(screen: SeatView) -> None:
    own = screen.own
    at = own.index(screen.need_someone())
    screen.follower.is_browsing = False
    screen.follower.chosen = own[(at + 1) % len(own)]


def _resume_or_show_sheets(screen: SeatView) -> None:
    if screen.session.paused:
        screen.take(screen.session.resume)
    else:
        screen.stack.push(SheetReader(screen))


_BEFORE_THE_GAMES: tuple[Key[SeatView], ...] = (
    Key("attack", "a", "Attack", _attack, hint="attack", verb="attack"),
    Key("next", "n", "End your turn", runs("next"), hint="next", verb="next"),
    Key(
        "attack_group",
        "g",
        "Attack with all of yours",
        _attack_as_group,
        verb="attack",
    ),
    Key("burn", "b", "Spend {points} on your roll", _burn, verb="burn"),
    Key(
        "burn_some",
        "B",
        "Spend {points}, saying how much",
        opens(_burn_prompt),
        verb="burn",
    ),
)
_AFTER_THE_GAMES: tuple[Key[SeatView], ...] = (
    Key("next_own", "tab", "Switch to another of yours", _next_own, hint="switch"),
    Key(
        "condition",
        "c",
        "Take a condition, such as prone",
        opens(preset_picker),
        verb="effect",
    ),
    Key("count", "#", "Lower a counter: fuel -1", asks_for("count"), verb="count"),
    Key("wield", "w", "Change weapon", asks_for("wield"), verb="wield"),
    Key("gear", "G", "Put on, pack away or give gear", opens(gear_picker), verb="give"),
    Key("delay", "D", "Act later in this round", opens(_delay_prompt), verb="delay"),
    replace(SAY, hint="say"),
    Key("menu", "P ctrl+p", "List your commands", opens(command_picker), hint="more"),
    Key("command", ":", "Type a command", opens(CommandPrompt), hint="command"),
    Key(
        "sheet",
        "enter",
        "Sheets, or resume a roll",
        _resume_or_show_sheets,
        hint="sheets",
    ),
    Key("log", "l", "Read the log", opens(LogReader), hint="log"),
    *DOWN_AND_UP,
    *PAGES_AND_ENDS,
    MARK,
    Key.of(actions.COLOURS, next_colours),
    Key.of(actions.ASCII, switch_ascii),
    Key.of(actions.HELP, SeatView.show_help),
    Key.of(actions.LEAVE, SeatView.quit),
)
SEAT_KEYS = (*_BEFORE_THE_GAMES, *_AFTER_THE_GAMES)


def seat_actions(screen: SeatView) -> tuple[Action, ...]:
    """The actions that a seat has in this game. A game's key wins over the seat's."""

    def offered(keys: tuple[Key[SeatView], ...]) -> list[Action]:
        usable = (key for key in keys if not key.verb or key.verb in screen.commands)
        return [key.action_in(screen.system.burnable) for key in usable]

    def under_topic(action: Action) -> Action:
        is_main = action.hint or action.name == "burn"
        is_main = is_main and action.name not in ("help", "colours", "ascii", "command")
        return action._replace(topic=actions.TURN_TOPIC if is_main else "More keys")

    allowed = set(map(screen.action_for, screen.commands))
    keyed = command_actions(screen.system, SEAT_KEYS)
    games = [action for action in keyed if action.name in allowed]
    listed = (*offered(_BEFORE_THE_GAMES), *games, *offered(_AFTER_THE_GAMES))
    return yielding_to(games, map(under_topic, listed))
