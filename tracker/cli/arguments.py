"""The sub-commands and their options. Nothing heavy is imported to parse them."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

_FIGHT = "a name in the saves folder, or a path ending in .msgpack"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        shown = "".join(filter(str.isprintable, message))
        self.exit(2, f"{self.prog}: {shown} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"tracker {version('tracker')}")
        parser.exit()


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if (
            not text.removeprefix("-").isdecimal()
            or len(text) > 20
            or not least <= int(text) <= most
        ):
            raise argparse.ArgumentTypeError(
                f"give a whole number within the limit of {least:,} to {most:,}"
            )
        return int(text)

    return read


def _examples(*lines: str) -> str:
    return "examples:\n" + "\n".join(f"  tracker {text}".rstrip() for text in lines)


def _add_shared(parser: argparse.ArgumentParser, *, screen: bool, default: Any) -> None:
    parser.add_argument(
        "--saves", metavar="DIR", default=default, help="the saves folder"
    )
    if screen:
        parser.add_argument(
            "--theme", metavar="NAME", default=default, help="a theme for this run"
        )
        parser.add_argument(
            "--ascii", action="store_true", default=default, help="draw with ASCII only"
        )


def build_parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = _Parser(
        prog="tracker",
        description="A combat tracker for game masters. With no command it opens the start screen.",
        epilog=_examples("demo", "new ambush --system umerica", "play ambush"),
        formatter_class=layout,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    _add_shared(parser, screen=True, default=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(
        name: str, help: str, *examples: str, fight: bool = True, screen: bool = False
    ) -> Any:
        sub = commands.add_parser(
            name,
            help=help,
            description=help,
            epilog=_examples(*examples),
            formatter_class=layout,
        )
        _add_shared(sub, screen=screen, default=argparse.SUPPRESS)
        if fight:
            sub.add_argument("fight", metavar="FIGHT", help=_FIGHT)
        return sub.add_argument

    def switch(add: Any, name: str, help: str) -> None:
        add(name, action="store_true", help=help)

    seed, entry = _whole(-(2**63), 2**63 - 1), _whole(0, 2**32 - 1)
    as_json, for_players = "print JSON", "only what the players may see"

    add = command(
        "demo",
        "play a fresh copy of an example fight",
        "demo",
        "demo five-by-five",
        fight=False,
        screen=True,
    )
    add("system", metavar="SYSTEM", nargs="?", help="a rule system")

    add = command(
        "new",
        "create a fight",
        "new ambush --system umerica",
        "new tunnels --from ambush mutants.txt",
    )
    add("--system", help="a rule system; an earlier fight's, if left out")
    add(
        "--from",
        dest="sources",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help="files to import, or an earlier fight whose party carries over",
    )
    add("--seed", type=seed, metavar="N", help="makes the dice repeatable")

    add = command(
        "play",
        "the fight screen",
        "play ambush",
        "play ambush --share /srv/table/feed",
        screen=True,
    )
    add("--share", metavar="FEED", help="keep a feed for the players while playing")

    add = command(
        "do",
        "line mode",
        'do ambush "add Orc hp=8" start',
        "do ambush --json < commands.txt",
    )
    add(
        "commands",
        metavar="COMMAND",
        nargs="*",
        help="one command each; with none, each line of standard input",
    )
    switch(add, "--json", "print one JSON reply for each command")
    switch(add, "--keep-going", "do not stop at a refusal")

    add = command(
        "show",
        "print the state of a fight",
        "show ambush",
        "show ambush --at 12 --json",
    )
    switch(add, "--json", as_json)
    add("--at", type=entry, metavar="ENTRY", help="just after this entry")
    switch(add, "--player", for_players)

    switch(
        command("list", "list the saved fights", "list", fight=False), "--json", as_json
    )

    add = command(
        "import",
        "add combatants from files",
        "import ambush mutants.txt party.json",
        "import ambush -",
    )
    add(
        "files",
        metavar="FILE",
        nargs="+",
        help="stat blocks, generator output or TOML; - is standard input",
    )

    add = command(
        "replay",
        "the replay screen",
        "replay ambush",
        "replay ambush --player",
        screen=True,
    )
    switch(add, "--player", for_players)

    add = command(
        "branch", "copy a fight up to an entry", "branch ambush what-if --at 12"
    )
    add("new", metavar="NEW", help="the new fight")
    add(
        "--at",
        type=entry,
        metavar="ENTRY",
        help="the last entry to keep; all of them if left out",
    )

    add = command(
        "export",
        "print a recap, or sheets",
        "export ambush --format md",
        "export ambush --format toml --who party",
    )
    add(
        "--format",
        type=str.lower,
        choices=("md", "json", "toml"),
        default="md",
        help="md if left out",
    )
    switch(add, "--player", for_players)
    add("--who", metavar="TARGETS", help="for toml: only these combatants")

    add = command(
        "simulate",
        "play a fight out many times",
        "simulate ambush",
        "simulate ambush --runs 5000 --tactics focus",
    )
    add(
        "--runs",
        type=_whole(1, 1_000_000),
        default=1_000,
        metavar="N",
        help="1,000 if left out",
    )
    add("--seed", type=seed, metavar="N", help="makes the result repeatable")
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
        help="a stalemate after this many; 100",
    )
    add("--cores", type=_whole(1, 256), metavar="N", help="all of them if left out")
    switch(add, "--json", as_json)

    add = command(
        "share", "keep a feed for the players current", "share ambush /srv/table/feed"
    )
    add("feed", metavar="FEED", help="a file that others can read")

    add = command(
        "watch",
        "the players' screen",
        "watch ambush",
        "watch /srv/table/feed",
        fight=False,
        screen=True,
    )
    add("fight", metavar="FIGHT|FEED", help="a fight, or a feed file")

    add = command(
        "allow",
        "let a co-GM's Unix group play",
        "allow /srv/gms/ambush.msgpack",
        "allow ambush --off",
    )
    add("--group", metavar="NAME", help="the folder's group if left out")
    switch(add, "--off", "make it private again")

    command("verify", "check every record of a save", "verify ambush")
    add = command(
        "recover",
        "copy what is whole of a damaged save",
        "recover ambush",
        "recover ambush ambush-2",
    )
    add("new", metavar="NEW", nargs="?", help="the new fight")

    add = command(
        "tables",
        "install your own crit and fumble tables",
        "tables my-tables.toml",
        fight=False,
    )
    add("file", metavar="FILE", help="a TOML file")
    switch(
        command("paths", "print the folders and files in use", "paths", fight=False),
        "--json",
        as_json,
    )
    return parser
