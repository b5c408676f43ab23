"""Resolves a command: runs its rule, answers what that asks, and makes the entry."""

from collections.abc import Sequence
from typing import Any

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer
from tracker.core.scene import Scene
from tracker.core.text import Sentence, Span, say
from tracker.engine.answer_book import AnswerBook, Sources
from tracker.engine.claims import credited
from tracker.engine.driver import run_rule
from tracker.engine.entry import Entry
from tracker.engine.late_blows import late_rule


def resolve(scene: Scene[Any], command: Command, sources: Sources) -> Entry:
    """Runs a command to its end, and returns its entry, with no number or author yet.

    `scene.state` becomes the state after it. Raises `Pending` if someone must be asked.
    """
    book = AnswerBook(scene, command, sources)
    run_rule(
        scene, command, book.reply_to, book.events, book.sentences, late_rule(book)
    )
    for answer in sources.given:
        if answer.who and answer not in book.consumed:
            _refuse_if_misaddressed(answer, book)
    kept = book.kept()
    spec = scene.system.commands[command.verb]
    sentences = [*book.sentences, *_unspent(scene.system.burnable, kept)]
    # A roll that nobody is asked for is no player's, and may be a hidden effect's.
    claimed = [each for each in kept if each.by or each.address not in book.automatic]
    return Entry(
        number=0,
        command=command,
        answers=kept,
        events=tuple(book.events),
        sentences=credited(sentences, spec, command, claimed, scene.state.combatants),
        offers=tuple(book.offers),
        round=scene.state.round,
    )


def _unspent(unit: str, answers: Sequence[Answer]) -> list[Sentence]:
    """Tells of points that were given and not spent, such as `luck=2` on a sure hit.

    Players see such a sentence only if a seat gave the points.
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


def _refuse_if_misaddressed(answer: Answer, book: AnswerBook) -> None:
    """Refuses an answer for the wrong combatant, such as the target's `orc.hit=15`."""
    if answer.who not in book.scene.state.with_reinforcements().order:
        raise BadAnswer(f"{answer.address}: nobody has the label {answer.who}")
    spec = book.scene.system.commands[book.command.verb]
    parties = spec.named(book.command.args).values()
    if not any(parties):
        return
    fellows = {label for party in parties if answer.who in party for label in party}
    asked = [who for who, key in book.times_asked if key == answer.key]
    if fellows and (not asked or not fellows.isdisjoint(asked)):
        return
    fix = "leave the label out"
    if asked and asked[0]:
        fix = f"did you mean {asked[0]}.{answer.key}?"
    raise BadAnswer(f"{answer.key} is not for {answer.who} to answer here: {fix}")
