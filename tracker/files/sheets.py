"""Reads encounter, party and library files in TOML, for any game.

`read_sheets` checks the keys and values. `check_sheets` then adds each combatant to an
empty fight, so that whatever the game refuses is reported with its line.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tracker.core.commands import Command, Param
from tracker.core.errors import BadField, Refusal, Unknown, cause_of, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.matching import folded
from tracker.core.scene import Scene
from tracker.core.sides import read_side
from tracker.core.state import Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.files.sheet_fields import (
    Fault,
    Fields,
    combatant_fields,
    effect_fields,
    gear_fields,
    key_at,
    read_argument,
)
from tracker.files.toml_document import Place, TomlDocument, read_document

_ENOUGH_COPIES = 2


CREATURE = "creature"
EFFECT = "effect"
_TOP_KEYS = ("system", "title", "rules", "rolls", "combatant", "gear", "effect")


class Section(NamedTuple):
    """One `[[combatant]]`, `[[gear]]` or `[[effect]]` of a file."""

    place: Place
    kind: str  # creature, effect, or the verb that gives the gear
    fields: Fields


class Sheets(NamedTuple):
    combatants: list[Section]
    gear: list[Section]
    effects: list[Section]
    rules: dict[str, str]
    rolls: dict[Side, Rolling]
    document: TomlDocument


@contextmanager
def _inside(document: TomlDocument, place: Place) -> Iterator[None]:
    """Turns a `Fault` in the section at `place` into a refusal with a line number."""
    try:
        yield
    except Fault as fault:
        raise document.refusal((*place, *fault.place), fault) from None


def _sections_under(document: TomlDocument, key: str) -> list[tuple[Place, Fields]]:
    value = document.values.get(key, [])
    if isinstance(value, dict):
        return [((key,), value)]
    if isinstance(value, list) and all(isinstance(section, dict) for section in value):
        return [((key, index), section) for index, section in enumerate(value)]
    raise document.refusal((key,), f"start each {key} with the line [[{key}]]")


def _check_top_keys(system: RuleSystem[Any], document: TomlDocument) -> None:
    fields = {"name", *(param.name for param in system.fields)}
    for key in document.values:
        if key in _TOP_KEYS:
            continue
        if key in fields:
            raise document.refusal((key,), f"{key} belongs under a [[combatant]] line")
        raise document.refusal((key,), Unknown("key", clean(key), _TOP_KEYS))


def _letters(name: str) -> str:
    return folded(name).replace(" ", "")


def _check_system(system: RuleSystem[Any], document: TomlDocument) -> None:
    named = document.values.get("system", system.name)
    if not isinstance(named, str):
        cause = f'system is a name in quotes, such as "{system.name}"'
        raise document.refusal(("system",), cause)
    if _letters(named) not in (_letters(system.name), _letters(system.title)):
        other = quoted(clean(named))
        cause = f"this file is for {other}, and the fight is {system.name}"
        raise document.refusal(("system",), cause)


def _house_rule(system: RuleSystem[Any], key: str, value: object) -> str:
    if key not in system.all_house_rules:
        raise Fault((key,), Unknown("house rule", clean(key), system.all_house_rules))
    values = system.all_house_rules[key].values
    if not isinstance(value, str):
        raise Fault((key,), f'{key} is a word in quotes, such as "{values[0]}"')
    chosen: str = read_argument(Param(key, "", choices=values), value, (key,))
    return chosen


def _house_rules(system: RuleSystem[Any], document: TomlDocument) -> dict[str, str]:
    section = document.values.get("rules", {})
    if not isinstance(section, dict):
        raise document.refusal(("rules",), "house rules go under one [rules] line")
    with _inside(document, ("rules",)):
        return {key: _house_rule(system, key, value) for key, value in section.items()}


def _rolls(document: TomlDocument) -> dict[Side, Rolling]:
    """Reads `[rolls]`, which says who rolls for each side, as in `party = "auto"`."""
    section = document.values.get("rolls", {})
    if not isinstance(section, dict):
        raise document.refusal(("rolls",), "rolls belongs under a [[combatant]] line")
    side = Param("side", "", read_side)
    mode = Param("rolls", "", choices=get_args(Rolling))
    with _inside(document, ("rolls",)):
        return {
            read_argument(side, key, (key,)): read_argument(mode, value, (key,))
            for key, value in section.items()
        }


def _combatants(system: RuleSystem[Any], document: TomlDocument) -> Iterator[Section]:
    for place, section in _sections_under(document, "combatant"):
        with _inside(document, place):
            fields = combatant_fields(system, section)
        yield Section(place, CREATURE, fields)


def _gear(system: RuleSystem[Any], document: TomlDocument) -> Iterator[Section]:
    for place, section in _sections_under(document, "gear"):
        with _inside(document, place):
            kind, fields = gear_fields(system, section)
        yield Section(place, kind, fields)


def _effects(system: RuleSystem[Any], document: TomlDocument) -> Iterator[Section]:
    for place, section in _sections_under(document, "effect"):
        with _inside(document, place):
            fields = effect_fields(system, section)
        yield Section(place, EFFECT, fields)


def read_sheets(system: RuleSystem[Any], text: str) -> Sheets:
    """Reads keys and values, which `check_sheets` then tries out. Raises `BadLine`."""
    document = read_document(text)
    _check_top_keys(system, document)
    _check_system(system, document)
    return Sheets(
        combatants=list(_combatants(system, document)),
        gear=list(_gear(system, document)),
        effects=list(_effects(system, document)),
        rules=_house_rules(system, document),
        rolls=_rolls(document),
        document=document,
    )


def _telling_error(error: ValidationError) -> ErrorDetails:
    """Picks the most useful error. A union has one per member: the deepest is best."""
    errors = error.errors(include_url=False)
    item = errors[0]["loc"][:2]
    of_that_item = [each for each in errors if each["loc"][:2] == item]
    return max(of_that_item, key=lambda each: len(each["loc"]))


def _is_key_or_index(part: str | int) -> bool:
    """Whether a part of pydantic's location is a key or index, not a union's member."""
    return isinstance(part, int) or (part.isidentifier() and part.islower())


def _fault_of(error: ValidationError) -> Fault:
    details = _telling_error(error)
    place = tuple(filter(_is_key_or_index, details["loc"]))
    key = key_at(place)
    if details["type"] == "missing":
        return Fault(place, f"{key} is missing")
    cause = cause_of(details)
    if details["type"] == "model_type":
        cause = 'write each as a table, such as { name = "…" }'
    if key:
        cause = f"{key}: {cause}"
    return Fault(place, cause)


def _with_few_copies(system: RuleSystem[Any], fields: Fields) -> Fields:
    """Lowers `count` to 2 for a trial, unless each copy has a value of its own."""
    if any(isinstance(fields.get(key), list) for key in system.per_copy):
        return fields
    count = fields.get("count")
    if type(count) is int and _ENOUGH_COPIES < count <= MAX_COMBATANTS:
        return fields | {"count": _ENOUGH_COPIES}
    return fields


def try_combatant(system: RuleSystem[Any], state: State, fields: Fields) -> None:
    """Raises `Fault` if this combatant could not join under the rules of `state`."""
    scene = Scene(system, State(rules=state.rules))
    command = Command("import", {"combatants": [_with_few_copies(system, fields)]})
    try:
        resolve(scene, command, Sources())
    except Refusal as refusal:
        if isinstance(refusal.__context__, ValidationError):
            raise _fault_of(refusal.__context__) from None
        place = (refusal.field,) if isinstance(refusal, BadField) else ()
        raise Fault(place, refusal) from None


def check_sheets(system: RuleSystem[Any], state: State, sheets: Sheets) -> None:
    """Refuses the first combatant that could not join under the rules of `state`."""
    for section in sheets.combatants:
        with _inside(sheets.document, section.place):
            try_combatant(system, state, section.fields)
