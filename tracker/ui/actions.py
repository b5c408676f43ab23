"""What each screen can do: the source of keys, hints, help, palette and manual."""

from collections.abc import Iterable, Sequence
from typing import Any

from tracker.core.system import RuleSystem
from tracker.ui.toolkit.bindings import Action, rebound


def _action(name: str, keys: str, help: str, hint: str = "") -> Action:
    return Action(name, tuple(keys.split()), help, hint)


_UP = _action("up", "k up", "Move up")
_DOWN = _action("down", "j down", "Move down")
_ENDS = (
    _action("first", "home", "Go to the first"),
    _action("last", "end", "Go to the last"),
)
_PAGES = (
    _action("page_up", "pageup", "Move up a page"),
    _action("page_down", "pagedown", "Move down a page"),
)
_HELP = _action("help", "?", "Help", "help")
_QUIT = _action("quit", "q", "Quit; everything is saved")
_THEME = _action("theme", "T", "Choose a theme")
_LOOKS = (
    _action("colours", "T", "Full colour, the terminal's own, or none", "colours"),
    _action("ascii", "I", "Switch ASCII-only drawing on or off", "ASCII"),
)
_SAY = _action("say", '"', "Say something in the log, which everyone sees")
_SUMMARY = _action("summary", "E", "The summary of the fight")


def _under(topic: str, *actions: Action) -> tuple[Action, ...]:
    return tuple(action._replace(topic=topic) for action in actions)


def _each_turn(burnable: str, games_own: Iterable[Action]) -> tuple[Action, ...]:
    """They must fit the first page of the help at 24 rows."""
    return _under(
        "Each turn",
        _action(
            "attack",
            "a",
            "The active combatant attacks, then each of their group",
            "attack",
        ),
        _action("attack_group", "g", "Every attack of the active group or monster"),
        *games_own,
        _action("condition", "c", "Apply or end an effect or a condition", "cond"),
        _action("next", "n", "Next turn; starts the fight", "next"),
        _action("burn", "b", f"Spend the {burnable} that would turn the latest roll"),
        _action("undo", "u", "Undo", "undo"),
        _action("mark", "space", "Mark as a target; Escape clears the marks"),
        _action("sheet", "enter", "Resume a paused attack, or see the whole sheet"),
        _action("command", ":", "Type a command", "command"),
    )


def _now_and_then(burnable: str, games_own: Iterable[Action]) -> tuple[Action, ...]:
    return _under(
        "Now and then",
        *games_own,
        _action("attack_cursor", "A", "The one under the cursor attacks"),
        _action("burn_some", "B", f"Spend {burnable}: how much, on which roll, whose"),
        _action("next_group", "N", "Next turn, past the rest of this group"),
        _action("delay", "D", "The active combatant delays"),
        _action("count", "#", "Set or change a counter: fuel 6, or fuel -1"),
        _action("hide", "H", "Hide from the players, or reveal"),
        _action("note", "i", "Write a note on a combatant"),
        _action("redo", "U", "Redo"),
    )


