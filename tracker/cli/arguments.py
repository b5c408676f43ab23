"""Declares every sub-command: its name, its function, its help and its options.

To add a sub-command, declare it in one of the groups below and write its function:

    add = command("count", "tracker.cli.one_shot:run_count", "count foes", "count raid")
    _switch(add, "--json", _AS_JSON)

The function takes the parsed options and returns an exit status, or None for success.
It is named as text so that only the module of the sub-command that runs is imported.
"""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

_ABOUT = """\
A combat tracker for tabletop game masters and their players.
With no command it opens the start screen. On any screen, ? lists the keys."""
_FIGHT = "a name in the saves folder, or a path ending in .msgpack"
_IMPORTED = "stat blocks, a spreadsheet, JSON, YAML or TOML; - is standard input"
_AS_JSON = "print JSON"
_FOR_PLAYERS = "only what the players may see"
_Add = Callable[..., argparse.Action]


class _Parser(argparse.ArgumentParser):
    """A parser that reports a mistake in one line, without the whole usage."""

    def error(self, message: str) -> NoReturn:
        shown = "".join(filter(str.isprintable, message))
        self.exit(2, f"{self.prog}: {shown} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    """`--version`. The version is looked up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"tracker {version('tracker')}")
        parser.exit()


def _whole(least: int, most: int) -> Callable[[str], int]:

    def read(text: str) -> int:
        is_number = text.removeprefix("-").isdecimal() and len(text) <= 20
        if not is_number or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(
                f"give a whole number within the limit of {least:,} to {most:,}"
            )
        return int(text)

    return read


_SEED = _whole(-(2**63), 2**63 - 1)
_ENTRY = _whole(0, 2**32 - 1)


def _examples(*lines: str) -> str:
    return "examples:\n" + "\n".join(f"  tracker {text}".rstrip() for text in lines)


def _add_shared(parser: argparse.ArgumentParser, *, screen: bool, default: Any) -> None:
    """Adds the options that may come before or after the sub-command's name."""
    add = partial(parser.add_argument, default=default)
    add("--saves", metavar="DIR", help="the saves folder")
    if screen:
        add("--theme", metavar="NAME", help="a theme for this run")
        add("--ascii", action="store_true", help="draw with ASCII only")


