"""Finds the rolls of an entry that points can be spent on, whether enough or not.

An entry stores an offer only where the points would turn the roll, so an offer hints at
the number to beat. Under secret rolls a player is shown these rolls instead. In each
function `scene` holds the state before the entry, and is not changed.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tracker.core.asks import Amount, Answer, Choose, Need
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.engine.answer_book import AnswerBook, Sources
from tracker.engine.driver import run_rule
from tracker.engine.entry import Entry
from tracker.engine.offers import borrowing, is_loan


def _asked(
    scene: Scene[Any], entry: Entry, given: Sequence[Answer]
) -> list[tuple[Answer, Choose | Amount]]:
    """The entry's choices and unspent amounts, each with its answer's identity."""
    scene = replace(scene)
    book = AnswerBook(scene, entry.command, Sources(given, entry.answers))
    found: list[tuple[Answer, Choose | Amount]] = []

    def reply_to(ask: Need) -> Any:
        reply = book.reply_to(ask)
        if isinstance(ask, Choose) or (isinstance(ask, Amount) and not reply):
            nth = book.times_asked[ask.who, ask.key]
            found.append((Answer(ask.key, "", ask.who, nth, used=True), ask))
        return reply

    with suppress(Refusal):
        run_rule(scene, entry.command, reply_to, book.events)
    return found


def open_to_points(
    scene: Scene[Any], entry: Entry, given: Sequence[Answer] = ()
) -> list[Answer]:
    """An answer with no value for each roll on which a plain `burn N` can spend."""
    return [
        blank
        for blank, ask in _asked(scene, entry, given)
        if isinstance(ask, Amount)
        and ask.offer is not None
        and ask.most > 0
        and not (ask.dice or ask.on_request)
    ]


def open_to_loans(
    scene: Scene[Any], entry: Entry, lenders: Sequence[str]
) -> list[Answer]:
    """An answer that names the lender, for each roll and each who can lend to it."""
    possible = [
        blank._replace(value=lender)
        for blank, ask in _asked(scene, entry, ())
        if isinstance(ask, Choose) and is_loan(blank)
        for lender in ask.options
        if lender in lenders and lender != ask.who
    ]
    return [
        loan
        for loan in possible
        if borrowing(loan, "")[-1] in open_to_points(scene, entry, [loan])
    ]
