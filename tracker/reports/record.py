"""A campaign's record: its fights, and what became of each character across them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.errors import Refusal
from tracker.core.sides import outcome
from tracker.core.state import PARTY, Combatant, State
from tracker.core.system import RuleSystem
from tracker.engine.timeline import Timeline
from tracker.fight.campaign import (
    Campaigns,
    Summary,
    arrival_in,
    behind_words,
    preparations,
)
from tracker.fight.players.filter import PlayerFilter
from tracker.reports.escaping import as_markdown
from tracker.reports.export import markdown_grid
from tracker.reports.recap import Recap, Score, recap_of
from tracker.store.records import UNREADABLE
from tracker.store.save import Save

_READINGS = 48  # for the chart, shared among the fights
_BLOWS = {"attack", "damage", "down"}
_HAPPENINGS = {  # the facts that the record tells, each with its kind there
    "down": "fell",
    "death": "died",
    "level": "level",
    "armor": "armor_lost",
}
_WORDS = {
    "fell": "fell",
    "died": "died",
    "level": "reached level {}",
    "armor_lost": "lost {} armor",
    "armor_gained": "gained {} armor",
}


class Happening(NamedTuple):
    """Something that befell a character, such as ("ambush", "round 2", "fell", 1)."""

    fight: str
    when: str  # "before the fight", "round 2", "during the fight" or "afterwards"
    kind: str  # a key of `_WORDS`
    amount: int  # the new level, or how much armor


class Reading(NamedTuple):
    """A character's health and armor at one point."""

    health: int
    full_health: int
    armor: int


@dataclass
class Character:
    """One of the party across the campaign. `score` has the sums of their figures."""

    score: Score
    fights: int = 0  # of those that have started
    happenings: list[Happening] = field(default_factory=list)
    # By the fight's place in the record. None is a point at which they were not there.
    readings: dict[int, list[Reading | None]] = field(default_factory=dict)

    @property
    def who(self) -> Combatant:
        return self.score.who

    def story(self) -> dict[str, str]:
        """By fight, such as "lost 2 armor, fell (round 3)"."""
        amounts: dict[str, Counter[tuple[str, str]]] = {}
        for fight, when, kind, amount in self.happenings:
            # Steps of armor add up over a fight, and the rest are told one by one.
            after = "" if kind.startswith("armor") else f" ({when})"
            if kind == "level":
                amounts.setdefault(fight, Counter())[kind, after] = amount
            else:
                amounts.setdefault(fight, Counter())[kind, after] += amount
        return {
            fight: ", ".join(
                _WORDS[kind].format(amount) + after
                for (kind, after), amount in told.items()
            )
            for fight, told in amounts.items()
        }


class _Log:
    """One fight's log as the GM knows it, or as the players do."""

    def __init__(self, name: str, save: Save, for_players: bool, points: int) -> None:
        """Reads the facts, the recap, and the party at `points` places to chart."""
        self.name = name
        self.system: RuleSystem[Any] = save.system
        self.timeline = timeline = Timeline(save.tree, one_pass=True)
        self.player = PlayerFilter(self.system, timeline) if for_players else None
        self.end = len(timeline)
        self.start = len(preparations(timeline))
        arrival = arrival_in(timeline)
        self.arrival = (
            timeline.position_of(arrival.entry.number) if arrival else self.start
        )
        self.last_blow = self.start
        self.facts: dict[str, list[tuple[int, str, int]]] = {}
        for position in range(1, self.end + 1):
            for kind, who, _, amount in timeline.outline(position).facts:
                if kind in _BLOWS:
                    self.last_blow = max(self.last_blow, position)
                if kind in _HAPPENINGS:
                    label = self.player.called(who, position) if self.player else who
                    self.facts.setdefault(label, []).append((position, kind, amount))
        length = self.end - self.arrival
        self.places = [
            self.arrival + length * point // max(1, points - 1)
            for point in range(points - 1)
        ] + [self.end]
        self.phases = (self.arrival, self.start, self.last_blow, self.end)
        self.states: dict[int, State] = {}  # only at the phases, since states are big
        self.readings: dict[int, dict[str, Reading]] = {}
        for position in sorted({*self.places, *self.phases}):
            state = self.state(position)
            party = (who for who in state.combatants.values() if who.side == PARTY)
            self.readings[position] = {who.label: self._reading(who) for who in party}
            if position in self.phases:
                self.states[position] = state
        self.recap = recap_of(self.system, self.timeline, self.player)
        self.is_over = outcome(self.states[self.last_blow]) != "Undecided"

    def state(self, position: int) -> State:
        if self.player:
            return self.player.at(position).state
        return self.timeline.state(position).with_reinforcements()

    def _reading(self, who: Combatant) -> Reading:
        left, full = who.sheet.health
        return Reading(max(0, left), full, self.system.armor_left(who.sheet))

    def _when(self, position: int) -> str:
        if position <= self.start:
            return "before the fight"
        if position > self.last_blow and self.is_over:
            return "afterwards"
        return f"round {self.timeline.outline(position).round}"

    def party(self) -> Iterator[Score]:
        """The party, without the stand-ins and others who left before the start."""
        present = self.states[self.end].combatants
        gone = self.states[self.start].removed
        for score in self.recap.scores:
            who = score.who
            never_came = who.arrives or who.label in gone
            if who.side == PARTY and (who.label in present or not never_came):
                yield score

    def happenings(self, label: str) -> list[Happening]:
        """The character's facts, and the changes of armor that no blow explains."""
        facts = self.facts.get(label, [])
        found = [
            (at, Happening(self.name, self._when(at), _HAPPENINGS[kind], amount))
            for at, kind, amount in facts
        ]
        for first, last in pairwise(self.phases):
            before = self.readings[first].get(label)
            after = self.readings[last].get(label)
            if not (before and after):
                continue
            worn = (
                n for at, kind, n in facts if kind == "armor" and first < at <= last
            )
            if change := after.armor - before.armor + sum(worn):
                kind = "armor_gained" if change > 0 else "armor_lost"
                when = self._when(last)
                when = "during the fight" if when.startswith("round") else when
                found.append((last, Happening(self.name, when, kind, abs(change))))
        return [happening for _, happening in sorted(found, key=lambda x: x[0])]


