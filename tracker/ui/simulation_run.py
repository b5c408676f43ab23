"""A simulation that goes on beside the fight."""

from collections.abc import Callable
from contextlib import closing
from threading import Event

from tracker.core.text import Line, Span
from tracker.core.views import bar
from tracker.fight.simulating import Plan, Results, check_plan, simulate
from tracker.operating_system.processes import usable_cores

_BAR_WIDTH = 20


class Simulation:
    def __init__(
        self, plan: Plan, start_worker: Callable[[Callable[[], object]], None]
    ) -> None:
        check_plan(plan)
        self.plan = plan
        self.results = Results()
        self.failure = ""
        self.running = True
        self._cancelled = Event()
        start_worker(self._work)

    def _work(self) -> None:
        try:
            with closing(simulate(self.plan, usable_cores())) as progress:
                for results in progress:
                    self.results = results
                    if self._cancelled.is_set():
                        break
        except Exception as error:
            self.failure = f"The simulation failed: {error}"
        finally:
            self.running = False

    def progress(self) -> Line:
        results = self.results
        planned = self.plan.runs
        gauge = bar(results.runs, planned, _BAR_WIDTH)
        return (*gauge, Span(f" {results.runs:,} of {planned:,} fights"))

    def cancel(self) -> None:
        self._cancelled.set()
