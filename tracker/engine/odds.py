"""The odds of an attack, and what a combatant's armor is worth.

No game has a formula for its odds. The real rule is run once for each way that the dice
can fall, and the facts that it yields are counted. If there are too many ways, the
odds are estimated from random trials.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

from tracker.core.asks import Merge, Need, Roll
from tracker.core.commands import Command
from tracker.core.dice import Dice
from tracker.core.errors import Refusal
from tracker.core.events import Event, Fact
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import Scene
from tracker.engine.driver import default_reply, play_trial, run_rule

# Counted in runs and not by the clock, so that no answer depends on the machine.
MOST_RUNS = 6_000
SAMPLES = 3_000
_MOST_LOSSES = 200  # of armor, before it is taken never to wear down
_MOST_EFFORT = 2_000_000  # the limit on one roll's `Dice.effort`

_Tally = tuple[int, ...]  # the total amount of each kind of fact that is counted
_Spread = dict[_Tally, float]  # the chance of each tally


class Odds(NamedTuple):
    """The odds of one attack. The field names are the keys of `odds` in the JSON."""

    hit: float
    damage: float
    drop: float
    armor_loss: float
    distribution: dict[int, float]  # of the damage dealt by each attack made
    exact: bool


def odds_of(scene: Scene[Any], attack: Command) -> Odds:
    """The odds of an attack on one target."""
    (target,) = attack.args["targets"]
    counting = _Counting(kinds=("hit", "damage", "down", "armor"), who=target)
    outcomes = _outcomes_of(scene, attack, counting)
    return Odds(
        hit=outcomes.chance("hit"),
        damage=outcomes.mean("damage"),
        drop=outcomes.chance("down"),
        armor_loss=outcomes.chance("armor"),
        distribution=outcomes.distribution("damage"),
        exact=outcomes.exact,
    )


class OddsCache:
    """The odds of attacks in one scene.

    A rule may read anything in its scene, so the whole scene is the key and nothing
    can go stale. Comparing scenes is quick, since what did not change is shared.
    """

    def __init__(self) -> None:
        # One value, so that a thread can replace it while another reads.
        self._known: tuple[Scene[Any] | None, dict[str, Odds | None]] = (None, {})

    def _odds_in(self, scene: Scene[Any]) -> dict[str, Odds | None]:
        known_scene, odds = self._known
        return odds if scene == known_scene else {}

    def knows(self, scene: Scene[Any], attack: Command) -> bool:
        return repr(attack) in self._odds_in(scene)

    def known(self, scene: Scene[Any], attack: Command) -> Odds | None:
        """The odds, or None if they are not worked out or the attack is refused."""
        return self._odds_in(scene).get(repr(attack))

    def work_out(self, scene: Scene[Any], attack: Command) -> None:
        try:
            odds = odds_of(scene, attack)
        except Refusal:
            odds = None
        self._known = (replace(scene), self._odds_in(scene) | {repr(attack): odds})


class Loadout(NamedTuple):
    """What a combatant's protection is worth."""

    soak: float  # the mean damage that it stops of one hit
    what: str  # the game's name for what wears down
    hits: float | None  # the mean until it first wears down, or None for never


def loadout_of(scene: Scene[Any], who: str) -> Loadout | None:
    """Measures protection with the game's `test_blow`. None if it has no such blow."""
    hardest = scene.system.test_blow(who, MAX_NUMBER)
    harmless = scene.system.test_blow(who, 0)
    if hardest is None or harmless is None:
        return None
    try:
        soak = _outcomes_of(scene, hardest, _Counting(("soak",), who)).mean("soak")
    except Refusal:
        return None
    what, _ = scene.system.protection(scene.state, scene.sheet(who))
    return Loadout(soak=soak, what=what, hits=_hits_until_worn(scene, who, harmless))


def _hits_until_worn(scene: Scene[Any], who: str, blow: Command) -> float | None:
    """The mean number of hits until the protection drops, or None if it never does.

    A loss with chance p takes 1/p hits on average. The default choice decides which
    piece is lost.
    """
    losses = _Counting(("armor",), who)
    whole = scene.system.protection(scene.state, scene.sheet(who))
    hits = 0.0
    for _ in range(_MOST_LOSSES):
        chance = _outcomes_of(scene, blow, losses).chance("armor")
        if not chance:
            break
        hits += 1 / chance
        scene = _after_a_loss(scene, blow, losses)
        if scene.system.protection(scene.state, scene.sheet(who)) != whole:
            return hits
    return None


