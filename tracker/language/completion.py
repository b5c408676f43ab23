"""What could come next on a half-typed line."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tracker.core.commands import Args, CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.state import SIDES, State
from tracker.language.parser import Specs, read_value
from tracker.language.words import Word, quote, split


class Completion(NamedTuple):
    """Each of `words` can replace the text from `start` on."""

    start: int
    words: list[str]


def suggestions(param: Param, state: State, args: Args) -> list[str]:
    if param.names:
        groups = [
            who.group for who in state.in_order() if who.group and param.names != "one"
        ]
        sides = SIDES if param.names != "one" else ()
        return list(
            dict.fromkeys([*(who.label for who in state.in_order()), *groups, *sides])
        )
    offer = param.options or param.hints
    try:
        return list(offer(state, args) if offer else param.choices)
    except KeyError:
        return []  # it depends on an argument that is not there yet


def starting(text: str, candidates: Sequence[str]) -> list[str]:
    return [
        candidate
        for candidate in candidates
        if candidate.casefold().startswith(text.casefold())
    ]


def _argument(
    spec: CommandSpec, done: list[Word], last: Word, state: State
) -> list[str]:
    slots = [param for param in spec.params if param.place in ("position", "rest")]
    args: dict[str, Any] = {}
    for word in done:
        if not word.key and slots and slots[0].place != "rest":
            param = slots.pop(0)
            with suppress(Refusal, KeyError):
                args[param.name] = read_value(param, word.value, state, args)
    if last.key:
        keyed = spec.param(last.key)
        values = suggestions(keyed, state, args) if keyed else []
        return [f"{last.key}={quote(value)}" for value in starting(last.value, values)]
    words = []
    if slots:
        head, comma, tail = (
            last.value.rpartition(",") if slots[0].names else ("", "", last.value)
        )
        words = [
            quote(head + comma + value)
            for value in starting(tail, suggestions(slots[0], state, args))
        ]
        if slots[0].required or slots[0].place == "rest":
            return words
    used = {word.key or word.value.casefold() for word in done}
    keys = [
        p.name + ("=" if p.place == "key" else "")
        for p in spec.params
        if p.place in ("key", "flag")
    ]
    keys += [f"{key}=" for key in spec.answers]
    return words + starting(
        last.value, [key for key in dict.fromkeys(keys) if key.rstrip("=") not in used]
    )


def complete(text: str, specs: Specs, state: State) -> Completion:
    words = split(text)
    if not words or words[-1].start + len(words[-1].raw) < len(text):
        words.append(Word("", "", "", len(text)))
    if len(words) > 2 and words[0].value.casefold() == "insert":
        words = words[2:]
    *done, last = words
    if not done:
        return Completion(last.start, starting(last.value, sorted(specs)))
    spec = specs.get(done[0].value.casefold())
    if spec and spec.verb == "help":
        return Completion(last.start, starting(last.value, sorted(specs)))
    return Completion(
        last.start, _argument(spec, done[1:], last, state) if spec else []
    )