_SETTING_UP = _under(
    "Setting up",
    _action("add", "+", "Add from the library, a file or a form, or a marker", "add"),
    _action("edit", "e", "Edit the sheet"),
    _action("gear", "w", "Edit, repair or hand over armor, weapons and other gear"),
    _action("remove", "X", "Remove from the fight"),
    _action("earlier", "[", "Move earlier in the order"),
    _action("later", "]", "Move later in the order"),
    _action("rolling", "W", "Say who rolls"),
    _action("keep", "K", "Keep in the library"),
    _action("import_file", "", "Import a file"),
    _action("next_fight", "F", "Rest the party, and carry it into the next fight"),
)
_LOOKING_BACK = _under(
    "Looking back and ahead",
    _action("log", "l", "Into the log, to correct or replay", "log"),
    _action("odds", "o", "The odds of an attack, as a chart", "odds"),
    _action("simulate", "S", "Simulate the rest of the fight"),
    _action("replay", "R", "Replay the fight"),
    _SUMMARY,
)
# A game's command is the action of its own name, and `table` and `post` are likely
# verbs, so these have longer names.
_PLAYERS = _under(
    "The players",
    _action(
        "table_seats",
        "@",
        "The table: invite players to their own seats, and host",
    ),
    _SAY,
    _action(
        "post_news", "p", "Play by post: copy what has happened since the last post"
    ),
    _action("share", "", "Share a feed with the players"),
    _action("export", "", "Write a recap, web page, log or sheets"),
)
MOVING_TOPIC = "Moving about"
MOVING_ABOUT = _under(
    MOVING_TOPIC,
    _DOWN,
    _UP,
    _action("member_back", "left", "The previous member of a folded group"),
    _action("member_on", "right", "The next member of a folded group"),
    *_PAGES,
    *_ENDS,
    _action("find", "/", "Find by label or name"),
    _action("fold", "z", "Fold or unfold a group"),
)
_PROGRAM = _under(
    "The program",
    _action(
        "palette", "ctrl+p P", "The palette of all actions and commands", "palette"
    ),
    _action("copy", "C", "Save a copy as"),
    _action("open", "O", "Back to the start screen"),
    _action("allow", "", "Let a co-GM's group play this fight"),
    _action("tables", "", "Install your own tables"),
    _action("ascii", "", "Switch ASCII-only drawing on or off"),
    _THEME,
    _HELP,
    _QUIT,
)


def _fight(burnable: str, games_own: Sequence[Action] = ()) -> tuple[Action, ...]:
    """What a GM needs most comes first, as do a game's own keys that have a hint."""
    return (
        *_each_turn(burnable, (action for action in games_own if action.hint)),
        *_now_and_then(burnable, (action for action in games_own if not action.hint)),
        *_SETTING_UP,
        *_LOOKING_BACK,
        *_PLAYERS,
        *MOVING_ABOUT,
        *_PROGRAM,
    )


FIGHT = _fight(RuleSystem.burnable)
# A game written for release 1.0 may use these, and then keeps them.
YIELDING_KEYS = ("#", "p", "@", '"')

LOG = (
    _action(
        "amend", "enter e", "Change this entry's rolls, choices or arguments", "amend"
    ),
    _action("void", "v x", "Strike this entry", "void"),
    _action(
        "insert", "i", "Put a forgotten command before this entry", "insert before"
    ),
    _action("burn", "b", "Spend what would turn this entry's miss"),
    _action("replay", "r R", "Replay from this entry", "replay"),
    _action("find", "/", "Search the log", "search"),
    _action("undo", "u", "Undo", "undo"),
    _action("redo", "U", "Redo"),
    _DOWN,
    _UP,
    *_PAGES,
    *_ENDS,
    _action("back", "escape l q", "Back to the fight", "back"),
    _HELP,
)

REPLAY = (
    _action("step_on", "right l", "One entry on", "entry"),
    _action("step_back", "left h", "One entry back"),
    _action("turn_on", "n", "One turn on", "turn"),
    _action("turn_back", "N", "One turn back"),
    _action("round_on", "r pagedown", "One round on", "round"),
    _action("round_back", "R pageup", "One round back"),
    *_ENDS,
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
    _DOWN,
    _UP,
    _action("branch", "b", "Branch into a new fight from here", "branch"),
    _SUMMARY,
    _HELP,
    _action("back", "q escape", "Leave the replay", "leave"),
)

START = (
    _action("choose", "enter", "Play the fight, or do what the row says", "open"),
    _action("replay", "r", "Replay the fight", "replay"),
    _action("new", "n", "Make a new fight", "new"),
    _action("demo", "d", "Play an example fight", "demo"),
    _action("find", "/", "Find a fight by its name, its game or its party", "find"),
    _action("open_path", "o", "Open a save elsewhere"),
    _DOWN,
    _UP,
    *_PAGES,
    *_ENDS,
    _THEME._replace(hint="theme"),
    _HELP,
    _QUIT._replace(hint="quit"),
)

