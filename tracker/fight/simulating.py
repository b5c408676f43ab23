"""The simulator, for a front end. It stands apart so that a fight does not load it."""

from tracker.engine.simulation import (
    MOST_RUNS,
    TACTICS,
    USUAL_RUNS,
    Plan,
    Results,
    check_plan,
    read_margin,
    runs_for,
    simulate,
)

__all__ = [
    "MOST_RUNS",
    "TACTICS",
    "USUAL_RUNS",
    "Plan",
    "Results",
    "check_plan",
    "read_margin",
    "runs_for",
    "simulate",
]
