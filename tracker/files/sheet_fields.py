"""The keys and values of one `[[combatant]]` or `[[gear]]` table, checked against a rule system."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError

from tracker.core.commands import Command, Param
from tracker.core.errors import MAX_COMBATANTS, MAX_NUMBER, Refusal, unknown
from tracker.core.roster import Recruit, spelled
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import pick
from tracker.engine.answers import Sources, resolve
from tracker.files.located import Place


class Fault(Exception):
    """Something is wrong at `place`, inside the table that is being read."""

    def __init__(self, place: Place, cause: object) -> None:
        super().__init__(cause)
        self.place = place


class _Shape(NamedTuple):
    """What a model's field can hold."""

    many: bool = False
    flag: bool = False
    choices: tuple[str, ...] = ()
    model: type[BaseModel] | None = None


def _parts(annotation: Any) -> list[Any]:
    inner = () if get_origin(annotation) is Literal else get_args(annotation)
    return [annotation, *(part for argument in inner for part in _parts(argument))]


@cache
def _shapes(model: type[BaseModel]) -> dict[str, _Shape]:
    shapes = {}
    for key, field in model.model_fields.items():
        parts = _parts(field.annotation)
        literals = [
            value
            for part in parts
            if get_origin(part) is Literal
            for value in get_args(part)
        ]
        shapes[key] = _Shape(
            any(get_origin(part) in (tuple, list, frozenset) for part in parts),
            bool in parts,
            tuple(value for value in literals if isinstance(value, str)),
            next(
                (
                    part
                    for part in parts
                    if isinstance(part, type) and issubclass(part, BaseModel)
                ),
                None,
            ),
        )
    return shapes


def _key_at(place: Place) -> str:
    return clean(next(part for part in reversed(place) if isinstance(part, str)))


def _plain(value: Any, place: Place) -> Any:
    """A value that a save can hold, free of control characters."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list):
        return [_plain(item, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {clean(key): _plain(item, (*place, key)) for key, item in value.items()}
    if not isinstance(value, int | float):
        raise Fault(place, f"{_key_at(place)} is a date or a time: put text in quotes")
    if abs(value) > MAX_NUMBER:
        raise Fault(place, f"{_key_at(place)}: numbers are limited to ±{MAX_NUMBER:,}")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _known(key: str, known: Mapping[str, object], place: Place) -> None:
    if key not in known:
        raise Fault((*place, key), unknown("key", clean(key), known))


def _fitted(value: Any, shape: _Shape, place: Place) -> Any:
    if shape.many:
        items = value if isinstance(value, list) else [value]
        return [
            _fitted(item, shape._replace(many=False), (*place, index))
            for index, item in enumerate(items)
        ]
    if isinstance(value, dict) and shape.model:
        shapes = _shapes(shape.model)
        for key in value:
            _known(key, shapes, place)
        return {
            key: _fitted(item, shapes[key], (*place, key))
            for key, item in value.items()
        }
    if isinstance(value, bool) and not shape.flag:
        raise Fault(place, f"{_key_at(place)} cannot be true or false")
    if isinstance(value, str):
        return next(
            (
                choice
                for choice in shape.choices
                if choice.casefold() == value.strip().casefold()
            ),
            value,
        )
    return value


def read_argument(param: Param, value: Any, place: Place) -> Any:
    """The value as if it had been typed in a command."""
    if isinstance(value, list | dict):
        raise Fault(place, f"{param.name} takes one value, not a list or a table")
    try:
        word = spelled(value).strip()
        return (
            pick(param.name, word, param.choices) if param.choices else param.read(word)
        )
    except Refusal as refusal:
        raise Fault(
            place, refusal if param.choices else f"{param.name}: {refusal}"
        ) from None


def _read_field(param: Param, value: Any, place: Place) -> Any:
    read = read_argument(param, value, place)
    return value if type(value) is int and read == str(value) else read


def combatant_fields(system: RuleSystem[Any], table: dict[str, Any]) -> dict[str, Any]:
    """Spellings are settled and keys are checked here. Whether the numbers make a sheet is for the system to say."""
    params = {param.name: param for param in system.fields}
    sheet_type: type[BaseModel] = system.sheet_type
    shapes = _shapes(sheet_type) | _shapes(Recruit)
    known: dict[str, object] = {**shapes, **params}
    fields: dict[str, Any] = {}
    for key, raw in table.items():
        _known(key, known, ())
        value = _plain(raw, (key,))
        if key not in params:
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
    return fields


def _fault_of(error: ValidationError) -> Fault:
    first, *others = error.errors(include_url=False)
    # A union gives a fault for each of its members, and the deepest is about the one that was meant.
    fault = max(
        [first, *(f for f in others if f["loc"][:2] == first["loc"][:2])],
        key=lambda f: len(f["loc"]),
    )
    place = tuple(
        part
        for part in fault["loc"]
        if isinstance(part, int) or re.fullmatch("[a-z_0-9]+", part)
    )
    key = next((part for part in reversed(place) if isinstance(part, str)), "")
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        return Fault(place, f"{key} is missing")
    if fault["type"] == "model_type":
        cause = 'write each as a table, such as { name = "…" }'
    return Fault(place, f"{key}: {cause}" if key else cause)


def try_combatant(
    system: RuleSystem[Any], state: State, fields: dict[str, Any]
) -> None:
    """Adds a combatant to an empty fight with the house rules of `state`, and raises the Fault if that is refused."""
    count = fields.get("count")
    alike = not any(isinstance(fields.get(key), list) for key in system.per_copy)
    if alike and type(count) is int and 2 < count <= MAX_COMBATANTS:
        fields = fields | {"count": 2}  # further copies can show nothing new
    try:
        resolve(
            Scene(system, State(rules=state.rules)),
            Command("import", {"combatants": [fields]}),
            Sources(),
        )
    except Refusal as refusal:
        if isinstance(refusal.__context__, ValidationError):
            raise _fault_of(refusal.__context__) from None
        raise Fault(
            tuple(key for key in fields if re.match(rf"{key}\b", str(refusal))), refusal
        ) from None


def gear_kinds(system: RuleSystem[Any]) -> dict[str, dict[str, Param]]:
    """The commands that give a named thing to any targets, each with its other parameters."""
    return {
        spec.verb: {param.name: param for param in spec.params if not param.names}
        for spec in system.own_commands
        if spec.param("name")
        and [(p.name, p.names) for p in spec.params if p.names] == [("targets", "many")]
    }


def gear_fields(
    system: RuleSystem[Any], table: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The verb, and its arguments without the targets."""
    kinds = gear_kinds(system)
    if "kind" not in table:
        raise Fault((), f"gear needs a kind: {', '.join(kinds)}")
    kind = read_argument(
        Param("kind", "", choices=tuple(kinds)),
        _plain(table["kind"], ("kind",)),
        ("kind",),
    )
    if (params := kinds.get(kind)) is None:
        raise Fault((), f"{system.title} has no gear")
    fields = {}
    for key, value in table.items():
        if key != "kind":
            _known(key, params, ())
            fields[key] = read_argument(params[key], _plain(value, (key,)), (key,))
    if missing := [
        key
        for key, param in params.items()
        if key not in fields and (param.required or key == "name")
    ]:
        raise Fault((), f"gear of the kind {kind} needs a {missing[0]}")
    return kind, fields
