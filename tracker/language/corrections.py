"""`amend`, `void` and `insert`, whose names mean what they meant at the entry concerned."""

import re
from collections import defaultdict
from collections.abc import Callable

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal, quoted
from tracker.core.state import State
from tracker.core.values import read_number
from tracker.engine.corrections import OWN, Correction, last_offer
from tracker.engine.timeline import Timeline
from tracker.language.parser import (
    Request,
    Specs,
    as_typed,
    check_once,
    check_quotes,
    read_answers,
    read_args,
    spec_of,
    spell,
)
from tracker.language.words import Word, quote, split, tidy

_FOR_ENTRY = re.compile(r"([0-9]{1,10})\.(.+)")
_EXAMPLES = {
    "amend": "amend 7 dmg=4",
    "void": "void 7",
    "insert": "insert 7 heal Meg 2",
}


def correction_text(request: str | Command, specs: Specs) -> str:
    """The line for a correction, whose last argument is itself words of a line."""
    if isinstance(request, str):
        return request
    spec = spec_of(request, specs)
    placed = [param for param in spec.params if param.place != "key"]
    words = [spec.verb]
    for param in placed:
        value = request.args.get(param.name)
        if isinstance(value, Command):
            words.append(spell(spec_of(value, specs), value.args))
        elif value is not None:
            words.append(as_typed(value))
    for key, value in request.args.items():
        if value is not None and spec.param(key) not in placed:
            words.append(f"{key}={quote(as_typed(value))}")
    return tidy(" ".join(words))


def _spec_at(timeline: Timeline, specs: Specs, position: int) -> CommandSpec:
    entry = timeline.entry(position)
    if entry.command.verb not in specs:
        raise Refusal(
            f"entry {entry.number} holds a command that this game does not have"
        )
    return specs[entry.command.verb]


def _amendment(
    timeline: Timeline, specs: Specs, position: int, words: list[Word]
) -> Request:
    entry, spec, state = (
        timeline.entry(position),
        _spec_at(timeline, specs, position),
        timeline.state(position - 1),
    )
    rolled = {answer.key for answer in entry.answers}
    answers, typed = [], {}
    for word in words:
        name = word.key or word.value.casefold()
        param = spec.param(name) or spec.param(f"{name}s")
        if param and (word.key or param.place == "flag") and name not in rolled:
            typed[param.name] = word.value if word.key else "yes"
        elif word.key:
            answers += read_answers(spec, word, state)
        else:
            raise Refusal(
                f"{quoted(word.raw)} is not KEY=VALUE, as in: {_EXAMPLES['amend']}"
            )
    try:
        return Request(
            Command(spec.verb, read_args(spec, typed, state, entry.command.args)),
            answers,
        )
    except KeyError as absent:
        raise Refusal(
            f"entry {entry.number} is about {absent.args[0]}, who was not in the fight then"
        ) from None


def _sort_words(
    words: list[Word], timeline: Timeline, specs: Specs
) -> tuple[list[Word], dict[int, list[Answer]], bool]:
    """The correction's own words, the answers for other entries, and whether it says `reroll`."""
    check_quotes(words)
    given: dict[int, list[Answer]] = defaultdict(list)
    own, reroll = [], False
    for word in words:
        if other := _FOR_ENTRY.fullmatch(word.key):
            at = timeline.position_of(int(other[1]))
            spec, state = _spec_at(timeline, specs, at), timeline.state(at - 1)
            given[int(other[1])] += read_answers(
                spec, word._replace(key=other[2]), state
            )
        elif word.raw.casefold() == "reroll":
            reroll = True
        else:
            own.append(word)
    return own, given, reroll


def parse_burn(
    text: str, timeline: Timeline, specs: Specs, parse: Callable[[str, State], Request]
) -> Correction:
    own, given, reroll = _sort_words(split(text), timeline, specs)
    command, answers = parse(
        " ".join(word.raw for word in own), timeline.state(len(timeline))
    )
    number, offer = last_offer(timeline, command.args.get("entry"))
    given[number] += [
        offer._replace(value=str(command.args.get("points", offer.value))),
        *answers,
    ]
    return Correction("burn", number, None, given, reroll)


def parse_correction(
    text: str, timeline: Timeline, specs: Specs, parse: Callable[[str, State], Request]
) -> Correction:
    first, *words = split(text)
    verb = first.value.casefold()
    if not words or words[0].key or not words[0].value.lstrip("#").isdecimal():
        raise Refusal(f"{verb} needs the number of an entry, as in: {_EXAMPLES[verb]}")
    number = read_number(words.pop(0).value.lstrip("#"), 0, 2**32)
    position = timeline.position_of(number)
    inserted = (
        specs.get(words[0].raw.casefold()) if verb == "insert" and words else None
    )
    # Free text is a note, in which no word means anything more.
    prose = inserted is not None and any(
        param.place == "rest" for param in inserted.params
    )
    own, given, reroll = _sort_words([] if prose else words, timeline, specs)
    own = words if prose else own

    if verb == "void":
        if own:
            raise Refusal(
                f"void takes only ENTRY.KEY=VALUE and reroll, not {quoted(own[0].raw)}"
            )
        correction = Correction("void", number, None, given, reroll)
    elif not own and (verb == "insert" or not (given or reroll)):
        raise Refusal(
            f"{verb} needs {'a command' if verb == 'insert' else 'a change'}, as in: {_EXAMPLES[verb]}"
        )
    elif verb == "amend":
        command, answers = _amendment(timeline, specs, position, own)
        given[number] += answers
        correction = Correction("amend", number, command, given, reroll)
    else:
        command, given[OWN] = parse(
            " ".join(word.raw for word in own), timeline.state(position - 1)
        )
        if command.verb not in specs:
            raise Refusal(f"{command.verb} makes no entry, so it cannot be inserted")
        correction = Correction("insert", number, command, given, reroll)
    for answers in given.values():
        check_once(answers)
    return correction
