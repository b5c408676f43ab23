"""The one way for a screen to do work that takes too long for a key.

    self.background.start(partial(recap_of, timeline), self.show)   # at the key
    return self.background.tick()                                   # in `tick`

The job runs in one of Textual's thread workers, and the layers get a tick when it ends.
A job must share nothing that keys change, so give it a timeline of its own. Quitting
does not wait for a job.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any, Generic, TypeVar

from tracker.ui.toolkit.stack import LayerStack

T = TypeVar("T")


class Later(Generic[T]):
    """The result of a job that runs in the background.

    Where no terminal is waiting, as in a test, the job is done at once. A `detached`
    job, such as a simulation, runs in the background even there.
    """

    def __init__(
        self, stack: LayerStack, job: Callable[[], T], *, detached: bool = False
    ) -> None:
        self.is_ready = False
        self._job = job
        self._running = Lock()
        self._failure: Exception | None = None
        if stack.keys_wait_for_results and not detached:
            self._finish()
        else:
            stack.work(self._finish)

    def result(self) -> T:
        """Waits for the job, and returns or raises what it did."""
        self._finish()  # a key typed ahead may get here before the worker has begun
        if self._failure:
            raise self._failure
        return self._value

    def _finish(self) -> None:
        with self._running:
            if self.is_ready:
                return
            try:
                self._value = self._job()
            except Exception as error:
                self._failure = error
            del self._job  # which may hold a whole decoded log
            self.is_ready = True


class Background:
    """Runs one job at a time, and hands its result to the screen at a tick."""

    def __init__(self, stack: LayerStack) -> None:
        self._stack = stack
        self._running: tuple[Later[Any], Callable[[Any], object]] | None = None

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def start(self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        """Starts `job`, and drops the result of any that is still running."""
        self._running = (Later(self._stack, job), then)

    def tick(self) -> bool:
        """Calls `then` if the job has ended, and returns whether it had."""
        if not (self._running and self._running[0].is_ready):
            return False
        self.finish()
        return True

    def finish(self) -> None:
        """Waits for the job, if there is one, and calls `then` or raises its error."""
        if self._running:
            later, then = self._running
            self._running = None
            then(later.result())
