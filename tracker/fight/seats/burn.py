"""`burn` from a seat: the one correction that a player may make."""

from dataclasses import replace

from tracker.core.asks import ACCEPT, Answer
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.state import PARTY
from tracker.engine.answers import Sources, resolve
from tracker.engine.corrections import Correction
from tracker.engine.entry import Entry
from tracker.engine.offers import borrowing, is_loan, loans, own_offers, requested
from tracker.fight.seats import rights
from tracker.fight.seats.rehearsal import rehearse
from tracker.fight.seats.requests import read_request
from tracker.fight.seats.seat import Seat
from tracker.language.names import find_one


def _rolled_in(entry: Entry, labels: list[str]) -> bool:
    return entry.counts and any(
        answer.used and answer.die and answer.who in labels for answer in entry.answers
    )


def latest_roll(seat: Seat, labels: list[str]) -> int:
    """Its position, if one of them has rolled in this round or the last; else 0."""
    timeline = seat.fight.timeline
    for position in range(len(timeline), 0, -1):
        entry = timeline.entry(position)
        if entry.round < seat.state.round - 1:
            break
        if _rolled_in(entry, labels):
            return position
    return 0


def open_offer(seat: Seat) -> Answer | None:
    """What `burn` would spend on this player's latest roll."""
    position = latest_roll(seat, seat.own)
    offers = own_offers(seat.fight.timeline.entry(position)) if position else ()
    return next((each for each in reversed(offers) if each.who in seat.own), None)


def _spending(seat: Seat, points: int | None, lends: bool) -> tuple[int, list[Answer]]:
    """The position of the roll, and the answers that spend the points on it.

    It is the player's own latest roll, or an ally's later one to which they can lend.
    """
    own_roll = latest_roll(seat, seat.own)
    offer = open_offer(seat)
    allies = [who.label for who in seat.state.fighters() if who.side == PARTY]
    last_roll = latest_roll(seat, allies)
    if last_roll and (lends or offer is None or last_roll > own_roll):
        for loan in reversed(loans(seat.fight.timeline.entry(last_roll))):
            if loan.value in seat.own and loan.who in allies:
                return last_roll, borrowing(loan, str(points or ACCEPT))
    if offer is None or lends:
        raise Refusal("your latest roll is no miss that can be turned")
    return own_roll, [offer._replace(value=str(points or offer.value))]


def _on_request(seat: Seat, given: list[Answer]) -> tuple[int, list[Answer]]:
    """Like `_spending`, for points that are asked for by key, as in `dmg_luck=2`."""
    position = latest_roll(seat, seat.own)
    offers = seat.fight.timeline.entry(position).offers if position else ()
    own = [offer for offer in offers if offer.who in seat.own and not is_loan(offer)]
    return position, [answer for each in given for answer in requested(own, [each])]


def admit_burn(seat: Seat, request: str | Command) -> tuple[Correction, list[Answer]]:
    """The correction, and the player's answers for the steps that it opens."""
    command, given = read_request(seat, request)
    lenders = [answer for answer in given if is_loan(answer)]
    for lender in lenders:
        if find_one(seat.state, lender.value) not in seat.own:
            raise BadAnswer(f"{lender.key}: you can lend only your own")
        given.remove(lender)
    points = command.args.get("points")
    position, spending = _on_request(seat, [] if points or lenders else given)
    if spending:
        given = [each for each in given if each.key != spending[0].key]
    else:
        position, spending = _spending(seat, points, bool(lenders))
    spending = [answer.given_by(seat.player) for answer in spending]

    timeline = seat.fight.timeline
    entry = timeline.entry(position)
    before = timeline.state(position - 1)
    spec = seat.fight.system.commands[entry.command.verb]
    scene = seat.without_secrets(before, rights.named(spec, entry.command.args))
    answers = []
    if given:
        rehearsal = rehearse(scene, entry.command, [*spending, *given])
        answers = rights.own_answers(given, rehearsal, seat.own, scene.state)
    settled = {answer.address for answer in (*entry.answers, *spending) if answer.used}
    for answer in answers:
        if answer.address in settled:
            raise BadAnswer(f"{answer.key} is settled: burn only adds to the roll")
    # The entry alone says what is wrong with the points, and names no entry number.
    resolve(
        replace(seat.fight.scene(), state=before),
        entry.command,
        Sources(given=spending, recorded=entry.answers),
    )
    correction = Correction("burn", entry.number, given={entry.number: spending})
    return correction, [answer.given_by(seat.player) for answer in answers]
