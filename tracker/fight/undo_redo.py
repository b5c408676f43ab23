"""`undo` and `redo`: the head moves, and no entry is made."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight.invocation import Invocation
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply
from tracker.store.save import Step


def _told(step: Step, done: str, by: str) -> list[Line]:
    lead = Span(done, "strong")
    if step.is_correction:
        return [line(lead, step.entry.correction.removesuffix(f", by {by}"), ".")]
    first, *more = step.entry.rows
    return [(lead, Span(f"{step.entry.number}: "), *first), *more]


def _move_head(
    fight: OpenSave, invocation: Invocation, step: Step, *, back: bool
) -> Reply:
    invocation.parse(invocation.request, fight.state)  # refuses any word after the verb
    rows = _told(step, "Undid " if back else "Redid ", invocation.by)
    state = fight.timeline.state_of(step.target)
    if not invocation.preview:
        fight.save.move_head(undo=back, by=invocation.by)
        fight.timeline.follow()
    return Reply(rows, state=state)


def undo(fight: OpenSave, invocation: Invocation) -> Reply:
    step = fight.save.undo_step()
    if step is None:
        raise Refusal("there is nothing to undo")
    return _move_head(fight, invocation, step, back=True)


def redo(fight: OpenSave, invocation: Invocation) -> Reply:
    step = fight.save.redo_step()
    if step is None:
        raise Refusal("there is nothing to redo")
    return _move_head(fight, invocation, step, back=False)
