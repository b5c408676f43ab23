"""A line of the command language to a command and its answers."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tracker.core.asks import Answer
from tracker.core.commands import Args, Command, CommandSpec, Param
from tracker.core.errors import BadField, Refusal, nearest, quoted, unknown
from tracker.core.roster import spelled
from tracker.core.state import State
from tracker.core.text import clean
from tracker.core.values import pick
from tracker.language.names import find_many, find_one
from tracker.language.words import Word, is_blank, quote, split, unquote

Specs = Mapping[str, CommandSpec]
_ADDRESS = re.compile(r"(?:(.+)\.)?([a-z_]+)(?:#([1-9][0-9]{0,3}))?")


class Request(NamedTuple):
    command: Command
    answers: list[Answer]


def find_spec(specs: Specs, word: Word) -> CommandSpec:
    if word.key or word.value.casefold() not in specs:
        if close := nearest(word.raw, specs):
            raise Refusal(f"no command {quoted(word.raw)}: did you mean {close}?")
        raise Refusal(f"no command {quoted(word.raw)}: help lists them")
    return specs[word.value.casefold()]


def spec_of(request: str | Command, specs: Specs) -> CommandSpec:
    if isinstance(request, str):
        if is_blank(request):
            raise Refusal("type a command: help lists them")
        return find_spec(specs, split(clean(request))[0])
    if not _is_command(request):
        raise Refusal("a command is a line of text, or a Command with a dict of values")
    verb = request.verb
    return find_spec(specs, Word(key="", value=verb, raw=verb, start=0))


def _is_command(request: object) -> bool:
    return (
        isinstance(request, Command)
        and isinstance(request.verb, str)
        and isinstance(request.args, Mapping)
        and all(isinstance(key, str) for key in request.args)
    )


def read_value(param: Param, text: str, state: State, args: Args) -> Any:
    if param.names == "one":
        return find_one(state, text)
    if param.names:
        return find_many(state, text, param.names)
    if param.choices:
        return pick(param.name, text, param.choices)
    if param.options:
        return pick(param.noun or param.name, text, param.options(state, args))
    try:
        return param.read(text)
    except Refusal as refusal:
        raise BadField(param.name, f"{param.name}: {refusal}") from None


def read_answers(spec: CommandSpec, word: Word, state: State) -> list[Answer]:
    """One answer, or one for each member of a group that is named."""
    address = _ADDRESS.fullmatch(word.key)
    if not address or address[2] not in spec.answers:
        keys = [
            *(param.name for param in spec.params if param.place in ("key", "flag")),
            *spec.answers,
        ]
        raise unknown(f"{spec.verb} key", address[2] if address else word.key, keys)
    if not word.value:
        raise Refusal(f"{word.key}= needs a value")
    who = address[1] or ""
    # A newcomer's label does not exist yet, so it is checked once the command has run.
    owners = (
        find_many(state, who)
        if who and spec.verb not in ("add", "import", "recruit")
        else [who]
    )
    return [
        Answer(address[2], word.value, owner, int(address[3] or 1)) for owner in owners
    ]


def check_once(answers: Sequence[Answer]) -> None:
    if len({answer.address for answer in answers}) < len(answers):
        raise Refusal("an answer is given twice: give each key once")


def check_quotes(words: Sequence[Word]) -> None:
    if any(word.unclosed for word in words):
        raise Refusal('a double quote is not closed: add the second "')


def _bind(
    spec: CommandSpec, words: Sequence[Word], text: str
) -> tuple[dict[str, str], list[Word]]:
    """The text typed for each parameter, and the words that may be answers."""
    typed: dict[str, str] = {}
    others: list[Word] = []
    slots = [param for param in spec.params if param.place in ("position", "rest")]
    for word in words:
        if slots and slots[0].place == "rest":
            rest = text[word.start :]
            typed[slots[0].name] = (
                unquote(rest)
                if rest == word.raw and rest[0] == '"' == rest[-1]
                else rest
            )
            break
        check_quotes([word])
        param = spec.param(word.key or word.raw.casefold())
        if word.key and (
            param is None or (word.key in spec.answers and param.place == "position")
        ):
            others.append(word)
            continue
        if word.key and param:
            value = word.value
        elif param and param.place == "flag" and not (slots and slots[0].required):
            value = "yes"
        elif slots:
            param, value = slots[0], word.value
        else:
            flags = [param.name for param in spec.params if param.place == "flag"]
            if close := nearest(word.value, flags):
                raise Refusal(
                    f"{quoted(word.raw)} is one word too many: did you mean {close}?"
                )
            raise Refusal(
                f"{quoted(word.raw)} is one word too many: put a name with spaces in double quotes"
            )
        if param.name in typed:
            raise Refusal(f"{param.name} is given twice")
        typed[param.name] = value
        slots = [slot for slot in slots if slot is not param]
    return typed, others


def missing(spec: CommandSpec, param: Param) -> Refusal:
    name = f"{param.name}=" if param.place == "key" else param.name.upper()
    such_as = f", as in: {spec.example}" if spec.example else ""
    return BadField(param.name, f"{spec.verb} needs {name} ({param.help}){such_as}")


def read_args(
    spec: CommandSpec, typed: Mapping[str, str], state: State, known: Args | None = None
) -> dict[str, Any]:
    args = dict(known or {})
    for param in spec.params:
        if param.name in typed:
            args[param.name] = read_value(param, typed[param.name], state, args)
        elif param.required and param.name not in args:
            raise missing(spec, param)
    return args


def parse(text: str, specs: Specs, state: State) -> Request:
    verb, *words = split(text)
    spec = find_spec(specs, verb)
    typed, others = _bind(spec, words, text)
    answers = [answer for word in others for answer in read_answers(spec, word, state)]
    check_once(answers)
    return Request(Command(spec.verb, read_args(spec, typed, state)), answers)


def as_typed(value: Any) -> str:
    return (
        ",".join(str(item).removeprefix("@") for item in value)
        if isinstance(value, list | tuple)
        else spelled(value)
    )


def spell(spec: CommandSpec, args: Args) -> str:
    """The line that gives these arguments, which may also be text as typed."""
    words = [spec.verb]
    for param in spec.params:
        if param.name not in args:
            continue
        text = as_typed(args[param.name])
        if param.place == "flag" and text == "yes":
            words.append(param.name)
        elif param.place in ("position", "rest"):
            clashes = (other := spec.param(text.casefold())) and other.place == "flag"
            words.append(f'"{text}"' if clashes else quote(text))
        else:
            words.append(f"{param.name}={quote(text)}")
    return " ".join(words)
