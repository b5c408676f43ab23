"""`burn` from a seat: the one correction that a player may make.

A player spends points, such as Luck, on their own latest roll, or lends them to an
ally's. Under open rolls they are told how many would turn it. Under secret rolls they
name a number, which is spent whether or not it is enough.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.core.asks import ACCEPT, BLIND, Answer
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.core.state import PARTY
from tracker.core.values import read_number
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.corrections import Correction
from tracker.engine.entry import Entry
from tracker.engine.offers import borrowing, is_loan, loans, open_to_loans, requested
from tracker.fight.correcting import apply_correction
from tracker.fight.drafts import Draft
from tracker.fight.reply import Reply
from tracker.fight.seats.rights import own_answers, read_request, rehearse
from tracker.fight.seats.seat import Seat, named
from tracker.language.names import find_one

if TYPE_CHECKING:
    from tracker.fight.fight import Fight


def _rolled_in(entry: Entry, labels: list[str]) -> bool:
    return entry.counts and any(
        answer.used and answer.die and answer.who in labels for answer in entry.answers
    )


def _latest_roll(seat: Seat, labels: list[str]) -> int:
    """The position of the latest roll by any of `labels`. 0 if before last round."""
    timeline = seat.fight.timeline
    for position in range(len(timeline), 0, -1):
        entry = timeline.entry(position)
        if entry.round < seat.state.round - 1:
            break
        if _rolled_in(entry, labels):
            return position
    return 0


def _own_chances(seat: Seat) -> list[Answer]:
    position = _latest_roll(seat, seat.own_in_log)
    return seat.chances(position) if position else []


def _loans(seat: Seat, position: int) -> list[Answer]:
    """The loans that this player could make to the rolls of an entry."""
    entry = seat.fight.timeline.entry(position)
    if rolls_are_open(seat.state):
        return [loan for loan in loans(entry) if loan.value in seat.own_in_log]
    return open_to_loans(seat.scene_before(position), entry, seat.own_in_log)


def open_offer(seat: Seat) -> Answer | None:
    """What a bare `burn` would spend on the latest roll. None under secret rolls."""
    chances = _own_chances(seat) if rolls_are_open(seat.state) else []
    return seat.to_player.answer(chances[-1]) if chances else None


def may_burn(seat: Seat) -> bool:
    """Whether `burn N` would spend on this player's latest roll."""
    return bool(_own_chances(seat))


def _spending(seat: Seat, points: int | None, lends: bool) -> tuple[int, list[Answer]]:
    """The position of the roll to change, and the answers that spend the points.

    The roll is the player's own latest, or an ally's later one to which they can lend.
    """
    own_roll = _latest_roll(seat, seat.own_in_log)
    chances = _own_chances(seat)
    party = (who.label for who in seat.state.fighters() if who.side == PARTY)
    allies = seat.to_gm.labels(party)
    last_roll = _latest_roll(seat, allies)
    if last_roll and (lends or not chances or last_roll > own_roll):
        for loan in reversed(_loans(seat, last_roll)):
            if loan.who in allies:
                lender, spent = borrowing(loan, ACCEPT)
                return last_roll, [lender, _with_points(seat, spent, points)]
    if not chances or lends:
        raise Refusal("your latest roll is no miss that can be turned")
    return own_roll, [_with_points(seat, chances[-1], points)]


def _with_points(seat: Seat, offer: Answer, points: int | None) -> Answer:
    if rolls_are_open(seat.state):
        return offer._replace(value=str(points or offer.value))
    if not points:
        unit = seat.fight.system.burnable
        raise Refusal(f"say how much {unit}, as in burn 2: it is spent, enough or not")
    return offer._replace(value=str(points), source=BLIND)


def _points_by_key(seat: Seat, given: list[Answer]) -> int | None:
    """Takes the `luck=3` of `burn luck=3` out of `given`, and returns the 3."""
    keys = {chance.key for chance in _own_chances(seat)}
    for answer in given:
        if answer.key in keys and not answer.who and answer.nth == 1:
            given.remove(answer)
            return read_number(answer.value, 1)
    return None


def _on_request(seat: Seat, given: list[Answer]) -> tuple[int, list[Answer]]:
    """Like `_spending`, for points that are asked for by key, as in `dmg_luck=2`."""
    position = _latest_roll(seat, seat.own_in_log)
    offers = seat.fight.timeline.entry(position).offers if position else ()
    own = [
        offer for offer in offers if offer.who in seat.own_in_log and not is_loan(offer)
    ]
    given = seat.to_gm.answers(given)
    return position, [answer for each in given for answer in requested(own, [each])]


def _admit_burn(seat: Seat, request: str | Command) -> tuple[Correction, list[Answer]]:
    """Checks a player's `burn`, or raises `Refusal`.

    Returns the correction, and the player's answers for what the points open up, such
    as the damage of a miss that now hits.
    """
    command, given = read_request(seat, request)
    lenders = [answer for answer in given if is_loan(answer)]
    for lender in lenders:
        if find_one(seat.state, lender.value) not in seat.own:
            raise BadAnswer(f"{lender.key}: you can lend only your own")
        given.remove(lender)
    points = command.args.get("points") or _points_by_key(seat, given)
    position, spending = _on_request(seat, [] if points or lenders else given)
    if spending:
        given = [each for each in given if each.key != spending[0].key]
    else:
        position, spending = _spending(seat, points, bool(lenders))
    spending = [answer._replace(by=seat.player) for answer in spending]

    timeline = seat.fight.timeline
    entry = timeline.entry(position)
    before = timeline.state(position - 1)
    spec = seat.fight.system.commands[entry.command.verb]
    as_seen = seat.to_player.command(spec, entry.command)
    scene = seat.without_secrets(before, named(spec, as_seen.args))
    answers = []
    if given:
        rehearsal = rehearse(scene, as_seen, seat.to_player.answers(spending) + given)
        answers = own_answers(given, rehearsal, seat.own, scene.state)
        answers = seat.to_gm.answers(answers)
    answered = {answer.address for answer in (*entry.answers, *spending) if answer.used}
    for answer in answers:
        if answer.address in answered:
            raise BadAnswer(f"{answer.key} is settled: burn only adds to the roll")
    # Try the entry alone first: its refusal is about the points, and names no entry.
    recorded = [*entry.answers, *answers]
    resolve(seat.scene_before(position), entry.command, Sources(spending, recorded))
    correction = Correction("burn", entry.number, given={entry.number: spending})
    return correction, [answer._replace(by=seat.player) for answer in answers]


def burn_from_seat(fight: Fight, draft: Draft, preview: bool) -> Reply:
    """Carries out a player's `burn`. `Seat.reply` then filters the reply."""
    correction, answers = _admit_burn(Seat(fight, draft.player), draft.request)
    number = correction.number
    drafted = {number: [*answers, *draft.answers.get(number, ())]}
    draft = draft.model_copy(update={"answers": drafted})
    try:
        return apply_correction(fight, draft, correction, preview)
    except BadAnswer:
        # The message would name a later entry, which may be the GM's secret.
        raise Refusal("that roll can no longer be changed: ask the GM") from None
