"""The pages of keys and commands, made from the program's own tables."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from tracker.core.commands import CommandSpec
from tracker.core.system import RuleSystem
from tracker.engine.systems import load_system, system_names
from tracker.fight.commands import all_commands
from tracker.ui.actions import TABLES, command_actions
from tracker.ui.bindings import Action, key_name
from tracker.ui.dialogs.help import PROMPTS

_MADE = "`make docs` writes this page from the program's own tables."
_COMMAND_HEADINGS = ("Command", "Does", "Arguments", "Answers")

Cells = Sequence[str]


def _row(cells: Cells) -> str:
    escaped = (cell.replace("|", "\\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _table(headings: Cells, rows: Iterable[Cells]) -> str:
    rule = "|---" * len(headings) + "|"
    return "\n".join([_row(headings), rule, *map(_row, rows)])


def _page(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"


def _systems() -> list[RuleSystem[Any]]:
    return [load_system(name) for name in system_names()]


def _key_cells(action: Action) -> Cells:
    keys = " ".join(f"`{key_name(key)}`" for key in action.keys)
    return (keys or "palette", action.help, action.name)


def _key_section(title: str, actions: Iterable[Action]) -> list[str]:
    blocks = [f"## {title}"]
    for topic, alike in groupby(actions, key=lambda action: action.topic):
        if topic:
            blocks.append(f"### {topic}")
        blocks.append(_table(("Key", "Does", "Action"), map(_key_cells, alike)))
    return blocks


def keys_page() -> str:
    opening = "An action's name is for [your own keys](settings.md)."
    blocks = ["# Keys", f"{opening} The mouse works too. {_MADE}"]
    (fight_title, fight_actions), *other_screens = TABLES.items()
    blocks += _key_section(fight_title, fight_actions)
    for system in _systems():
        title = f"{fight_title}, in {system.title}"
        blocks += _key_section(title, command_actions(system))
    blocks += ["## At a prompt", "\n".join(f"- {text}" for text in PROMPTS)]
    for title, actions in other_screens:
        blocks += _key_section(title, actions)
    return _page(blocks)


def _command_cells(system: RuleSystem[Any], spec: CommandSpec) -> Cells:
    """The fields of a sheet have a table of their own, so they are left out."""
    params = spec.params
    if spec.verb in ("add", "set"):
        fields = {field.name for field in system.fields}
        params = tuple(param for param in params if param.name not in fields)
    usage = CommandSpec(spec.verb, "", params).usage
    if len(params) < len(spec.params):
        usage += " FIELD=VALUE..."
    arguments = "; ".join(
        f"`{param.name}` {param.help}"
        for param in params
        if param.name not in ("who", "targets")
    )
    answers = "; ".join(f"`{key}` {what}" for key, what in spec.answers.items())
    return (f"`{usage}`", spec.help, arguments, answers)


def _command_rows(system: RuleSystem[Any]) -> list[Cells]:
    return [_command_cells(system, spec) for spec in all_commands(system).values()]


def commands_page() -> str:
    systems = _systems()
    tables = [_command_rows(system) for system in systems]
    shared = [row for row in tables[0] if all(row in table for table in tables)]
    blocks = [
        "# Commands",
        f"[The command line](command-line.md#the-language) gives the syntax. {_MADE}",
        "## Every game",
        _table(_COMMAND_HEADINGS, shared),
    ]
    for system, table in zip(systems, tables, strict=True):
        own = [row for row in table if row not in shared]
        fields = [(f"`{field.name}`", field.help) for field in system.fields]
        blocks.append(f"## {system.title}")
        blocks.append(_table(_COMMAND_HEADINGS, own))
        blocks.append(_table(("Field", "Is"), fields))
    return _page(blocks)


PAGES = {"keys.md": keys_page, "commands.md": commands_page}
