"""Resolves a command: runs its rule, answers what that asks, and makes the entry."""

from collections.abc import Sequence
from typing import Any

from tracker.core.asks import Amount, Answer, Choose, Occurrence, Recall, Roll
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer
from tracker.core.scene import Scene
from tracker.core.text import Sentence, Span, say
from tracker.engine.answer_book import (
    DEFAULT_ROLLING,
    AnswerBook,
    Pending,
    Policy,
    Sources,
    always_ask,
    ask_who_rolls,
    never_ask,
    never_roll,
    rolled,
    rolling_of,
)
from tracker.engine.claims import credited
from tracker.engine.driver import Question, questions
from tracker.engine.entry import Entry
from tracker.engine.late_blows import late_rule

__all__ = [
    "DEFAULT_ROLLING",
    "Pending",
    "Policy",
    "Sources",
    "always_ask",
    "ask_who_rolls",
    "never_ask",
    "never_roll",
    "resolve",
    "rolled",
    "rolling_of",
]


def resolve(scene: Scene[Any], command: Command, sources: Sources) -> Entry:
    """The entry has no number or author yet. `scene` holds the state after it."""
    book = AnswerBook(scene, command, sources)
    run = questions(scene, command, book.events, book.sentences, late_rule(book))
    reply = None
    while True:
        try:
            question = run.send(reply)
        except StopIteration:
            break
        reply = reply_to(question, book)
    for answer in sources.given:
        if answer.who and answer not in book.consumed:
            _refuse_if_misaddressed(answer, book)
    kept = book.kept()
    spec = scene.system.commands[command.verb]
    sentences = [*book.sentences, *_unspent(scene.system.burnable, kept)]
    return Entry(
        number=0,
        command=command,
        answers=kept,
        events=tuple(book.events),
        sentences=credited(sentences, spec, command, kept, scene.state.combatants),
        offers=tuple(book.offers),
        round=scene.state.round,
    )


def _unspent(unit: str, answers: Sequence[Answer]) -> list[Sentence]:
    """Says so when points were given and not spent, as `luck=2` is on a sure hit.

    Players read it only of the points that a seat gave.
    """
    points = [
        answer
        for answer in answers
        if answer.key.rpartition("_")[2] == unit.casefold() and not answer.is_nothing
    ]
    lead = f"No more {unit}" if any(each.used for each in points) else f"No {unit}"
    spent = {(each.key, each.nth) for each in points if each.used}
    spare = {
        (f"{each.key}={each.value}", not each.by)
        for each in points
        if not each.used and (each.who or (each.key, each.nth) not in spent)
    }
    return [
        say(
            Span(f"{lead} was spent: no roll could use {words}.", "dim"),
            gm=gm,
            joins=True,
        )
        for words, gm in sorted(spare)
    ]


def reply_to(question: Question, book: AnswerBook) -> Any:
    if isinstance(question, Roll | Choose | Amount):
        return book.answer(question)
    if isinstance(question, Recall):
        return book.recall(question)
    if isinstance(question, Occurrence):
        book.begin_blow(question)
    return None


def _parties(scene: Scene[Any], command: Command) -> list[set[str]]:
    """The labels in each argument that names combatants, such as the attackers."""
    parties = []
    for param in scene.system.commands[command.verb].params:
        if param.names and param.name in command.args:
            named = command.args[param.name]
            parties.append(set(named) if isinstance(named, list) else {named})
    return parties


def _refuse_if_misaddressed(answer: Answer, book: AnswerBook) -> None:
    """An unused answer is a slip if its owner could never have been asked for it."""
    if answer.who not in book.scene.state.order:
        raise BadAnswer(f"{answer.address}: nobody has the label {answer.who}")
    parties = _parties(book.scene, book.command)
    if not parties:
        return
    fellows = {label for party in parties if answer.who in party for label in party}
    asked = [who for who, key in book.times_asked if key == answer.key]
    if fellows and (not asked or not fellows.isdisjoint(asked)):
        return
    fix = "leave the label out"
    if asked and asked[0]:
        fix = f"did you mean {asked[0]}.{answer.key}?"
    raise BadAnswer(f"{answer.key} is not for {answer.who} to answer here: {fix}")
