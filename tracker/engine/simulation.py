"""Plays a fight, or an evening of them, many times, and counts how it ends."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial
from math import ceil, sqrt
from random import Random
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal, listing, quoted
from tracker.core.events import Fact
from tracker.core.scene import Preset, Scene
from tracker.core.sides import fled, sides_in, winner
from tracker.core.state import PARTY, SIDES, Combatant, State
from tracker.core.system import RuleSystem
from tracker.engine.driver import play_trial
from tracker.engine.playout import Playout, standing_in
from tracker.engine.workers import results_in_order

USUAL_RUNS = 1_000
MOST_RUNS = 1_000_000
ROUND_LIMIT = 100
_COMBATANTS_IN_A_BATCH = 60  # over all its runs: some hundredths of a second of work
_Z_95 = 1.959964


class Encounter(NamedTuple):
    """A later fight of an evening."""

    name: str
    # Gives this fight with the survivors of an earlier one in it. It must pickle.
    enter: Callable[[RuleSystem[Any], State], State]
    expected: State  # the fight as it opens if nobody has died before it


class Variant(NamedTuple):
    command: str
    state: State  # the first fight, after the command


class Plan(NamedTuple):
    """What to simulate. A plan is pickled and sent to each worker."""

    system: type[RuleSystem[Any]]
    state: State
    runs: int = USUAL_RUNS
    seed: int = 0
    tactics: str = "random"
    round_limit: int = ROUND_LIMIT
    within: float = 0.0  # stop early once the results' `margin` is this small

    name: str = "the fight"  # of the first fight
    party_from: str = ""  # the fight whose party has walked into the first
    later: tuple[Encounter, ...] = ()
    rest: bool = False  # the party rests for a night between fights
    variants: tuple[Variant, ...] = ()
    presets: Mapping[str, Preset] = {}  # the GM's own

    @property
    def names(self) -> list[str]:
        return [self.name, *(fight.name for fight in self.later)]

    @property
    def sides(self) -> list[str]:
        """The sides of all the fights and variants."""
        variants = (variant.state for variant in self.variants)
        states = (self.state, *(fight.expected for fight in self.later), *variants)
        return sides_in(who for state in states for who in _everyone(state))

    @property
    def cast(self) -> list[Combatant]:
        """Everyone in the first fight, and the allies who join in later ones."""
        cast = {who.label: who for who in _everyone(self.state)}
        for fight in self.later:
            cast |= {x.label: x for x in _everyone(fight.expected) if x.side == PARTY}
        return list(cast.values())

    @property
    def batch_size(self) -> int:
        states = (self.state, *(fight.expected for fight in self.later))
        everyone = sum(len(state.combatants) + len(state.coming) for state in states)
        return max(1, _COMBATANTS_IN_A_BATCH // (everyone * (1 + len(self.variants))))


def _everyone(state: State) -> list[Combatant]:
    return list(state.with_reinforcements().fighters())


@dataclass
class Results:
    """How the runs ended. The values are counts, so batches can be added together."""

    runs: int = 0
    wins: Counter[str] = field(default_factory=Counter)  # by side
    wipes: Counter[str] = field(default_factory=Counter)  # by side
    deaths: Counter[str] = field(default_factory=Counter)  # by label
    falls: Counter[str] = field(default_factory=Counter)  # by label
    flights: Counter[str] = field(default_factory=Counter)  # by label
    rounds: Counter[int] = field(default_factory=Counter)
    # By a kind of fact, a side, and how often that befell the side in one run.
    suffered: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    facts: Counter[str] = field(default_factory=Counter)  # by kind, over all runs
    befell: Counter[tuple[str, str]] = field(default_factory=Counter)  # kind, label
    hp_lost: Counter[str] = field(default_factory=Counter)  # by label
    fatal: int = 0  # the runs in which someone of the party died
    # By the fight's place in the evening, from 0; and by that and the side.
    reached: Counter[int] = field(default_factory=Counter)
    won: Counter[tuple[int, str]] = field(default_factory=Counter)
    variants: tuple["Results", ...] = ()

    def __add__(self, other: "Results") -> "Results":
        sums = {name: mine + getattr(other, name) for name, mine in vars(self).items()}
        sums["variants"] = tuple(map(Results.__add__, self.variants, other.variants))
        return Results(**sums)

    @property
    def stalemates(self) -> int:
        return self.runs - self.wins.total()

    @property
    def margin(self) -> float:
        """The furthest that any side's interval reaches from its rate of winning."""
        reaches = [variant.margin for variant in self.variants]
        for wins in (0, *self.wins.values()):
            low, high = interval(wins, self.runs)
            reaches += [wins / self.runs - low, high - wins / self.runs]
        return max(reaches)

    def times_suffered(self, kind: str, side: str) -> Counter[int]:
        """How many runs had each count of one kind of fact on one side."""
        counts = Counter(
            {
                times: runs
                for (what, whose, times), runs in self.suffered.items()
                if (what, whose) == (kind, side)
            }
        )
        return counts + Counter({0: self.runs - counts.total()})