class _Commands:
    """The program's sub-commands. Call the object to declare one."""

    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._parsers = parser.add_subparsers(dest="command", metavar="COMMAND")

    def __call__(
        self,
        name: str,
        function: str,
        help: str,
        *examples: str,
        fight: bool = True,
        screen: bool = False,
    ) -> _Add:
        """Declares a sub-command, and returns the function that adds an option to it.

        `function` is "module:name". With `fight`, the first argument is FIGHT. With
        `screen`, the sub-command takes `--theme` and `--ascii`.
        """
        parser = self._parsers.add_parser(
            name,
            help=help,
            description=help,
            epilog=_examples(*examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.set_defaults(function=function)
        _add_shared(parser, screen=screen, default=argparse.SUPPRESS)
        if fight:
            parser.add_argument("fight", metavar="FIGHT", help=_FIGHT)
        return parser.add_argument


def _switch(add: _Add, name: str, help: str) -> None:
    add(name, action="store_true", help=help)


def _encoding(add: _Add) -> None:
    help = "the encoding of non-Unicode files, such as cp1251; cp1252 if left out"
    add("--encoding", metavar="NAME", help=help)


def _beginning(command: _Commands) -> None:
    add = command(
        "demo",
        "tracker.cli.screens:run_demo",
        "play a fresh copy of an example fight",
        "demo",
        "demo five-by-five",
        fight=False,
        screen=True,
    )
    add("system", metavar="SYSTEM", nargs="?", help="a rule system")
    _switch(add, "--campaign", "play on in the example campaign, which is Umerica's")
    _switch(add, "--replay", "replay the example fight, played to its end")

    add = command(
        "new",
        "tracker.cli.one_shot:run_new",
        "create a fight",
        "new ambush --system umerica",
        "new tunnels --from ambush mutants.txt",
    )
    add(
        "--system",
        help="the game, such as umerica or plain; the earlier fight's if left out",
    )
    add(
        "--from",
        dest="sources",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help="files to import, or an earlier fight whose party carries over",
    )
    _encoding(add)
    add("--seed", type=_SEED, metavar="N", help="makes the dice repeatable")


def _campaigning(command: _Commands) -> None:
    add = command(
        "carry",
        "tracker.cli.one_shot:run_carry",
        "take the party from one fight into a prepared one",
        "carry ambush bridge",
        fight=False,
    )
    add("earlier", metavar="FROM", help=_FIGHT)
    add("to", metavar="TO", help="a fight that has not started")

    add = command(
        "catch-up",
        "tracker.cli.one_shot:run_catch_up",
        "pass a fight's changes on to the later fights of its campaign",
        "catch-up ambush",
        "catch-up ambush --reroll",
    )
    _switch(add, "--reroll", "roll any dice that a later fight now needs")

    add = command(
        "campaign",
        "tracker.cli.campaigning:run_campaign",
        "print a campaign's fights and each character's record, as Markdown",
        "campaign ambush",
        "campaign ambush --player > campaign.md",
    )
    _switch(add, "--player", "only what the players may see")
    _switch(add, "--json", _AS_JSON)


def _playing(command: _Commands) -> None:
    add = command(
        "play",
        "tracker.cli.screens:run_play",
        "open a fight on the GM's screen",
        "play ambush",
        "play ambush --share /srv/table/feed",
        screen=True,
    )
    add("--share", metavar="FEED", help="keep a feed for the players while playing")

    add = command(
        "do",
        "tracker.cli.line_mode:run_do",
        "play by typed commands, with no screen",
        'do ambush "add Orc hp=8" start',
        "do ambush --json < commands.txt",
        'do ambush "attack Meg m1" --as ann',
    )
    add(
        "commands",
        metavar="COMMAND",
        nargs="*",
        help="one command each; with none, each line of standard input",
    )
    _switch(add, "--json", "print one JSON reply for each command")
    _switch(add, "--ask", "leave the players' rolls and choices open for them")
    _switch(add, "--keep-going", "do not stop at a refusal")
    add("--as", dest="player", metavar="PLAYER", help="from that player's seat")


def _showing_and_importing(command: _Commands) -> None:
    add = command(
        "show",
        "tracker.cli.one_shot:run_show",
        "print the state of a fight",
        "show ambush",
        "show ambush --at 12 --json",
    )
    _switch(add, "--json", _AS_JSON)
    add(
        "--at",
        type=_ENTRY,
        metavar="ENTRY",
        help="show the fight as it was just after this entry",
    )
    _switch(add, "--player", _FOR_PLAYERS)

    add = command(
        "list",
        "tracker.cli.one_shot:run_list",
        "list the saved fights",
        "list",
        fight=False,
    )
    _switch(add, "--json", _AS_JSON)

    add = command(
        "import",
        "tracker.cli.one_shot:run_import",
        "add combatants from files",
        "import ambush mutants.txt party.json",
        "import ambush -",
    )
    add(
        "files",
        metavar="FILE",
        nargs="+",
        help=_IMPORTED,
    )
    _encoding(add)

    add = command(
        "library",
        "tracker.cli.one_shot:run_library",
        "put a whole bestiary in your library",
        "library add monsters.json --system plain",
        "library add mutants.xlsx --system umerica --replace",
        fight=False,
    )
    add("action", type=str.lower, choices=("add",), help="what to do")
    add("files", metavar="FILE", nargs="+", help=_IMPORTED)
    add("--system", required=True, help="the rule system that they are for")
    _switch(add, "--replace", "overwrite your own items of the same names")
    _encoding(add)


def _looking_back(command: _Commands) -> None:
    add = command(
        "replay",
        "tracker.cli.screens:run_replay",
        "replay a fight, one entry at a time",
        "replay ambush",
        "replay ambush --player",
        screen=True,
    )
    _switch(add, "--player", _FOR_PLAYERS)

    add = command(
        "branch",
        "tracker.cli.one_shot:run_branch",
        "copy a fight up to an entry, to play on differently",
        "branch ambush what-if --at 12",
    )
    add("new", metavar="NEW", help="the new fight")
    add(
        "--at",
        type=_ENTRY,
        metavar="ENTRY",
        help="the last entry to keep; all of them if left out",
    )


def _writing_up(command: _Commands) -> None:
    add = command(
        "export",
        "tracker.cli.reporting:run_export",
        "print a recap, a replay page, or sheets",
        "export ambush --format md",
        "export ambush --format html --gm",
        "export ambush --format toml --who party",
    )
    add(
        "--format",
        type=str.lower,
        choices=("md", "html", "json", "toml"),
        default="md",
        help="the format; md if left out",
    )
    _switch(add, "--gm", "for md and html: with the GM's secrets")
    _switch(add, "--player", f"for json: {_FOR_PLAYERS}")
    add("--who", metavar="TARGETS", help="for toml: only these combatants")

    add = command(
        "post",
        "tracker.cli.reporting:run_post",
        "print the players' news since the last post",
        "post ambush --format bbcode --mark",
        "post ambush --format discord --since 12 --json",
    )
    add(
        "--format",
        type=str.lower,
        choices=("text", "md", "bbcode", "discord"),
        help="the format; text if left out",
    )
    add(
        "--since",
        type=_ENTRY,
        metavar="ENTRY",
        help="start after this entry; 0 posts the whole fight",
    )
    _switch(add, "--mark", "start the next post from here")
    _switch(add, "--json", _AS_JSON)


def _simulating(command: _Commands) -> None:
    add = command(
        "simulate",
        "tracker.cli.reporting:run_simulate",
        "is it too hard? play a fight, or an evening of them, many times",
        "simulate ambush",
        'simulate ambush --try "remove m3,m4" --tactics focus',
        "simulate bridge lair --party ambush --rest",
        fight=False,
    )
    add("fights", metavar="FIGHT", nargs="+", help=f"{_FIGHT}; several are an evening")
    add("--party", metavar="FIGHT", help="use this fight's party, as it stands")
    add(
        "--try",
        dest="tries",
        action="append",
        default=[],
        metavar="COMMAND",
        help="a variant to compare: the command is done first, on a copy",
    )
    _switch(add, "--rest", "the party rests for a night between fights")
    add(
        "--runs",
        type=_whole(1, 1_000_000),
        metavar="N",
        help="how many times to play it; 1,000 if left out",
    )
    add(
        "--within",
        metavar="POINTS",
        help="stop when the result is within this many percentage points",
    )
    add("--seed", type=_SEED, metavar="N", help="makes the result repeatable")
    add(
        "--tactics",
        type=str.lower,
        choices=("random", "focus"),
        default="random",
        help="how targets are picked",
    )
    add(
        "--rounds",
        type=_whole(1, 10_000),
        default=100,
        metavar="N",
        help="call it a stalemate after this many rounds; 100 if left out",
    )
    add("--cores", type=_whole(1, 256), metavar="N", help="all of them if left out")
    _switch(add, "--json", _AS_JSON)


def _seating(command: _Commands) -> None:
    add = command(
        "host",
        "tracker.cli.hosting:run_host",
        "serve the players' seats, over SSH and to browsers",
        "host",
        "host ambush --listen 0.0.0.0:2222",
        "host ambush --web 0.0.0.0:8222",
        fight=False,
    )
    add("fight", metavar="FIGHT", nargs="?", help="bring the players to this fight")
    add("--listen", metavar="HOST:PORT", help="127.0.0.1:2222 if left out")
    add("--web", metavar="HOST:PORT", help="serve seats to browsers too")
    _switch(add, "--stop", "stop the host that is running")
    _switch(add, "--until-idle", "end after two hours with no GM and no player")

    command(
        "bring",
        "tracker.cli.hosting:run_bring",
        "move the seated players to a fight",
        "bring ambush",
    )

    add = command(
        "invite",
        "tracker.cli.hosting:run_invite",
        "invite a player: make their password and link",
        "invite ann",
        "invite ann --key ann.pub",
        "invite tv --watch",
        "invite ann --revoke",
        fight=False,
    )
    add("player", metavar="PLAYER", help="the player's name, as given in player=NAME")
    add("--key", metavar="FILE", help="their public key, in place of a code")
    add(
        "--address",
        metavar="HOST[:PORT]",
        help="the address that players connect to; it is remembered",
    )
    add("--site", metavar="URL", help="the start of every link; it is remembered")
    _switch(add, "--watch", "make only a link, which shows the players' view")
    _switch(add, "--revoke", "end the invitation and its connections")
    _switch(add, "--json", _AS_JSON)

    add = command(
        "join",
        "tracker.cli.joining:run_join",
        "take a player's seat",
        "join --as ann",
        "join ambush --as ann",
        fight=False,
        screen=True,
    )
    add(
        "fight",
        metavar="FIGHT",
        nargs="?",
        help="the fight that the GM is hosting, if left out",
    )
    add("--as", dest="player", metavar="PLAYER", required=True, help="whose seat")


def _sharing(command: _Commands) -> None:
    add = command(
        "share",
        "tracker.cli.one_shot:run_share",
        "keep the players' view in a file, for another screen",
        "share ambush /srv/table/feed",
    )
    add("feed", metavar="FEED", help="a file that others read; .html for a web page")

    add = command(
        "watch",
        "tracker.cli.screens:run_watch",
        "show the players' view of a fight or a feed",
        "watch ambush",
        "watch /srv/table/feed",
        fight=False,
        screen=True,
    )
    add("fight", metavar="FIGHT|FEED", help="a fight, or a feed file")

    add = command(
        "allow",
        "tracker.cli.one_shot:run_allow",
        "let a co-GM's Unix group play",
        "allow /srv/gms/ambush.msgpack",
        "allow ambush --off",
    )
    add("--group", metavar="NAME", help="the folder's group if left out")
    _switch(add, "--off", "make it private again")


def _upkeep(command: _Commands) -> None:
    command(
        "verify",
        "tracker.cli.one_shot:run_verify",
        "check a save for damage",
        "verify ambush",
    )

    add = command(
        "recover",
        "tracker.cli.one_shot:run_recover",
        "copy the undamaged part of a damaged save",
        "recover ambush",
        "recover ambush ambush-2",
    )
    add("new", metavar="NEW", nargs="?", help="the new fight")

    add = command(
        "tables",
        "tracker.cli.one_shot:run_tables",
        "install your own crit and fumble tables",
        "tables my-tables.toml",
        fight=False,
    )
    add("file", metavar="FILE", help="a TOML file")
    _encoding(add)

    add = command(
        "paths",
        "tracker.cli.one_shot:run_paths",
        "print the folders and files in use",
        "paths",
        fight=False,
    )
    _switch(add, "--json", _AS_JSON)

    add = command(
        "completion",
        "tracker.cli.completion:run_completion",
        "print the code that makes Tab work in a shell",
        "completion bash",
        fight=False,
    )
    add("shell", type=str.lower, choices=("bash", "zsh", "fish"), help="your shell")


def build_parser() -> argparse.ArgumentParser:
    """Builds the whole parser. `--help` lists sub-commands in the order declared."""
    parser = _Parser(
        prog="tracker",
        description=_ABOUT,
        epilog=_examples(
            "demo",
            "new ambush --system umerica",
            "play ambush",
            "play --help",
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    _add_shared(parser, screen=True, default=None)
    parser.set_defaults(function="tracker.cli.screens:run_start")
    command = _Commands(parser)
    _beginning(command)
    _playing(command)
    _campaigning(command)
    _showing_and_importing(command)
    _seating(command)
    _looking_back(command)
    _writing_up(command)
    _simulating(command)
    _sharing(command)
    _upkeep(command)
    return parser
