"""`amend`, `void`, `insert` and `burn`: an entry changes, and all that follows it."""

from tracker.core.text import Line, Span, line
from tracker.engine.answers import Policy, Sources, never_ask, never_roll
from tracker.engine.corrections import Answering, Correction, Revision, revise
from tracker.fight.open_save import OpenSave
from tracker.fight.order import Order
from tracker.fight.playing import stamped
from tracker.fight.reply import Reply
from tracker.language.corrections import correction_text, parse_burn, parse_correction

_NOUNS = {
    "amend": "amendment of",
    "void": "voiding of",
    "insert": "insertion before",
    "burn": "burn on",
}


def correct(fight: OpenSave, order: Order) -> Reply:
    text = correction_text(order.request, order.specs)
    specs = fight.system.commands
    correction = parse_correction(text, fight.timeline, specs, order.parse)
    return apply_correction(fight, order, correction)


def burn(fight: OpenSave, order: Order) -> Reply:
    text = correction_text(order.request, order.specs)
    correction = parse_burn(text, fight.timeline, fight.system.commands, order.parse)
    return apply_correction(fight, order, correction)


def _revisiting(order: Order, correction: Correction) -> Policy:
    if correction.reroll:
        return never_ask
    return order.revisiting or never_roll


def apply_correction(fight: OpenSave, order: Order, correction: Correction) -> Reply:
    timeline = fight.timeline
    answering = Answering(
        fresh=Sources(policy=order.policy, seed=fight.seed),
        revisited=Sources(policy=_revisiting(order, correction), seed=fight.seed),
        drafted=order.drafted,
    )
    revisions = revise(timeline, fight.scene(), correction, answering)
    number = None
    if correction.kind == "insert":
        inserted = stamped(fight, revisions[0].new, order.by)
        revisions[0] = revisions[0]._replace(new=inserted)
        number = inserted.number
    what = f"the {_NOUNS[correction.kind]} entry {correction.number}, by {order.by}"
    last = revisions[-1]
    if not order.preview:
        fight.rewrite(timeline.position_of(correction.number), revisions, what)
    return Reply(_report(revisions), number, state=last.state, revisions=revisions)


def _report(revisions: list[Revision]) -> list[Line]:
    corrected, *later = revisions
    changed = [corrected, *(revision for revision in later if revision.differs)]
    return [row for revision in changed for row in _told(revision)]


def _told(revision: Revision) -> list[Line]:
    entry = revision.new
    if entry.mark == "struck":
        return [line(f"Entry {entry.number} is struck: {entry.reason}.")]
    if entry.mark == "void":
        return [line(f"Entry {entry.number} is void.")]
    if revision.old is None:
        lead = "is inserted"
    elif revision.old.counts:
        lead = "is now"
    else:
        lead = "comes back"
    first, *more = entry.rows
    return [(Span(f"Entry {entry.number} {lead}: "), *first), *more]
