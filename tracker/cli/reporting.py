"""The sub-commands that write reports: `export`, `campaign`, `post`, `simulate`."""

import secrets
import shutil
import signal
import sys
from argparse import Namespace
from contextlib import ExitStack, closing

from tracker.cli.output import complain, open_fight, saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.core.text import clean, plain
from tracker.engine.simulation import (
    USUAL_RUNS,
    Plan,
    Results,
    read_margin,
    runs_for,
    simulate,
)
from tracker.fight import Fight
from tracker.fight.forecasting import plan_for
from tracker.operating_system.processes import usable_cores
from tracker.reports.export import export_lines
from tracker.reports.forecast import estimate, forecast_json, forecast_lines
from tracker.reports.post import post_of
from tracker.reports.record import record_json, record_markdown, record_of

_BAR_WIDTH = 10
_INTERRUPTED = 128 + signal.SIGINT


def run_export(options: Namespace) -> None:
    if options.format == "toml" and options.player:
        raise Refusal("sheets are the GM's: leave out --player, or export md or json")
    if options.who and options.format != "toml":
        raise Refusal("--who picks sheets: add --format toml")
    if options.gm and options.player:
        raise Refusal("give --gm or --player, not both")
    # A recap or a page is usually sent to the players, so secrets need --gm.
    for_players = options.player or (
        options.format in ("md", "html") and not options.gm
    )
    with open_fight(options) as fight:
        show(
            export_lines(
                fight, options.format, for_players=for_players, who=options.who
            )
        )


def run_campaign(options: Namespace) -> None:
    if options.player and options.json:
        raise Refusal("the players' record is Markdown: leave out --json")
    saves = saves_of(options)
    path = saves.existing(options.fight)
    record = record_of(path, saves.folder, for_players=options.player)
    if options.json:
        show_json(record_json(record))
    else:
        show(record_markdown(record))


def run_post(options: Namespace) -> None:
    with open_fight(options, writable=options.mark) as fight:
        if options.mark and fight.read_only:
            raise Refusal(f"{fight.read_only}, so the mark cannot be moved")
        since = options.since and fight.timeline.position_of(options.since)
        post = post_of(fight, since=since)
        parts = post.parts(options.format or "text")
        if options.json:
            questions = [each.as_json() for each in post.questions]
            show_json({"parts": parts, "questions": questions})
        else:
            _show_parts(parts)
        # Mark only after printing, so that a post that failed can be made again.
        if options.mark:
            fight.mark_posted(post.reaches, options.format or fight.post_format)


def _show_parts(parts: list[str]) -> None:
    for number, part in enumerate(parts, start=1):
        if number > 1:
            show(["", f"----- message {number} of {len(parts)} -----", ""])
        show(part.split("\n"))


def run_simulate(options: Namespace) -> int:
    plan = _plan(options)
    cores = options.cores or usable_cores()
    workers = cores if cores > 1 else 0  # one core needs no other process
    results = Results()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(simulate(plan, workers)) as progress:
            for results in progress:
                _status(_progress(plan, results))
    except KeyboardInterrupt:
        _status("")
        so_far = f": {estimate(plan, results)}" if results.runs else ""
        complain(f"stopped after {results.runs:,} of {plan.runs:,} runs{so_far}")
        return _INTERRUPTED
    finally:
        _status("")
    if options.json:
        show_json(forecast_json(plan, results))
    else:
        width = shutil.get_terminal_size().columns
        show(map(plain, forecast_lines(plan, results, width)))
    return 0


def _plan(options: Namespace) -> Plan:
    within = read_margin(options.within) if options.within else 0.0
    usual_runs = runs_for(within) if within else USUAL_RUNS
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    saves = saves_of(options)
    with ExitStack() as stack:

        def opened(name: str) -> Fight:
            return stack.enter_context(Fight(saves.existing(name), writable=False))

        fights = [opened(name) for name in options.fights]
        party = None if options.party is None else opened(options.party)
        plan = plan_for(fights, party, options.tries, seed)
    return plan._replace(
        runs=options.runs or usual_runs,
        tactics=options.tactics,
        round_limit=options.rounds,
        within=within,
        rest=options.rest,
    )


def _progress(plan: Plan, results: Results) -> str:
    done = "#" * (_BAR_WIDTH * results.runs // plan.runs)
    runs = f"{results.runs:,} of {plan.runs:,}"
    return f"[{done:.<{_BAR_WIDTH}}] {runs}: {estimate(plan, results)}, Ctrl+C stops"


def _status(text: str) -> None:
    """Overwrites the terminal's last line with `text`."""
    if sys.stderr.isatty():
        room = shutil.get_terminal_size().columns - 1
        print(f"\r{clean(text):{room}.{room}}\r", end="", file=sys.stderr, flush=True)
