"""The reply to a correction: which entries now read differently, and who changed.

For example: "Entry 2 is now: ...", "33 later entries differ" and "Meg: HP 56/90 → HP
52/90." The report is for the GM, and may hold any secret.
"""

from collections import Counter
from typing import Any, NamedTuple

from tracker.core.commands import Param
from tracker.core.errors import listing
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, joined, line, plain, plural
from tracker.core.turns import waiting
from tracker.engine.answer_book import Lapse
from tracker.engine.corrections import Revision
from tracker.engine.timeline import Timeline
from tracker.fight.reply import Reply
from tracker.fight.rows import condition_tags, led_rows
from tracker.language.parser import as_typed

_NOTHING = "none"
_MOST_REVISIONS_KEPT = 1_000
_MOST_ENTRIES_TOLD = 3
_MOST_CHANGES_TOLD = 8
_LONGEST_HISTORY = 1_000
_TURN_FACTS = {"missed turn": "Missed a turn", "extra turn": "Had a turn too many"}


class CorrectionReport:
    """Builds the reply from the revisions, one at a time.

    Each revision holds a whole state, so only the first thousand are kept.
    """

    def __init__(self, system: RuleSystem[Any], timeline: Timeline, first: int) -> None:
        """Reads the log before the correction of the entry at position `first`."""
        self.system = system
        self.before = timeline.state(len(timeline))
        self.entries_since = self._entries_left = len(timeline) - first + 1
        self.revisions: list[Revision] = []
        self.differing: list[int] = []  # the numbers of the later entries
        self.struck: list[int] = []
        self.returned: list[int] = []
        self._first_differing: list[Revision] = []
        self._first_struck: list[Revision] = []
        self._turn_facts = {kind: Counter[str]() for kind in _TURN_FACTS}
        self._lapses: list[Line] = []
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
        else:
            self._entries_left -= 1

    def reply(self) -> Reply:
        # The revisions end early once the later states are as they were.
        after = self.before if self._entries_left else self._latest
        corrected = self.revisions[0]
        changes = _changes_between(self.system, self.before, after)
        whom = _change_rows(changes)
        turns = [*self._past_turn_rows(after), *_turn_rows(self.before, after)]
        entries = [*_told(corrected), *self._later_rows()]
        return Reply(
            rows=[*entries, *self._lapses, *_shortened(whom), *turns],
            entry=corrected.new.number if corrected.old is None else None,
            data={
                "changes": [_change_json(*change) for change in changes],
                "revised": [corrected.new.number, *self.differing],
                "struck": self.struck,
            },
            state=after,
            revisions=self.revisions,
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
        """Says who has now missed a turn, or had one too many. Past turns stand."""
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
    return led_rows(entry, f"Entry {entry.number} {lead}: ")


# What differs between two states, in the GM's words


class Difference(NamedTuple):
    """One thing that changed, such as `Difference("luck", "4", "9")`."""

    what: str  # empty where the values speak for themselves
    was: str
    now: str

    @property
    def spans(self) -> Line:
        what = f"{self.what} " if self.what else ""
        return line(what, Span(self.was, "dim"), " → ", Span(self.now, "strong"))


Changes = list[tuple[Combatant, tuple[Difference, ...]]]


def _changes_between(system: RuleSystem[Any], before: State, after: State) -> Changes:
    """Each combatant who ends up differently, with all that differs."""
    changes: Changes = []
    before, after = before.with_reinforcements(), after.with_reinforcements()
    for label in dict.fromkeys((*after.order, *before.order)):
        old = before.combatants.get(label)
        new = after.combatants.get(label)
        if old and new and old != new:
            changes.append((new, _differences(system, before, after, label)))
        elif old and not new:
            changes.append((old, (Difference("", "in the fight", "not in it"),)))
        elif new and not old:
            changes.append((new, (Difference("", "not in the fight", "in it"),)))
    return [(who, differences) for who, differences in changes if differences]


def _change_json(who: Combatant, differences: tuple[Difference, ...]) -> dict[str, Any]:
    listed = [difference._asdict() for difference in differences]
    return {"label": who.label, "name": who.name, "differences": listed}


def _change_rows(changes: Changes) -> list[Line]:
    """A row for each change. Combatants who changed alike share one."""
    alike: dict[tuple[Difference, ...], list[Combatant]] = {}
    for who, differences in changes:
        alike.setdefault(differences, []).append(who)
    rows = []
    for differences, combatants in alike.items():
        names = listing(who.short_name for who in combatants)
        spans = joined((each.spans for each in differences), ", ")
        rows.append(line(Span(names, combatants[0].ink), ": ", *spans, "."))
    return rows


def _turn_rows(before: State, after: State) -> list[Line]:
    """Warnings about whose turn it now is, and whose is still to come."""
    sentences = []
    if _turn_words(before) != _turn_words(after):
        sentences.append(f"Turn: {_turn_words(before)} → {_turn_words(after)}.")
    late_before = _overdue(before)
    late = [name for name in _overdue(after) if name not in late_before]
    if late:
        sentences.append(f"Still to act this round, out of order: {listing(late)}.")
    active = after.combatants.get(after.active or "")
    was_active = before.combatants.get(after.active or "")
    if active and active.status != "ok" and was_active and was_active.status == "ok":
        sentences.append(
            f"{active.short_name} is up but {active.status}: next passes the turn on."
        )
    return [line(Span(sentence, "warn")) for sentence in sentences]


def _turn_words(state: State) -> str:
    if not state.round:
        return "not started"
    name = state.combatants[state.active].short_name if state.active else "nobody"
    return f"{name} in round {state.round}"


def _overdue(state: State) -> list[str]:
    """The names of combatants above the active one who have yet to act."""
    if not state.active:
        return []
    above = set(state.order[: state.order.index(state.active)]) - state.early
    late = [state.combatants.get(label) for label in waiting(state) if label in above]
    return [who.short_name for who in late if who and who.status == "ok"]


def _differences(
    system: RuleSystem[Any], before: State, after: State, label: str
) -> tuple[Difference, ...]:
    old = before.combatants[label]
    new = after.combatants[label]
    found = []
    was = _own_aspects(before, old)
    now = _own_aspects(after, new)
    if not (old.marker or new.marker):
        headlines = (system.headline(old.sheet), system.headline(new.sheet))
        found += [Difference("", *headlines), Difference("", old.status, new.status)]
        fields = _fields_beside_health(system, old, new)
        was |= _sheet_aspects(system, old, fields)
        now |= _sheet_aspects(system, new, fields)
        # The list shows less of someone who is down, which is not a change to report.
        if old.status == new.status == "ok":
            was |= _listed_aspects(system, before, old)
            now |= _listed_aspects(system, after, new)
    for what in was | now:
        values = (was.get(what) or _NOTHING, now.get(what) or _NOTHING)
        found.append(Difference(what, *values))
    return tuple(each for each in found if each.was != each.now)


def _fields_beside_health(
    system: RuleSystem[Any], old: Combatant, new: Combatant
) -> list[Param]:
    """The sheet's fields, less those that the headline already tells of.

    A field counts as health if it is the first to move exactly as the health left, the
    full health or the damage did.
    """
    old_left, old_full = old.sheet.health
    new_left, new_full = new.sheet.health
    in_headline: list[tuple[object, object]] = [
        (old_left, new_left),
        (old_full, new_full),
        (old_full - old_left, new_full - new_left),
    ]
    was = system.form_values(old.sheet)
    now = system.form_values(new.sheet)
    fields = []
    for param in system.fields:
        values = (was.get(param.name), now.get(param.name))
        if values in in_headline:
            in_headline.remove(values)
        else:
            fields.append(param)
    return fields


def _own_aspects(state: State, who: Combatant) -> dict[str, str]:
    """What a combatant has in every game, such as side and conditions, by name."""
    return {
        "name": who.name,
        "side": who.side,
        "initiative": as_typed(who.initiative),
        "hidden": as_typed(who.hidden),
        "arrives": f"round {who.arrives}" if who.arrives else "here",
        "conditions": " and ".join(tag.text for tag in condition_tags(state, who)),
        "notes": str(len(who.notes)),
        **{counter.name: str(counter.value) for counter in who.counters},
    }


def _sheet_aspects(
    system: RuleSystem[Any], who: Combatant, fields: list[Param]
) -> dict[str, str]:
    values = system.form_values(who.sheet)
    aspects = {
        param.label or param.name.replace("_", " "): as_typed(values[param.name])
        for param in fields
        if param.name in values
    }
    for thing in system.gear(who):
        described = plain(thing.row).replace(thing.name, "", 1)
        aspects[thing.name] = " ".join(described.split()) or "held"
    aspects["pack"] = " and ".join(thing.name for thing in who.sheet.packed)
    return aspects


def _listed_aspects(
    system: RuleSystem[Any], state: State, who: Combatant
) -> dict[str, str]:
    cells = zip(system.columns[1:], system.row_cells(state, who)[1:], strict=False)
    aspects = {column.title: plain(cell).strip() for column, cell in cells}
    aspects["marked"] = " and ".join(tag.text for tag in system.tags(state, who.sheet))
    return aspects
