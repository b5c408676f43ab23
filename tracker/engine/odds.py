"""Exact odds, found by running the real rule once for every answer that it could get."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

from tracker.core.asks import Merge, Roll
from tracker.core.commands import Command
from tracker.core.dice import Dice
from tracker.core.errors import MAX_NUMBER, Refusal
from tracker.core.events import Event, Fact
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.driver import play_unasked, questions, unasked

# Counted in runs of the rule and not by the clock, so that an answer never depends on the machine.
MOST_RUNS = 6_000
SAMPLES = 3_000
_COUNTED = {"hit": 0, "damage": 1, "down": 2, "armor": 3, "soak": 4}
Tally = tuple[int, ...]
Spread = dict[Tally, float]


class Odds(NamedTuple):
    hit: float
    damage: float
    drop: float
    armor_loss: float
    soak: float
    distribution: dict[int, float]  # of the damage dealt by each attack made
    exact: bool


class _TooMany(Exception):
    pass


def _tally(events: list[Event]) -> Tally:
    counts = [0] * len(_COUNTED)
    for event in events:
        if type(event) is Fact and event.kind in _COUNTED:
            counts[_COUNTED[event.kind]] += event.amount
    return tuple(counts)


@lru_cache(maxsize=64)
def _chances(dice: Dice, by_face: bool) -> list[tuple[Any, float]]:
    throws = prod(map(abs, dice.sides))
    if (throws if by_face else dice.highest - dice.lowest) > MOST_RUNS:
        raise _TooMany
    if by_face:
        return [
            (faces, 1 / throws)
            for faces in product(*(range(1, abs(size) + 1) for size in dice.sides))
        ]
    return [(total, ways / throws) for total, ways in dice.ways().items()]


class _Walk:
    def __init__(self, scene: Scene[Any], command: Command, merging: bool) -> None:
        self.scene, self.command, self.merging = scene, command, merging
        self.runs = 0
        self.merged: dict[Hashable, tuple[Tally, Spread]] = {}

    def spread(self, rolls: tuple[Any, ...] = ()) -> Spread:
        """The chance of each outcome, given the first rolls."""
        self.runs += 1
        if self.runs > MOST_RUNS:
            raise _TooMany
        events: list[Event] = []
        opened: list[tuple[Hashable, Tally]] = []
        spread = self._run(rolls, events, opened)
        for token, so_far in opened:
            self.merged[token] = so_far, spread
        return spread

    def _run(
        self,
        rolls: tuple[Any, ...],
        events: list[Event],
        opened: list[tuple[Hashable, Tally]],
    ) -> Spread:
        scene = Scene(self.scene.system, self.scene.state)
        send, reply, made = questions(scene, self.command, events).send, None, 0
        while True:
            try:
                question = send(reply)
            except StopIteration:
                return {_tally(events): 1.0}
            reply = unasked(question)
            if type(question) is Merge and made == len(rolls) and self.merging:
                if question.token in self.merged:
                    return _rebased(*self.merged[question.token], _tally(events))
                opened.append((question.token, _tally(events)))
            elif type(question) is Roll and not question.declined:
                if question.cosmetic:
                    reply = question.value((1,) * len(question.dice.sides))
                elif made < len(rolls):
                    reply, made = rolls[made], made + 1
                else:
                    return self._branch(rolls, question)

    def _branch(self, rolls: tuple[Any, ...], roll: Roll) -> Spread:
        spread: Spread = defaultdict(float)
        for value, chance in _chances(roll.dice, roll.by_face):
            for tally, share in self.spread((*rolls, value)).items():
                spread[tally] += chance * share
        return spread


def _rebased(then: Tally, spread: Spread, now: Tally) -> Spread:
    if then == now:
        return spread
    return {
        tuple(t - a + b for t, a, b in zip(tally, then, now, strict=True)): p
        for tally, p in spread.items()
    }


def _sample(scene: Scene[Any], command: Command) -> Spread:
    uniform = Random(0).random
    seen: Counter[Tally] = Counter()
    for _ in range(SAMPLES):
        events: list[Event] = []
        play_unasked(replace(scene), command, events, uniform)
        seen[_tally(events)] += 1
    return {tally: count / SAMPLES for tally, count in seen.items()}


def odds_of(scene: Scene[Any], command: Command, *, merging: bool = True) -> Odds:
    try:
        spread, exact = _Walk(scene, command, merging).spread(), True
    except _TooMany:
        spread, exact = _sample(scene, command), False
    distribution: dict[int, float] = defaultdict(float)
    for tally, chance in spread.items():
        distribution[tally[_COUNTED["damage"]]] += chance

    def chance_of(kind: str) -> float:
        return min(
            1.0,
            sum(
                (chance for tally, chance in spread.items() if tally[_COUNTED[kind]]),
                0.0,
            ),
        )

    def mean(kind: str) -> float:
        return sum(chance * tally[_COUNTED[kind]] for tally, chance in spread.items())

    return Odds(
        chance_of("hit"),
        mean("damage"),
        chance_of("down"),
        chance_of("armor"),
        mean("soak"),
        dict(sorted(distribution.items())),
        exact,
    )


class Loadout(NamedTuple):
    """What armor buys against ordinary hits. `hits` is None if `what` never drops."""

    soak: float
    what: str
    hits: float | None


def loadout_of(scene: Scene[Any], who: str) -> Loadout | None:
    system = scene.system
    big, harmless = system.test_blow(who, MAX_NUMBER), system.test_blow(who, 0)
    if big is None or harmless is None:
        return None
    try:
        soak = odds_of(scene, big).soak
    except Refusal:
        return None
    what, whole = system.protection(scene.state, scene.sheet(who))
    hits, state = 0.0, scene.state
    # Each loss takes 1/p hits on average, and the default choice says what it leaves.
    for _ in range(200):
        if not (chance := odds_of(replace(scene, state=state), harmless).armor_loss):
            break
        hits += 1 / chance
        state = _after_a_loss(replace(scene, state=state), harmless)
        if system.protection(state, state.combatants[who].sheet)[1] != whole:
            return Loadout(soak, what, hits)
    return Loadout(soak, what, None)


def _after_a_loss(scene: Scene[Any], blow: Command) -> State:
    uniform = Random(0).random
    while True:
        trial, events = replace(scene), list[Event]()
        play_unasked(trial, blow, events, uniform)
        if _tally(events)[_COUNTED["armor"]]:
            return trial.state
