"""The one way for a screen to do work that takes too long for a key.

    self._recap = Later(stack, partial(recap_of, timeline))   # at the key
    if self._recap.is_ready:                                  # in `tick`
        self.show(self._recap.result())

The job runs in one of Textual's thread workers, and the layers get a tick when it ends.
A job must share nothing that keys change, so give it a timeline of its own. Quitting
does not wait for a job.
"""

from collections.abc import Callable
from threading import Lock
from typing import Generic, TypeVar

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
