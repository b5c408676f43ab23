"""JOINED: say what this module is."""

from collections.abc import Iterator

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.engine.answer_book import Policy, Sources, never_ask, never_roll
from tracker.engine.corrections import Answering, Correction, Revision, revisions
from tracker.engine.timeline import Timeline
from tracker.fight.correction_report import CorrectionReport
from tracker.fight.invocation import Invocation
from tracker.fight.new_entry import stamped
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply
from tracker.language.corrections import correction_text, parse_burn, parse_correction
from tracker.store.save import Step

# JOINED fight.undo_redo: `undo` and `redo`: the head moves, and no entry is made.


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


# JOINED fight.correcting: `amend`, `void`, `insert` and `burn`: an entry changes, and
# all that follows it.


_NOUNS = {
    "amend": "amendment of",
    "void": "voiding of",
    "insert": "insertion before",
    "burn": "burn on",
}


def correct(fight: OpenSave, invocation: Invocation) -> Reply:
    text = correction_text(invocation.request, invocation.specs)
    specs = fight.system.commands
    correction = parse_correction(text, fight.timeline, specs, invocation.parse)
    return apply_correction(fight, invocation, correction)


def burn(fight: OpenSave, invocation: Invocation) -> Reply:
    text = correction_text(invocation.request, invocation.specs)
    correction = parse_burn(
        text, fight.timeline, fight.system.commands, invocation.parse
    )
    return apply_correction(fight, invocation, correction)


def _revisiting(invocation: Invocation, correction: Correction) -> Policy:
    if correction.reroll:
        return never_ask
    return invocation.revisiting or never_roll


def apply_correction(
    fight: OpenSave, invocation: Invocation, correction: Correction
) -> Reply:
    timeline = fight.timeline
    answering = Answering(
        fresh=Sources(policy=invocation.policy, seed=fight.seed),
        revisited=Sources(policy=_revisiting(invocation, correction), seed=fight.seed),
        drafted=invocation.drafted,
    )
    first = timeline.position_of(correction.number)
    report = CorrectionReport(fight.system, timeline, first)

    scene = fight.scene()
    old_head = fight.head

    def work_out_all() -> Iterator[Revision]:
        as_it_was = Timeline(timeline.history, head=old_head)
        return revisions(as_it_was, scene, correction, answering, to_the_end=True)

    def reported() -> Iterator[Revision]:
        for revision in revisions(timeline, scene, correction, answering):
            if revision.old is None:
                inserted = stamped(fight, revision.new, invocation.by)
                revision = revision._replace(new=inserted)
            report.take(revision)
            yield revision

    if invocation.preview:
        for _ in reported():
            pass
    else:
        what = f"the {_NOUNS[correction.kind]} entry {correction.number}"
        fight.rewrite(first, reported(), note=f"{what}, by {invocation.by}")
    return report.reply(work_out_all)
