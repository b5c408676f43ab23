"""JOINED: say what this module is."""

from contextlib import suppress
from copy import copy
from dataclasses import replace

from tracker.core.asks import BLIND, Amount, Answer
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.engine.answer_book import Pending
from tracker.engine.claims import claim, same_player, seat_mark, withdrawal
from tracker.engine.corrections import OWN
from tracker.engine.entry import ROOT
from tracker.engine.late_blows import Late, aims_in, can_land_late
from tracker.engine.timeline import Timeline
from tracker.fight.drafts import Draft, Rolled
from tracker.fight.fight import Fight
from tracker.fight.new_entry import play
from tracker.fight.reply import Reply
from tracker.language.parser import Request
from tracker.store.tree import record_of

# JOINED fight.rolled_drafts: A draft whose blow has been rolled: it lands whatever
# happens before it is answered.
#
# The draft notes the head at which it was rolled. Its words are read, and a seat's
# rights are checked, in the fight as it was then. `engine/late_blows.py` does the
# landing.


def _is_thrown(answer: Answer) -> bool:
    return bool(answer.die) and answer.source != "default"


def rolled_of(fight: Fight, draft: Draft) -> Rolled | None:
    """When the draft's blow was rolled, or None if it has no such blow."""
    rolled = draft.rolled
    has_dice = draft.checked and any(map(_is_thrown, draft.answers.get(OWN, ())))
    if not rolled and has_dice and can_land_late(fight.spec_of(draft.request)):
        # The die has just been answered, or release 1.1 stored the draft.
        rolled = Rolled(head=draft.checked)
    return rolled if rolled and _has_node(fight, rolled.head) else None


def _has_node(fight: Fight, node: int) -> bool:
    """A save that was put back from an older copy may lack a draft's head."""
    index = fight.save.index
    return record_of(node) < len(index) and index.is_in_tree(record_of(node))


def rolled_by(fight: Fight, draft: Draft, stop: Pending) -> Rolled | None:
    """The value of `draft.rolled` once the draft has got as far as `stop`."""
    has_dice = any(map(_is_thrown, [*draft.answers.get(OWN, ()), *stop.answered]))
    if not has_dice or not can_land_late(fight.spec_of(draft.request)):
        return None
    earlier = rolled_of(fight, draft)
    return Rolled(head=earlier.head if earlier else fight.head, aims=aims_in(stop))


def is_late(fight: Fight, draft: Draft) -> bool:
    """Whether the fight has moved on since the draft's blow was rolled."""
    rolled = rolled_of(fight, draft)
    return rolled is not None and rolled.head != fight.head


def _as_it_was(fight: Fight, head: int) -> Fight:
    """The fight at an earlier head, only to be read."""
    earlier = copy(fight)
    earlier.timeline = Timeline(fight.save, head)
    return earlier


def _read(fight: Fight, draft: Draft) -> Request:
    if not draft.player:
        request = fight.invocation_of(draft, preview=True).request
        return fight.parse(request, fight.state)
    from tracker.fight.seats.dispatch import admit
    from tracker.fight.seats.seat import Seat

    command, given = admit(Seat(fight, draft.player), draft.request)
    return Request(command, [seat_mark(draft.player), *given])


def land(fight: Fight, draft: Draft, *, preview: bool) -> Reply:
    """Carries out a draft that `is_late`. Unless it is a preview, hold the lock."""
    rolled = rolled_of(fight, draft)
    assert rolled is not None
    command, given = _read(_as_it_was(fight, rolled.head), draft)
    number = 0 if rolled.head == ROOT else fight.save.number(rolled.head)
    mark = Late(after=number, aims=rolled.aims).as_answer()
    usual = fight.invocation_of(draft, preview)
    # As recorded answers, typed ones that no longer fit are asked for, not refused.
    drafted = [mark, *given, *usual.drafted.get(OWN, ())]
    invocation = replace(
        usual,
        by=draft.player or usual.by,
        player=draft.player,
        parse=lambda request, state: Request(command, []),
        drafted={OWN: drafted},
    )
    reply = play(fight, invocation)
    reply.verb = command.verb
    return reply


# JOINED fight.draft_runner: Takes a half-answered command as far as it goes, whoever
# began it.
#
# A command runs again from the top after each answer, so it is always checked against
# the latest state, unless its blow has been rolled (see `rolled_drafts`). Call these
# while the fight is locked.


def attempt(fight: Fight, draft: Draft, *, preview: bool) -> Pending | Reply:
    try:
        if is_late(fight, draft):
            return land(fight, draft, preview=preview)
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
    draft.rolled = rolled_by(fight, draft, pending)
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


# JOINED fight.draft_rewind: Going back in a half-answered command, and giving it up.
#
# The GM may take back anything. A player may take back only what they typed, and the
# log says so, since the next question may have told them whether it hit.


_NOTHING = "there is nothing to go back to: Esc leaves it"


def _answered(fight: Fight, draft: Draft) -> list[Answer]:
    """In the order of asking."""
    stop = attempt(fight, draft, preview=True)
    return stop.answered if isinstance(stop, Pending) else []


def _refuse_unless_typed(answer: Answer, player: str) -> None:
    if answer.source == "rolled":
        raise Refusal("the program has rolled, and that roll stands")
    if answer.source == BLIND:
        raise Refusal("those points are spent, and that stands")
    if answer.source == "typed" and not same_player(player, answer.by):
        raise Refusal("someone else has answered, and that answer stands")


def go_back(fight: Fight, draft: Draft, player: str) -> tuple[Answer, Pending]:
    """Removes the last answer from `draft`. Gives it, and the ask that it answered."""
    entry = draft.asked_in
    trial = draft.model_copy(deep=True)
    drafted = trial.answers.setdefault(entry, [])
    # A choice with one option is never asked, so going back goes past it.
    for answer in reversed(_answered(fight, draft)):
        if player:
            _refuse_unless_typed(answer, player)
        if answer not in drafted:
            continue
        drafted.remove(answer)
        trial.asked = answer
        stop = attempt(fight, trial, preview=True)
        if isinstance(stop, Pending) and stop.blank.address == answer.address:
            if player and answer.source != "typed":
                raise Refusal(_NOTHING)
            if player:
                drafted.append(withdrawal(answer, drafted))
            draft.answers = trial.answers
            note_stop(fight, draft, stop)
            return answer, stop
    raise Refusal(_NOTHING)


def abandon(fight: Fight, draft: Draft, player: str) -> None:
    """Ends a shared command with no entry. Call it while the fight is locked."""
    if player and not same_player(player, draft.player):
        raise Refusal("only the GM can call that off: answer it")
    answers = [each for kept in draft.answers.values() for each in kept]
    if player:
        for answer in answers:
            _refuse_unless_typed(answer, player)
    claims = ", ".join(claim(answer) for answer in answers if answer.by)
    if player and claims:
        text = f"I take back {draft.words[:200]} ({claims[:200]})"
        said = Draft(request=Command("say", {"text": text}), seen=0, player=player)
        attempt(fight, said, preview=False)
    fight.shared_drafts.remove(draft)
