"""A result that takes too long for a key, so a thread works it out."""

from collections.abc import Callable
from threading import Event
from typing import Generic, TypeVar

from tracker.ui.toolkit.stack import LayerStack

T = TypeVar("T")

# A thread that began at once would halve the speed of the key that asked for it.
_SECONDS_FOR_THE_FRAME = 0.02


class Later(Generic[T]):
    def __init__(self, stack: LayerStack, job: Callable[[], T]) -> None:
        self._done = Event()
        self._awaited = Event()
        self._failure: Exception | None = None
        if stack.keys_wait_for_results:
            self._awaited.set()
            self._work_out(job)
        else:
            stack.work(lambda: self._work_out(job))

    def _work_out(self, job: Callable[[], T]) -> None:
        self._awaited.wait(_SECONDS_FOR_THE_FRAME)
        try:
            self._value = job()
        except Exception as error:
            self._failure = error
        finally:
            self._done.set()

    @property
    def is_ready(self) -> bool:
        return self._done.is_set()

    def result(self) -> T:
        """Waits for it, and raises whatever the job did."""
        self._awaited.set()
        self._done.wait()
        if self._failure:
            raise self._failure
        return self._value
