"""What a fight is remembered by: who fell to whom, what broke, and what was spent."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from tracker.core.events import Fact
from tracker.core.figures import Feat
from tracker.core.sides import fled
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import plain
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter

_TOLD = frozenset({"down", "death", "broken", "spent"})  # and the game's feats


class Moment(NamedTuple):
    """A fact of the story. `who` and `by` are labels."""

    round: int
    kind: str
    who: str
    by: str
    what: str
    amount: int


class Passage(NamedTuple):
    """A line of the story."""

    lead: str  # when, or who
    text: str


class Story(NamedTuple):
    state: State  # at the end, as its readers may know it
    moments: list[Moment]
    feats: Mapping[str, Feat]

    def name(self, label: str) -> str:
        if label in self.state.order:
            return self.state.anyone(label).name
        # A stranger's save may tell of someone who was never there.
        return "someone" if label else ""

    def of_kind(self, *kinds: str) -> list[Moment]:
        return [moment for moment in self.moments if moment.kind in kinds]

    def sentence(self, moment: Moment) -> str:
        who = self.name(moment.who)
        by = self.name(moment.by)
        match moment.kind:
            case "down":
                return f"{by} dropped {who}" if by else f"{who} went down"
            case "death":
                return f"{who} died"
            case "critical":
                return f"{by} crit {who}" if by else f"A critical struck {who}"
            case "broken":
                thing = f"{who}'s {moment.what or 'armor'}"
                return f"{by} broke {thing}" if by else f"{thing} broke"
            case "spent":
                return f"{who} spent {moment.amount} {moment.what}"
            case _:
                return f"{who} {self._feat(moment.kind, moment.what)}"

    def _feat(self, kind: str, what: str) -> str:
        feat = self.feats[kind]
        return f"{feat.verb} {what or feat.unnamed}"

    def chapters(self) -> dict[str, list[Passage]]:
        """By title. One with nothing to tell is left out."""
        chapters = {
            "Who dropped whom": self._by_round("down", "death"),
            "Who fled": [
                Passage("By the end", f"{who.name} fled") for who in fled(self.state)
            ],
            "What broke": self._by_round("broken"),
            "What was spent": self._spending(),
        }
        return {title: passages for title, passages in chapters.items() if passages}

    def _by_round(self, *kinds: str) -> list[Passage]:
        passages = []
        for moment in self.of_kind(*kinds):
            when = f"Round {moment.round}" if moment.round else "Before the start"
            passages.append(Passage(when, self.sentence(moment)))
        return passages

    def _spending(self) -> list[Passage]:
        totals: dict[str, Counter[tuple[str, str]]] = {}
        for moment in self.of_kind("spent", *self.feats):
            theirs = totals.setdefault(moment.who, Counter())
            theirs[moment.kind, moment.what] += moment.amount
        passages = []
        for label, theirs in totals.items():
            things = [self._outlay(*thing, amount) for thing, amount in theirs.items()]
            passages.append(Passage(self.name(label), ", ".join(things)))
        return passages

    def _outlay(self, kind: str, what: str, amount: int) -> str:
        if kind == "spent":
            return f"{amount} {what}"
        if amount > 1:
            return f"{self._feat(kind, what)} {amount} times"
        return self._feat(kind, what)


def story_of(
    system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None = None
) -> Story:
    told = _TOLD.union(system.feats)
    state = player.state if player else timeline.state(len(timeline))
    moments = []
    for position in range(1, len(timeline) + 1):
        kinds = (fact[0] for fact in timeline.outline(position).facts)
        if told.isdisjoint(kinds):
            continue
        moments += moments_of(timeline.entry(position), told, player)
    return Story(state, moments, system.feats)


def moments_of(
    entry: Entry, kinds: Collection[str], player: PlayerFilter | None
) -> list[Moment]:
    facts = list(_worth_telling(entry, kinds))
    if player and facts:
        facts = list(_as_players_know(facts, entry, player))
    return [
        Moment(entry.round, fact.kind, fact.who, fact.by, fact.what, fact.amount)
        for fact in facts
    ]


def _worth_telling(entry: Entry, kinds: Collection[str]) -> Iterator[Fact]:
    """A death is told apart only if it comes later than the fall."""
    fallen = {fact.who for fact in entry.facts if fact.kind == "down"}
    for fact in entry.facts:
        if fact.kind in kinds and not (fact.kind == "death" and fact.who in fallen):
            yield fact


def _as_players_know(
    facts: list[Fact], entry: Entry, player: PlayerFilter
) -> Iterator[Fact]:
    """The players' story names only what their log did at the time."""
    spans = [span for sentence in player.sentences(entry) for span in sentence.spans]
    named = {span.who for span in spans}
    said = plain(spans).casefold()
    for whole in facts:
        fact = player.fact(entry, whole)
        if fact is None:
            continue
        ours = player.is_of_the_party(whole.who)
        if not ours and (fact.who not in named or fact.kind == "spent"):
            continue
        if fact.kind == "critical" and whole.by and fact.by not in named - {""}:
            continue
        # The name of a thing is anyone's text, and may give the hidden away.
        known = fact.kind == "spent" or fact.what.casefold() in said
        what = fact.what if known else ""
        yield fact.but(by=fact.by if fact.by in named else "", what=what)
