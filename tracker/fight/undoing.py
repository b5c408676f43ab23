"""`undo` and `redo`: the head moves, and no entry is made."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight.open_save import OpenSave
from tracker.fight.order import Order
from tracker.fight.reply import Reply


def _told(fight: OpenSave, step: int, done: str, by: str) -> list[Line]:
    entry = fight.timeline.entry_of(step)
    lead = Span(done, "strong")
    if step in fight.save.journal.before_correction:
        return [line(lead, entry.correction.removesuffix(f", by {by}"), ".")]
    first, *more = entry.rows
    return [(lead, Span(f"{entry.number}: "), *first), *more]


def _move_head(
    fight: OpenSave, order: Order, *, step: int, target: int, back: bool
) -> Reply:
    order.parse(order.request, fight.state)  # refuses any word after the verb
    rows = _told(fight, step, "Undid " if back else "Redid ", order.by)
    state = fight.timeline.state_of(target)
    if not order.preview:
        fight.save.move_head(target, undo=back, by=order.by)
        fight.timeline.follow()
    return Reply(rows, state=state)


def undo(fight: OpenSave, order: Order) -> Reply:
    if not fight.head:
        raise Refusal("there is nothing to undo")
    target = fight.save.journal.undo_target()
    return _move_head(fight, order, step=fight.head, target=target, back=True)


def redo(fight: OpenSave, order: Order) -> Reply:
    undone = fight.save.journal.undone
    if not undone:
        raise Refusal("there is nothing to redo")
    return _move_head(fight, order, step=undone[-1], target=undone[-1], back=False)
