"""Writes combatants as TOML that reads back as the same combatants."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from tracker.core.arrivals import copy_number
from tracker.core.concentration import apart_from_the_rest, holder_of, is_the_label
from tracker.core.items import armed_with
from tracker.core.recruits import written_condition
from tracker.core.state import FOES, Combatant, Condition, Sheet, State
from tracker.core.system import RuleSystem
from tracker.files.sheets import Fields

_LONGEST_LIST = 72  # characters on one line


def _given(fields: Mapping[str, object]) -> Fields:
    """Leaves out the keys whose value is None, which TOML cannot express."""
    return {key: value for key, value in fields.items() if value is not None}


def _condition(
    state: State, who: Combatant, condition: Condition, company: Collection[str]
) -> str | Fields:
    section = written_condition(state, who.label, condition)
    # Without `on`, a duration counts the bearer's own turns. Leave it out for the
    # bearer, whose label may change, and for anyone who is not in the file.
    if isinstance(section, dict) and (
        condition.anchor == who.label or condition.anchor not in company
    ):
        section.pop("on", None)
    return section


def _identity(who: Combatant, name: str) -> Fields:
    """Returns the fields that stay true of someone from one fight to the next."""
    return {
        "name": name,
        "side": None if who.marker or who.side == FOES else who.side,
        "player": who.player or None,
        "rolls": who.rolls,
    }


def _placing(who: Combatant) -> Fields:
    """Returns the fields that belong to this fight, such as label and initiative."""
    # A reader takes "Rat 2" in the group Rat for a copy unless `copy_of` says not.
    looks_like_a_copy = who.name == f"{who.group} {copy_number(who.label)}"
    assumed = who.group if looks_like_a_copy else ""
    return {
        "label": who.label,
        "marker": who.marker or None,
        "group": who.group or None,
        "copy_of": None if who.copy_of == assumed else who.copy_of,
        "init": who.initiative,
        "hidden": who.hidden or None,
        "arrives": who.arrives,
    }


def _marks(state: State, who: Combatant, company: Collection[str] = ()) -> Fields:
    """Returns someone's conditions, counters and notes, leaving out empty lists."""
    marks = {
        "conditions": [
            _condition(state, who, held, company) for held in who.conditions
        ],
        "counters": [_given(counter.model_dump()) for counter in who.counters],
        "notes": list(who.notes),
    }
    return {key: items for key, items in marks.items() if items}


def _sheet(who: Combatant) -> Sheet:
    """Returns the sheet without dropped weapons in its attack routine.

    A save from release 1.1 can hold such a routine, and reading it back would be
    refused.
    """
    weapons = getattr(who.sheet, "weapons", None)
    if weapons is None:
        return who.sheet
    return who.sheet.but(**armed_with(who.sheet, weapons))


def written_sections(
    system: RuleSystem[Any], state: State, combatants: Collection[Combatant]
) -> list[Fields]:
    """Returns each combatant's `[[combatant]]` section, without default values."""
    company = {who.label for who in combatants}
    sections = []
    for who in apart_from_the_rest(state, combatants):
        sheet = {} if who.marker else system.written(_sheet(who))
        own = _identity(who, who.name) | _placing(who)
        sections.append(_given(_given(own) | sheet | _marks(state, who, company)))
    return sections


def is_passing(system: RuleSystem[Any], condition: Condition) -> bool:
    """Whether a condition is temporary, so that `keep` leaves it out.

    Whatever ends by itself is temporary, as are ongoing damage and the game's unchanged
    presets, such as prone. A bare label, a changed preset and a troll's regeneration
    are lasting.
    """
    if condition.anchor or condition.get("save"):
        return True
    if holder_of(condition) or is_the_label(condition):
        return True
    preset = system.presets.get(condition.name.casefold())
    if preset is not None:
        return dict(condition.numbers) == dict(preset)
    return bool(condition.get("hurt"))


def fresh_creature(system: RuleSystem[Any], state: State, who: Combatant) -> Fields:
    """Returns the fields of an unhurt copy for the library, with full counters."""
    lasting = [held for held in who.conditions if not is_passing(system, held)]
    counters = [each.but(value=each.max or each.value) for each in who.counters]
    unhurt = who.but(conditions=tuple(lasting), counters=tuple(counters))
    own = _given(_identity(who, who.kind))
    return _given(own | system.fresh(_sheet(who)) | _marks(state, unhurt))


def _inline(value: object) -> object:
    """Keeps a weapon or armor piece on one line, where tomlkit would add a header."""
    import tomlkit

    if isinstance(value, dict):
        section = tomlkit.inline_table()
        section.update({key: _inline(item) for key, item in _given(value).items()})
        return section
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend([_inline(item) for item in value])
        is_long = len(value) > 1 and len(array.as_string()) > _LONGEST_LIST
        return array.multiline(is_long)
    return value


def file_text(
    system: RuleSystem[Any],
    header: str,
    sections: Iterable[Fields],
    state: State | None = None,
) -> str:
    """Returns a file of `[[header]]` sections. `state` adds `[rules]` and `[rolls]`."""
    import tomlkit

    rows = [
        {key: _inline(value) for key, value in _given(section).items()}
        for section in sections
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
    """Returns a file of combatants. `rules` adds the house rules and who rolls."""
    sections = written_sections(system, state, list(combatants))
    return file_text(system, "combatant", sections, state if rules else None)
