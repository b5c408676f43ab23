"""The report of a simulation, as lines of text and as JSON."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import Any

from tracker.core.errors import listing
from tracker.core.figures import figures_in_json
from tracker.core.text import Line, Span, line, percent
from tracker.engine.playout import TACTICS
from tracker.engine.simulation import Plan, Results, interval

_GAUGE_WIDTH = 20
_CHART_WIDTH = 60
_CHART_ROWS = 8
_MOST_NAMED = 6
_PERCENTAGE_WIDTH = 7  # with the spaces around it


def histogram(
    shares: Mapping[int, float], width: int, most_rows: int, *, apart: int | None = None
) -> list[Line]:
    """A bar for each value's share, such as `3-4  25% █████`.

    Neighbouring values share a bar if there are more than `most_rows`. The value
    `apart`, such as 0 damage, always has a bar of its own.
    """
    rest = dict(shares)
    bars = {}
    if apart is not None and apart in rest:
        bars[str(apart)] = rest.pop(apart)
    bars |= _binned(rest, max(1, most_rows - len(bars)))
    margin = max(map(len, bars))
    room = max(1, width - margin - _PERCENTAGE_WIDTH)
    tallest = max(bars.values())
    return [
        line(
            f"{name:>{margin}} ",
            f"{percent(share):>4} ",
            Span("█" * ceil(room * share / tallest), "accent"),
        )
        for name, share in bars.items()
    ]


def _binned(shares: Mapping[int, float], most: int) -> dict[str, float]:
    if not shares:
        return {}
    lowest = min(shares)
    highest = max(shares)
    step = ceil((highest - lowest + 1) / most)
    bins = {}
    for first in range(lowest, highest + 1, step):
        last = min(highest, first + step - 1)
        name = str(first) if first == last else f"{first}-{last}"
        bins[name] = sum(shares[value] for value in shares if first <= value <= last)
    return bins


def _mean(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


def _shares(counts: Counter[int]) -> dict[int, float]:
    return {value: counts[value] / counts.total() for value in sorted(counts)}


def _spread_json(counts: Counter[int]) -> dict[str, Any]:
    return {"mean": _mean(counts), "histogram": _shares(counts)}


def _left_out(plan: Plan) -> str:
    """Names the parts of the game that the simulator ignores."""
    everywhere = "special abilities and movement"
    if plan.system.unsimulated:
        return f"{everywhere}; {plan.system.unsimulated}"
    return everywhere


def estimate(plan: Plan, results: Results) -> str:
    """The results so far in a few words: `party victory 62.0% ±3.0`."""
    side = plan.sides[0]
    rate = results.wins[side] / results.runs
    return f"{side} victory {rate:.1%} ±{results.margin * 100:.1f}"


def forecast_json(plan: Plan, results: Results) -> dict[str, Any]:
    runs = results.runs
    sides = plan.sides
    labels = [who.label for who in plan.state.with_reinforcements().fighters()]
    suffered = {
        figure.key: {
            side: _spread_json(results.times_suffered(figure.kind, side))
            for side in sides
        }
        for figure in figures_in_json(plan.system().figures)
        if figure.forecast
    }
    return {
        "runs": runs,
        "seed": plan.seed,
        "wins": {side: results.wins[side] / runs for side in sides},
        "intervals": {side: interval(results.wins[side], runs) for side in sides},
        "margin": results.margin,
        "stalemates": results.stalemates / runs,
        "party_wipe": results.wipes["party"] / runs,
        "deaths": {label: results.deaths[label] / runs for label in labels},
        "down": {label: results.falls[label] / runs for label in labels},
        "fled": {label: results.flights[label] / runs for label in labels},
        "rounds": _spread_json(results.rounds),
        **suffered,
        "attacks": results.facts["attack"],
        "hits": results.facts["hit"],
        "tactics": plan.tactics,
        "round_limit": plan.round_limit,
        "left_out": _left_out(plan),
    }


def forecast_lines(plan: Plan, results: Results, width: int) -> list[Line]:
    """The report as text, for the screen and the command line alike."""
    rows = [*_victory_rows(plan, results), *_flight_rows(plan, results)]
    rows += _death_rows(plan, results)
    rows += _chart("Rounds", results.rounds, width)
    for figure in plan.system().figures:
        if figure.forecast:
            counts = results.times_suffered(figure.kind, "party")
            rows += _chart(figure.forecast, counts, width)
    notes = (
        f"{results.runs:,} runs, seed {plan.seed}.",
        f"Tactics: {TACTICS[plan.tactics]}, {plan.system.simulated}.",
        "The dying count as dead unless their side wins.",
        f"Left out: {_left_out(plan)}.",
    )
    return [*rows, (), *(line(Span(note, "dim")) for note in notes)]


def _victory_rows(plan: Plan, results: Results) -> list[Line]:
    runs = results.runs
    titles = {side: f"{side.title()} victory " for side in plan.sides}
    margin = max(map(len, titles.values()))
    rows = []
    for side, title in titles.items():
        low, high = interval(results.wins[side], runs)
        rows.append(
            line(
                Span(title.ljust(margin), "party" if side == "party" else "foes"),
                Span(f"{results.wins[side] / runs:6.1%}", "strong"),
                Span(f"  95% interval {low:.1%} to {high:.1%}", "dim"),
            )
        )
    wipe = f"Party wipe {percent(results.wipes['party'] / runs)}. "
    stalemates = percent(results.stalemates / runs)
    stalemate = f"Stalemate after {plan.round_limit} rounds {stalemates}."
    return [*rows, line(wipe if "party" in titles else "", stalemate)]


def _flight_rows(plan: Plan, results: Results) -> list[Line]:
    shares = [
        f"{plan.state.anyone(label).short_name} {percent(runs / results.runs)}"
        for label, runs in results.flights.most_common()
    ]
    return [line(f"Fled: {listing(shares, _MOST_NAMED)}.")] if shares else []


def _death_rows(plan: Plan, results: Results) -> list[Line]:
    everyone = plan.state.with_reinforcements().fighters()
    party = [who for who in everyone if who.side == "party"]
    if not party:
        return []
    rows = [(), line(Span("Chance of ending dead or out", "title"))]
    for who in party:
        share = results.deaths[who.label] / results.runs
        filled = round(share * _GAUGE_WIDTH)
        gauge = (Span("█" * filled, "bad"), Span("░" * (_GAUGE_WIDTH - filled), "dim"))
        rows.append(line(f"{percent(share):>4} ", *gauge, " ", who.name))
    return rows


def _chart(title: str, counts: Counter[int], width: int) -> list[Line]:
    if counts.keys() == {0}:
        return []
    heading = line(Span(f"{title}: mean {_mean(counts):.1f}", "title"))
    bars = histogram(_shares(counts), min(width, _CHART_WIDTH), _CHART_ROWS)
    return [(), heading, *bars]
