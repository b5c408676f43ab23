"""The indexes of keys and commands, made from the program's own tables."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from tracker.core.commands import CommandSpec
from tracker.core.system import RuleSystem
from tracker.engine.systems import load_system, system_names
from tracker.fight.commands import all_commands
from tracker.ui.actions import command_actions
from tracker.ui.screens.fight import ACTIONS_BY_SCREEN
from tracker.ui.toolkit.bindings import Action, key_name

_MADE = "`make docs` writes this page."


def _table(headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    heading, *body = (f"| {left} | {right} |" for left, right in (headings, *rows))
    return "\n".join([heading, "|---|---|", *body])


def _page(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"


def _systems() -> list[RuleSystem[Any]]:
    return [load_system(name) for name in system_names()]


def _name_and_key(action: Action) -> str:
    if not action.keys:
        return action.name
    return f"{action.name} `{key_name(action.keys[0])}`"


def _names_and_keys(actions: Iterable[Action]) -> str:
    return ", ".join(map(_name_and_key, actions))


def keys_page() -> str:
    (fight_title, fight_actions), *other_screens = ACTIONS_BY_SCREEN.items()
    topics = [
        (topic, _names_and_keys(alike))
        for topic, alike in groupby(fight_actions, key=lambda action: action.topic)
    ]
    games = [
        (system.title, _names_and_keys(command_actions(system)))
        for system in _systems()
    ]
    screens = [(title, _names_and_keys(actions)) for title, actions in other_screens]
    blocks = [
        "# Keys",
        "These are the actions' names, for [your own keys](settings.md), each with its "
        f"first key. `?` on a screen says what they do. {_MADE}",
        f"## {fight_title}",
        _table(("For", "Actions"), [*topics, *games]),
        "## Other screens",
        _table(("Screen", "Actions"), screens),
    ]
    return _page(blocks)


def _usage(spec: CommandSpec) -> str:
    """Only what must be given, and what is given by position."""
    words = spec.usage.split()
    shown = (word for word in words if not (word.startswith("[") and word.islower()))
    return f"`{' '.join(shown)}`"


def _command_rows(system: RuleSystem[Any]) -> list[tuple[str, str]]:
    specs = sorted(all_commands(system).values(), key=lambda spec: spec.verb)
    return [(_usage(spec), spec.help) for spec in specs]


def commands_page() -> str:
    systems = _systems()
    tables = [_command_rows(system) for system in systems]
    shared = [row for row in tables[0] if all(row in table for table in tables)]
    blocks = [
        "# Commands",
        "`help VERB` gives a command's options and answers, and `help add` a sheet's "
        f"fields. [The language](command-line.md#the-language) has the syntax. {_MADE}",
    ]
    sections = {"Every game": shared}
    for system, table in zip(systems, tables, strict=True):
        sections[system.title] = [row for row in table if row not in shared]
    for title, rows in sections.items():
        blocks.append(f"## {title}")
        blocks.append("\n".join(f"- {usage}: {does}" for usage, does in rows))
    return _page(blocks)


PAGES = {"keys.md": keys_page, "commands.md": commands_page}
