"""The report of a simulation, as lines of text and as JSON."""

from collections import Counter
from typing import Any

from tracker.core.errors import listing
from tracker.core.figures import figures_in_json
from tracker.core.state import PARTY
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, percent, plural
from tracker.core.views import histogram
from tracker.engine.playout import TACTICS
from tracker.engine.simulation import Plan, Results, interval

_GAUGE_WIDTH = 10
_CHART_WIDTH = 60
_CHART_ROWS = 8
_MOST_NAMED = 6
# The hardest word that fits is used. Each has the least chance of not winning that
# earns it, and the least chance that someone is lost.
_VERDICTS = (
    ("Hopeless", 0.9, 2.0),
    ("Deadly", 0.35, 0.75),
    ("Hard", 0.1, 0.35),
    ("Fair", 0.02, 0.1),
    ("Easy", 0.0, 0.0),
)


def _mean(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


def _shares(counts: Counter[int]) -> dict[int, float]:
    return {value: counts[value] / counts.total() for value in sorted(counts)}


def _spread_json(counts: Counter[int]) -> dict[str, Any]:
    return {"mean": _mean(counts), "histogram": _shares(counts)}


def _left_out(plan: Plan) -> str:
    """Names the parts of the game that the simulator ignores."""
    everywhere = "movement, and abilities that are only notes"
    if plan.system.unsimulated:
        return f"{everywhere}; {plan.system.unsimulated}"
    return everywhere


def estimate(plan: Plan, results: Results) -> str:
    """The results so far in a few words: `party victory 62.0% ±3.0`."""
    side = plan.sides[0]
    rate = results.wins[side] / results.runs
    return f"{side} victory {rate:.1%} ±{results.margin * 100:.1f}"


def verdict(results: Results) -> str:
    """How hard the fight is for the party, in one word."""
    defeats = 1 - results.wins[PARTY] / results.runs
    losses = results.fatal / results.runs
    return next(
        word
        for word, least_defeats, least_losses in _VERDICTS
        if defeats >= least_defeats or losses >= least_losses
    )


def _assumptions(plan: Plan) -> list[str]:
    sentences = []
    if plan.party_from:
        sentences.append(f"The party is that of {plan.party_from}, as it stands.")
    sentences.append(f"{TACTICS[plan.tactics]}, {plan.system.simulated}.")
    if plan.later:
        night = "after a night's rest" if plan.rest else "with no rest or repairs"
        sentences.append(f"The survivors go on to each next fight {night}.")
    elif plan.rest:
        sentences.append("A rest comes only between fights, so there was none.")
    return [*sentences, "The dying count as dead unless their side wins."]


def _outcome_json(plan: Plan, results: Results) -> dict[str, Any]:
    runs = results.runs
    sides = plan.sides
    return {
        "verdict": verdict(results).lower() if PARTY in sides else None,
        "wins": {side: results.wins[side] / runs for side in sides},
        "intervals": {side: interval(results.wins[side], runs) for side in sides},
        "stalemates": results.stalemates / runs,
        "party_wipe": results.wipes[PARTY] / runs,
        "someone_dies": results.fatal / runs,
    }


def forecast_json(plan: Plan, results: Results) -> dict[str, Any]:
    runs = results.runs
    sides = plan.sides
    labels = [who.label for who in plan.cast]
    fights = [
        {
            "name": name,
            "reached": results.reached[place] / runs,
            "wins": {side: results.won[place, side] / runs for side in sides},
        }
        for place, name in enumerate(plan.names)
    ]
    variants = [
        {"command": variant.command, **_outcome_json(plan, own)}
        for variant, own in zip(plan.variants, results.variants, strict=True)
    ]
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
        **_outcome_json(plan, results),
        "fights": fights,
        "variants": variants,
        "margin": results.margin,
        "deaths": {label: results.deaths[label] / runs for label in labels},
        "down": {label: results.falls[label] / runs for label in labels},
        "fled": {label: results.flights[label] / runs for label in labels},
        "hp_lost": {label: results.hp_lost[label] / runs for label in labels},
        "armor_lost_by_label": {x: results.befell["armor", x] / runs for x in labels},
        "rounds": _spread_json(results.rounds),
        **suffered,
        "attacks": results.facts["attack"],
        "hits": results.facts["hit"],
        "tactics": plan.tactics,
        "round_limit": plan.round_limit,
        "assumed": _assumptions(plan),
        "left_out": _left_out(plan),
    }


