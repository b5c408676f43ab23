"""Finds the miss that `burn` turns into a hit."""

from tracker.core.asks import Answer
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline

_ENTRIES_SEARCHED = 20


def last_offer(timeline: Timeline, number: int | None = None) -> tuple[int, Answer]:
    """An entry's number and the answer that turns its miss. By default, the last."""
    if number is not None:
        offers = timeline.entry(timeline.position_of(number)).offers
        if not offers:
            raise Refusal(f"entry {number} has no miss that can be turned")
        return number, offers[-1]
    earliest = max(0, len(timeline) - _ENTRIES_SEARCHED)
    for position in range(len(timeline), earliest, -1):
        entry = timeline.entry(position)
        if entry.offers:
            return entry.number, entry.offers[-1]
        if entry.command.verb == "attack" and _by_party(
            timeline.state(position), entry
        ):
            break
    raise Refusal("there is no miss to turn: the log says so when there is one")


def _by_party(state: State, entry: Entry) -> bool:
    attackers = [fact.by for fact in entry.facts if fact.kind == "attack"]
    return any(state.anyone(label).side == "party" for label in attackers)
