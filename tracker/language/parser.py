"""Turns a line into a `Command` and its answers, and a command back into a line.

`attack Meg orc hit=15` has two arguments, which become labels, and one answer. `parse`
reads such a line, `read_command` checks a `Command` that a program made in the same
way, and `spell` writes the line again.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tracker.core.asks import INSIST, Answer, Ask, OutOfReach, Roll
from tracker.core.commands import Args, Command, CommandSpec, Param
from tracker.core.errors import BadAnswer, BadField, Refusal, Unknown, quoted
from tracker.core.matching import nearest
from tracker.core.resistance import DAMAGE_TYPE, with_type_apart
from tracker.core.scene import is_a_marker
from tracker.core.state import State
from tracker.core.text import clean
from tracker.core.values import pick, spelled
from tracker.language.names import find_many, find_one, unmistakable
from tracker.language.stray_words import is_damage_type, is_free_text, one_too_many
from tracker.language.words import Word, is_blank, quote, split, tidy, unquote

_SIGNED = re.compile(r"\s*(?P<sign>[-+−–])\s*(?P<size>[0-9dD].*)")


def _reads_as_number(param: Param, text: str) -> bool:
    try:
        return type(param.read(text)) is int
    except Refusal:
        return False


def check_sign(param: Param, text: str) -> None:
    """Refuses `hp=+9`, which looks like a change but would set the whole number.

    A sign is refused on a number that cannot be negative, and `+` on one that has
    `changed_by`.
    """
    typed = _SIGNED.fullmatch(text)
    if not typed or param.place != "key" or param.signed:
        return
    if _reads_as_number(param, "-1"):
        takes_it = typed["sign"] != "+" or not param.changed_by
    else:
        takes_it = not param.changed_by and not _reads_as_number(param, typed["size"])
    if takes_it:
        return
    fix = f"; to change it, use {param.changed_by}" if param.changed_by else ""
    raise BadField(param.name, f"{param.name}: give the total, with no sign{fix}")


Specs = Mapping[str, CommandSpec]
_ADDRESS = re.compile(
    r"(?:(?P<who>.+)\.)?(?P<key>[a-z_]+)(?:#(?P<nth>[1-9][0-9]{0,3}))?"
)
_BRACKETED = re.compile(r"\[[+-]?[0-9]+\]")
_BRING_NEWCOMERS = ("add", "import", "recruit")


# A command as it would be logged, and the answers that were typed in it.
Parsed = tuple[Command, list[Answer]]


def spec_of(request: str | Command, specs: Specs) -> CommandSpec:
    """The spec for the verb of a line or a `Command`. Refuses an unknown verb."""
    if isinstance(request, str):
        text = clean(request)
        if is_blank(text):
            raise Refusal("type a command: help lists them")
        word = split(text)[0]
    elif _is_command(request):
        word = Word(key="", value=request.verb, raw=request.verb, start=0)
    else:
        raise Refusal("a command is a line of text, or a Command with a dict of values")
    if word.key or word.value.casefold() not in specs:
        close = nearest(word.raw, specs)
        advice = f"did you mean {close}?" if close else "help lists them"
        raise Refusal(f"no command {quoted(word.raw)}: {advice}")
    return specs[word.value.casefold()]


def _is_command(request: object) -> bool:
    return (
        isinstance(request, Command)
        and isinstance(request.verb, str)
        and isinstance(request.args, Mapping)
        and all(isinstance(key, str) for key in request.args)
    )


def _read_names(param: Param, text: str, state: State) -> str | list[str]:
    if param.names == "one":
        labels = [find_one(state, text)]
    else:
        labels = find_many(state, text, param.names)
    for who in map(state.combatants.get, labels):
        if who and who.marker and not param.markers:
            raise is_a_marker(who)
    if param.names == "one" or (param.lone and len(labels) == 1):
        return labels[0]
    return labels


def read_value(param: Param, text: str, state: State, args: Args) -> Any:
    """The value of one argument from its text. `args` are those read so far."""
    if param.names:
        return _read_names(param, text, state)
    if param.choices:
        return pick(param.name, text, param.choices)
    if param.options:
        options = param.options(state, {**args, param.name: text})
        return pick(param.noun or param.name, text, options)
    check_sign(param, text)
    try:
        return param.read(text)
    except Refusal as refusal:
        raise BadField(param.name, f"{param.name}: {refusal}") from None


def _owners(spec: CommandSpec, who: str, state: State) -> list[str]:
    # A newcomer's label does not exist yet, so it is checked once the command has run.
    if not who or spec.verb in _BRING_NEWCOMERS or who in state.combatants:
        return [who]
    state = state.with_reinforcements()  # `next` asks for their initiative
    if who in state.combatants:
        return [who]
    return find_many(state, who)


def read_answers(spec: CommandSpec, word: Word, state: State) -> list[Answer]:
    """The answer in a word such as `meg.soak#2=3`, or one for each of a group."""
    address = _ADDRESS.fullmatch(word.key)
    key = address["key"] if address else word.key
    if key not in spec.answers and spec.param(key):
        plainly = f"{key}={quote(word.value)}"
        if word.key == key:  # as in a correction's `7.mod=1`
            raise Refusal(f"{key} is no roll or choice: amend its entry with {plainly}")
        raise Refusal(f"{key} holds for the whole command: write {plainly}")
    if not address or key not in spec.answers:
        keys = [param.name for param in spec.params if param.place in ("key", "flag")]
        raise Unknown(f"{spec.verb} key", key, [*keys, *spec.answers])
    if not word.value:
        raise Refusal(f"{word.key}= needs a value")
    return [
        Answer(key=key, value=word.value, who=owner, nth=int(address["nth"] or 1))
        for owner in _owners(spec, address["who"] or "", state)
    ]


def check_once(answers: Sequence[Answer]) -> None:
    if len({answer.address for answer in answers}) < len(answers):
        raise Refusal("an answer is given twice: give each key once")


def check_quotes(words: Sequence[Word]) -> None:
    if any(word.unclosed for word in words):
        raise Refusal('a double quote is not closed: add the second "')


def positional(spec: CommandSpec) -> list[Param]:
    return [param for param in spec.params if param.place in ("position", "rest")]


def _rest_of(text: str, word: Word) -> str:
    """The line from `word` on, as typed. A lone quoted word loses its quotes."""
    rest = text[word.start :]
    if rest == word.raw and rest.startswith('"') and rest.endswith('"'):
        return unquote(rest)
    return rest


def _is_answer(spec: CommandSpec, word: Word) -> bool:
    if not word.key:
        return False
    param = spec.param(word.key)
    return param is None or (word.key in spec.answers and param.place == "position")


def _argument(
    spec: CommandSpec, word: Word, slots: list[Param]
) -> tuple[Param, str] | None:
    """The parameter that a word is for, and its text, or None.

    `slots` are the positional parameters that are still unfilled.
    """
    param = spec.param(word.key or word.raw.casefold(), word.value)
    if param and word.key:
        return param, word.value
    if param and param.place == "flag" and not (slots and slots[0].required):
        return param, "yes"
    if not slots:
        return None
    # The 12 of `check Meg 12` is a number without its key, and not a skill.
    if word.raw.isdecimal() and is_free_text(slots[0]) and not slots[0].required:
        return None
    return slots[0], word.value


def _bind(
    spec: CommandSpec, words: Sequence[Word], text: str, state: State
) -> tuple[dict[str, str], list[Word]]:
    """The text typed for each parameter, and the words that may be answers."""
    typed: dict[str, str] = {}
    answers: list[Word] = []
    for count, word in enumerate(words, start=1):
        slots = [
            slot
            for slot in positional(spec)
            if slot.name not in typed
            and (not slot.fits or slot.fits(word.value, typed, state))
        ]
        if slots and slots[0].place == "rest":
            typed[slots[0].name] = _rest_of(text, word)
            break
        check_quotes([word])
        if (
            _BRACKETED.fullmatch(word.raw)
            and count > 1
            and words[count - 2].key in typed
        ):
            typed[words[count - 2].key] += f" {word.raw}"  # as in `ac=5 [14]`
        elif _is_answer(spec, word):
            answers.append(word)
        elif argument := _argument(spec, word, slots):
            param, value = argument
            if param.name in typed:
                raise Refusal(f"{param.name} is given twice")
            typed[param.name] = value
        elif is_damage_type(spec, word, typed, state):
            typed[DAMAGE_TYPE.name] = word.value
        else:
            raise one_too_many(spec, words[:count], state)
    return typed, answers


def missing(spec: CommandSpec, param: Param) -> Refusal:
    name = f"{param.name}=" if param.place == "key" else param.name.upper()
    such_as = f", as in: {spec.example}" if spec.example else ""
    return BadField(param.name, f"{spec.verb} needs {name} ({param.help}){such_as}")


def read_args(
    spec: CommandSpec, typed: Mapping[str, str], state: State, known: Args | None = None
) -> dict[str, Any]:
    """Reads each typed argument. `known` are values to keep unless they are typed."""
    args = dict(known or {})
    state = spec.scope(state)
    typed = with_type_apart(typed, spec.keys)
    for param in spec.params:
        if param.name in typed:
            args[param.name] = read_value(param, typed[param.name], state, args)
        elif param.required and param.name not in args:
            raise missing(spec, param)
    return args


def parse(text: str, specs: Specs, state: State) -> Parsed:
    spec = spec_of(text, specs)
    typed, others = _bind(spec, split(text)[1:], text, state)
    answers = [answer for word in others for answer in read_answers(spec, word, state)]
    check_once(answers)
    return Command(spec.verb, read_args(spec, typed, state)), answers


def as_typed(value: Any) -> str:
    """A value as a user would type it: `["m1", "m2"]` is `m1,m2`."""
    if isinstance(value, list | tuple):
        return ",".join(str(item).removeprefix("@") for item in value)
    return spelled(value)


def _spelled_argument(spec: CommandSpec, param: Param, text: str) -> str:
    if param.place == "flag" and text == "yes":
        return param.name
    # Where a position may be passed over, only a key says which argument is meant.
    is_loose = not param.required and any(each.fits for each in spec.params)
    if param.place in ("key", "flag") or is_loose:
        return f"{param.name}={quote(text)}"
    namesake = spec.param(text.casefold())
    if namesake and namesake.place == "flag":
        return f'"{text}"'
    return quote(text)


def spell(spec: CommandSpec, args: Args, state: State | None = None) -> str:
    """The line that gives `args`, which may be values or text as it was typed.

    With `state`, a label that is also a group's name is written `=orc`.
    """
    words = [spec.verb]
    for param in spec.params:
        if param.name not in args:
            continue
        value = args[param.name]
        if state and param.names and isinstance(value, list):
            value = unmistakable(state, value)
        words.append(_spelled_argument(spec, param, as_typed(value)))
    return " ".join(words)


# As a `Command`, these verbs also take any field of a sheet, which the game checks.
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
    """Whether None is a value of the argument, as in `armor=none`."""
    try:
        return not param.names and read_value(param, "none", state, {}) is None
    except (Refusal, KeyError):
        return False


def _check_import(args: Args) -> None:
    sheets = args.get("combatants")
    is_list = isinstance(sheets, list | tuple)
    if not is_list or not all(isinstance(sheet, Mapping) for sheet in sheets or ()):
        raise BadField("combatants", "import needs combatants: a list of dicts")


def read_command(command: Command, spec: CommandSpec, state: State) -> Parsed:
    """Checks a `Command` that a program made, just as its line would be checked.

    Names are resolved to labels, and answers are taken out of the arguments.
    """
    if spec.verb == "import":
        _check_import(command.args)
    state = spec.scope(state)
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
    return Command(spec.verb, args), answers


# What may be typed for a roll besides faces: arguments, or a doubtful total


_TOTAL = re.compile(r"(?:^|(?<==))=[+-]?[0-9]+(?=\s|$)")


def split_extras(ask: Ask, text: str) -> tuple[dict[str, Any], str]:
    """Takes a roll's `extras` out of its answer, such as the `half` of `5 half`."""
    params = (
        {param.name: param for param in ask.extras} if isinstance(ask, Roll) else {}
    )
    extras = {}
    rest = []
    words = iter(re.split("[ ,]+", text.strip()))
    for word in words:
        name, _, value = word.casefold().partition("=")
        if name not in params:
            rest.append(word)
            continue
        if not value:
            value = "yes" if params[name].place == "flag" else next(words, "")
        if not value:
            raise BadAnswer(f"{name}= needs a value")
        try:
            extras[name] = params[name].read(value)
        except Refusal as refusal:
            raise BadAnswer(f"{name}: {refusal}") from None
    return extras, ",".join(rest) if extras else text


class Doubts:
    """Queries a total that the dice cannot reach, and believes it the next time."""

    def __init__(self) -> None:
        self._queried = ""

    def insisted(self, text: str, doubt: OutOfReach) -> str:
        """Raises `doubt`, unless `text` is a repeat: then `=27` becomes `=27!`."""
        meant = _TOTAL.sub(rf"\g<0>{INSIST}", text)
        if text != self._queried or meant == text:
            self._queried = text
            raise doubt
        return meant