WATCH = (
    _DOWN._replace(hint="next sheet"),
    _UP,
    _HELP,
    *_LOOKS,
    _action("quit", "q", "Quit", "quit"),
)

_LEAVE = _action("quit", "q", "Leave; nothing is lost")
LOBBY = (*_LOOKS, _LEAVE._replace(hint="leave"))

_SEAT_FIRST = (
    _action("attack", "a", "Attack", "attack"),
    _action("next", "n", "End your turn", "next"),
    _action("attack_group", "g", "All of yours who are up attack"),
    _action("burn", "b", "Spend points to better your own roll"),
    _action("burn_some", "B", "The same, but say how much"),
)
_SEAT_REST = (
    _action("next_own", "tab", "Your next combatant", "switch"),
    _action("condition", "c", "Take on a preset effect"),
    _action("count", "#", "Lower a counter: fuel -1"),
    _action("wield", "w", "Change weapon"),
    _action("delay", "D", "Act later in this round"),
    _SAY._replace(hint="say"),
    _action("menu", "P ctrl+p", "All your commands", "more"),
    _action("command", ":", "Type a command", "command"),
    _action("sheet", "enter", "Take up a roll that waits, or see the sheets", "sheets"),
    _action("log", "l", "Read the log", "log"),
    _DOWN,
    _UP,
    *_PAGES,
    *_ENDS,
    _action("mark", "space", "Mark as a target; Escape clears the marks"),
    *_LOOKS,
    _HELP,
    _LEAVE,
)

TABLE = (
    _action("send", "enter c", "Copy the player's ssh line and code", "copy"),
    _action("give", "g", "Give combatants to players, and invite them", "give"),
    _action("invite", "+", "Invite one player", "invite"),
    _action("new_code", "i", "Make a new code for the player", "new code"),
    _action("public_key", "K", "Take the player's public key in place of a code"),
    _action("sshd_line", "A", "Copy the player's authorized_keys line"),
    _action("revoke", "x", "End the player's invitation", "revoke"),
    _action("host", "h", "Start or stop hosting", "host"),
    _action("addresses", "a", "Say where to listen, and where players connect"),
    _action("feed", "f", "Start or stop sharing a feed"),
    _action("bring", "b", "Bring the players to this fight"),
    _DOWN,
    _UP,
    _HELP,
    _action("back", "escape q @", "Back to the fight", "back"),
)

TABLES = {
    "The fight": FIGHT,
    "The log": LOG,
    "The table": TABLE,
    "The replay": REPLAY,
    "The start screen": START,
    "A seat": (*_SEAT_FIRST, *_SEAT_REST),
    "Watching": WATCH,
}


def command_actions(system: RuleSystem[Any]) -> tuple[Action, ...]:
    """The commands that have a key of their own. Each asks for the rest of it."""
    keyed = sorted(
        (spec for spec in system.commands.values() if spec.key),
        key=lambda spec: (not spec.menu, not spec.key_help, spec.key.isupper()),
    )
    return tuple(
        Action(spec.verb, (spec.key,), (spec.menu or spec).help, spec.key_help)
        for spec in keyed
    )


def fight_actions(system: RuleSystem[Any]) -> tuple[Action, ...]:
    """`FIGHT` in this game's words, with its own keys beside the attacks."""
    own = command_actions(system)
    keys = {action.name: list(action.keys) for action in own}
    return rebound(_fight(system.burnable, own), keys)


def seat_actions(system: RuleSystem[Any]) -> tuple[Action, ...]:
    """A game's key for a seat's command wins over the seat's own use of that key."""
    games = [
        action
        for action in command_actions(system)
        if system.commands[action.name].seat != "never"
    ]
    keys = {action.name: list(action.keys) for action in games}
    return rebound((*_SEAT_FIRST, *games, *_SEAT_REST), keys)
