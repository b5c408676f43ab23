"""Plays a fight out many times, and counts how it ends."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial
from math import ceil, sqrt
from random import Random
from typing import Any, NamedTuple

from tracker.core.errors import Refusal, listing, quoted
from tracker.core.events import Fact
from tracker.core.scene import Scene
from tracker.core.sides import fled, sides_in, winner
from tracker.core.state import SIDES, State
from tracker.core.system import RuleSystem
from tracker.engine.playout import Playout, standing_in
from tracker.engine.workers import results_in_order

USUAL_RUNS = 1_000
MOST_RUNS = 1_000_000
ROUND_LIMIT = 100
_COMBATANTS_IN_A_BATCH = 120  # over all its runs: some hundredths of a second of work
_Z_95 = 1.959964


class Plan(NamedTuple):
    """What to simulate. A plan is pickled and sent to each worker."""

    system: type[RuleSystem[Any]]
    state: State
    runs: int = USUAL_RUNS
    seed: int = 0
    tactics: str = "random"
    round_limit: int = ROUND_LIMIT
    within: float = 0.0  # it stops early once the results' `margin` is this small

    @property
    def sides(self) -> list[str]:
        return sides_in(self.state.with_reinforcements().fighters())

    @property
    def batch_size(self) -> int:
        everyone = len(self.state.combatants) + len(self.state.coming)
        return max(1, _COMBATANTS_IN_A_BATCH // everyone)


class Suffered(NamedTuple):
    """How often one kind of fact befell one side in a run."""

    kind: str
    side: str
    times: int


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
    suffered: Counter[Suffered] = field(default_factory=Counter)
    facts: Counter[str] = field(default_factory=Counter)  # by kind, over all runs

    def __add__(self, other: "Results") -> "Results":
        sums = {name: mine + getattr(other, name) for name, mine in vars(self).items()}
        return Results(**sums)

    @property
    def stalemates(self) -> int:
        return self.runs - self.wins.total()

    @property
    def margin(self) -> float:
        """The furthest that any side's interval reaches from its rate of winning."""
        reaches = []
        for wins in (0, *self.wins.values()):
            low, high = interval(wins, self.runs)
            reaches += [wins / self.runs - low, high - wins / self.runs]
        return max(reaches)

    def times_suffered(self, kind: str, side: str) -> Counter[int]:
        """How many runs had each count of one kind of fact on one side."""
        counts = Counter(
            {
                suffered.times: runs
                for suffered, runs in self.suffered.items()
                if suffered.kind == kind and suffered.side == side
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


def check_plan(plan: Plan) -> None:
    standing = set(standing_in(plan.state).values())
    if len(standing) > 1:
        return
    missing = next(side for side in (*plan.sides, *SIDES) if side not in standing)
    if gone := [who.short_name for who in fled(plan.state) if who.side == missing]:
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
    check_plan(plan)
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
    first = batch * plan.batch_size
    results = Results()
    for run in range(first, min(first + plan.batch_size, plan.runs)):
        scene = Scene(_system(plan.system), plan.state)
        playout = Playout(scene, plan.tactics, Random(f"{plan.seed}:{run}").random)
        playout.play(plan.round_limit)
        _count(playout, plan, results)
    return results


def _count(playout: Playout, plan: Plan, results: Results) -> None:
    state = playout.scene.state.with_reinforcements()
    victor = winner(state)
    results.runs += 1
    if victor:
        results.wins[victor] += 1
    rounds = state.round - max(plan.state.round, 1) + 1
    results.rounds[min(plan.round_limit, rounds)] += 1
    fallen = [who for who in state.fighters() if who.status != "ok"]
    on_their_feet = {who.side for who in state.fighters() if who.status == "ok"}
    results.wipes.update({who.side for who in fallen} - on_their_feet)
    results.flights.update(who.label for who in fled(state))
    for who in fallen:
        results.falls[who.label] += 1
        if who.beyond_reach or who.side != victor:
            results.deaths[who.label] += 1
    facts = [(each.kind, each.who) for each in playout.events if type(each) is Fact]
    by_side: Counter[tuple[str, str]] = Counter()
    for (kind, label), times in Counter(facts).items():
        results.facts[kind] += times
        by_side[kind, state.anyone(label).side] += times
    for kind_and_side, times in by_side.items():
        results.suffered[Suffered(*kind_and_side, times)] += 1
