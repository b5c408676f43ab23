"""Declares every sub-command: its name, its module, its help and its options.

To add a sub-command, add a row to `_SUB_COMMANDS` and write its function:

    _Sub("count", "one_shot", "count the foes", ["count raid"], [_FIGHT, _JSON]),

That row runs `run_count` in `tracker/cli/one_shot.py`, which takes the parsed options
and returns an exit status, or None for success. Only that module is imported.
"""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

_ABOUT = """\
A combat tracker for tabletop game masters and their players.
With no command it opens the start screen. On any screen, ? lists the keys."""
_EXAMPLES = ("demo", "new ambush --system umerica", "play ambush", "play --help")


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


# Kinds of option

_Option = tuple[str, dict[str, Any]]  # the name and the settings for `add_argument`


def _text(usage: str, help: str, **settings: Any) -> _Option:
    """An argument as the usage shows it, such as "--key FILE" or "fight FIGHT"."""
    name, _, metavar = usage.partition(" ")
    return name, {"metavar": metavar or None, "help": help, **settings}


def _switch(name: str, help: str) -> _Option:
    return name, {"action": "store_true", "help": help}


def _choice(name: str, choices: str, help: str, **settings: Any) -> _Option:
    return _text(name, help, type=str.lower, choices=choices.split(), **settings)


def _number(usage: str, least: int, most: int, help: str, **settings: Any) -> _Option:
    def read(text: str) -> int:
        is_number = text.removeprefix("-").isdecimal() and len(text) <= 20
        if not is_number or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(
                f"give a whole number within the limit of {least:,} to {most:,}"
            )
        return int(text)

    return _text(usage, help, type=read, **settings)


def _entry(name: str, help: str) -> _Option:
    return _number(f"{name} ENTRY", 0, 2**32 - 1, help)


def _seed(help: str) -> _Option:
    return _number("--seed N", -(2**63), 2**63 - 1, help)


_A_FIGHT = "a name in the saves folder, or a path ending in .msgpack"
_FOR_PLAYERS = "only what the players may see"
_FIGHT = _text("fight FIGHT", _A_FIGHT)
_JSON = _switch("--json", "print JSON")
_PLAYER = _switch("--player", _FOR_PLAYERS)
_FILES = _text(
    "files FILE",
    "stat blocks, a spreadsheet, JSON, YAML or TOML; - is standard input",
    nargs="+",
)
_ENCODING = _text(
    "--encoding NAME",
    "the encoding of non-Unicode files, such as cp1251; cp1252 if left out",
)
# The next three options may come before or after the sub-command's name.
_SAVES = _text("--saves DIR", "the saves folder")
_THEME = _text("--theme NAME", "a theme for this run")
_ASCII = _switch("--ascii", "draw with ASCII only")
_ANYWHERE = (_SAVES, _THEME, _ASCII)


class _Sub(NamedTuple):
    """A sub-command. `--help` lists them in the order below."""

    name: str
    module: str
    help: str
    examples: Sequence[str]
    options: Sequence[_Option]


