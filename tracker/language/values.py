"""A `Command` that a program made, checked as its line of text would be."""

from collections.abc import Mapping
from typing import Any

from tracker.core.asks import Answer
from tracker.core.commands import Args, Command, CommandSpec, Param
from tracker.core.errors import BadField, Refusal
from tracker.core.resistance import with_type_apart
from tracker.core.state import State
from tracker.language.parser import (
    Request,
    as_typed,
    check_once,
    missing,
    read_answers,
    read_value,
)
from tracker.language.words import Word, tidy

# These also take whatever a sheet holds, such as its weapons, which the game checks.
_TAKE_SHEETS = ("add", "import", "set")
_SCALARS = (str, int, float)


def _labels(param: Param, value: Any, state: State) -> Any:
    names = list(value) if isinstance(value, list | tuple) else [value]
    if not names or not all(isinstance(name, str) for name in names):
        raise BadField(param.name, f"{param.name}: give {param.help}")
    if param.names == "one" or isinstance(value, str):
        return read_value(param, as_typed(names), state, {})
    labels = []
    for name in names:
        if name in state.combatants:
            labels.append(name)
        else:
            labels += read_value(param, name.removeprefix("@"), state, {})
    return list(dict.fromkeys(labels))


def _checked(param: Param, value: Any, state: State, args: Args) -> Any:
    if param.names:
        return _labels(param, value, state)
    parts = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(part, _SCALARS) for part in parts):
        raise BadField(param.name, f"{param.name}: give {param.help}")
    return read_value(param, tidy(as_typed(value)), state, args)


def _clears(param: Param, state: State) -> bool:
    """Whether None is one of its values, as it is for no armor."""
    try:
        return not param.names and read_value(param, "none", state, {}) is None
    except (Refusal, KeyError):
        return False


def _check_import(args: Args) -> None:
    sheets = args.get("combatants")
    is_list = isinstance(sheets, list | tuple)
    if not is_list or not all(isinstance(sheet, Mapping) for sheet in sheets or ()):
        raise BadField("combatants", "import needs combatants: a list of dicts")


def read_command(command: Command, spec: CommandSpec, state: State) -> Request:
    """Names are resolved and values read. Answers may stand among the arguments."""
    if spec.verb == "import":
        _check_import(command.args)
    command = command._replace(args=with_type_apart(command.args, spec.keys))
    args: dict[str, Any] = {}
    for param in spec.params:
        value = command.args.get(param.name)
        if value is not None:
            args[param.name] = _checked(param, value, state, args)
        elif param.required:
            raise missing(spec, param)
        elif param.name in command.args and _clears(param, state):
            args[param.name] = None
    answers: list[Answer] = []
    for key, value in command.args.items():
        if spec.param(key):
            continue
        if spec.verb in _TAKE_SHEETS and key.rpartition(".")[2] not in spec.answers:
            args[key] = value
        else:
            word = Word(key=key.casefold(), value=as_typed(value), raw=key, start=0)
            answers += read_answers(spec, word, state)
    check_once(answers)
    return Request(Command(spec.verb, args), answers)
