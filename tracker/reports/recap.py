"""The figures of a fight, counted from its facts."""

from collections import Counter
from typing import Any, NamedTuple

from tracker.core.state import SIDES, Combatant
from tracker.core.system import RuleSystem
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.rows import winner

FIGURES = ("attacks", "hits", "dealt", "taken", "soaked", "armor_lost", "dropped")
HEADINGS = ("Hits", "Dealt", "Taken", "Soaked", "Armor lost", "Dropped")
OVERKILL = "Dealt and taken count each blow in full, overkill included."
_DONE = {"attack": "attacks", "hit": "hits", "damage": "dealt", "down": "dropped"}
_SUFFERED = {"damage": "taken", "soak": "soaked", "armor": "armor_lost"}


class Score(NamedTuple):
    """A figure is None where the players may not know it."""

    who: Combatant
    condition: str
    figures: dict[str, int | None]
    survived: bool


class Fall(NamedTuple):
    round: int
    who: str
    by: str

    @property
    def sentence(self) -> str:
        return f"{self.by} dropped {self.who}" if self.by else f"{self.who} went down"


class Recap(NamedTuple):
    rounds: int
    outcome: str
    scores: list[Score]
    falls: list[Fall]
    headings: tuple[str, ...]

    def cells(self, score: Score) -> list[str]:
        figures = score.figures
        hits = (
            ""
            if figures["attacks"] is None
            else f"{figures['hits']}/{figures['attacks']}"
        )
        others = [
            "" if figures[name] is None else str(figures[name]) for name in FIGURES[2:]
        ]
        return [
            cell
            for heading, cell in zip(HEADINGS, [hits, *others], strict=True)
            if heading in self.headings
        ]


def recap_of(
    system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None = None
) -> Recap:
    state = player.state if player else timeline.state(len(timeline))
    names = {label: state.anyone(label).name for label in state.order}
    counts: Counter[tuple[str, str]] = Counter()
    falls = []
    for position in range(1, len(timeline) + 1):
        outline = timeline.outline(position)
        for kind, label, by, amount in outline.facts:
            if label not in names:
                continue
            counts[by, _DONE.get(kind, "")] += amount
            counts[label, _SUFFERED.get(kind, "")] += amount
            if kind == "down":
                falls.append(Fall(outline.round, names[label], names.get(by, "")))
    scores = []
    for who in sorted(
        map(state.anyone, state.order), key=lambda who: SIDES.index(who.side)
    ):
        figures: dict[str, int | None] = {
            name: counts[who.label, name] for name in FIGURES
        }
        condition = system.headline(who.sheet) if who.status == "ok" else who.status
        if player and who.side == "party":
            figures["dealt"] = None  # it adds up to the foes' hit points
        elif player:
            figures, condition = (
                dict.fromkeys(FIGURES) | {"dropped": figures["dropped"]},
                system.health_words(who.sheet),
            )
        if who.label in state.removed and who.status == "ok":
            condition = "left"
        scores.append(Score(who, condition, figures, not who.beyond_reach))
    outcome = {"party": "The party won", "foes": "The party fell", None: "Undecided"}[
        winner(state)
    ]
    soaks = system.test_blow("", 0) is not None
    headings = tuple(
        heading
        for heading in HEADINGS
        if soaks or heading not in ("Soaked", "Armor lost")
    )
    return Recap(state.round, outcome, scores, falls, headings)
