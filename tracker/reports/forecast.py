"""The report of a simulation, as lines and as JSON."""

from collections import Counter
from typing import Any

from tracker.core.state import SIDES
from tracker.core.text import Line, Span, line, percent
from tracker.engine.simulation import STALEMATE, TACTICS, Plan, Results, interval
from tracker.reports.histogram import histogram

_GAUGE = 20


def _mean(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


def _shares(counts: Counter[int]) -> dict[int, float]:
    return {value: counts[value] / counts.total() for value in sorted(counts)}


def left_out(plan: Plan) -> str:
    return "; ".join(
        filter(
            None, ["spells, special abilities and movement", plan.system.unsimulated]
        )
    )


def forecast_json(plan: Plan, results: Results) -> dict[str, Any]:
    runs, labels = (
        results.runs,
        [combatant.label for combatant in plan.state.in_order()],
    )

    def spread(counts: Counter[int]) -> dict[str, Any]:
        return {"mean": _mean(counts), "histogram": _shares(counts)}

    return {
        "runs": runs,
        "seed": plan.seed,
        "wins": {side: results.endings[side] / runs for side in SIDES},
        "intervals": {side: interval(results.endings[side], runs) for side in SIDES},
        "stalemates": results.endings[STALEMATE] / runs,
        "party_wipe": results.endings["foes"] / runs,
        "deaths": {label: results.deaths[label] / runs for label in labels},
        "down": {label: results.falls[label] / runs for label in labels},
        "rounds": spread(results.rounds),
        "armor_lost": {
            "party": spread(results.party_armor_lost),
            "foes": spread(results.foes_armor_lost),
        },
        "attacks": results.facts["attack"],
        "hits": results.facts["hit"],
        "tactics": plan.tactics,
        "round_limit": plan.round_limit,
        "left_out": left_out(plan),
    }


def forecast_lines(plan: Plan, results: Results, width: int) -> list[Line]:
    runs, rows = results.runs, list[Line]()
    for side in SIDES:
        low, high = interval(results.endings[side], runs)
        rate = Span(f"{results.endings[side] / runs:6.1%}", "strong")
        rows.append(
            line(
                Span(f"{side.title()} victory".ljust(14), side),
                rate,
                Span(f"  95% interval {low:.1%} to {high:.1%}", "dim"),
            )
        )
    rows += [
        line(
            f"Party wipe {percent(results.endings['foes'] / runs)}. "
            f"Stalemate after {plan.round_limit} rounds {percent(results.endings[STALEMATE] / runs)}."
        ),
        (),
        line(Span("Chance of ending dead or out", "title")),
    ]
    for combatant in (who for who in plan.state.in_order() if who.side == "party"):
        share = results.deaths[combatant.label] / runs
        filled = round(share * _GAUGE)
        gauge = Span("█" * filled, "bad"), Span("░" * (_GAUGE - filled), "dim")
        rows.append(line(f"{percent(share):>4} ", *gauge, " ", combatant.name))
    for title, counts in (
        ("Rounds", results.rounds),
        ("Armor steps the party loses", results.party_armor_lost),
    ):
        if counts.keys() != {0}:
            rows += [(), line(Span(f"{title}: mean {_mean(counts):.1f}", "title"))]
            rows += histogram(_shares(counts), min(width, 60), 8)
    notes = (
        f"{runs:,} runs, seed {plan.seed}.",
        f"Tactics: {TACTICS[plan.tactics]}, with the first weapon and default choices.",
        "The dying count as dead unless their side wins.",
        f"Left out: {left_out(plan)}.",
    )
    return [*rows, (), *(line(Span(note, "dim")) for note in notes)]