_SUB_COMMANDS = (
    _Sub(
        "demo",
        "screens",
        "play a fresh copy of an example fight",
        ["demo", "demo five-by-five"],
        [
            _THEME,
            _ASCII,
            _text("system SYSTEM", "a rule system", nargs="?"),
            _switch(
                "--campaign", "play on in the example campaign, which is Umerica's"
            ),
            _switch("--replay", "replay the example fight, played to its end"),
        ],
    ),
    _Sub(
        "new",
        "one_shot",
        "create a fight",
        ["new ambush --system umerica", "new tunnels --from ambush mutants.txt"],
        [
            _FIGHT,
            _text(
                "--system",
                "the game, such as umerica or plain; the earlier fight's if left out",
            ),
            _text(
                "--from FILE",
                "files to import, or an earlier fight whose party carries over",
                dest="sources",
                nargs="+",
                action="extend",
                default=[],
            ),
            _ENCODING,
            _seed("makes the dice repeatable"),
        ],
    ),
    _Sub(
        "play",
        "screens",
        "open a fight on the GM's screen",
        ["play ambush", "play ambush --share /srv/table/feed"],
        [
            _THEME,
            _ASCII,
            _FIGHT,
            _text("--share FEED", "keep a feed for the players while playing"),
        ],
    ),
    _Sub(
        "do",
        "line_mode",
        "play by typed commands, with no screen",
        [
            'do ambush "add Orc hp=8" start',
            "do ambush --json < commands.txt",
            'do ambush "attack Meg m1" --as ann',
        ],
        [
            _FIGHT,
            _text(
                "commands COMMAND",
                "one command each; with none, each line of standard input",
                nargs="*",
            ),
            _switch("--json", "print one JSON reply for each command"),
            _switch("--ask", "leave the players' rolls and choices open for them"),
            _switch("--keep-going", "do not stop at a refusal"),
            _text("--as PLAYER", "from that player's seat", dest="player"),
        ],
    ),
    _Sub(
        "carry",
        "one_shot",
        "take the party from one fight into a prepared one",
        ["carry ambush bridge"],
        [
            _text("earlier FROM", _A_FIGHT),
            _text("to TO", "a fight that has not started"),
        ],
    ),
    _Sub(
        "catch-up",
        "one_shot",
        "pass a fight's changes on to the later fights of its campaign",
        ["catch-up ambush", "catch-up ambush --reroll"],
        [_FIGHT, _switch("--reroll", "roll any dice that a later fight now needs")],
    ),
    _Sub(
        "campaign",
        "reporting",
        "print a campaign's fights and each character's record, as Markdown",
        ["campaign ambush", "campaign ambush --player > campaign.md"],
        [_FIGHT, _PLAYER, _JSON],
    ),
    _Sub(
        "show",
        "one_shot",
        "print the state of a fight",
        ["show ambush", "show ambush --at 12 --json"],
        [
            _FIGHT,
            _JSON,
            _entry("--at", "show the fight as it was just after this entry"),
            _PLAYER,
        ],
    ),
    _Sub("list", "one_shot", "list the saved fights", ["list"], [_JSON]),
    _Sub(
        "import",
        "one_shot",
        "add combatants from files",
        ["import ambush mutants.txt party.json", "import ambush -"],
        [_FIGHT, _FILES, _ENCODING],
    ),
    _Sub(
        "library",
        "one_shot",
        "put a whole bestiary in your library",
        [
            "library add monsters.json --system plain",
            "library add mutants.xlsx --system umerica --replace",
        ],
        [
            _choice("action", "add", "what to do"),
            _FILES,
            _text("--system", "the rule system that they are for", required=True),
            _switch("--replace", "overwrite your own items of the same names"),
            _ENCODING,
        ],
    ),
    _Sub(
        "host",
        "hosting",
        "serve the players' seats, over SSH and to browsers",
        ["host", "host ambush --listen 0.0.0.0:2222", "host ambush --web 0.0.0.0:8222"],
        [
            _text("fight FIGHT", "bring the players to this fight", nargs="?"),
            _text("--listen HOST:PORT", "127.0.0.1:2222 if left out"),
            _text("--web HOST:PORT", "serve seats to browsers too"),
            _switch("--stop", "stop the host that is running"),
            _switch("--until-idle", "end after two hours with no GM and no player"),
        ],
    ),
    _Sub(
        "bring",
        "hosting",
        "move the seated players to a fight",
        ["bring ambush"],
        [_FIGHT],
    ),
    _Sub(
        "invite",
        "hosting",
        "invite a player: make their password and link",
        [
            "invite ann",
            "invite ann --key ann.pub",
            "invite tv --watch",
            "invite ann --revoke",
        ],
        [
            _text("player PLAYER", "the player's name, as given in player=NAME"),
            _text("--key FILE", "their public key, in place of a code"),
            _text(
                "--address HOST[:PORT]",
                "the address that players connect to; it is remembered",
            ),
            _text("--site URL", "the start of every link; it is remembered"),
            _switch("--watch", "make only a link, which shows the players' view"),
            _switch("--revoke", "end the invitation and its connections"),
            _JSON,
        ],
    ),
    _Sub(
        "join",
        "joining",
        "take a player's seat",
        ["join --as ann", "join ambush --as ann"],
        [
            _THEME,
            _ASCII,
            _text(
                "fight FIGHT",
                "the fight that the GM is hosting, if left out",
                nargs="?",
            ),
            _text("--as PLAYER", "whose seat", dest="player", required=True),
        ],
    ),
    _Sub(
        "replay",
        "screens",
        "replay a fight, one entry at a time",
        ["replay ambush", "replay ambush --player"],
        [_THEME, _ASCII, _FIGHT, _PLAYER],
    ),
    _Sub(
        "branch",
        "one_shot",
        "copy a fight up to an entry, to play on differently",
        ["branch ambush what-if --at 12"],
        [
            _FIGHT,
            _text("new NEW", "the new fight"),
            _entry("--at", "the last entry to keep; all of them if left out"),
        ],
    ),
    _Sub(
        "export",
        "reporting",
        "print a recap, a replay page, or sheets",
        [
            "export ambush --format md",
            "export ambush --format html --gm",
            "export ambush --format toml --who party",
        ],
        [
            _FIGHT,
            _choice(
                "--format",
                "md html json toml",
                "the format; md if left out",
                default="md",
            ),
            _switch("--gm", "for md and html: with the GM's secrets"),
            _switch("--player", f"for json: {_FOR_PLAYERS}"),
            _text("--who TARGETS", "for toml: only these combatants"),
        ],
    ),
    _Sub(
        "post",
        "reporting",
        "print the players' news since the last post",
        [
            "post ambush --format bbcode --mark",
            "post ambush --format discord --since 12 --json",
        ],
        [
            _FIGHT,
            _choice(
                "--format", "text md bbcode discord", "the format; text if left out"
            ),
            _entry("--since", "start after this entry; 0 posts the whole fight"),
            _switch("--mark", "start the next post from here"),
            _JSON,
        ],
    ),
    _Sub(
        "simulate",
        "reporting",
        "is it too hard? play a fight, or an evening of them, many times",
        [
            "simulate ambush",
            'simulate ambush --try "remove m3,m4" --tactics focus',
            "simulate bridge lair --party ambush --rest",
        ],
        [
            _text("fights FIGHT", f"{_A_FIGHT}; several are an evening", nargs="+"),
            _text("--party FIGHT", "use this fight's party, as it stands"),
            _text(
                "--try COMMAND",
                "a variant to compare: the command is done first, on a copy",
                dest="tries",
                action="append",
                default=[],
            ),
            _switch("--rest", "the party rests for a night between fights"),
            _number(
                "--runs N", 1, 1_000_000, "how many times to play it; 1,000 if left out"
            ),
            _text(
                "--within POINTS",
                "stop when the result is within this many percentage points",
            ),
            _seed("makes the result repeatable"),
            _choice(
                "--tactics", "random focus", "how targets are picked", default="random"
            ),
            _number(
                "--rounds N",
                1,
                10_000,
                "call it a stalemate after this many rounds; 100 if left out",
                default=100,
            ),
            _number("--cores N", 1, 256, "all of them if left out"),
            _JSON,
        ],
    ),
    _Sub(
        "share",
        "hosting",
        "keep the players' view in a file, for another screen",
        ["share ambush /srv/table/feed"],
        [_FIGHT, _text("feed FEED", "a file that others read; .html for a web page")],
    ),
    _Sub(
        "watch",
        "screens",
        "show the players' view of a fight or a feed",
        ["watch ambush", "watch /srv/table/feed"],
        [_THEME, _ASCII, _text("fight FIGHT|FEED", "a fight, or a feed file")],
    ),
    _Sub(
        "allow",
        "one_shot",
        "let a co-GM's Unix group play",
        ["allow /srv/gms/ambush.msgpack", "allow ambush --off"],
        [
            _FIGHT,
            _text("--group NAME", "the folder's group if left out"),
            _switch("--off", "make it private again"),
        ],
    ),
    _Sub("verify", "one_shot", "check a save for damage", ["verify ambush"], [_FIGHT]),
    _Sub(
        "recover",
        "one_shot",
        "copy the undamaged part of a damaged save",
        ["recover ambush", "recover ambush ambush-2"],
        [_FIGHT, _text("new NEW", "the new fight", nargs="?")],
    ),
    _Sub(
        "tables",
        "one_shot",
        "install your own crit and fumble tables",
        ["tables my-tables.toml"],
        [_text("file FILE", "a TOML file"), _ENCODING],
    ),
    _Sub("paths", "one_shot", "print the folders and files in use", ["paths"], [_JSON]),
    _Sub(
        "completion",
        "completion",
        "print the code that makes Tab work in a shell",
        ["completion bash"],
        [_choice("shell", "bash zsh fish", "your shell")],
    ),
)


def _described(about: str, examples: Sequence[str]) -> dict[str, Any]:
    return {
        "description": about,
        "epilog": "examples:" + "".join(f"\n  tracker {each}" for each in examples),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }


def build_parser(first_word: str = "") -> argparse.ArgumentParser:
    """Builds the parser. If `first_word` is a sub-command, the others are left out."""
    parser = _Parser(prog="tracker", **_described(_ABOUT, _EXAMPLES))
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    for name, settings in _ANYWHERE:
        parser.add_argument(name, default=None, **settings)
    parser.set_defaults(function="tracker.cli.screens:run_start")
    parsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    named = [sub for sub in _SUB_COMMANDS if sub.name == first_word]
    for sub in named or _SUB_COMMANDS:
        described = _described(sub.help, sub.examples)
        own = parsers.add_parser(sub.name, help=sub.help, **described)
        function = f"run_{sub.name.replace('-', '_')}"
        own.set_defaults(function=f"tracker.cli.{sub.module}:{function}")
        for name, settings in (_SAVES, *sub.options):
            if (name, settings) in _ANYWHERE:  # a default would undo an earlier value
                own.add_argument(name, default=argparse.SUPPRESS, **settings)
            else:
                own.add_argument(name, **settings)
    return parser
