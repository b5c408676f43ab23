"""`tracker simulate`."""

import secrets
import shutil
import signal
import sys
from argparse import Namespace
from contextlib import closing

from tracker.cli.output import complain, saves_of, show, show_json
from tracker.core.text import plain
from tracker.engine.simulation import Plan, Results, cores, simulate
from tracker.fight import Fight
from tracker.reports.forecast import forecast_json, forecast_lines

_BAR = 30


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:{_BAR + 30}}\r", end="", file=sys.stderr, flush=True)


def run_simulate(options: Namespace) -> int:
    with Fight(saves_of(options).existing(options.fight), writable=False) as fight:
        seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
        plan = Plan(
            type(fight.system),
            fight.state,
            options.runs,
            seed,
            options.tactics,
            options.rounds,
        )
    workers, results = options.cores or cores(), Results()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(simulate(plan, workers if workers > 1 else 0)) as progress:
            for results in progress:
                _progress(
                    f"[{'#' * (_BAR * results.runs // plan.runs):.<{_BAR}}] {results.runs:,} of {plan.runs:,}"
                )
    except KeyboardInterrupt:
        _progress("")
        complain(f"stopped after {results.runs:,} of {plan.runs:,} runs")
        return 130
    _progress("")
    if options.json:
        show_json(forecast_json(plan, results))
    else:
        show(
            map(
                plain, forecast_lines(plan, results, shutil.get_terminal_size().columns)
            )
        )
    return 0
