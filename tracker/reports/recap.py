"""The figures of a fight, counted from its facts, and its story."""

from collections import Counter
from typing import Any, NamedTuple

from tracker.core.figures import Figure, figures_in_json
from tracker.core.sides import fled, sides_in, winner
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.reports.story import Story, story_of

_DONE = {"attacks": "attack", "hits": "hit", "dealt": "damage"}  # kinds, by JSON key
_TAKEN = Figure("damage", "taken", "Taken")


class Score(NamedTuple):
    who: Combatant
    condition: str
    figures: dict[str, int | None]  # by JSON key; None where the players may not know

    @property
    def survived(self) -> bool:
        return not self.who.beyond_reach


class Recap(NamedTuple):
    rounds: int
    outcome: str
    scores: list[Score]  # side by side
    story: Story
    columns: dict[str, str]  # headings, by JSON key

    @property
    def headings(self) -> list[str]:
        return list(self.columns.values())

    @property
    def footnote(self) -> str:
        counted = "Dealt and taken count" if "dealt" in self.columns else "Taken counts"
        return f"{counted} each blow in full, overkill included."

    def cells(self, score: Score) -> list[str]:
        return [_cell(score, key) for key in self.columns]


def _cell(score: Score, key: str) -> str:
    figure = score.figures[key]
    if figure is None:
        return ""
    return f"{figure}/{score.figures['attacks']}" if key == "hits" else str(figure)


class _Totals:
    """The amounts of all facts, by kind and label."""

    def __init__(self, timeline: Timeline, player: PlayerFilter | None) -> None:
        self.done: Counter[tuple[str, str]] = Counter()
        self.suffered: Counter[tuple[str, str]] = Counter()
        for position in range(1, len(timeline) + 1):
            for kind, who, by, amount in timeline.outline(position).facts:
                if player:
                    who, by = (player.called(x, position) for x in (who, by))
                if who:
                    self.done[kind, by] += amount
                    self.suffered[kind, who] += amount

    def figures(self, label: str, suffered: list[Figure]) -> dict[str, int | None]:
        return {
            **{key: self.done[kind, label] for key, kind in _DONE.items()},
            **{figure.key: self.suffered[figure.kind, label] for figure in suffered},
        }


def recap_of(
    system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None = None
) -> Recap:
    story = story_of(system, timeline, player)
    state = story.state
    totals = _Totals(timeline, player)
    suffered = [_TAKEN, *figures_in_json(system.figures)]
    drops = Counter(fall.by for fall in story.of_kind("down"))
    scores = []
    for who in _side_by_side(state):
        figures = totals.figures(who.label, suffered)
        secret = player is not None and who.side != "party"
        if secret:
            figures = dict.fromkeys(figures)
        elif player:
            figures["dealt"] = None  # it adds up to the foes' hit points
        figures["dropped"] = drops[who.label]
        scores.append(Score(who, _condition(system, state, who, secret), figures))
    columns = {
        "hits": "Hits",
        "dealt": "Dealt",
        **{figure.key: figure.heading for figure in (_TAKEN, *system.figures)},
        "dropped": "Dropped",
    }
    if player:
        del columns["dealt"]
    return Recap(
        rounds=state.round,
        outcome=_outcome(state),
        scores=scores,
        story=story,
        columns=columns,
    )


def _side_by_side(state: State) -> list[Combatant]:
    """Everyone who ever fought."""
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


def _outcome(state: State) -> str:
    side = winner(state)
    if side is None:
        return "Undecided"
    party_fought = any(state.anyone(label).side == "party" for label in state.order)
    if side == "foes" and party_fought:
        ran = any(who.side == "party" for who in fled(state))
        return "The party fled" if ran else "The party fell"
    return f"The {side} won"
