"""Reads encounter, party and library files in TOML, for any game.

`read_sheets` checks the keys and values. `check_sheets` then adds each combatant to an
empty fight, so that whatever the game refuses is reported with its line.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError

from tracker.core.commands import Command, CommandSpec, Param
from tracker.core.effects import read_preset
from tracker.core.errors import BadField, Refusal, Unknown, cause_of, quoted
from tracker.core.limits import MAX_COMBATANTS, MAX_NUMBER
from tracker.core.matching import folded
from tracker.core.recruits import Recruit
from tracker.core.resistance import with_type_apart
from tracker.core.scene import Scene
from tracker.core.sides import read_side
from tracker.core.state import Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import pick, spelled
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.files.toml_document import Place, TomlDocument, read_document

Fields = dict[str, Any]
# The types and choices that a model's field is made of: `[tuple, Weapon, ...]`.
_Shape = list[object]
_LISTS = (tuple, list, frozenset)
_ENOUGH_COPIES = 2  # to try a combatant whose copies are alike
CREATURE = "creature"
EFFECT = "effect"
_SIDE = Param("side", "", read_side)
_ROLLS = Param("rolls", "", choices=get_args(Rolling))
_TOP_KEYS = ("system", "title", "rules", "rolls", "combatant", "gear", "effect")


class Fault(Exception):
    """An error at `place`, which is relative to the TOML section being read."""

    def __init__(self, place: Place, cause: object) -> None:
        super().__init__(cause)
        self.place = place


@cache
def _shapes_of(model: type[BaseModel]) -> dict[str, _Shape]:
    return {key: _shape(field.annotation) for key, field in model.model_fields.items()}


def _shape(annotation: object) -> _Shape:
    inner = (part for each in get_args(annotation) for part in _shape(each))
    return [get_origin(annotation) or annotation, *inner]


def _key_at(place: Place) -> str:
    """Returns the innermost key of a place: `damage` for `("weapons", 0, "damage")`."""
    keys = [part for part in place if isinstance(part, str)]
    return clean(keys[-1]) if keys else ""


def _storable(value: object, place: Place) -> object:
    """Returns `value` as a save can hold it, without control characters."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list):
        return [_storable(item, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {
            clean(key): _storable(item, (*place, key)) for key, item in value.items()
        }
    if not isinstance(value, int | float):
        raise Fault(place, f"{_key_at(place)} is a date or a time: put text in quotes")
    if abs(value) > MAX_NUMBER:
        raise Fault(place, f"{_key_at(place)}: numbers are limited to ±{MAX_NUMBER:,}")
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _check_keys(
    section: Iterable[str], known: Collection[str], place: Place = ()
) -> None:
    for key in section:
        if key not in known:
            raise Fault((*place, key), Unknown("key", clean(key), known))


def _fitted(value: object, shape: _Shape, place: Place) -> object:
    """Fits `value` to its field: a lone item becomes a list, and `Foes` `foes`."""
    if any(part in _LISTS for part in shape):
        items = enumerate(value if isinstance(value, list) else [value])
        inner = [part for part in shape if part not in _LISTS]
        return [_fitted(item, inner, (*place, index)) for index, item in items]
    if isinstance(value, bool) and bool not in shape:
        raise Fault(place, f"{_key_at(place)} cannot be true or false")
    for part in shape:
        if isinstance(value, str) and isinstance(part, str):
            if value.strip().casefold() == part.casefold():
                return part
        elif isinstance(value, dict) and isinstance(part, type(BaseModel)):
            shapes = _shapes_of(part)
            _check_keys(value, shapes, place)
            pairs = with_type_apart(value, shapes).items()
            return {
                key: _fitted(item, shapes[key], (*place, key)) for key, item in pairs
            }
    return value


def _read_argument(param: Param, value: object, place: Place) -> Any:
    """Reads a TOML value as if it had been typed as that argument of a command."""
    if isinstance(value, list | dict):
        raise Fault(place, f"{param.name} takes one value, not a list or a table")
    word = spelled(_storable(value, place)).strip()
    try:
        if param.choices:
            return pick(param.name, word, param.choices)
        return param.read(word)
    except Refusal as refusal:
        # The refusal of a choice names the field already.
        cause = refusal if param.choices else f"{param.name}: {refusal}"
        raise Fault(place, cause) from None


def _read_choice(key: str, value: object, choices: Collection[str]) -> str:
    return str(_read_argument(Param(key, "", choices=tuple(choices)), value, (key,)))


def _read_field(param: Param, value: object, place: Place) -> object:
    """Reads a combatant's field. A number stays a number, even where dice may go."""
    read = _read_argument(param, value, place)
    if type(value) is int and read == str(value):
        return value
    return read


def _holds_several(shape: _Shape, value: object) -> bool:
    """Whether `value` is a list or a table, for a field that holds one."""
    if isinstance(value, list):
        return any(part in _LISTS for part in shape)
    return isinstance(value, dict) and dict in shape


def _combatant(system: RuleSystem[Any], section: Fields) -> tuple[str, Fields]:
    """Checks a combatant's keys and normalises its values.

    The game decides later, in `try_combatant`, whether they make a valid sheet.
    """
    params = {param.name: param for param in system.fields}
    sheet_type: type[BaseModel] = system.sheet_type
    shapes = _shapes_of(sheet_type) | _shapes_of(Recruit)
    _check_keys(section, [*shapes, *params])
    fields: Fields = {}
    for key, written in section.items():
        value = _storable(written, (key,))
        if key not in params or _holds_several(shapes.get(key, []), value):
            fields[key] = _fitted(value, shapes[key], (key,))
        elif key in system.per_copy and isinstance(value, list):
            fields[key] = [
                _read_field(params[key], item, (key, index))
                for index, item in enumerate(value)
            ]
        else:
            fields[key] = _read_field(params[key], value, (key,))
    if "name" not in fields:
        raise Fault((), 'a combatant needs a name, such as name = "Meg"')
    return CREATURE, fields


def _gives_gear(spec: CommandSpec) -> bool:
    about = [(param.name, param.names) for param in spec.params if param.names]
    return spec.param("name") is not None and about == [("targets", "many")]


def gear_kinds(system: RuleSystem[Any]) -> dict[str, dict[str, Param]]:
    """Returns the verbs that give gear, such as `weapon`, with their parameters."""
    return {
        spec.verb: {param.name: param for param in spec.params if not param.names}
        for spec in system.own_commands
        if _gives_gear(spec)
    }


def _gear(system: RuleSystem[Any], section: Fields) -> tuple[str, Fields]:
    """Returns the verb that gives this gear, and its arguments without the targets."""
    kinds = gear_kinds(system)
    if not kinds:
        raise Fault((), f"{system.title} has no gear")
    if "kind" not in section:
        raise Fault((), f"gear needs a kind: {', '.join(kinds)}")
    kind = _read_choice("kind", section["kind"], kinds)
    params = kinds[kind]
    names = {param.key: name for name, param in params.items()}
    given = {names.get(key, key): section[key] for key in section if key != "kind"}
    _check_keys(given, params)
    given = with_type_apart(given, params)
    for key, param in params.items():
        if key not in given and (param.required or key == "name"):
            raise Fault((), f"gear of the kind {kind} needs a {key}")
    return kind, {key: _read_argument(params[key], given[key], (key,)) for key in given}


def _effect(system: RuleSystem[Any], section: Fields) -> tuple[str, Fields]:
    """Returns the name and the numbers of one of the GM's own effects."""
    numbers = {key: _storable(value, (key,)) for key, value in section.items()}
    if "name" not in numbers:
        raise Fault((), 'an effect needs a name, such as name = "bless"')
    name = _read_argument(Param("name", ""), numbers.pop("name"), ("name",))
    try:
        return EFFECT, {"name": name} | read_preset(system, numbers)
    except BadField as refusal:
        raise Fault((refusal.field,), refusal) from None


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


def _sections(
    document: TomlDocument, key: str, read: Callable[[Fields], tuple[str, Fields]]
) -> list[Section]:
    value = document.values.get(key, [])
    tables = value if isinstance(value, list) else [value]
    if not all(isinstance(table, dict) for table in tables):
        raise document.refusal((key,), f"start each {key} with the line [[{key}]]")
    sections = []
    for index, table in enumerate(tables):
        place: Place = (key, index) if tables is value else (key,)
        with _inside(document, place):
            sections.append(Section(place, *read(table)))
    return sections


def _check_top_keys(system: RuleSystem[Any], values: Fields) -> None:
    fields = {"name", *(param.name for param in system.fields)}
    for key in values:
        if key in fields and key not in _TOP_KEYS:
            raise Fault((key,), f"{key} belongs under a [[combatant]] line")
        _check_keys([key], _TOP_KEYS)
    named = values.get("system", system.name)
    if not isinstance(named, str):
        raise Fault(("system",), f'system is a name in quotes, such as "{system.name}"')
    if _letters(named) not in (_letters(system.name), _letters(system.title)):
        cause = (
            f"this file is for {quoted(clean(named))}, and the fight is {system.name}"
        )
        raise Fault(("system",), cause)
    if not isinstance(values.get("rules", {}), dict):
        raise Fault(("rules",), "house rules go under one [rules] line")
    if not isinstance(values.get("rolls", {}), dict):
        raise Fault(("rolls",), "rolls belongs under a [[combatant]] line")


def _letters(name: str) -> str:
    return folded(name).replace(" ", "")


def _house_rule(system: RuleSystem[Any], key: str, value: object) -> str:
    if key not in system.all_house_rules:
        raise Fault((key,), Unknown("house rule", clean(key), system.all_house_rules))
    values = system.all_house_rules[key].values
    if not isinstance(value, str):
        raise Fault((key,), f'{key} is a word in quotes, such as "{values[0]}"')
    return _read_choice(key, value, values)


def read_sheets(system: RuleSystem[Any], text: str) -> Sheets:
    """Reads keys and values, which `check_sheets` then tries out. Raises `BadLine`."""
    document = read_document(text)
    with _inside(document, ()):
        _check_top_keys(system, document.values)
    sheets = Sheets(
        combatants=_sections(document, "combatant", partial(_combatant, system)),
        gear=_sections(document, "gear", partial(_gear, system)),
        effects=_sections(document, "effect", partial(_effect, system)),
        rules={},
        rolls={},
        document=document,
    )
    with _inside(document, ("rules",)):
        for key, value in document.values.get("rules", {}).items():
            sheets.rules[key] = _house_rule(system, key, value)
    with _inside(document, ("rolls",)):  # who rolls for a side, as in party = "auto"
        for key, value in document.values.get("rolls", {}).items():
            side = _read_argument(_SIDE, key, (key,))
            sheets.rolls[side] = _read_argument(_ROLLS, value, (key,))
    return sheets


def _fault_of(error: ValidationError) -> Fault:
    # A union has an error for each of its members, and the deepest tells most.
    errors = error.errors(include_url=False)
    of_one_item = [each for each in errors if each["loc"][:2] == errors[0]["loc"][:2]]
    details = max(of_one_item, key=lambda each: len(each["loc"]))
    place = tuple(
        part  # a key or an index, and not the name of a union's member
        for part in details["loc"]
        if isinstance(part, int) or (part.isidentifier() and part.islower())
    )
    key = _key_at(place)
    if details["type"] == "missing":
        return Fault(place, f"{key} is missing")
    cause = cause_of(details)
    if details["type"] == "model_type":
        cause = 'write each as a table, such as { name = "…" }'
    return Fault(place, f"{key}: {cause}" if key else cause)


def try_combatant(system: RuleSystem[Any], state: State, fields: Fields) -> None:
    """Raises `Fault` if this combatant could not join under the rules of `state`."""
    count = fields.get("count")
    are_alike = not any(isinstance(fields.get(key), list) for key in system.per_copy)
    if are_alike and type(count) is int and _ENOUGH_COPIES < count <= MAX_COMBATANTS:
        fields = fields | {"count": _ENOUGH_COPIES}
    scene = Scene(system, State(rules=state.rules))
    command = Command("import", {"combatants": [fields]})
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
