"""The form that starts a simulation, and the report that follows its progress."""

import secrets

from tracker.core.commands import Param
from tracker.core.text import Line, Span, line
from tracker.core.values import pick, read_number
from tracker.engine.playout import TACTICS
from tracker.engine.simulation import (
    MOST_RUNS,
    USUAL_RUNS,
    Plan,
    read_margin,
    runs_for,
)
from tracker.reports.forecast import forecast_lines
from tracker.ui.long_jobs import Simulation
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.form import Form
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import Hints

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


class _SimulationReport(Reader):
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
    """The last simulation's report if its end is unseen, or else the form."""
    if screen.simulation:
        return _SimulationReport(screen, screen.simulation)

    def submit(values: dict[str, str]) -> None:
        screen.simulation = Simulation(screen.stack, _plan(screen, values))
        screen.stack.push(_SimulationReport(screen, screen.simulation))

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
