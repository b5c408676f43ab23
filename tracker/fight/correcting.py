"""The commands that change the past: undo, redo, amend, void, insert, burn, catch-up.

`undo` and `redo` only move the save's head. The others change one entry, and
`engine/corrections.py` then resolves every later entry again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from tracker.core.carrying import FOLLOWS
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.core.text import Span, line
from tracker.engine.answer_book import (
    Policy,
    Sources,
    always_ask,
    never_ask,
    never_roll,
)
from tracker.engine.corrections import Answering, Correction, Revision, Revisions
from tracker.engine.timeline import Timeline
from tracker.fight.campaign import Arrival, Campaigns, arrival, arrival_in, link_to
from tracker.fight.correction_report import CorrectionReport
from tracker.fight.drafts import Draft
from tracker.fight.reply import Reply
from tracker.fight.rows import led_rows
from tracker.language.corrections import correction_text, parse_correction
from tracker.language.words import tidy
from tracker.store.save import Save

if TYPE_CHECKING:
    from tracker.fight.fight import Fight

CATCH_UP = "catch-up"
_NOUNS = {
    "amend": "amendment of",
    "void": "voiding of",
    "insert": "insertion before",
    "burn": "burn on",
}


def move_head(fight: Fight, draft: Draft, preview: bool) -> Reply:
    """Carries out `undo` or `redo`."""
    verb = fight.spec_of(draft.request).verb
    move = fight.save.head_move(back=verb == "undo")
    if move is None:
        raise Refusal(f"there is nothing to {verb}")
    fight.args_of(draft)  # refuses any word after the verb
    by = fight.author_of(draft)
    lead = Span("Undid " if verb == "undo" else "Redid ", "strong")
    if move.is_correction:
        rows = [line(lead, move.entry.correction.removesuffix(f", by {by}"), ".")]
    else:
        rows = led_rows(move.entry, lead, f"{move.entry.number}: ")
    state = fight.timeline.state_of(move.target)
    if not preview:
        fight.save.move_head(move, by)
        fight.timeline.follow()
    return Reply(rows, state=state)


def _read(fight: Fight, request: str | Command) -> Correction:
    text = tidy(correction_text(request, fight.commands), fight.state.combatants)
    return parse_correction(text, fight.timeline, fight.system.commands, fight.parse)


def correct(fight: Fight, draft: Draft, preview: bool) -> Reply:
    """Carries out `amend`, `void`, `insert` or the GM's `burn`."""
    return apply_correction(fight, draft, _read(fight, draft.request), preview)


class UpToDate(Refusal):
    """The fight has the party that the one before it would hand over now."""


def _arrival_now(fight: Fight, old: Arrival) -> Command:
    """The fight's arrival with the party as the earlier fight now leaves it."""
    campaigns = Campaigns.around(fight)
    this = campaigns.summary(fight.path)
    earlier = campaigns.earlier(this)
    if earlier is None:
        raise Refusal(campaigns.gap(this))
    if not campaigns.is_behind(this):
        raise UpToDate(f"{fight.title} is up to date with {earlier.name}")
    with Save(earlier.path, writable=False) as save:
        log = Timeline(save.tree, one_pass=True)
        link = link_to(save, log, fight.path).but(replaces=old.link.replaces)
        new = arrival(fight.system, log.state(len(log)), link, State()).args
    was = old.entry.command.args
    combatants = [*new["combatants"], *was["combatants"][old.link.size :]]
    return Command("import", was | {"combatants": combatants, FOLLOWS: new[FOLLOWS]})


def catch_up(fight: Fight, draft: Draft, preview: bool) -> Reply:
    """Amends the party's arrival. The words after the verb are those of `amend`."""
    old = arrival_in(fight.timeline)
    if old is None:
        raise Refusal(f"{fight.title} follows no other fight")
    correction = Correction("amend", old.entry.number)
    if changes := fight.args_of(draft).get("changes"):
        correction = _read(fight, f"amend {old.entry.number} {changes}")
    correction = replace(correction, command=_arrival_now(fight, old))
    return apply_correction(fight, draft, correction, preview, "the catching up")


def apply_correction(
    fight: Fight, draft: Draft, correction: Correction, preview: bool, what: str = ""
) -> Reply:
    timeline = fight.timeline
    answering = Answering(
        fresh=Sources(policy=draft.policy(fight.usual_rolling), seed=fight.seed),
        revisited=Sources(policy=_later_policy(draft, correction), seed=fight.seed),
        drafted=draft.answers,
    )
    first = timeline.position_of(correction.number)
    report = CorrectionReport(fight.system, timeline, first)
    scene = fight.scene()

    def reported() -> Iterator[Revision]:
        for revision in Revisions(timeline, scene, correction, answering):
            if revision.old is None:
                revision = revision._replace(new=fight.stamped(revision.new, draft))
            report.take(revision)
            yield revision

    if preview:
        for _ in reported():
            pass
    else:
        what = what or f"the {_NOUNS[correction.kind]} entry {correction.number}"
        note = f"{what}, by {fight.author_of(draft)}"
        fight.save.rewrite(timeline.nodes, first, reported(), note)
        timeline.follow()
    return report.reply()


def _later_policy(draft: Draft, correction: Correction) -> Policy:
    """What to do when a later entry now needs a roll that it never had.

    The GM's screen asks. A program is refused, unless it has said `reroll`.
    """
    if correction.reroll or draft.player or draft.rolling == "auto":
        return never_ask
    return never_roll if draft.rolling == "unattended" else always_ask
