"""The chance of each outcome of a command, found by running its real rule."""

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
from tracker.core.events import Event, Fact
from tracker.core.scene import Scene
from tracker.engine.driver import play_unasked, questions, unasked

# Counted in runs and not by the clock, so that no answer depends on the machine.
MOST_RUNS = 6_000
SAMPLES = 3_000
_MOST_EFFORT = 2_000_000  # for the ways of one roll, which kept dice make dear

Tally = tuple[int, ...]  # the total amount of each kind of fact that is counted
Spread = dict[Tally, float]


class Counting(NamedTuple):
    """Which facts make an outcome: these kinds, where they befall `who`."""

    kinds: tuple[str, ...]
    who: str

    def tally(self, events: list[Event]) -> Tally:
        totals = dict.fromkeys(self.kinds, 0)
        for event in events:
            if type(event) is Fact and event.kind in totals and event.who == self.who:
                totals[event.kind] += event.amount
        return tuple(totals.values())


class Outcomes(NamedTuple):
    kinds: tuple[str, ...]
    spread: Spread
    exact: bool

    def distribution(self, kind: str) -> dict[int, float]:
        place = self.kinds.index(kind)
        chances: dict[int, float] = defaultdict(float)
        for tally, chance in self.spread.items():
            chances[tally[place]] += chance
        return dict(sorted(chances.items()))

    def chance(self, kind: str) -> float:
        """That there is any at all."""
        chances = self.distribution(kind)
        chances.pop(0, None)
        return min(1.0, sum(chances.values(), 0.0))

    def mean(self, kind: str) -> float:
        chances = self.distribution(kind)
        return sum(amount * chance for amount, chance in chances.items())


def outcomes_of(
    scene: Scene[Any], command: Command, counting: Counting, *, merging: bool = True
) -> Outcomes:
    """Exact, unless that takes more than `MOST_RUNS`: then they are sampled."""
    try:
        spread = _Walk(scene, command, counting, merging).spread()
    except _TooMany:
        return Outcomes(counting.kinds, _sample(scene, command, counting), exact=False)
    return Outcomes(counting.kinds, spread, exact=True)


class _TooMany(Exception):
    pass


class _Junction(NamedTuple):
    """A `Merge` that has been walked: the tally on reaching it, and at the ends."""

    reached_with: Tally
    spread: Spread

    def spread_from(self, tally: Tally) -> Spread:
        """The ends for a path that comes here with another tally."""
        if tally == self.reached_with:
            return self.spread
        ahead = [now - then for now, then in zip(tally, self.reached_with, strict=True)]
        return {
            tuple(map(sum, zip(end, ahead, strict=True))): chance
            for end, chance in self.spread.items()
        }


class _Walk:
    """Runs the rule once for every result that its dice can show.

    A generator cannot be copied, so each run starts from the top with the rolls
    that lead to its branch.
    """

    def __init__(
        self, scene: Scene[Any], command: Command, counting: Counting, merging: bool
    ) -> None:
        self.scene = scene
        self.command = command
        self.counting = counting
        self.merging = merging
        self.runs = 0
        self.junctions: dict[Hashable, _Junction] = {}

    def spread(self, rolls: tuple[Any, ...] = ()) -> Spread:
        """The chance of each outcome, given the first rolls."""
        self.runs += 1
        if self.runs > MOST_RUNS:
            raise _TooMany
        passed: dict[Hashable, Tally] = {}
        spread = self._run(rolls, passed)
        for token, tally in passed.items():
            self.junctions[token] = _Junction(tally, spread)
        return spread

    def _run(self, rolls: tuple[Any, ...], passed: dict[Hashable, Tally]) -> Spread:
        """Notes in `passed` each new `Merge` that comes after the last of `rolls`."""
        events: list[Event] = []
        run = questions(replace(self.scene), self.command, events)
        unused = list(reversed(rolls))
        reply = None
        while True:
            try:
                question = run.send(reply)
            except StopIteration:
                return {self.counting.tally(events): 1.0}
            reply = unasked(question)
            if type(question) is Merge and self.merging and not unused:
                tally = self.counting.tally(events)
                if question.token in self.junctions:
                    return self.junctions[question.token].spread_from(tally)
                passed[question.token] = tally
            elif type(question) is Roll and not question.declined:
                if question.cosmetic:
                    reply = question.value((1,) * len(question.dice.sides))
                elif unused:
                    reply = unused.pop()
                else:
                    return self._branch(rolls, question)

    def _branch(self, rolls: tuple[Any, ...], roll: Roll) -> Spread:
        spread: Spread = defaultdict(float)
        for value, chance in _chances(roll.dice, roll.by_face):
            for tally, share in self.spread((*rolls, value)).items():
                spread[tally] += chance * share
        return spread


@lru_cache(maxsize=64)
def _chances(dice: Dice, by_face: bool) -> list[tuple[Any, float]]:
    """Each value that a roll can give its rule, and how likely that is."""
    throws = prod(map(abs, dice.sides))
    values = throws if by_face else dice.highest - dice.lowest
    if values > MOST_RUNS or dice.effort > _MOST_EFFORT:
        raise _TooMany
    if by_face:
        faces = [range(1, abs(size) + 1) for size in dice.sides]
        return [(throw, 1 / throws) for throw in product(*faces)]
    return [(total, ways / throws) for total, ways in dice.ways().items()]


def _sample(scene: Scene[Any], command: Command, counting: Counting) -> Spread:
    uniform = Random(0).random
    seen: Counter[Tally] = Counter()
    for _ in range(SAMPLES):
        events: list[Event] = []
        play_unasked(replace(scene), command, events, uniform)
        seen[counting.tally(events)] += 1
    return {tally: count / SAMPLES for tally, count in seen.items()}
