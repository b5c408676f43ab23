"""Jobs that go on after their dialog has closed: a simulation, and a long export."""

from contextlib import closing
from pathlib import Path
from threading import Event

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span
from tracker.core.views import bar
from tracker.engine.simulation import Plan, Results, simulate
from tracker.operating_system.files import remove
from tracker.operating_system.processes import (
    ChildProcess,
    give_way,
    usable_cores,
)
from tracker.store.disk import write_new
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.stack import LayerStack

_BAR_WIDTH = 20


class Simulation:
    """A simulation in the background. `results` grows until `running` is False."""

    def __init__(self, stack: LayerStack, plan: Plan, asked: dict[str, str]) -> None:
        self.plan = plan
        self.asked = asked  # the form's values, from which the report runs it again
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
        return (*gauge, Span(f" {results.runs:,} of {planned:,} runs"))

    def cancel(self) -> None:
        self._cancelled.set()


class ExportRun:
    """Exports a long fight in another process, so that the keys go on working.

    That process writes the file itself, and so finishes even if the GM quits.
    """

    def __init__(self, save: Path, path: Path, options: list[str], done: str) -> None:
        self._path = path
        self._done = done
        write_new(path, [])
        export = ("export", str(save.absolute()), *options)
        try:
            with path.open("wb") as file:
                self._process = ChildProcess("tracker", *export, output=file)
        except OSError as error:
            remove(path)
            raise Refusal(f"cannot write {path}: {error.strerror}") from None
        give_way(self._process.pid)

    def outcome(self) -> str:
        """The message for the GM, or "" while the export is still running."""
        if self._process.poll() is None:
            return ""
        if not self._process.returncode:
            return self._done
        remove(self._path)
        cause = self._process.complaint()
        return f"Did not write {self._path}: {cause or 'its process was stopped'}"
