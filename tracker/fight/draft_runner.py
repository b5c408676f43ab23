"""Takes a half-answered command as far as it goes, whoever began it.

A command runs again from the top after each answer, so it is always checked against
the latest state, unless its blow has been rolled (see `rolled_drafts`). Call these
while the fight is locked.
"""

from contextlib import suppress

from tracker.core.asks import BLIND, Amount, Answer
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.engine.answers import Pending
from tracker.fight import rolled_drafts
from tracker.fight.draft import Draft
from tracker.fight.fight import Fight
from tracker.fight.reply import Reply


def attempt(fight: Fight, draft: Draft, *, preview: bool) -> Pending | Reply:
    try:
        if rolled_drafts.is_late(fight, draft):
            return rolled_drafts.land(fight, draft, preview=preview)
        if draft.player:
            from tracker.fight.seats.dispatch import carry_out_for_seat

            return carry_out_for_seat(fight, draft, preview=preview)
        return fight.do(draft, preview=preview)
    except Pending as pending:
        return pending


def unless_too_few(fight: Fight, draft: Draft, points: Answer) -> Answer:
    """A player's points, as they are to be recorded.

    Under secret rolls they are spent even if too few. Under open rolls only a hidden
    effect can make them too few, and they are then kept: a refusal would tell of it.
    """
    stop = attempt(fight, draft, preview=True)
    if not isinstance(stop, Pending) or not isinstance(stop.ask, Amount):
        return points
    if stop.ask.what_in_secret and not rolls_are_open(stop.state):
        is_spent = stop.ask.blind.read(points.value)
        return points._replace(source=BLIND) if is_spent else points
    try:
        stop.ask.read(points.value)
    except BadAnswer:
        return points._replace(value="0")
    return points


def note_stop(fight: Fight, draft: Draft, pending: Pending) -> None:
    """Automatic rolls are kept too, so that nothing is rolled twice."""
    draft.rolled = rolled_drafts.rolled_by(fight, draft, pending)
    draft.remember(pending.entry, pending.answered)
    draft.command = pending.command
    draft.last_number = fight.last_number
    draft.checked = fight.head
    draft.asked = pending.blank
    draft.asked_in = pending.entry
    draft.complete = False
    who = pending.state.combatants.get(pending.ask.who)
    draft.asked_of = who.player if who else ""
    if not pending.ask.who:
        draft.asked_of = draft.player


def share(fight: Fight, draft: Draft) -> None:
    """The GM's own command goes on without the players if the file cannot be made."""
    try:
        fight.shared_drafts.put(draft.model_copy(update={"shared": True}))
    except Refusal:
        if draft.shared or draft.player:
            raise
    else:
        draft.shared = True


def advance(fight: Fight, draft: Draft) -> Pending | Reply:
    """Runs it to its next question, or writes its entry."""
    stop = attempt(fight, draft, preview=draft.shared)
    if isinstance(stop, Pending):
        note_stop(fight, draft, stop)
        if draft.shared or draft.player or draft.asked_of:
            share(fight, draft)
        return stop
    if not draft.shared:
        return stop
    # If this process dies before the file is tidied, `settle` finds how far it got.
    draft.complete = True
    draft.last_number = fight.last_number
    fight.shared_drafts.put(draft)
    done = attempt(fight, draft, preview=False)
    with suppress(Refusal):
        fight.shared_drafts.remove(draft)
    return done


def is_stale(fight: Fight, draft: Draft) -> bool:
    return draft.complete or draft.checked != fight.head


def settle(fight: Fight) -> None:
    """Brings every shared command up to date. One that has become impossible ends."""
    for draft in fight.shared_drafts.load():
        if draft.complete and fight.finished(draft):
            fight.shared_drafts.remove(draft)
        elif is_stale(fight, draft):
            try:
                attempt(fight, draft, preview=True)
            except Refusal:
                fight.shared_drafts.remove(draft)
            else:
                advance(fight, draft)
