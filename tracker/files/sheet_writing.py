"""Combatants as the TOML from which they are read back the same."""

from collections.abc import Iterable, Mapping
from typing import Any

from tracker.core.recruits import written_condition
from tracker.core.state import FOES, PARTY, Combatant, Condition, State
from tracker.core.system import RuleSystem

Fields = dict[str, Any]
_LONGEST_LIST = 72  # characters on one line


def _given(fields: Mapping[str, object]) -> Fields:
    """TOML has no word for nothing, so such keys are left out."""
    return {key: value for key, value in fields.items() if value is not None}


def _condition(state: State, who: Combatant, condition: Condition) -> str | Fields:
    table = written_condition(state, condition)
    # Their own turns count by default, whatever label they get when read again.
    if isinstance(table, dict) and table.get("on") == who.label:
        del table["on"]
    return table


def _placing(who: Combatant) -> Fields:
    fields: Fields = {"name": who.name, "label": who.label}
    if who.marker:
        fields["marker"] = True
    elif who.side != FOES:
        fields["side"] = who.side
    if who.group:
        fields["group"] = who.group
    # A reader takes "Rat 2" in the group Rat for a copy without being told.
    if who.copy_of and who.copy_of != who.group:
        fields["copy_of"] = who.copy_of
    return fields | {
        "player": who.player or None,
        "init": who.initiative,
        "hidden": who.hidden or None,
        "rolls": who.rolls,
    }


def _marks(state: State, who: Combatant) -> Fields:
    marks = {
        "conditions": [_condition(state, who, held) for held in who.conditions],
        "counters": [_given(counter.model_dump()) for counter in who.counters],
        "notes": list(who.notes),
    }
    return {key: items for key, items in marks.items() if items}


def written(system: RuleSystem[Any], state: State, who: Combatant) -> Fields:
    """The `[[combatant]]` table of `who`. Defaults are left out."""
    sheet = {} if who.marker else system.written(who.sheet)
    return _given(_placing(who) | sheet | _marks(state, who))


def fresh_creature(system: RuleSystem[Any], state: State, who: Combatant) -> Fields:
    """The table of an unhurt copy, for the library.

    Counters are full, and of the conditions only lasting effects with numbers stay,
    such as a troll's regeneration.
    """
    fields: Fields = {"name": who.kind}
    if who.side == PARTY:
        fields["side"] = PARTY
    fields["player"] = who.player or None
    fields |= system.fresh(who.sheet)
    traits = [held for held in who.conditions if _is_a_trait(system, held)]
    counters = [each.but(value=each.max or each.value) for each in who.counters]
    unhurt = who.but(conditions=tuple(traits), counters=tuple(counters))
    return _given(fields | _marks(state, unhurt))


def _is_a_trait(system: RuleSystem[Any], condition: Condition) -> bool:
    """Being prone or on fire is none."""
    is_passing = condition.anchor or condition.name.casefold() in system.presets
    return bool(condition.numbers) and not (is_passing or condition.get("hurt"))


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
    house_rules = state.rules if rules else None
    return file_text(system, "combatant", tables, house_rules)
