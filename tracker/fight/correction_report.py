"""The reply to a correction: what changed for whom, and where to find the rest."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tracker.core.errors import listing
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, plural
from tracker.engine.corrections import Revision
from tracker.engine.sources import Lapse
from tracker.engine.timeline import Timeline
from tracker.fight.long_revisions import LongRevisions
from tracker.fight.reply import Reply
from tracker.fight.state_differences import change_rows, changes_between, turn_rows

_MOST_REVISIONS_KEPT = 1_000
_MOST_ENTRIES_TOLD = 3
_MOST_CHANGES_TOLD = 8
_LONGEST_HISTORY = 1_000
_TURN_FACTS = {"missed turn": "Missed a turn", "extra turn": "Had a turn too many"}


class CorrectionReport:
    """Takes in the revisions as they pass, and keeps little of a long fight's."""

    def __init__(self, system: RuleSystem[Any], timeline: Timeline, first: int) -> None:
        """Make it before the correction is written. `first` is the position."""
        self.system = system
        self.before = timeline.state(len(timeline))
        self.entries_since = len(timeline) - first + 1
        self.revisions: list[Revision] = []
        self.differing: list[int] = []  # the numbers of the later entries
        self.struck: list[int] = []
        self.returned: list[int] = []
        self._first_differing: list[Revision] = []
        self._first_struck: list[Revision] = []
        self._turn_facts = {kind: Counter[str]() for kind in _TURN_FACTS}
        self._lapses: list[Line] = []
        self._entries_seen = 0
        self._latest = self.before

    def take(self, revision: Revision) -> None:
        self._lapses += [_lapse_row(revision.new.number, x) for x in revision.lapsed]
        if revision.differs:
            self._count_turn_facts(revision)
            if self.revisions:
                self._take_later(revision)
        if len(self.revisions) < _MOST_REVISIONS_KEPT:
            self.revisions.append(revision)
        self._latest = revision.state
        if revision.old is None:
            self.entries_since += 1
        self._entries_seen += 1

    def reply(self, work_out_all: Callable[[], Iterator[Revision]]) -> Reply:
        stopped_short = self._entries_seen < self.entries_since
        after = self.before if stopped_short else self._latest
        corrected = self.revisions[0]
        changes = changes_between(self.system, self.before, after)
        whom = change_rows(changes)
        turns = [*self._past_turn_rows(after), *turn_rows(self.before, after)]
        revisions: Sequence[Revision] = self.revisions
        if len(revisions) < self.entries_since:
            revisions = LongRevisions(self.revisions, self.entries_since, work_out_all)
        entries = [*_told(corrected), *self._later_rows()]
        return Reply(
            rows=[*entries, *self._lapses, *_shortened(whom), *turns],
            entry=corrected.new.number if corrected.old is None else None,
            data={
                "changes": [change.as_json() for change in changes],
                "revised": [corrected.new.number, *self.differing],
                "struck": self.struck,
            },
            state=after,
            revisions=revisions,
            outcome=[*self._lapses, *whom, *turns],
            differing=self._first_differing,
        )

    def _take_later(self, revision: Revision) -> None:
        entry = revision.new
        self.differing.append(entry.number)
        if len(self.differing) <= _MOST_REVISIONS_KEPT:
            self._first_differing.append(revision)
        if entry.mark == "struck":
            self.struck.append(entry.number)
            if len(self.struck) <= _MOST_ENTRIES_TOLD:
                self._first_struck.append(revision)
        elif revision.old and not revision.old.counts:
            self.returned.append(entry.number)

    def _count_turn_facts(self, revision: Revision) -> None:
        earlier = revision.old.facts if revision.old else []
        for fact in revision.new.facts:
            if fact.kind in _TURN_FACTS and fact not in earlier:
                self._turn_facts[fact.kind][fact.who] += 1

    def _later_rows(self) -> list[Line]:
        if len(self.differing) <= _MOST_ENTRIES_TOLD:
            return [row for each in self._first_differing for row in _told(each)]
        rows = [row for each in self._first_struck for row in _told(each)]
        if len(self.struck) > _MOST_ENTRIES_TOLD:
            rows = [line(f"Struck as impossible: entries {_numbers(self.struck)}.")]
        if self.returned:
            rows.append(line(f"Possible again, and back: {_numbers(self.returned)}."))
        request = f"history {self.entries_since} shows them"
        if self.entries_since > _LONGEST_HISTORY:
            request = "tracker replay shows them"
        rest = f"{len(self.differing):,} later entries differ: {request}."
        return [*rows, line(Span(rest, "dim"))]

    def _past_turn_rows(self, after: State) -> list[Line]:
        """Past turns keep their combatants, so say where the table's would differ."""
        rows = []
        for kind, title in _TURN_FACTS.items():
            names = [
                f"{after.anyone(label).short_name} ({plural(times, 'time')})"
                for label, times in self._turn_facts[kind].items()
            ]
            if names:
                rows.append(line(Span(f"{title}: {listing(names)}.", "warn")))
        return rows


def _lapse_row(number: int, lapse: Lapse) -> Line:
    choice = lapse.choice
    instead = (
        "is left out" if lapse.default in ("", "0") else f"becomes {lapse.default}"
    )
    news = f"{choice.address}={choice.value} is no longer possible, and {instead}"
    return line(Span(f"Entry {number}: {news}.", "warn"))


def _shortened(rows: list[Line]) -> list[Line]:
    more = len(rows) - _MOST_CHANGES_TOLD
    if more <= 0:
        return rows
    return [*rows[:_MOST_CHANGES_TOLD], line(f"And {more} more: show lists everyone.")]


def _numbers(numbers: list[int]) -> str:
    return listing(map(str, numbers))


def _told(revision: Revision) -> list[Line]:
    entry = revision.new
    if entry.mark == "struck":
        return [line(f"Entry {entry.number} is struck: {entry.reason}.")]
    if entry.mark == "void":
        return [line(f"Entry {entry.number} is void.")]
    if revision.old is None:
        lead = "is inserted"
    elif not revision.old.counts:
        lead = "comes back"
    else:
        lead = "is now"
    first, *more = entry.rows
    return [(Span(f"Entry {entry.number} {lead}: "), *first), *more]
