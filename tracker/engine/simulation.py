"""Plays a fight out many times with the real rules and simple tactics."""

import gc
import multiprocessing
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from functools import cache, partial
from math import sqrt
from multiprocessing import resource_tracker
from multiprocessing.pool import Pool
from random import Random
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Event, Fact
from tracker.core.scene import Scene
from tracker.core.state import SIDES, Combatant, State
from tracker.core.system import RuleSystem
from tracker.engine.driver import play_unasked

TACTICS = {
    "random": "everyone attacks a random standing enemy",
    "focus": "everyone attacks the enemy nearest to falling",
}
ROUND_LIMIT = 100
MOST_RUNS = 1_000_000
STALEMATE = "stalemate"
_START, _NEXT = Command("start", {}), Command("next", {})


class Plan(NamedTuple):
    system: type[RuleSystem[Any]]
    state: State
    runs: int = 1_000
    seed: int = 0
    tactics: str = "random"
    round_limit: int = ROUND_LIMIT


@dataclass
class Results:
    """Counts only, so that batches add up to the same in any order."""

    runs: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    deaths: Counter[str] = field(default_factory=Counter)
    falls: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    party_armor_lost: Counter[int] = field(default_factory=Counter)
    foes_armor_lost: Counter[int] = field(default_factory=Counter)
    facts: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Results") -> "Results":
        return Results(
            **{name: value + getattr(other, name) for name, value in vars(self).items()}
        )


def interval(successes: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z, rate = 1.959964, successes / runs
    centre, reach = (
        rate + z * z / (2 * runs),
        z * sqrt(rate * (1 - rate) / runs + z * z / (4 * runs * runs)),
    )
    scale = 1 + z * z / runs
    return max(0.0, min(rate, (centre - reach) / scale)), min(
        1.0, max(rate, (centre + reach) / scale)
    )


def _standing(state: State, side: str) -> list[Combatant]:
    return [
        c
        for c in state.combatants.values()
        if c.side == side and c.sheet.status == "ok"
    ]


def _take_turn(
    scene: Scene[Any],
    who: Combatant,
    focus: bool,
    events: list[Event],
    uniform: Callable[[], float],
) -> bool:
    """Whether the last enemy fell."""
    enemy = "foes" if who.side == "party" else "party"
    for _ in range(scene.state.actions_left(who.label)):
        enemies = _standing(scene.state, enemy)
        target = (
            min(enemies, key=lambda c: c.sheet.health[0])
            if focus
            else enemies[int(uniform() * len(enemies))]
        )
        play_unasked(
            scene,
            Command("attack", {"attackers": [who.label], "targets": [target.label]}),
            events,
            uniform,
        )
        if len(enemies) == 1 and scene[target.label].status != "ok":
            return True
    return False


def _play_out(
    scene: Scene[Any], plan: Plan, events: list[Event], uniform: Callable[[], float]
) -> str:
    if not scene.state.round:
        play_unasked(scene, _START, events, uniform)
    last_round = scene.state.round + plan.round_limit - 1
    while scene.state.round <= last_round:
        who = scene.state.combatants.get(scene.state.active or "")
        if (
            who
            and who.status == "ok"
            and _take_turn(scene, who, plan.tactics == "focus", events, uniform)
        ):
            return who.side
        play_unasked(scene, _NEXT, events, uniform)
    return STALEMATE


@cache
def _system(kind: type[RuleSystem[Any]]) -> RuleSystem[Any]:
    return kind()


def play_batch(plan: Plan, runs: range) -> Results:
    system, results = _system(plan.system), Results(len(runs))
    for run in runs:
        scene, events = Scene(system, plan.state), list[Event]()
        # A seed for each run makes the result the same on any number of cores.
        ending = _play_out(scene, plan, events, Random(f"{plan.seed}:{run}").random)
        state = scene.state
        facts = [event for event in events if type(event) is Fact]
        results.endings[ending] += 1
        results.rounds[
            min(plan.round_limit, state.round - max(plan.state.round, 1) + 1)
        ] += 1
        results.facts.update(fact.kind for fact in facts)
        lost = Counter(
            state.combatants[fact.who].side for fact in facts if fact.kind == "armor"
        )
        results.party_armor_lost[lost["party"]] += 1
        results.foes_armor_lost[lost["foes"]] += 1
        for who in state.combatants.values():
            results.falls[who.label] += who.status != "ok"
            results.deaths[who.label] += who.beyond_reach or (
                who.status != "ok" and ending != who.side
            )
    return results


def cores() -> int:
    return (
        len(os.sched_getaffinity(0))
        if hasattr(os, "sched_getaffinity")
        else os.cpu_count() or 1
    )


def _begin_work() -> None:
    os.nice(5)  # a key on the screen comes first
    # Rules make many short-lived objects and no cycles; looking for some took a quarter of the time.
    gc.freeze()
    gc.set_threshold(200_000)


def _workers(count: int) -> Pool:
    # Workers inherit a blocked SIGINT, so Ctrl+C reaches only this process, which ends them.
    # The screen replaces sys.stderr with something that a child cannot inherit.
    with redirect_stderr(sys.__stderr__):
        resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return multiprocessing.get_context("spawn").Pool(count, _begin_work)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def check_plan(plan: Plan) -> None:
    for side in SIDES:
        if not _standing(plan.state, side):
            raise Refusal(f"nothing to simulate: none of the {side} is standing")


def simulate(plan: Plan, workers: int) -> Generator[Results, None, None]:
    """The results so far, a few times a second. Closing it ends the work. With 0 `workers` it runs here."""
    check_plan(plan)
    size = max(1, 250 // len(plan.state.combatants))
    batches = [
        range(first, min(first + size, plan.runs))
        for first in range(0, plan.runs, size)
    ]
    total = Results()
    if not workers:
        for batch in batches:
            yield (total := total + play_batch(plan, batch))
        return
    with _workers(min(workers, len(batches))) as pool:
        finished = pool.imap_unordered(partial(play_batch, plan), batches)
        while total.runs < plan.runs:
            try:
                total += finished.next(timeout=0.2)
            except multiprocessing.TimeoutError:
                yield total
                continue
            yield total
