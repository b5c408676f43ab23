"""Trying a combatant out in an empty fight, so that a fault is found with its place."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tracker.core.commands import Command
from tracker.core.errors import BadField, Refusal, cause_of
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.engine.answers import Sources, resolve
from tracker.files.sheet_fields import Fault, Fields, key_at

_ENOUGH_COPIES = 2


def _telling_error(error: ValidationError) -> ErrorDetails:
    """A union fails once for each member, and the deepest is the one that was meant."""
    errors = error.errors(include_url=False)
    item = errors[0]["loc"][:2]
    of_that_item = [each for each in errors if each["loc"][:2] == item]
    return max(of_that_item, key=lambda each: len(each["loc"]))


def _is_key_or_index(part: str | int) -> bool:
    """The other parts of pydantic's places name the members of unions."""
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
    """Further copies can show nothing new, unless each has a value of its own."""
    if any(isinstance(fields.get(key), list) for key in system.per_copy):
        return fields
    count = fields.get("count")
    if type(count) is int and _ENOUGH_COPIES < count <= MAX_COMBATANTS:
        return fields | {"count": _ENOUGH_COPIES}
    return fields


def try_combatant(system: RuleSystem[Any], state: State, fields: Fields) -> None:
    """Raises `Fault` if it could not join a fight with the house rules of `state`."""
    scene = Scene(system, State(rules=state.rules))
    command = Command("import", {"combatants": [_with_few_copies(system, fields)]})
    try:
        resolve(scene, command, Sources())
    except Refusal as refusal:
        if isinstance(refusal.__context__, ValidationError):
            raise _fault_of(refusal.__context__) from None
        place = (refusal.field,) if isinstance(refusal, BadField) else ()
        raise Fault(place, refusal) from None
