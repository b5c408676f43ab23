"""Combatants as the TOML from which they are read back the same."""

from collections.abc import Iterable, Mapping
from typing import Any

from tracker.core.conditions import rounds_left
from tracker.core.state import Combatant, Condition, State
from tracker.core.system import RuleSystem

Fields = dict[str, Any]
_LONGEST_LIST = 72  # characters on one line


def _given(fields: Mapping[str, object]) -> Fields:
    """TOML has no word for nothing, so such keys are left out."""
    return {key: value for key, value in fields.items() if value is not None}


def _written_condition(
    state: State, who: Combatant, condition: Condition
) -> str | Fields:
    table: Fields = {"name": condition.name}
    rounds = rounds_left(state, condition)
    if rounds is not None:
        table["rounds"] = rounds
        if condition.anchor != who.label:
            table["on"] = condition.anchor
        if condition.at_end:
            table["at"] = "end"
    return table if len(table) > 1 else condition.name


def written(system: RuleSystem[Any], state: State, who: Combatant) -> Fields:
    """The `[[combatant]]` table of `who`. Defaults are left out."""
    fields: Fields = {"name": who.name, "label": who.label}
    if who.side != "foes":
        fields["side"] = who.side
    if who.group:
        fields["group"] = who.group
    fields["init"] = who.initiative
    if who.hidden:
        fields["hidden"] = True
    fields["rolls"] = who.rolls
    fields |= system.written(who.sheet)
    if who.conditions:
        fields["conditions"] = [
            _written_condition(state, who, condition) for condition in who.conditions
        ]
    if who.notes:
        fields["notes"] = list(who.notes)
    return _given(fields)


def _inline(value: object) -> object:
    """Keeps a weapon or a piece on one line, where tomlkit would give it a header."""
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in _given(value).items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend([_inline(item) for item in value])
        is_long = len(value) > 1 and len(array.as_string()) > _LONGEST_LIST
        return array.multiline(is_long)
    return value


def file_text(
    system: RuleSystem[Any],
    header: str,
    tables: Iterable[Fields],
    rules: Mapping[str, str] | None = None,
) -> str:
    """A file of `[[header]]` tables."""
    import tomlkit

    rows = [
        {key: _inline(value) for key, value in _given(table).items()}
        for table in tables
    ]
    document = {"system": system.name, "rules": rules or None, header: rows or None}
    return tomlkit.dumps(_given(document))


def sheets_toml(
    system: RuleSystem[Any],
    state: State,
    combatants: Iterable[Combatant],
    *,
    rules: bool,
) -> str:
    """With `rules`, the house rules that the fight has set go in too."""
    tables = [written(system, state, who) for who in combatants]
    return file_text(system, "combatant", tables, state.rules if rules else None)