def forecast_lines(plan: Plan, results: Results, width: int) -> list[Line]:
    """The report as text, for the screen and the command line alike."""
    charts = [_chart("Rounds", results.rounds, width)] + [
        _chart(figure.forecast, results.times_suffered(figure.kind, PARTY), width)
        for figure in plan.system().figures
        if figure.forecast
    ]
    notes = (
        f"Assumed: {' '.join(_assumptions(plan))}",
        f"Left out: {_left_out(plan)}.",
        f"{results.runs:,} runs, seed {plan.seed}.",
    )
    sections = (
        [*_verdict_rows(plan, results), *_victory_rows(plan, results)],
        _variant_rows(plan, results),
        _evening_rows(plan, results),
        _cost_rows(plan, results),
        [line(Span(note, "dim")) for note in notes],
        *charts,
    )
    return [row for section in sections if section for row in ((), *section)][1:]


def _verdict_rows(plan: Plan, results: Results) -> list[Line]:
    if PARTY not in plan.sides:
        return []
    what = "every fight " if plan.later else ""
    wins = percent(results.wins[PARTY] / results.runs)
    fatal = percent(results.fatal / results.runs)
    words = (
        f" The party wins {what}{wins} of the time. Someone is dead or out in {fatal}."
    )
    return [line(Span(f"{verdict(results)}.", "title"), words)]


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
    stalemate = f"Stalemate after {plural(plan.round_limit, 'round')} {stalemates}."
    rows.append(line(wipe if PARTY in titles else "", stalemate))
    return rows + _flight_rows(plan, results)


def _flight_rows(plan: Plan, results: Results) -> list[Line]:
    cast = {who.label: who for who in (*plan.state.removed.values(), *plan.cast)}
    shares = [
        f"{cast[label].short_name} {percent(runs / results.runs)}"
        for label, runs in results.flights.most_common()
        if label in cast
    ]
    return [line(f"Fled: {listing(shares, _MOST_NAMED)}.")] if shares else []


def _variant_rows(plan: Plan, results: Results) -> list[Line]:
    if not plan.variants:
        return []
    names = ["as it stands", *(variant.command for variant in plan.variants)]
    rows = [line(Span(f"{'':9} Wins{'':6}  Someone lost  Variant", "title"))]
    for name, own in zip(names, (results, *results.variants), strict=True):
        wins = own.wins[PARTY] / own.runs
        reach = max(abs(end - wins) for end in interval(own.wins[PARTY], own.runs))
        rows.append(
            line(
                Span(f"{verdict(own):9} {percent(wins):>4}", "strong"),
                Span(f" ±{reach * 100:<4.1f}", "dim"),
                f"  {percent(own.fatal / own.runs):>12}  {name}",
            )
        )
    return rows


def _evening_rows(plan: Plan, results: Results) -> list[Line]:
    if not plan.later:
        return []
    rows = [line(Span("Reached   Won  Fight", "title"))]
    for place, name in enumerate(plan.names):
        reached = percent(results.reached[place] / results.runs)
        won = percent(results.won[place, PARTY] / results.runs)
        rows.append(line(f"{reached:>7}  {won:>4}  {name}"))
    return rows


def _cost_rows(plan: Plan, results: Results) -> list[Line]:
    """Each character's chance of being lost, and their mean losses."""
    party = [who for who in plan.cast if who.side == PARTY]
    if not party:
        return []
    unit = plan.system.damage_unit
    health = "HP lost" if unit == RuleSystem.damage_unit else unit.capitalize()
    figures = [figure for figure in plan.system().figures if figure.forecast]
    headings = "  ".join([health, *(figure.heading for figure in figures)])
    rows = [line(Span(f"{'Dead or out':{_GAUGE_WIDTH + 5}}  {headings}", "title"))]
    for who in party:
        share = results.deaths[who.label] / results.runs
        filled = round(share * _GAUGE_WIDTH)
        gauge = (Span("█" * filled, "bad"), Span("░" * (_GAUGE_WIDTH - filled), "dim"))
        losses = {health: results.hp_lost[who.label]}
        losses |= {x.heading: results.befell[x.kind, who.label] for x in figures}
        means = (f"  {lost / results.runs:{len(x)}.1f}" for x, lost in losses.items())
        rows.append(line(f"{percent(share):>4} ", *gauge, *means, "  ", who.name))
    return rows


def _chart(title: str, counts: Counter[int], width: int) -> list[Line]:
    if counts.keys() == {0}:
        return []
    heading = line(Span(f"{title}: mean {_mean(counts):.1f}", "title"))
    bars = histogram(_shares(counts), min(width, _CHART_WIDTH), _CHART_ROWS)
    return [heading, *bars]