def _after_a_loss(scene: Scene[Any], blow: Command, losses: "_Counting") -> Scene[Any]:
    uniform = Random(0).random
    while True:
        trial = replace(scene)
        events: list[Event] = []
        play_trial(trial, blow, events, uniform)
        if any(losses.tally(events)):
            return trial


# The chance of each outcome of any command


class _Counting(NamedTuple):
    """Which facts make an outcome: these kinds, where they befall `who`."""

    kinds: tuple[str, ...]
    who: str

    def tally(self, events: list[Event]) -> _Tally:
        totals = dict.fromkeys(self.kinds, 0)
        for event in events:
            if type(event) is Fact and event.kind in totals and event.who == self.who:
                totals[event.kind] += event.amount
        return tuple(totals.values())


class _Outcomes(NamedTuple):
    kinds: tuple[str, ...]
    spread: _Spread
    exact: bool

    def distribution(self, kind: str) -> dict[int, float]:
        place = self.kinds.index(kind)
        chances: dict[int, float] = defaultdict(float)
        for tally, chance in self.spread.items():
            chances[tally[place]] += chance
        return dict(sorted(chances.items()))

    def chance(self, kind: str) -> float:
        """The chance that the total of this kind of fact is above zero."""
        chances = self.distribution(kind)
        chances.pop(0, None)
        return min(1.0, sum(chances.values(), 0.0))

    def mean(self, kind: str) -> float:
        chances = self.distribution(kind)
        return sum(amount * chance for amount, chance in chances.items())


def _outcomes_of(scene: Scene[Any], command: Command, counting: _Counting) -> _Outcomes:
    """Works out the outcomes exactly, or samples them if that takes too many runs."""
    try:
        spread = _Walk(scene, command, counting).spread()
    except _TooMany:
        return _Outcomes(counting.kinds, _sample(scene, command, counting), exact=False)
    return _Outcomes(counting.kinds, spread, exact=True)


class _TooMany(Exception):
    pass


@dataclass
class _Stopped(Exception):
    """A run has come to a roll with no result yet, or to a `Merge` that is known."""

    at: Roll | Merge


class _Junction(NamedTuple):
    """What follows a `Merge`, so that other paths to it need not be run again.

    `reached_with` is the tally on arriving, and `spread` holds the final tallies.
    """

    reached_with: _Tally
    spread: _Spread

    def spread_from(self, tally: _Tally) -> _Spread:
        """The final tallies for a path that arrives with a different tally."""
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
        self, scene: Scene[Any], command: Command, counting: _Counting
    ) -> None:
        self.scene = scene
        self.command = command
        self.counting = counting
        self.runs = 0
        self.junctions: dict[Hashable, _Junction] = {}

    def spread(self, rolls: tuple[Any, ...] = ()) -> _Spread:
        """The chance of each outcome, given the first rolls."""
        self.runs += 1
        if self.runs > MOST_RUNS:
            raise _TooMany
        passed: dict[Hashable, _Tally] = {}
        spread = self._run(rolls, passed)
        for token, tally in passed.items():
            self.junctions[token] = _Junction(tally, spread)
        return spread

    def _run(self, rolls: tuple[Any, ...], passed: dict[Hashable, _Tally]) -> _Spread:
        """Runs the rule with `rolls`, and branches at the first roll beyond them.

        Each new `Merge` after the last of `rolls` is noted in `passed`.
        """
        events: list[Event] = []
        unused = list(reversed(rolls))

        def reply_to(need: Need) -> Any:
            if type(need) is Merge and not unused:
                if need.token in self.junctions:
                    raise _Stopped(need)
                passed[need.token] = self.counting.tally(events)
            if type(need) is not Roll or need.declined:
                return default_reply(need)
            if need.cosmetic:
                return need.value((1,) * len(need.dice.sides))
            if not unused:
                raise _Stopped(need)
            return unused.pop()

        try:
            run_rule(replace(self.scene), self.command, reply_to, events)
        except _Stopped as stop:
            if isinstance(stop.at, Roll):
                return self._branch(rolls, stop.at)
            junction = self.junctions[stop.at.token]
            return junction.spread_from(self.counting.tally(events))
        return {self.counting.tally(events): 1.0}

    def _branch(self, rolls: tuple[Any, ...], roll: Roll) -> _Spread:
        spread: _Spread = defaultdict(float)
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


def _sample(scene: Scene[Any], command: Command, counting: _Counting) -> _Spread:
    uniform = Random(0).random
    seen: Counter[_Tally] = Counter()
    for _ in range(SAMPLES):
        events: list[Event] = []
        play_trial(replace(scene), command, events, uniform)
        seen[counting.tally(events)] += 1
    return {tally: count / SAMPLES for tally, count in seen.items()}
