"""Finds the roll that `burn` spends points on.

An entry stores an offer for each roll that points would have turned, such as `luck=2`
for a miss by two. A loan is an offer of someone else's points.

An offer hints at the number to beat. So under secret rolls a player is shown instead
every roll that points can be spent on, whether enough or not.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tracker.core.asks import LENDER, ON_REQUEST, Amount, Answer, Choose, Need
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import PARTY
from tracker.engine.answer_book import AnswerBook, Sources
from tracker.engine.driver import run_rule
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline

_ENTRIES_SEARCHED = 20


def is_loan(answer: Answer) -> bool:
    """Whether an answer names who lends the points."""
    return answer.key.endswith(LENDER)


def is_on_request(offer: Answer) -> bool:
    return offer.source == ON_REQUEST


def _usual_offers(entry: Entry) -> list[Answer]:
    return [offer for offer in entry.offers if not is_on_request(offer)]


def own_offers(entry: Entry) -> list[Answer]:
    """The points that each roller could spend of their own."""
    return [offer for offer in _usual_offers(entry) if not is_loan(offer)]


def loans(entry: Entry) -> list[Answer]:
    """The entry's loans: one for each roll and each combatant who could lend to it."""
    return [offer for offer in _usual_offers(entry) if is_loan(offer)]


def borrowing(loan: Answer, points: str) -> list[Answer]:
    """The answers that take up a loan."""
    return [loan, loan._replace(key=loan.key.removesuffix(LENDER), value=points)]


def _attackers(entry: Entry) -> set[str]:
    return {fact.by for fact in entry.facts if fact.kind == "attack"}


def _open_entries(timeline: Timeline) -> Iterator[Entry]:
    """The recent entries, latest first, as far back as the party's last attack."""
    earliest = max(0, len(timeline) - _ENTRIES_SEARCHED)
    for position in range(len(timeline), earliest, -1):
        entry = timeline.entry(position)
        yield entry
        state = timeline.state(position)
        if any(state.anyone(label).side == PARTY for label in _attackers(entry)):
            return


def _searched(timeline: Timeline, number: int | None) -> list[Entry]:
    if number is None:
        return list(_open_entries(timeline))
    return [timeline.entry(timeline.position_of(number))]


def last_loan(timeline: Timeline, number: int | None = None) -> tuple[int, Answer]:
    """The number of the latest entry with a loan on offer, and that loan."""
    for entry in _searched(timeline, number):
        if offered := loans(entry):
            return entry.number, offered[-1]
    raise Refusal("there is no roll that lent points could turn")


def usual_offer(entry: Entry) -> Answer | None:
    """The entry's last offer of a roller's own points, or else its last loan."""
    return next(reversed(own_offers(entry) or loans(entry)), None)


def latest_offer(timeline: Timeline, number: int | None = None) -> tuple[Entry, Answer]:
    """The latest entry with a roll that anyone's points could better, and its offer."""
    for entry in _searched(timeline, number):
        if offer := usual_offer(entry):
            return entry, offer
    raise _no_miss(number)


def latest_to_choose_from(timeline: Timeline) -> tuple[Entry, Answer]:
    """Like `latest_offer`, but an offer made on request, such as on damage, counts."""
    for entry in _open_entries(timeline):
        if entry.offers:
            return entry, usual_offer(entry) or entry.offers[-1]
    raise _no_miss(None)


def requested(offers: Iterable[Answer], given: Sequence[Answer]) -> list[Answer]:
    """`given`, addressed to the last offer on request that one of them names.

    For example `dmg_luck=2` becomes `meg.dmg_luck#2=2`. Empty if none is named.
    """
    for offer in reversed(list(filter(is_on_request, offers))):
        key = offer.key.removesuffix(LENDER)
        named = [each for each in given if each.key.removesuffix(LENDER) == key]
        if named and all(_may_mean(answer, offer) for answer in named):
            return [
                each._replace(who=offer.who, nth=offer.nth) if each in named else each
                for each in given
            ]
    return []


def _may_mean(answer: Answer, offer: Answer) -> bool:
    is_bare = answer.address == answer.key
    return is_bare or (answer.who in ("", offer.who) and answer.nth == offer.nth)


def last_requested(
    timeline: Timeline, number: int | None, given: Sequence[Answer]
) -> tuple[int, list[Answer]] | None:
    """The latest entry with an offer that `given` requests, and the answers for it."""
    for entry in _searched(timeline, number):
        if answers := requested(entry.offers, given):
            return entry.number, answers
    return None


def _no_miss(number: int | None) -> Refusal:
    if number is not None:
        return Refusal(f"entry {number} has no miss that can be turned")
    return Refusal("there is no miss to turn: the log says so when there is one")


def last_offer(timeline: Timeline, number: int | None = None) -> tuple[int, Answer]:
    """The number of an entry, and the answer that spends points on its roll.

    Without `number`, an attack's open miss comes first, and then the latest roll.
    """
    entries = _searched(timeline, number)
    offers = [(entry, each) for entry in entries for each in own_offers(entry)[::-1]]
    misses = [(entry, each) for entry, each in offers if each.who in _attackers(entry)]
    for entry, offer in misses or offers:
        return entry.number, offer
    for loan in (loan for entry in entries for loan in loans(entry)):
        raise Refusal(f"only lent points can turn that: burn {loan.key}={loan.value}")
    raise _no_miss(number)


# Under secret rolls. `scene` holds the state before the entry, and is not changed.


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