class Chapter(NamedTuple):
    """One fight of the record."""

    summary: Summary
    result: str  # such as "the party won, 3 rounds"
    behind: bool


@dataclass
class Record:
    fights: list[Chapter] = field(default_factory=list)
    party: list[Character] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what is missing or behind
    recap: Recap | None = None  # of the last fight, for the columns of the figures

    @property
    def title(self) -> str:
        first = f" from {self.fights[0].summary.name}" if self.fights else ""
        return f"The campaign{first}"

    def grid(self) -> list[list[str]]:
        """The headings, and then a row of figures for each character."""
        if not (self.recap and self.party):
            return []
        rows = [["Who", "Now", "Fights", *self.recap.headings]]
        for each in self.party:
            lead = (each.who.name, each.score.condition, str(each.fights))
            rows.append([*lead, *self.recap.cells(each.score)])
        return rows

    def _earlier_self(self, who: Combatant, free: list[Character]) -> Character | None:
        """Who this was in the earlier fights. A label tells namesakes apart."""
        namesakes = [x for x in free if x.who.name.casefold() == who.name.casefold()]
        same = (each for each in namesakes if each.who.label == who.label)
        living = (each for each in namesakes if each.who.status != "dead")
        return next(same, None) or next(living, None)

    def _add_party(self, log: _Log) -> None:
        free = self.party.copy()
        for score in log.party():
            label = score.who.label
            on_arrival = log.states[log.arrival].combatants.get(label, score.who)
            character = self._earlier_self(on_arrival, free)
            if character:
                free.remove(character)
                so_far = character.score.figures
                sums = {
                    key: None if figure is None else figure + (so_far[key] or 0)
                    for key, figure in score.figures.items()
                }
                character.score = score._replace(figures=sums)
            else:
                character = Character(score)
                self.party.append(character)
            character.fights += bool(log.recap.rounds)
            character.happenings += log.happenings(label)
            character.readings[len(self.fights)] = [
                log.readings[place].get(label) for place in log.places
            ]

    def add(self, fight: Summary, log: _Log, behind: bool) -> None:
        self._add_party(log)
        self.recap = recap = log.recap
        result = fight.progress
        if log.player:  # the players' outcome knows no hidden foe
            result = recap.outcome[:1].lower() + recap.outcome[1:]
        if log.player or fight.stage == "over":
            result += f", {recap.length}"
        self.fights.append(Chapter(fight, result, behind))


def record_of(path: Path, folder: Path, *, for_players: bool = False) -> Record:
    """The record of the line that leads to the fight at `path`, and on from it.

    The players' record has no prepared fight, and only what each log told them.
    """
    campaigns = Campaigns(path.parent, folder)
    asked = campaigns.summary(path)
    if asked.problem:
        raise Refusal(f"{asked.name} {asked.problem}")
    line = campaigns.line(asked)
    record = Record()
    points = max(1, _READINGS // len(line))
    gaps = [campaigns.gap(line[0])]
    for fight in line:
        if for_players and fight.stage == "prepared":
            continue
        try:
            with Save(fight.path, writable=False) as save:
                log = _Log(fight.name, save, for_players, points)
                record.add(fight, log, campaigns.is_behind(fight))
        except (Refusal, *UNREADABLE):
            gaps.append(
                f"{fight.name} is left out: tracker verify says what is damaged"
            )
    if for_players:
        record.notes = ["A fight is missing from this record."] * any(gaps)
        return record
    record.notes = [f"{gap}." for gap in gaps if gap]
    if behind := [each.summary.name for each in record.fights if each.behind]:
        record.notes.append(f"The party has changed, so {behind_words(behind)}.")
    return record


def record_json(record: Record) -> dict[str, Any]:
    return {
        "fights": [
            {
                "name": each.summary.name,
                **each.summary.model_dump(include={"stage", "outcome", "round"}),
                "behind": each.behind,
            }
            for each in record.fights
        ],
        "party": [
            {
                "label": each.who.label,
                "name": each.who.name,
                "status": each.who.status,
                "fights": each.fights,
                **each.score.figures,
                "history": [happening._asdict() for happening in each.happenings],
            }
            for each in record.party
        ],
        "notes": record.notes,
    }


def record_markdown(record: Record) -> list[str]:
    """The record as lines of Markdown."""
    rows = [f"# {as_markdown(record.title)}", ""]
    rows += [
        f"{number}. {as_markdown(f'{each.summary.name}: {each.result}')}"
        for number, each in enumerate(record.fights, 1)
    ] or ["No fight has started."]
    for note in record.notes:
        rows += ["", as_markdown(note)]
    if grid := record.grid():
        rows += ["", "## The party", "", *markdown_grid(grid)]
    for each in record.party:
        if story := each.story():
            rows += ["", f"## {as_markdown(each.who.name)}", ""]
            rows += [f"- {as_markdown(f'{x}: {told}')}" for x, told in story.items()]
    return rows
