"""`amend`, `void` and `insert`, whose names mean what they meant at the entry concerned."""

import re
from collections import defaultdict
from collections.abc import Callable

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal, quoted
from tracker.core.state import State
from tracker.core.values import read_number
from tracker.engine.corrections import OWN, Correction
from tracker.engine.timeline import Timeline
from tracker.language.parser import Request, Specs, check_quotes, read_answer, read_args
from tracker.language.words import Word, split

_FOR_ENTRY = re.compile(r"([0-9]{1,10})\.(.+)")
_EXAMPLES = {"amend": "amend 7 dmg=4", "void": "void 7", "insert": "insert 7 heal Meg 2"}


def _spec_at(timeline: Timeline, specs: Specs, position: int) -> CommandSpec:
    entry = timeline.entry(position)
    if entry.command.verb not in specs:
        raise Refusal(f"entry {entry.number} holds a command that this game does not have")
    return specs[entry.command.verb]


def _amendment(timeline: Timeline, specs: Specs, position: int, words: list[Word]) -> Request:
    entry, spec, state = timeline.entry(position), _spec_at(timeline, specs, position), timeline.state(position - 1)
    rolled = {answer.key for answer in entry.answers}
    answers, typed = [], {}
    for word in words:
        name = word.key or word.value.casefold()
        param = spec.param(name) or spec.param(f"{name}s")
        if param and (word.key or param.place == "flag") and name not in rolled:
            typed[param.name] = word.value if word.key else "yes"
        elif word.key:
            answers.append(read_answer(spec, word, state))
        else:
            raise Refusal(f"{quoted(word.raw)} is not KEY=VALUE, as in: {_EXAMPLES['amend']}")
    return Request(Command(spec.verb, read_args(spec, typed, state, entry.command.args)), answers)


def parse_correction(
    text: str, timeline: Timeline, specs: Specs, parse_inserted: Callable[[str, State], Request]
) -> Correction:
    first, *words = split(text)
    verb = first.value.casefold()
    check_quotes(words)
    if not words or words[0].key or not words[0].value.lstrip("#").isdecimal():
        raise Refusal(f"{verb} needs the number of an entry, as in: {_EXAMPLES[verb]}")
    number = read_number(words[0].value.lstrip("#"), 0, 2**32)
    position = timeline.position_of(number)

    given: dict[int, list[Answer]] = defaultdict(list)
    own, reroll = [], False
    for word in words[1:]:
        if other := _FOR_ENTRY.fullmatch(word.key):
            at = timeline.position_of(int(other[1]))
            answer = read_answer(_spec_at(timeline, specs, at), word._replace(key=other[2]), timeline.state(at - 1))
            given[int(other[1])].append(answer)
        elif word.raw.casefold() == "reroll":
            reroll = True
        else:
            own.append(word)

    if verb == "void":
        if own:
            raise Refusal(f"void takes only ENTRY.KEY=VALUE and reroll, not {quoted(own[0].raw)}")
        return Correction("void", number, None, given, reroll)
    if not own and (verb == "insert" or not (given or reroll)):
        raise Refusal(f"{verb} needs {'a command' if verb == 'insert' else 'a change'}, as in: {_EXAMPLES[verb]}")
    if verb == "amend":
        command, answers = _amendment(timeline, specs, position, own)
        given[number] += answers
        return Correction("amend", number, command, given, reroll)
    command, given[OWN] = parse_inserted(" ".join(word.raw for word in own), timeline.state(position - 1))
    if command.verb not in specs:
        raise Refusal(f"{command.verb} makes no entry, so it cannot be inserted")
    return Correction("insert", number, command, given, reroll)
