"""`amend`, `void`, `insert` and `burn`: an entry changes, and all that follows it."""

from collections.abc import Iterator

from tracker.engine.answers import Policy, Sources, never_ask, never_roll
from tracker.engine.corrections import Answering, Correction, Revision, revisions
from tracker.engine.timeline import Timeline
from tracker.fight.correction_report import CorrectionReport
from tracker.fight.invocation import Invocation
from tracker.fight.new_entry import stamped
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply
from tracker.language.corrections import correction_text, parse_burn, parse_correction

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
