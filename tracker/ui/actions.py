"""Actions are what keys do. The hints, help, palette and manual are made from them.

This module holds `Key`, the actions that several screens share, and the lists of the
simpler screens, whose `handlers` methods carry them out. The GM's screen and a seat
list theirs in `screens/fight_keys.py` and `screens/seat_keys.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.ui.toolkit.bindings import Action, key_name, rebound
from tracker.ui.toolkit.stack import Layer

S_contra = TypeVar("S_contra", bound=Layer, contravariant=True)
S = TypeVar("S", bound=Layer)


@dataclass(frozen=True)
class Key(Generic[S_contra]):
    """An action together with its handler, which is a function of the screen."""

    name: str  # as the settings and the palette know it
    keys: str  # such as "ctrl+p P"; with none, only the palette offers the action
    help: str
    handler: Callable[[S_contra], object]
    hint: str = ""  # the key's word on the bottom line, if any
    verb: str = ""  # the command that the key gives, on a seat
    topic: str = ""  # the key's heading in the help

    @classmethod
    def of(cls, action: Action, handler: Callable[[S_contra], object]) -> Self:
        """Gives a handler to one of the shared actions."""
        keys = " ".join(action.keys)
        return cls(action.name, keys, action.help, handler, action.hint)

    @property
    def action(self) -> Action:
        return self.action_in(RuleSystem.burnable)

    def action_in(self, points: str) -> Action:
        """The action, with a game's word such as "Luck" for `{points}` in its help."""
        help = self.help.replace("{points}", points)
        return Action(self.name, tuple(self.keys.split()), help, self.hint, self.topic)


def opens(dialog: Callable[[S], Layer]) -> Callable[[S], object]:
    """The handler of a key that builds a dialog or a prompt, and shows it."""
    return lambda screen: screen.stack.push(dialog(screen))


def key_words(key: str, effect: str) -> Line:
    """A key and what it would do, for a footer: "n passes the turn"."""
    return (Span(key_name(key), "key"), Span(f" {effect}  ", "dim"))


# A game's commands as actions


def action_name(system: RuleSystem[Any], keys: Iterable[Key[Any]], verb: str) -> str:
    """The name of the action that gives a command, which is usually its verb.

    If a game's own verb is also the name of one of the screen's `keys`, both stay
    usable: the verb `summary` becomes the action `summary_command`.
    """
    is_games_own = any(spec.verb == verb for spec in system.own_commands)
    if is_games_own and any(key.name == verb != key.verb for key in keys):
        return f"{verb}_command"
    return verb


def command_actions(
    system: RuleSystem[Any], keys: Sequence[Key[Any]] = ()
) -> tuple[Action, ...]:
    """An action for each command that has a key, named apart from a screen's `keys`."""
    keyed = sorted(
        (spec for spec in system.commands.values() if spec.key),
        key=lambda spec: (not spec.menu, not spec.key_help, spec.key.isupper()),
    )
    return tuple(
        Action(
            action_name(system, keys, spec.verb),
            (spec.key,),
            (spec.menu or spec).help,
            spec.key_help,
        )
        for spec in keyed
    )


def yielding_to(
    games: Iterable[Action], actions: Iterable[Action]
) -> tuple[Action, ...]:
    """`actions`, where a key that a game's command uses belongs to it alone."""
    return rebound(actions, {action.name: list(action.keys) for action in games})


# Shared actions


def _action(name: str, keys: str, help: str, hint: str = "") -> Action:
    return Action(name, tuple(keys.split()), help, hint)


TURN_TOPIC = "Each turn"  # the first page of the help, so keep these lines short
MOVING_TOPIC = "Moving about"
UP = _action("up", "k up", "Move up")
DOWN = _action("down", "j down", "Move down")
ENDS = (
    _action("first", "home", "Go to the start"),
    _action("last", "end", "Go to the end"),
)
PAGES = (
    _action("page_up", "pageup", "Move up a page"),
    _action("page_down", "pagedown", "Move down a page"),
)
HELP = _action("help", "?", "Help", "help")
QUIT = _action("quit", "q", "Quit; everything is saved")
LEAVE = _action("quit", "q", "Leave; nothing is lost")
THEME = _action("theme", "T", "Choose a theme")
COLOURS = _action(
    "colours", "T", "Change colours: full, the terminal's own, or none", "colours"
)
ASCII = _action("ascii", "I", "Switch ASCII-only drawing on or off", "ASCII")
SUMMARY = _action("summary", "E", "The summary of the fight")

