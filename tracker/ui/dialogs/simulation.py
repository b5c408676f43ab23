"""JOINED: say what this module is."""

import secrets
from contextlib import closing
from threading import Event

from tracker.core.commands import Param
from tracker.core.text import Line, Span, line
from tracker.core.values import pick, read_number
from tracker.core.views import bar
from tracker.engine.playout import TACTICS
from tracker.engine.simulation import (
    MOST_RUNS,
    USUAL_RUNS,
    Plan,
    Results,
    check_plan,
    read_margin,
    runs_for,
    simulate,
)
from tracker.operating_system.processes import usable_cores
from tracker.reports.forecast import forecast_lines
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.form import Form
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import Hints, LayerStack

# JOINED ui.simulation_run: A simulation that goes on beside the fight.


_BAR_WIDTH = 20


class Simulation:
    def __init__(self, stack: LayerStack, plan: Plan) -> None:
        check_plan(plan)
        self.plan = plan
        self.results = Results()
        self.failure = ""
        self.running = True
        self._cancelled = Event()
        Later(stack, self._work, detached=True)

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


# JOINED ui.dialogs.simulation: The form that starts a simulation, and its report as it
# firms up.


_PARAMS = (
    Param("runs", "how many fights to play", required=True),
    Param(
        "tactics",
        "random targets, or focus fire on the weakest",
        required=True,
        choices=tuple(TACTICS),
    ),
    Param("seed", "makes the result repeatable"),
    Param("within", "stop once sure to this many points, such as 2 for ±2%"),
)


class SimulationReport(Reader):
    def __init__(self, screen: FightView, simulation: Simulation) -> None:
        super().__init__(screen.stack, "Simulation", self._rows)
        self.screen = screen
        self.simulation = simulation
        self._runs_shown = -1
        self._end_shown = False
        self.extras["x"] = ("stops here", simulation.cancel)

    def _rows(self, width: int) -> list[Line]:
        simulation = self.simulation
        results = simulation.results
        rows: list[Line] = []
        if simulation.running:
            sure = f", sure to ±{results.margin:.1%}" if results.runs else ""
            rows += [line(*simulation.progress(), sure), ()]
        if simulation.failure:
            rows.append(line(Span(simulation.failure, "bad")))
        if results.runs:
            rows += forecast_lines(simulation.plan, results, width)
        return rows

    def tick(self) -> bool:
        ended = not self.simulation.running
        runs = self.simulation.results.runs
        if runs == self._runs_shown and ended == self._end_shown:
            return False
        self._runs_shown = runs
        self._end_shown = ended
        if ended:
            self.extras.clear()
        self.rewrap()
        return True

    def closed(self) -> None:
        if self._end_shown:
            self.screen.simulation = None

    def hints(self) -> Hints:
        leaving = "play on meanwhile" if self.simulation.running else "close"
        return [*super().hints()[:-1], ("escape", leaving)]


def simulation_form(screen: FightView) -> Layer:
    """The form for a new one, unless the last has not been seen to its end."""
    if screen.simulation:
        return SimulationReport(screen, screen.simulation)

    def submit(values: dict[str, str]) -> None:
        screen.simulation = Simulation(screen.stack, _plan(screen, values))
        screen.stack.push(SimulationReport(screen, screen.simulation))

    usual = {"runs": str(USUAL_RUNS), "tactics": "random"}
    return Form(screen.stack, "Simulate the rest of the fight", _PARAMS, usual, submit)


def _plan(screen: FightView, values: dict[str, str]) -> Plan:
    seed = values["seed"] or str(secrets.randbelow(1_000_000))
    runs = read_number(values["runs"], 1, MOST_RUNS)
    within = read_margin(values["within"]) if values["within"] else 0.0
    if within and runs == USUAL_RUNS:
        runs = runs_for(within)
    return Plan(
        system=type(screen.system),
        state=screen.state,
        runs=runs,
        seed=read_number(seed),
        tactics=pick("tactics", values["tactics"], TACTICS),
        within=within,
    )
