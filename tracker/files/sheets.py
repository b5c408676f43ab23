"""Encounter, party and monster files in TOML, for any rule system."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tracker.core.commands import Param
from tracker.core.conditions import rounds_left
from tracker.core.errors import MAX_COMBATANTS, quoted, unknown
from tracker.core.state import Combatant, Condition, State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.views import Parsed
from tracker.files.located import Located, Place, read_located
from tracker.files.sheet_fields import (
    Fault,
    combatant_fields,
    gear_fields,
    read_argument,
    try_combatant,
)

_TOP_KEYS = ("system", "title", "rules", "combatant", "gear")
_LONGEST_ROW = 100


class WrittenGear(NamedTuple):
    line: int
    kind: str
    fields: dict[str, Any]


class Sheets(NamedTuple):
    """What one file holds."""

    combatants: list[Parsed]
    gear: list[WrittenGear]
    rules: dict[str, str]
    source: Located


@contextmanager
def _inside(source: Located, *place: str | int) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise source.refusal((*place, *fault.place), fault) from None


def _tables(source: Located, key: str) -> list[tuple[Place, dict[str, Any]]]:
    value = source.tables.get(key, [])
    if isinstance(value, dict):
        return [((key,), value)]
    if not isinstance(value, list) or not all(
        isinstance(table, dict) for table in value
    ):
        raise source.refusal((key,), f"start each {key} with the line [[{key}]]")
    return [((key, index), table) for index, table in enumerate(value)]


def _check_top(system: RuleSystem[Any], source: Located) -> None:
    for key in source.tables:
        if key == "name" or any(key == param.name for param in system.fields):
            raise source.refusal((key,), f"{key} belongs under a [[combatant]] line")
        if key not in _TOP_KEYS:
            raise source.refusal((key,), unknown("key", clean(key), _TOP_KEYS))
    named = source.tables.get("system", system.name)
    if not isinstance(named, str):
        raise source.refusal(
            ("system",), f'system is a name in quotes, such as "{system.name}"'
        )
    spellings = [
        re.sub(r"[\W_]", "", name).casefold()
        for name in (named, system.name, system.title)
    ]
    if spellings[0] not in spellings[1:]:
        raise source.refusal(
            ("system",),
            f"this file is for {quoted(clean(named))}, and the fight is {system.name}",
        )


def _rules(system: RuleSystem[Any], source: Located) -> dict[str, str]:
    table, rules = source.tables.get("rules", {}), {}
    if not isinstance(table, dict):
        raise source.refusal(("rules",), "house rules go under one [rules] line")
    with _inside(source, "rules"):
        for key, value in table.items():
            if key not in system.house_rules:
                raise Fault(
                    (key,), unknown("house rule", clean(key), system.house_rules)
                )
            values = system.house_rules[key].values
            if not isinstance(value, str):
                raise Fault((key,), f'{key} is a word in quotes, such as "{values[0]}"')
            rules[key] = read_argument(
                Param(key, "", choices=values), clean(value), (key,)
            )
    return rules


def read_sheets(system: RuleSystem[Any], text: str) -> Sheets:
    """Reads a file's keys and values; `check_sheets` then tries them out. A refusal starts with `line N: `."""
    source = read_located(text)
    _check_top(system, source)
    combatants: list[Parsed] = []
    gear: list[WrittenGear] = []
    for place, table in _tables(source, "combatant"):
        if len(combatants) == MAX_COMBATANTS:
            raise source.refusal(
                place, f"a file is limited to {MAX_COMBATANTS:,} combatants"
            )
        with _inside(source, *place):
            combatants.append(
                Parsed(source.line(place), combatant_fields(system, table))
            )
    for place, table in _tables(source, "gear"):
        with _inside(source, *place):
            gear.append(WrittenGear(source.line(place), *gear_fields(system, table)))
    return Sheets(combatants, gear, _rules(system, source), source)


def check_sheets(system: RuleSystem[Any], state: State, sheets: Sheets) -> None:
    """Refuses, with its line, the first combatant that could not join a fight under the house rules of `state`."""
    for (place, _), parsed in zip(
        _tables(sheets.source, "combatant"), sheets.combatants, strict=True
    ):
        with _inside(sheets.source, *place):
            try_combatant(system, state, parsed.fields)


def _written_condition(
    state: State, who: Combatant, condition: Condition
) -> str | dict[str, Any]:
    if (rounds := rounds_left(state, condition)) is None:
        return condition.name
    anchor = {"on": condition.anchor} if condition.anchor != who.label else {}
    return (
        {"name": condition.name, "rounds": rounds}
        | anchor
        | ({"at": "end"} if condition.at_end else {})
    )


def written(system: RuleSystem[Any], state: State, who: Combatant) -> dict[str, Any]:
    """The `[[combatant]]` table from which `who` is read back the same. Defaults are left out."""
    placing = {
        "name": who.name,
        "label": who.label,
        "side": None if who.side == "foes" else who.side,
        "group": who.group or None,
        "init": who.initiative,
        "hidden": who.hidden or None,
        "rolls": who.rolls,
    }
    marks = {
        "conditions": [
            _written_condition(state, who, condition) for condition in who.conditions
        ]
        or None,
        "notes": list(who.notes) or None,
    }
    return {
        key: value
        for key, value in (placing | system.written(who.sheet) | marks).items()
        if value is not None
    }


def _spelled(value: Any) -> str:
    import tomlkit

    if isinstance(value, dict):
        pairs = (
            f"{tomlkit.key(key).as_string()} = {_spelled(item)}"
            for key, item in value.items()
            if item is not None
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spelled, value))}]"
    spelling: str = tomlkit.item(
        clean(value) if isinstance(value, str) else value
    ).as_string()
    return spelling


def _row(key: str, value: Any) -> str:
    if not isinstance(value, list | tuple):
        return f"{key} = {_spelled(value)}"
    items = [_spelled(item) for item in value]
    row = f"{key} = [{', '.join(items)}]"
    return (
        row
        if len(row) <= _LONGEST_ROW
        else "\n".join([f"{key} = [", *(f"  {item}," for item in items), "]"])
    )


def tables_toml(
    system: RuleSystem[Any], tables: Sequence[tuple[str, Mapping[str, Any]]]
) -> str:
    """A file of the given tables, each under its header line."""
    rows = [_row("system", system.name)]
    for header, fields in tables:
        rows += [
            "",
            header,
            *(_row(key, value) for key, value in fields.items() if value is not None),
        ]
    return "\n".join(rows) + "\n"


def sheets_toml(
    system: RuleSystem[Any],
    state: State,
    combatants: Iterable[Combatant],
    *,
    rules: bool,
) -> str:
    """With `rules`, the house rules that the fight has set go in too."""
    house = [("[rules]", state.rules)] if rules and state.rules else []
    return tables_toml(
        system,
        [
            *house,
            *(("[[combatant]]", written(system, state, who)) for who in combatants),
        ],
    )
