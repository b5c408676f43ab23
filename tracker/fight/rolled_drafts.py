"""A draft whose blow has been rolled: it lands whatever happens before it is answered.

The draft notes the head at which it was rolled. Its words are read, and a seat's rights
are checked, in the fight as it was then. `engine/late_blows.py` does the landing.
"""

from copy import copy
from dataclasses import replace

from tracker.core.asks import Answer
from tracker.engine.answers import Pending
from tracker.engine.claims import seat_mark
from tracker.engine.corrections import OWN
from tracker.engine.entry import ROOT
from tracker.engine.late_blows import Late, aims_in, can_land_late
from tracker.engine.timeline import Timeline
from tracker.fight.draft import Draft, Rolled
from tracker.fight.fight import Fight
from tracker.fight.new_entry import play
from tracker.fight.reply import Reply
from tracker.language.parser import Request
from tracker.store.tree import record_of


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
    from tracker.fight.seats.requests import admit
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
