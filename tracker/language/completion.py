"""Help while typing: what can come next on a line, and what `help VERB` prints."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tracker.core.commands import Args, CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.state import SIDES, State
from tracker.language.parser import Specs, positional, read_value
from tracker.language.words import Word, quote, split


class Completion(NamedTuple):
    """Each of `words` can replace the text from `start` on."""

    start: int
    words: list[str]


def suggestions(param: Param, state: State, args: Args) -> list[str]:
    """The values to offer for one argument, given the `args` before it."""
    if param.names:
        able = (who for who in state.in_order() if param.markers or not who.marker)
        names = [who.label for who in able]
        if param.names != "one":
            names += [who.group for who in state.in_order() if who.group]
            names += SIDES
        return list(dict.fromkeys(names))
    offer = param.options or param.hints
    try:
        return list(offer(state, args) if offer else param.choices)
    except KeyError:
        return []  # the values depend on an argument that is not typed yet


def starting(text: str, candidates: Sequence[str]) -> list[str]:
    """The candidates that start with `text`, in any letter case."""
    typed = text.casefold()
    return [each for each in candidates if each.casefold().startswith(typed)]


def _values(param: Param, typed: str, state: State, args: Args) -> list[str]:
    """The values that complete `typed`. In a list of names, the last is completed."""
    start = typed.rfind(",") + 1 if param.names else 0
    found = starting(typed[start:], suggestions(param, state, args))
    return [quote(typed[:start] + value) for value in found]


def _unused_keys(spec: CommandSpec, done: list[Word]) -> list[str]:
    spelled = {"key": "{}=", "flag": "{}"}
    keys = [
        spelled[param.place].format(param.key)
        for param in spec.params
        if param.place in spelled
    ]
    keys += [f"{key}=" for key in spec.answers]
    used = {word.key or word.value.casefold() for word in done}
    return [key for key in dict.fromkeys(keys) if key.rstrip("=") not in used]


def _argument(
    spec: CommandSpec, done: list[Word], last: Word, state: State
) -> list[str]:
    slots = positional(spec)
    args: dict[str, Any] = {}
    for word in done:
        if not word.key and slots and slots[0].place != "rest":
            param = slots.pop(0)
            with suppress(Refusal, KeyError):
                args[param.name] = read_value(param, word.value, state, args)
    if last.key:
        keyed = spec.param(last.key)
        values = _values(keyed, last.value, state, args) if keyed else []
        return [f"{last.key}={value}" for value in values]
    keys = starting(last.value, _unused_keys(spec, done))
    if not slots:
        return keys
    values = _values(slots[0], last.value, state, args)
    if slots[0].required or slots[0].place == "rest":
        return values
    return values + keys


def complete(text: str, specs: Specs, state: State) -> Completion:
    """The verbs, keys or values that could finish the last word of `text`."""
    words = split(text)
    if not words or words[-1].start + len(words[-1].raw) < len(text):
        words.append(Word(key="", value="", raw="", start=len(text)))
    if len(words) > 2 and words[0].value.casefold() == "insert" and "insert" in specs:
        words = words[2:]
    *done, last = words
    verb = done[0].value.casefold() if done else "help"
    if verb == "help":
        return Completion(last.start, starting(last.value, sorted(specs)))
    if verb not in specs:
        return Completion(last.start, [])
    return Completion(last.start, _argument(specs[verb], done[1:], last, state))


def help_text(spec: CommandSpec) -> list[str]:
    """The lines that `help VERB` prints."""
    rows = [f"{spec.help}.", spec.usage]
    rows += [f"  {param.key}: {param.help}" for param in spec.params]
    if spec.answers:
        keys = ", ".join(f"{key}= {what}" for key, what in spec.answers.items())
        rows.append(f"Answers: {keys}.")
    if spec.example:
        rows.append(f"For example: {spec.example}")
    return rows
