"""Carrying a party from one save into another, and catching later fights up.

Each step writes one entry or one correction to one save. So if the program is killed,
every save is whole, and the fights that it did not reach are simply still behind.
"""

from collections.abc import Iterator
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from tracker.core.carrying import FOLLOWS
from tracker.core.commands import Command
from tracker.core.errors import Refusal, listing
from tracker.core.events import RollingSet, RuleSet
from tracker.core.state import State
from tracker.engine.answer_book import Pending
from tracker.engine.corrections import NeedsRoll
from tracker.fight.campaign import (
    Campaigns,
    Summary,
    arrival,
    arrival_in,
    behind_words,
    is_arrival,
    link_to,
    preparations,
    survivors,
)
from tracker.fight.correcting import CATCH_UP, UpToDate
from tracker.fight.drafts import THE_GM, Draft, RollingMode
from tracker.fight.fight import Fight
from tracker.fight.reply import Reply
from tracker.files.settings import load_settings


def open_questions(
    fight: Fight, advice: str = "Answer there, and then catch up."
) -> list[str]:
    """A sentence that names the fight's unfinished commands, if it has any."""
    shared = [each for each in fight.shared_drafts.load() if not fight.finished(each)]
    named = [
        f'"{draft.words}" waits for {(draft.shared and draft.asked_of) or THE_GM}'
        for draft in (*shared, *fight.unfinished())
    ]
    if not named:
        return []
    return [f"Still open in {fight.title}: {listing(named, len(named))}. {advice}"]


def arrival_from(earlier: Fight, game: str, into: Path, own: State) -> Command:
    """The command that brings a fight's party into the save `into`, of that `game`."""
    if earlier.system.name != game:
        raise Refusal(
            f"{earlier.path} is a fight of {earlier.system.title}, and {into.stem} is "
            f"one of {game}: a party cannot change games"
        )
    if not survivors(earlier.system, earlier.state):
        raise Refusal(
            f"nobody of the party is left in {earlier.path}: "
            "start a new fight without it"
        )
    link = link_to(earlier.save, earlier.timeline, into)
    return arrival(earlier.system, earlier.state, link, own)


def own_habits(fight: Fight) -> State:
    """A state with only the house rules and rolling habits that the fight itself set.

    Those from the settings, or from a party that was carried in before, give way.
    """
    usual = load_settings().house_rules(fight.system)
    rules = fight.save.header.rules.items() - usual.items()
    own = State(rules=dict(rules))
    for entry in map(fight.timeline.entry, preparations(fight.timeline)):
        for event in () if is_arrival(entry.command) else entry.events:
            if isinstance(event, RuleSet | RollingSet):
                own = event.apply(own)
    return own


def carry(earlier: Fight, fight: Fight) -> Reply:
    """Walks the party of `earlier` into the prepared `fight`, as one entry."""
    campaigns = Campaigns()
    line_so_far = campaigns.leading_to(campaigns.summary(earlier.path))
    if any(fight.path.samefile(each.path) for each in line_so_far):
        raise Refusal(
            f"the party of {earlier.title} has been through {fight.title}: "
            "a campaign cannot go in a circle"
        )
    with fight.locked():
        game = fight.system.name
        command = arrival_from(earlier, game, fight.path, own_habits(fight))
        if fight.state.round:
            raise Refusal(
                f"{fight.title} has started: a party walks only into a prepared fight"
            )
        before = arrival_in(fight.timeline)
        if before and before.link.identity == earlier.identity:
            command.args[FOLLOWS]["replaces"] = list(before.labels)
        return fight.do(command)


def behind_notes(
    fight: Fight, folder: Path, *, earlier: bool = True, later: bool = True
) -> list[str]:
    """Says which fights are behind: `earlier` ones up to this, and `later` ones."""
    campaigns = Campaigns.around(fight, folder)
    behind = campaigns.behind_up_to(fight.path) if earlier else []
    behind += campaigns.behind_after(fight) if later else []
    if behind:
        mend = f"tracker catch-up {quote(behind[0].name)}"
        words = behind_words([each.name for each in behind])
        return [f"The party has changed, so {words}: {mend} mends that."]
    gap = earlier and campaigns.gap(campaigns.summary(fight.path))
    return [f"{gap}."] if gap else []


class Progress(NamedTuple):
    """What came of catching up one fight: a `reply`, or the `obstacle` in words."""

    fight: Summary
    reply: Reply | None = None
    obstacle: str = ""
    asks: bool = False  # the obstacle is a roll or choice that the fight never had


def _catch_up_one(summary: Summary, rolling: RollingMode) -> Progress | None:
    try:
        with Fight(summary.path) as fight:
            stop = fight.run(Draft(request=CATCH_UP, rolling=rolling))
    except UpToDate:
        return None
    except Refusal as refusal:
        asks = isinstance(refusal, NeedsRoll)
        return Progress(summary, obstacle=refusal.cause, asks=asks)
    if isinstance(stop, Pending):
        needs = f"entry {stop.entry} now needs {stop.ask.what}"
        return Progress(summary, obstacle=needs, asks=True)
    return Progress(summary, stop)


def catch_up(
    campaigns: Campaigns, first: Summary, rolling: RollingMode
) -> Iterator[Progress]:
    """Catches up `first` and every later fight, and tells of each that was behind.

    A fight that cannot be caught up stops its own branch, and no other.
    """
    stopped: set[Path] = set()
    for fight in list(campaigns.onward(first)):
        earlier = campaigns.earlier(fight)
        if earlier is None:
            continue
        if earlier.path in stopped:
            stopped.add(fight.path)
        elif fight.problem and campaigns.has_whole_copy(fight):
            continue
        elif progress := _catch_up_one(fight, rolling):
            if progress.obstacle:
                stopped.add(fight.path)
            yield progress
