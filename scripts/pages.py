"""The pages of keys and commands, made from the program's own tables."""

from tracker.core.commands import CommandSpec
from tracker.engine.systems import load_system, system_names
from tracker.language.vocabulary import all_commands
from tracker.ui.actions import TABLES, Action, command_actions, key_name
from tracker.ui.dialogs.help import PROMPTS

_MADE = "`make docs` writes this page from the program's own tables."


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


def _key_table(title: str, actions: tuple[Action, ...]) -> list[str]:
    rows = [
        f"| {' '.join(f'`{key_name(key)}`' for key in a.keys) or 'palette'} | {a.help} | {a.name} |"
        for a in actions
    ]
    return ["", f"## {title}", "", "| Key | Does | Action |", "|---|---|---|", *rows]


def keys_page() -> str:
    rows = [
        "# Keys",
        "",
        f"An action's name is for [your own keys](settings.md). The mouse works too. {_MADE}",
    ]
    (first, fight), *others = TABLES.items()
    rows += _key_table(first, fight)
    for system in map(load_system, system_names()):
        rows += _key_table(f"{first}, in {system.title}", command_actions(system))
    rows += ["", "## At a prompt", "", *(f"- {text}" for text in PROMPTS)]
    for title, actions in others:
        rows += _key_table(title, actions)
    return "\n".join(rows) + "\n"


def _command(spec: CommandSpec, fields: set[str]) -> list[str]:
    params = [
        param
        for param in spec.params
        if param.name not in fields or spec.verb not in ("add", "set")
    ]
    usage = CommandSpec(spec.verb, "", tuple(params)).usage + " FIELD=VALUE..." * (
        len(params) < len(spec.params)
    )
    parts = [
        f"`{param.name}` {param.help}"
        for param in params
        if param.name not in ("who", "targets")
    ]
    answers = [f"`{key}` {what}" for key, what in spec.answers.items()]
    return [
        f"| `{usage}` | {spec.help} | {_cell('; '.join(parts))} | {'; '.join(answers)} |"
    ]


def commands_page() -> str:
    systems = [load_system(name) for name in system_names()]
    tables = [
        {
            verb: _command(spec, {f.name for f in s.fields})
            for verb, spec in all_commands(s).items()
        }
        for s in systems
    ]
    shared = [
        verb
        for verb in tables[0]
        if all(table.get(verb) == tables[0][verb] for table in tables)
    ]
    head = ["", "| Command | Does | Arguments | Answers |", "|---|---|---|---|"]
    rows = [
        "# Commands",
        "",
        f"[The command line](command-line.md#the-language) gives the syntax. {_MADE}",
    ]
    rows += [
        "",
        "## Both games",
        *head,
        *(row for verb in shared for row in tables[0][verb]),
    ]
    for system, table in zip(systems, tables, strict=True):
        rows += [
            "",
            f"## {system.title}",
            *head,
            *(row for verb in table if verb not in shared for row in table[verb]),
        ]
        rows += [
            "",
            "| Field | Is |",
            "|---|---|",
            *(f"| `{field.name}` | {field.help} |" for field in system.fields),
        ]
    return "\n".join(rows) + "\n"


PAGES = {"keys.md": keys_page, "commands.md": commands_page}
