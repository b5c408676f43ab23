"""Reads `amend`, `void`, `insert` and `burn` into a `Correction`.

A name in a correction means what it meant just before the entry concerned. A word such
as `7.soak=3` answers an ask of a later entry, here entry 7.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import dropwhile
from typing import Literal

from tracker.core.asks import ACCEPT, Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal, quoted
from tracker.core.state import State
from tracker.core.values import read_number
from tracker.engine.corrections import OWN, Correction
from tracker.engine.offers import (
    borrowing,
    is_loan,
    last_loan,
    last_offer,
    last_requested,
    latest_offer,
)
from tracker.engine.timeline import Timeline
from tracker.language.parser import (
    Parsed,
    Specs,
    as_typed,
    check_once,
    check_quotes,
    positional,
    read_answers,
    read_args,
    spec_of,
    spell,
)
from tracker.language.words import Word, quote, split, tidy

Parse = Callable[[str, State], Parsed]
_FOR_ENTRY = re.compile(r"([0-9]{1,10})\.(.+)")
_EXAMPLES = {
    "amend": "amend 7 dmg=4",
    "void": "void 7",
    "insert": "insert 7 heal Meg 2",
}


def correction_text(request: str | Command, specs: Specs) -> str:
    """A correction as a line. A `Command` is spelled out, to be parsed as one."""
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
) -> Parsed:
    """The entry's command with the changed arguments, and any new answers for it."""
    entry = timeline.entry(position)
    spec = _spec_at(timeline, specs, position)
    state = timeline.state(position - 1)
    rolled = {answer.key for answer in entry.answers}
    answers = []
    typed = {}
    for word in words:
        name = word.key or word.value.casefold()
        param = spec.param(name, word.value) or spec.param(f"{name}s")
        if param and (word.key or param.place == "flag") and name not in rolled:
            typed[param.name] = word.value if word.key else "yes"
        elif word.key:
            answers += read_answers(spec, word, state)
        else:
            raise Refusal(
                f"{quoted(word.raw)} is not KEY=VALUE, as in: {_EXAMPLES['amend']}"
            )
    try:
        args = read_args(spec, typed, state, entry.command.args)
    except KeyError as absent:
        raise Refusal(
            f"entry {entry.number} is about {absent.args[0]}, "
            "who was not in the fight then"
        ) from None
    return Command(spec.verb, args), answers


def _sort_words(
    words: list[Word], timeline: Timeline, specs: Specs
) -> tuple[list[Word], dict[int, list[Answer]], bool]:
    """The correction's own words, the answers for each entry, and whether to reroll."""
    check_quotes(words)
    given: dict[int, list[Answer]] = defaultdict(list)
    own = []
    reroll = False
    for word in words:
        if other := _FOR_ENTRY.fullmatch(word.key):
            number = int(other[1])
            position = timeline.position_of(number)
            spec = _spec_at(timeline, specs, position)
            state = timeline.state(position - 1)
            given[number] += read_answers(spec, word._replace(key=other[2]), state)
        elif word.raw.casefold() == "reroll":
            reroll = True
        else:
            own.append(word)
    return own, given, reroll


def _joined(words: list[Word]) -> str:
    return " ".join(word.raw for word in words)


def _spending(offer: Answer, points: int | None) -> list[Answer]:
    if is_loan(offer):
        # Yes takes the points that this lender needs, which the rule works out.
        return borrowing(offer, str(points or ACCEPT))
    return [offer._replace(value=str(points or offer.value))]


def _burn(text: str, timeline: Timeline, specs: Specs, parse: Parse) -> Correction:
    own, given, reroll = _sort_words(split(text), timeline, specs)
    command, answers = parse(_joined(own), timeline.state(len(timeline)))
    entry = command.args.get("entry")
    points = command.args.get("points")
    if not points and (found := last_requested(timeline, entry, answers)):
        number, spending = found
        given[number] += spending
        return Correction("burn", number, given=given, reroll=reroll)
    if lender := next(filter(is_loan, answers), None):
        number, offer = last_loan(timeline, entry)
        offer = offer._replace(value=lender.value)
        answers.remove(lender)
    elif command.args.get("latest"):
        latest, offer = latest_offer(timeline, entry)
        number = latest.number
    else:
        number, offer = last_offer(timeline, entry)
    spending = _spending(offer, points)
    for answer in answers:
        if (answer.key, answer.who) == (spending[-1].key, ""):  # as in `burn luck=3`
            answer = spending[-1]._replace(value=answer.value)
        spending.append(answer)
    given[number] += spending
    return Correction("burn", number, given=given, reroll=reroll)


def _needs(verb: str, what: str) -> Refusal:
    return Refusal(f"{verb} needs {what}, as in: {_EXAMPLES[verb]}")


def _entry_number(verb: str, words: list[Word]) -> int:
    digits = words[0].value.lstrip("#") if words and not words[0].key else ""
    if not digits.isdecimal():
        raise _needs(verb, "the number of an entry")
    return read_number(digits, 0, 2**32)


def _is_for_the_correction(word: Word) -> bool:
    return word.raw.casefold() == "reroll" or bool(_FOR_ENTRY.fullmatch(word.key))


def _prose_command(words: list[Word], specs: Specs) -> list[Word]:
    """The words of an inserted command that ends in free text, such as `say`, or [].

    `reroll` and `7.soak=3` are part of the text, unless they come first or last.
    """
    own = list(dropwhile(_is_for_the_correction, words))
    spec = specs.get(own[0].raw.casefold()) if own else None
    if spec is None or all(param.place != "rest" for param in spec.params):
        return []
    while len(own) > 1 + len(positional(spec)) and _is_for_the_correction(own[-1]):
        own.pop()
    return own


def parse_correction(
    text: str, timeline: Timeline, specs: Specs, parse: Parse
) -> Correction:
    first, *rest = split(text)
    verb = first.value.casefold()
    if verb == "burn":
        return _burn(text, timeline, specs, parse)
    number = _entry_number(verb, rest)
    position = timeline.position_of(number)
    words = rest[1:]
    prose = _prose_command(words, specs) if verb == "insert" else []
    others = [word for word in words if word not in prose]
    own, given, reroll = _sort_words(others, timeline, specs)

    kind: Literal["void", "amend", "insert"]
    if verb == "void":
        if own:
            raise Refusal(
                f"void takes only ENTRY.KEY=VALUE and reroll, not {quoted(own[0].raw)}"
            )
        kind, command = "void", None
    elif verb == "amend":
        if not words:
            raise _needs(verb, "a change")
        kind = "amend"
        command, answers = _amendment(timeline, specs, position, own)
        given[number] += answers
    else:
        kind = "insert"
        inserted = _joined(own)
        if prose:
            inserted = text[prose[0].start : prose[-1].start] + prose[-1].raw
        if not inserted:
            raise _needs(verb, "a command")
        command, given[OWN] = parse(inserted, timeline.state(position - 1))
        if command.verb not in specs:
            raise Refusal(f"{command.verb} makes no entry, so it cannot be inserted")
    for answers in given.values():
        check_once(answers)
    return Correction(kind, number, command, given, reroll)