def interval(successes: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    rate = successes / runs
    prior = _Z_95**2 / runs
    centre = (rate + prior / 2) / (1 + prior)
    reach = sqrt(prior * rate * (1 - rate) + prior**2 / 4) / (1 + prior)
    # Rounding must not leave the rate outside, or the ends past certainty.
    low = max(0.0, min(rate, centre - reach))
    high = min(1.0, max(rate, centre + reach))
    return low, high


def read_margin(text: str) -> float:
    """Reads percentage points, such as `2`, `±0.5%` or `0,5`. `2` gives 0.02."""
    try:
        points = float(text.strip("±% ").replace(",", "."))
    except ValueError:
        points = 0.0
    if not 0.1 <= points <= 50:
        raise Refusal(f"{quoted(text)} is not a margin: give 0.1 to 50 points")
    return points / 100


def runs_for(margin: float) -> int:
    """The runs needed to reach `margin` in an even fight, which needs the most."""
    return min(MOST_RUNS, ceil((_Z_95 / margin) ** 2 / 4) + 1)


def check_fight(state: State) -> None:
    """Refuses a fight in which fewer than two sides stand."""
    standing = set(standing_in(state).values())
    if len(standing) > 1:
        return
    sides = (*sides_in(_everyone(state)), *SIDES)
    missing = next(side for side in sides if side not in standing)
    if gone := [who.short_name for who in fled(state) if who.side == missing]:
        raise Refusal(
            f"nothing to simulate: {listing(gone, 3)} fled, "
            f"and none of the {missing} is left fighting"
        )
    raise Refusal(f"nothing to simulate: none of the {missing} is standing")


def simulate(plan: Plan, workers: int) -> Generator[Results, None, None]:
    """Yields the results so far, several times a second. Closing it ends the work.

    With no `workers`, everything runs in this process. Batches are added in order, so a
    seed gives the same results and the same early stop with any number of workers.
    """
    check_fight(plan.state)
    total = _play_batch(plan, 0)
    yield total
    if total.margin <= plan.within:
        return
    later = range(1, ceil(plan.runs / plan.batch_size))
    batches = results_in_order(partial(_play_batch, plan), later, workers)
    with closing(batches):
        for batch in batches:
            if batch:
                total += batch
            yield total
            if total.margin <= plan.within:
                return


@cache
def _system(kind: type[RuleSystem[Any]]) -> RuleSystem[Any]:
    return kind()


def _play_batch(plan: Plan, batch: int) -> Results:
    """Plays some runs of the plan, and the same runs of each variant."""
    first = batch * plan.batch_size
    runs = range(first, min(first + plan.batch_size, plan.runs))
    results = Results(variants=tuple(Results() for _ in plan.variants))
    openings = (plan.state, *(variant.state for variant in plan.variants))
    for state, tally in zip(openings, (results, *results.variants), strict=True):
        for run in runs:
            _Run(plan, tally, Random(f"{plan.seed}:{run}")).play(state)
    return results


class _Run:
    """One run of a fight or an evening, which adds itself to `results`.

    Labels are unique only within a fight, so the foes of later fights are counted by
    side alone.
    """

    def __init__(self, plan: Plan, results: Results, random: Random) -> None:
        self.plan = plan
        self.results = results
        self.system = _system(plan.system)
        self.uniform = random.random
        self.rounds = 0
        self.fallen: set[str] = set()
        self.fled: set[str] = set()
        self.dead: dict[str, Combatant] = {}  # the dead and the out, by label
        self.suffered: Counter[tuple[str, str]] = Counter()  # by kind and side

    def play(self, state: State) -> None:
        state, victor = self._fight(0, state)
        for place, fight in enumerate(self.plan.later, 1):
            if victor != PARTY:
                break
            state = fight.enter(self.system, self._after_the_night(state))
            state, victor = self._fight(place, state)
        self._count(state, victor)

    def _after_the_night(self, state: State) -> State:
        if not self.plan.rest:
            return state
        scene = Scene(self.system, state, presets=self.plan.presets)
        party = [who.label for who in state.fighters() if who.side == PARTY]
        play_trial(scene, Command("rest", {"targets": party}), [], self.uniform)
        return scene.state

    def _fight(self, place: int, opening: State) -> tuple[State, str | None]:
        """Plays one fight. Returns how it ends, and the side that won."""
        plan = self.plan
        results = self.results
        scene = Scene(self.system, opening, presets=plan.presets)
        playout = Playout(scene, plan.tactics, self.uniform)
        playout.play(plan.round_limit)
        state = scene.state
        victor = winner(state)
        results.reached[place] += 1
        if victor:
            results.won[place, victor] += 1
        self.rounds += min(plan.round_limit, state.round - max(opening.round, 1) + 1)

        cast = {x.label: x for x in _everyone(state) if not place or x.side == PARTY}
        for label, who in cast.items():
            if label in opening.combatants or label in opening.coming:
                lost = opening.anyone(label).sheet.health[0] - who.sheet.health[0]
                results.hp_lost[label] += max(0, lost)
            if label in self.dead and self.dead[label].status != "dead":
                del self.dead[label]  # was only out, and has been carried on
            if who.status != "ok":
                self.fallen.add(label)
                if who.beyond_reach or who.side != victor:
                    self.dead[label] = who
        self.fled.update(x.label for x in fled(state) if not place or x.label in cast)
        facts = [(each.kind, each.who) for each in playout.events if type(each) is Fact]
        for (kind, label), times in Counter(facts).items():
            results.facts[kind] += times
            self.suffered[kind, state.anyone(label).side] += times
            if label in cast:
                results.befell[kind, label] += times
                if kind == "down":
                    self.fallen.add(label)
        return state, victor

    def _count(self, state: State, victor: str | None) -> None:
        results = self.results
        results.runs += 1
        if victor:
            results.wins[victor] += 1
        results.rounds[self.rounds] += 1
        everyone = _everyone(state)
        on_their_feet = {who.side for who in everyone if who.status == "ok"}
        results.wipes.update({who.side for who in everyone} - on_their_feet)
        results.flights.update(sorted(self.fled))
        results.falls.update(self.fallen)
        results.deaths.update(self.dead.keys())
        results.fatal += any(who.side == PARTY for who in self.dead.values())
        for (kind, side), times in self.suffered.items():
            results.suffered[kind, side, times] += 1
