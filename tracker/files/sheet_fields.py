"""Checks the keys and values of one combatant, gear or effect section of a file."""

from collections.abc import Collection
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel

from tracker.core.commands import CommandSpec, Param
from tracker.core.effects import read_preset
from tracker.core.errors import BadField, Refusal, Unknown
from tracker.core.limits import MAX_NUMBER
from tracker.core.recruits import Recruit
from tracker.core.resistance import with_type_apart
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import pick, spelled
from tracker.files.toml_document import Place

Fields = dict[str, Any]


class Fault(Exception):
    """An error at `place`, which is relative to the TOML section being read."""

    def __init__(self, place: Place, cause: object) -> None:
        super().__init__(cause)
        self.place = place


class _Shape(NamedTuple):
    """What a field of a pydantic model can hold, as far as reading a file needs."""

    is_list: bool
    is_table: bool
    is_flag: bool
    choices: tuple[str, ...]
    model: type[BaseModel] | None  # of a nested value, such as a weapon


def _parts(annotation: object) -> list[object]:
    """Returns a type and the types inside it: `list[int]` gives itself and `int`."""
    parts = [annotation]
    if get_origin(annotation) is not Literal:
        for argument in get_args(annotation):
            parts += _parts(argument)
    return parts


def _shape(annotation: object) -> _Shape:
    parts = _parts(annotation)
    choices: list[str] = []
    models: list[type[BaseModel]] = []
    for part in parts:
        if get_origin(part) is Literal:
            choices += [value for value in get_args(part) if isinstance(value, str)]
        elif isinstance(part, type) and issubclass(part, BaseModel):
            models.append(part)
    return _Shape(
        is_list=any(get_origin(part) in (tuple, list, frozenset) for part in parts),
        is_table=any(get_origin(part) is dict for part in parts),
        is_flag=bool in parts,
        choices=tuple(choices),
        model=models[0] if models else None,
    )


@cache
def _shapes_of(model: type[BaseModel]) -> dict[str, _Shape]:
    return {key: _shape(field.annotation) for key, field in model.model_fields.items()}


def key_at(place: Place) -> str:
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
        raise Fault(place, f"{key_at(place)} is a date or a time: put text in quotes")
    if abs(value) > MAX_NUMBER:
        raise Fault(place, f"{key_at(place)}: numbers are limited to ±{MAX_NUMBER:,}")
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _check_keys(section: Fields, known: Collection[str], place: Place = ()) -> None:
    for key in section:
        if key not in known:
            raise Fault((*place, key), Unknown("key", clean(key), known))


def _fitted(value: object, shape: _Shape, place: Place) -> object:
    """Fits `value` to its field: a lone item becomes a list, and `Foes` `foes`."""
    if shape.is_list:
        items = value if isinstance(value, list) else [value]
        item_shape = shape._replace(is_list=False)
        return [
            _fitted(item, item_shape, (*place, index))
            for index, item in enumerate(items)
        ]
    if isinstance(value, dict) and shape.model:
        shapes = _shapes_of(shape.model)
        _check_keys(value, shapes, place)
        value = with_type_apart(value, shapes)
        return {
            key: _fitted(item, shapes[key], (*place, key))
            for key, item in value.items()
        }
    if isinstance(value, bool) and not shape.is_flag:
        raise Fault(place, f"{key_at(place)} cannot be true or false")
    if isinstance(value, str):
        spellings = {choice.casefold(): choice for choice in shape.choices}
        return spellings.get(value.strip().casefold(), value)
    return value


def read_argument(param: Param, value: object, place: Place) -> Any:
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


def _read_field(param: Param, value: object, place: Place) -> object:
    """Reads a combatant's field. A number stays a number, even where dice may go."""
    read = read_argument(param, value, place)
    if type(value) is int and read == str(value):
        return value
    return read


def _holds_several(shape: _Shape | None, value: object) -> bool:
    """Whether `value` is a list or a table, for a field that holds one."""
    if shape is None or not isinstance(value, list | dict):
        return False
    return shape.is_list if isinstance(value, list) else shape.is_table


def combatant_fields(system: RuleSystem[Any], section: Fields) -> Fields:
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
        if key not in params or _holds_several(shapes.get(key), value):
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


def _read_arguments(params: dict[str, Param], section: Fields, what: str) -> Fields:
    """Reads a section's values as the arguments of a command that gives gear."""
    names = {param.key: name for name, param in params.items()}
    section = {names.get(key, key): value for key, value in section.items()}
    _check_keys(section, params)
    section = with_type_apart(section, params)
    for key, param in params.items():
        if key not in section and (param.required or key == "name"):
            raise Fault((), f"{what} needs a {key}")
    return {
        key: read_argument(params[key], value, (key,)) for key, value in section.items()
    }


def gear_fields(system: RuleSystem[Any], section: Fields) -> tuple[str, Fields]:
    """Returns the verb that gives this gear, and its arguments without the targets."""
    kinds = gear_kinds(system)
    if not kinds:
        raise Fault((), f"{system.title} has no gear")
    if "kind" not in section:
        raise Fault((), f"gear needs a kind: {', '.join(kinds)}")
    arguments = dict(section)
    kind_param = Param("kind", "", choices=tuple(kinds))
    kind = read_argument(kind_param, arguments.pop("kind"), ("kind",))
    return kind, _read_arguments(kinds[kind], arguments, f"gear of the kind {kind}")


def effect_fields(system: RuleSystem[Any], section: Fields) -> Fields:
    """Returns the name and the numbers of one of the GM's own effects."""
    numbers = {key: _storable(value, (key,)) for key, value in section.items()}
    if "name" not in numbers:
        raise Fault((), 'an effect needs a name, such as name = "bless"')
    name = read_argument(Param("name", ""), numbers.pop("name"), ("name",))
    try:
        return {"name": name} | read_preset(system, numbers)
    except BadField as refusal:
        raise Fault((refusal.field,), refusal) from None
