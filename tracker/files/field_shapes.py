"""What each field of a pydantic model can hold, as far as a file's reader must know."""

from functools import cache
from typing import Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel


class Shape(NamedTuple):
    is_list: bool
    is_flag: bool
    choices: tuple[str, ...]
    model: type[BaseModel] | None  # of a table inside it


def _parts(annotation: object) -> list[object]:
    """The type, and every type that it is made of."""
    parts = [annotation]
    if get_origin(annotation) is not Literal:
        for argument in get_args(annotation):
            parts += _parts(argument)
    return parts


def _shape(annotation: object) -> Shape:
    parts = _parts(annotation)
    choices: list[str] = []
    models: list[type[BaseModel]] = []
    for part in parts:
        if get_origin(part) is Literal:
            choices += [value for value in get_args(part) if isinstance(value, str)]
        elif isinstance(part, type) and issubclass(part, BaseModel):
            models.append(part)
    return Shape(
        is_list=any(get_origin(part) in (tuple, list, frozenset) for part in parts),
        is_flag=bool in parts,
        choices=tuple(choices),
        model=models[0] if models else None,
    )


@cache
def shapes_of(model: type[BaseModel]) -> dict[str, Shape]:
    return {key: _shape(field.annotation) for key, field in model.model_fields.items()}
