"""The recap of a fight: each combatant's figures, and the story of what happened.

Both are worked out from the facts in the log. The Markdown export, the web page and the
Summary dialog all lay out the same `Recap`.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from tracker.core.events import Fact
from tracker.core.figures import Feat, Figure, figures_in_json
from tracker.core.sides import fled, outcome, sides_in
from tracker.core.state import PARTY, Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import plain, plural
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.players.filter import PlayerFilter

_TOLD = frozenset({"down", "death", "broken", "spent"})  # and the game's feats
_DONE = {"attacks": "attack", "hits": "hit", "dealt": "damage"}  # kinds, by JSON key
_TAKEN = Figure("damage", "taken", "Taken")


class Moment(NamedTuple):
    """A fact that the story tells, with its round. `who` and `by` are labels."""

    round: int
    kind: str
    who: str
    by: str
    what: str
    amount: int


class Passage(NamedTuple):
    """A line of the story, such as ("Round 2", "Meg dropped Rat 1")."""

    lead: str  # when, or who
    text: str


class Story(NamedTuple):
    """Who fell to whom, who fled, what broke and what was spent."""

    state: State  # at the end, as its readers may know it
    moments: list[Moment]
    feats: Mapping[str, Feat]

    def name(self, label: str) -> str:
        if label in self.state.order:
            return self.state.anyone(label).name
        # A save from elsewhere may hold a fact about a label that never existed.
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
        """The passages under each title. Empty chapters are left out."""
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


def moments_of(
    entry: Entry, kinds: Collection[str], player: PlayerFilter | None
) -> list[Moment]:
    """The entry's facts of these kinds. With `player`, only what players know."""
    # A death in the same entry as the fall is not told apart.
    fallen = {fact.who for fact in entry.facts if fact.kind == "down"}
    facts = [
        fact
        for fact in entry.facts
        if fact.kind in kinds and not (fact.kind == "death" and fact.who in fallen)
    ]
    if player and facts:
        facts = list(_as_players_know(facts, entry, player))
    return [
        Moment(entry.round, fact.kind, fact.who, fact.by, fact.what, fact.amount)
        for fact in facts
    ]


def _as_players_know(
    facts: list[Fact], entry: Entry, player: PlayerFilter
) -> Iterator[Fact]:
    """Filters facts so that they name only what the players' log named then."""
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
        # An item's name is free text, and could give a hidden combatant away.
        known = fact.kind == "spent" or fact.what.casefold() in said
        what = fact.what if known else ""
        yield fact._replace(by=fact.by if fact.by in named else "", what=what)


class Score(NamedTuple):
    """One combatant's figures, and their condition at the end, such as "fled"."""

    who: Combatant
    condition: str
    figures: dict[str, int | None]  # by JSON key; None where the players may not know

    @property
    def survived(self) -> bool:
        return not self.who.beyond_reach


class Recap(NamedTuple):
    rounds: int
    outcome: str
    scores: list[Score]  # grouped by side
    story: Story
    columns: dict[str, str]  # headings, by JSON key

    @property
    def length(self) -> str:
        """The length of the fight in words, such as "3 rounds"."""
        return plural(self.rounds, "round")

    @property
    def headings(self) -> list[str]:
        return list(self.columns.values())

    @property
    def footnote(self) -> str:
        counted = "Dealt and taken count" if "dealt" in self.columns else "Taken counts"
        return f"{counted} each blow in full, overkill included."

    def scores_by_side(self) -> dict[str, list[Score]]:
        sides = groupby(self.scores, lambda score: score.who.side)
        return {side: list(scores) for side, scores in sides}

    def cells(self, score: Score) -> list[str]:
        """The text under each of `headings`. A secret figure is empty."""
        return [_cell(score, key) for key in self.columns]


def _cell(score: Score, key: str) -> str:
    figure = score.figures[key]
    if figure is None:
        return ""
    return f"{figure}/{score.figures['attacks']}" if key == "hits" else str(figure)


def recap_of(
    system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None = None
) -> Recap:
    """The GM's recap or, with `player`, the players'."""
    state = player.state if player else timeline.state(len(timeline))
    story = Story(state, [], system.feats)
    told = _TOLD.union(system.feats)
    done = Counter[tuple[str, str]]()  # the amounts of facts, by kind and label
    suffered = Counter[tuple[str, str]]()
    for position in range(1, len(timeline) + 1):
        facts = timeline.outline(position).facts
        if any(fact[0] in told for fact in facts):
            story.moments.extend(moments_of(timeline.entry(position), told, player))
        for kind, who, by, amount in facts:
            if player:
                who, by = (player.called(x, position) for x in (who, by))
            if who:
                done[kind, by] += amount
                suffered[kind, who] += amount
    drops = Counter(fall.by for fall in story.of_kind("down"))

    def score(who: Combatant) -> Score:
        figures: dict[str, int | None] = {
            key: done[kind, who.label] for key, kind in _DONE.items()
        }
        for figure in (_TAKEN, *figures_in_json(system.figures)):
            figures[figure.key] = suffered[figure.kind, who.label]
        secret = player is not None and who.side != PARTY
        if secret:
            figures = dict.fromkeys(figures)
        elif player:
            figures["dealt"] = None  # the total would reveal the foes' hit points
        figures["dropped"] = drops[who.label]
        return Score(who, _condition(system, state, who, secret), figures)

    columns = {
        "hits": "Hits",
        "dealt": "Dealt",
        **{figure.key: figure.heading for figure in (_TAKEN, *system.figures)},
        "dropped": "Dropped",
    }
    if player:
        del columns["dealt"]
    scores = list(map(score, _fighters_by_side(state)))
    return Recap(state.round, outcome(state), scores, story, columns)


def _fighters_by_side(state: State) -> list[Combatant]:
    """Everyone who ever fought, even if since removed, sorted by side."""
    everyone = [state.anyone(label) for label in state.order]
    fighters = [who for who in everyone if not who.marker]
    sides = sides_in(fighters)
    return sorted(fighters, key=lambda who: sides.index(who.side))


def _condition(
    system: RuleSystem[Any], state: State, who: Combatant, secret: bool
) -> str:
    if who.status != "ok":
        return system.health_words(who.sheet) if secret else who.status
    if who.has_fled:
        return "fled"
    if who.label in state.removed:
        return "left"
    return system.health_words(who.sheet) if secret else system.headline(who.sheet)
