"""Combatants as the TOML from which they are read back the same."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from tracker.core.arrivals import copy_number
from tracker.core.items import armed_with
from tracker.core.recruits import written_condition
from tracker.core.state import FOES, Combatant, Condition, Sheet, State
from tracker.core.system import RuleSystem

Fields = dict[str, Any]
_LONGEST_LIST = 72  # characters on one line


def _given(fields: Mapping[str, object]) -> Fields:
    """TOML has no word for nothing, so such keys are left out."""
    return {key: value for key, value in fields.items() if value is not None}


def _condition(
    state: State, who: Combatant, condition: Condition, company: Collection[str]
) -> str | Fields:
    table = written_condition(state, who.label, condition)
    # The bearer's own turns count by default, whatever label they get when read again.
    # They also stand in for the turns of someone who is not in the file.
    if isinstance(table, dict) and (
        condition.anchor == who.label or condition.anchor not in company
    ):
        table.pop("on", None)
    return table


def _identity(who: Combatant, name: str) -> Fields:
    """What stays true of someone from one fight to another."""
    return {
        "name": name,
        "side": None if who.marker or who.side == FOES else who.side,
        "player": who.player or None,
        "rolls": who.rolls,
    }


def _placing(who: Combatant) -> Fields:
    """Where someone stands in this fight."""
    # A reader takes "Rat 2" in the group Rat for a copy unless it is told otherwise.
    looks_like_a_copy = who.name == f"{who.group} {copy_number(who.label)}"
    assumed = who.group if looks_like_a_copy else ""
    return {
        "label": who.label,
        "marker": who.marker or None,
        "group": who.group or None,
        "copy_of": None if who.copy_of == assumed else who.copy_of,
        "init": who.initiative,
        "hidden": who.hidden or None,
    }


def _marks(state: State, who: Combatant, company: Collection[str] = ()) -> Fields:
    marks = {
        "conditions": [
            _condition(state, who, held, company) for held in who.conditions
        ],
        "counters": [_given(counter.model_dump()) for counter in who.counters],
        "notes": list(who.notes),
    }
    return {key: items for key, items in marks.items() if items}


def _sheet(who: Combatant) -> Sheet:
    """Release 1.1 left a dropped weapon in the routine, which no reader accepts."""
    weapons = getattr(who.sheet, "weapons", None)
    if weapons is None:
        return who.sheet
    return who.sheet.but(**armed_with(who.sheet, weapons))


def written_tables(
    system: RuleSystem[Any], state: State, combatants: Collection[Combatant]
) -> list[Fields]:
    """The `[[combatant]]` table of each. Defaults are left out."""
    company = {who.label for who in combatants}
    tables = []
    for who in combatants:
        sheet = {} if who.marker else system.written(_sheet(who))
        own = _identity(who, who.name) | _placing(who)
        tables.append(_given(_given(own) | sheet | _marks(state, who, company)))
    return tables


def is_passing(system: RuleSystem[Any], condition: Condition) -> bool:
    """Whether a condition has befallen a creature, rather than being part of it.

    A timed one has, and so have ongoing damage and a preset of the game as it stands,
    such as prone. A label, a changed preset and a troll's regeneration are lasting.
    """
    if condition.anchor:
        return True
    preset = system.presets.get(condition.name.casefold())
    if preset is not None:
        return dict(condition.numbers) == dict(preset)
    return bool(condition.get("hurt"))


def fresh_creature(system: RuleSystem[Any], state: State, who: Combatant) -> Fields:
    """The table of an unhurt copy for the library, with its counters full."""
    lasting = [held for held in who.conditions if not is_passing(system, held)]
    counters = [each.but(value=each.max or each.value) for each in who.counters]
    unhurt = who.but(conditions=tuple(lasting), counters=tuple(counters))
    own = _given(_identity(who, who.kind))
    return _given(own | system.fresh(_sheet(who)) | _marks(state, unhurt))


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
    state: State | None = None,
) -> str:
    """A file of `[[header]]` tables, under the `[rules]` and `[rolls]` of a state."""
    import tomlkit

    rows = [
        {key: _inline(value) for key, value in _given(table).items()}
        for table in tables
    ]
    document: Fields = {"system": system.name}
    if state:
        document |= {"rules": state.rules or None, "rolls": state.rolls or None}
    return tomlkit.dumps(_given(document | {header: rows or None}))


def sheets_toml(
    system: RuleSystem[Any],
    state: State,
    combatants: Iterable[Combatant],
    *,
    rules: bool,
) -> str:
    """With `rules`, the house rules and which sides roll for themselves go in too."""
    tables = written_tables(system, state, list(combatants))
    return file_text(system, "combatant", tables, state if rules else None)