# The simpler screens

LOG = (
    _action("amend", "enter e", "Correct this entry's rolls or numbers", "amend"),
    _action("void", "v x", "Strike this entry out", "void"),
    _action("insert", "i", "Add a forgotten entry before it", "insert before"),
    _action("burn", "b", "Spend points to turn its miss into a hit"),
    _action("replay", "r R", "Replay from this entry", "replay"),
    _action("find", "/", "Search the log", "search"),
    _action("undo", "u", "Undo", "undo"),
    _action("redo", "U", "Redo"),
    DOWN,
    UP,
    *PAGES,
    *ENDS,
    _action("back", "escape l q", "Back to the fight", "back"),
    HELP,
)

REPLAY = (
    _action("step_on", "right l", "The next entry", "entry"),
    _action("step_back", "left h", "The previous entry"),
    _action("turn_on", "n", "The next turn", "turn"),
    _action("turn_back", "N", "The previous turn"),
    _action("round_on", "r pagedown", "The next round", "round"),
    _action("round_back", "R pageup", "The previous round"),
    *ENDS,
    _action("go_to", ": g", "Go to an entry by its number"),
    _action("play", "space", "Play or pause", "play"),
    _action("faster", "+", "Play faster"),
    _action("slower", "-", "Play slower"),
    _action("filter", "f", "Follow one combatant", "filter"),
    _action("critical_on", "c", "The next critical"),
    _action("critical_back", "C", "The previous critical"),
    _action("broken_on", "x", "The next broken piece"),
    _action("broken_back", "X", "The previous broken piece"),
    _action("death_on", "d", "The next fall or death"),
    _action("death_back", "D", "The previous fall or death"),
    DOWN,
    UP,
    _action("branch", "b", "Play on from here, in a copy", "branch"),
    SUMMARY,
    HELP,
    _action("back", "q escape", "Leave the replay", "leave"),
)

CAMPAIGN = _action("campaign", "Y", "The campaign: each character's health and armor")

START = (
    _action("choose", "enter", "Open the row under the cursor", "open"),
    _action("replay", "r", "Replay the fight", "replay"),
    _action("new", "n", "Make a new fight", "new"),
    _action("prepare", "p", "Prepare an encounter, with no party yet", "prepare"),
    CAMPAIGN._replace(hint="campaign"),
    _action("catch_up", "G", "Pass corrections on to a campaign's later fights"),
    _action("demo", "d", "Play or replay an example"),
    _action("find", "/", "Find a fight by its name, its game or its party", "find"),
    _action("open_path", "o", "Open a save from another folder"),
    DOWN,
    UP,
    *PAGES,
    *ENDS,
    THEME._replace(hint="theme"),
    HELP,
    QUIT._replace(hint="quit"),
)

WATCH = (
    DOWN._replace(hint="next sheet"),
    UP,
    HELP,
    COLOURS,
    ASCII,
    _action("quit", "q", "Quit", "quit"),
)

LOBBY = (COLOURS, ASCII, LEAVE._replace(hint="leave"))

TABLE = (
    _action("send", "enter c", "Copy the player's invitation", "copy"),
    _action("web", "w", "Start or stop serving phones, with QR codes", "phones"),
    _action("give", "g", "Give combatants to players, and invite them", "give"),
    _action("invite", "+", "Invite one player", "invite"),
    _action("new_code", "i", "Make a new code and link for the player", "new code"),
    _action("watcher", "t", "Make a link for watching only, as on a TV"),
    _action("public_key", "K", "Let the player in by SSH key, not by code"),
    _action("sshd_line", "A", "Copy the player's authorized_keys line"),
    _action("revoke", "x", "End the player's invitation", "revoke"),
    _action("host", "h", "Start or stop hosting", "host"),
    _action("addresses", "a", "Set the address that players connect to"),
    _action("feed", "f", "Start or stop writing the players' view to a file"),
    _action("bring", "b", "Move the seated players to this fight"),
    DOWN,
    UP,
    HELP,
    _action("back", "escape q @", "Back to the fight", "back"),
)
