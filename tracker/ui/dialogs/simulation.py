"""The simulator, run in other processes while play goes on."""

import secrets
from contextlib import closing
from threading import Event, Thread

from tracker.core.commands import Param
from tracker.core.text import Line, Span, line
from tracker.core.values import pick, read_number
from tracker.core.views import bar
from tracker.engine.simulation import (
    MOST_RUNS,
    TACTICS,
    Plan,
    Results,
    check_plan,
    cores,
    simulate,
)
from tracker.reports.forecast import forecast_lines
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.reader import Reader
from tracker.ui.layer import Hints, Layer
from tracker.ui.screens.fight_view import FightView


class Simulation:
    def __init__(self, plan: Plan) -> None:
        check_plan(plan)
        self.plan, self.results, self.failure = plan, Results(), ""
        self.stop = Event()
        self.thread = Thread(target=self._work, daemon=True)
        self.thread.start()

    def _work(self) -> None:
        try:
            with closing(simulate(self.plan, cores())) as progress:
                for self.results in progress:
                    if self.stop.is_set():
                        break
        except Exception as error:
            self.failure = f"The simulation failed: {error}"

    @property
    def running(self) -> bool:
        return self.thread.is_alive()

    def progress(self) -> Line:
        runs = self.plan.runs
        return (
            *bar(self.results.runs, runs, 20),
            Span(f" {self.results.runs:,} of {runs:,} fights"),
        )

    def cancel(self) -> None:
        self.stop.set()
        self.thread.join(0.5)


class SimulationReport(Reader):
    def __init__(self, screen: FightView, simulation: Simulation) -> None:
        super().__init__(screen.stack, "Simulation", self._rows)
        self.screen, self.simulation = screen, simulation
        self._shown = (-1, True)
        self.extras["x"] = ("stops it", simulation.stop.set)

    def _rows(self, width: int) -> list[Line]:
        simulation = self.simulation
        rows = [simulation.progress(), ()] if simulation.running else []
        rows += [line(Span(simulation.failure, "bad"))] if simulation.failure else []
        return rows + (
            forecast_lines(simulation.plan, simulation.results, width)
            if simulation.results.runs
            else []
        )

    def tick(self) -> bool:
        before, self._shown = (
            self._shown,
            (self.simulation.results.runs, self.simulation.running),
        )
        if before != self._shown:
            self.rewrap()
            if not self._shown[1]:
                self.extras.clear()
        return before != self._shown

    def closed(self) -> None:
        if not self._shown[1]:
            self.screen.simulation = None

    def hints(self) -> Hints:
        return [
            *super().hints()[:-1],
            ("escape", "play on meanwhile" if self.simulation.running else "close"),
        ]


def simulation_form(screen: FightView) -> Layer:
    """The report of a simulation that has not been seen to its end, or else the form for a new one."""
    if screen.simulation:
        return SimulationReport(screen, screen.simulation)

    def submit(values: dict[str, str]) -> None:
        runs, tactics = (
            read_number(values["runs"], 1, MOST_RUNS),
            pick("tactics", values["tactics"], TACTICS),
        )
        seed = (
            read_number(values["seed"])
            if values["seed"]
            else secrets.randbelow(1_000_000)
        )
        screen.simulation = Simulation(
            Plan(type(screen.system), screen.state, runs, seed, tactics)
        )
        screen.stack.push(SimulationReport(screen, screen.simulation))

    params = (
        Param("runs", "how many fights to play", required=True),
        Param(
            "tactics",
            "random targets, or focus fire on the weakest",
            required=True,
            choices=tuple(TACTICS),
        ),
        Param("seed", "makes the result repeatable"),
    )
    return Form(
        screen.stack,
        "Simulate the rest of the fight",
        params,
        {"runs": "1000", "tactics": "random"},
        submit,
    )
