"""Finds the roll that `burn` spends points on.

An entry stores an offer for each roll that points would have turned, such as `luck=2`
for a miss by two. A loan is an offer of someone else's points.
"""

from collections.abc import Iterable, Iterator, Sequence

from tracker.core.asks import Answer
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline

_ENTRIES_SEARCHED = 20
# The end of a key that names a lender: `luck_from=meg` spends Meg's points for `luck`.
LENDER = "_from"
# The source of an offer that `burn` takes only by its key, as in `burn dmg_luck=2`.
ON_REQUEST = "on request"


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


def _by_party(state: State, entry: Entry) -> bool:
    return any(state.anyone(label).side == "party" for label in _attackers(entry))


def _open_entries(timeline: Timeline) -> Iterator[Entry]:
    """The recent entries, latest first, as far back as the party's last attack."""
    earliest = max(0, len(timeline) - _ENTRIES_SEARCHED)
    for position in range(len(timeline), earliest, -1):
        entry = timeline.entry(position)
        yield entry
        if _by_party(timeline.state(position), entry):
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
