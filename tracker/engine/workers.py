"""Runs numbered jobs in other processes, and notices when one of them is killed.

The standard pools will not do: one waits for ever on a killed worker, and the other
cannot end a job that is under way.
"""

import multiprocessing
import pickle
import sys
from collections.abc import Callable, Generator
from contextlib import redirect_stderr, suppress
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any, Generic, TypeVar

from tracker.core.errors import Refusal
from tracker.garbage import collect_seldom
from tracker.operating_system.processes import (
    become_background_worker,
    starting_workers,
)

T = TypeVar("T")
_HEARTBEAT_SECONDS = 0.2


def results_in_order(
    job: Callable[[int], T], numbers: range, workers: int
) -> Generator[T | None, None, None]:
    """Yields the result of `job` for each number, and None while it waits for one.

    Workers take most of a second to start, so this process works until one is ready.
    They are spawned on every system, so `job` must pickle. Closing the generator ends
    them.
    """
    crew = _Crew(job, numbers)
    try:
        crew.start(min(workers, len(numbers)))
        for number in numbers:
            while number not in crew.finished:
                crew.advance()
                if number not in crew.finished:
                    yield None
            yield crew.finished.pop(number)
    finally:
        crew.end()


class _Crew(Generic[T]):
    """The worker processes, and the jobs that are untaken or finished."""

    def __init__(self, job: Callable[[int], T], numbers: range) -> None:
        self.job = job
        self.untaken = iter(numbers)
        self.finished: dict[int, T] = {}
        self.links: list[Any] = []  # a Connection, or on Windows a PipeConnection
        self.processes: list[multiprocessing.process.BaseProcess] = []
        self.senders: list[Thread] = []
        self.anyone_ready = False

    def start(self, count: int) -> None:
        context = multiprocessing.get_context("spawn")
        job = pickle.dumps(self.job) if count else b""
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            # The screen's sys.stderr is something that a child cannot inherit.
            with redirect_stderr(sys.__stderr__), starting_workers(), theirs:
                process.start()
                self.processes.append(process)
                self.links.append(ours)
            # A big job fills the pipe, and this process has work to do meanwhile.
            sender = Thread(target=_send, args=(ours, job), daemon=True)
            sender.start()
            self.senders.append(sender)

    def advance(self) -> None:
        patience = _HEARTBEAT_SECONDS if self.anyone_ready else 0
        for link in wait(self.links, patience) if self.links else ():
            self._attend_to(link)
        if not self.anyone_ready:
            number = next(self.untaken)
            self.finished[number] = self.job(number)

    def _attend_to(self, link: Any) -> None:
        """Takes what a worker reports, and gives it the next number."""
        try:
            report = link.recv()
            number = next(self.untaken, None)
            if number is not None:
                link.send(number)
        except (EOFError, OSError):
            raise Refusal(
                "a worker process was ended from outside, perhaps for lack of "
                "memory: run it again, with fewer cores if need be"
            ) from None
        if isinstance(report, Exception):
            raise report
        self.anyone_ready = True
        self.finished.update(report)

    def end(self) -> None:
        for process in self.processes:
            process.kill()
        for process in self.processes:
            process.join()
        for sender in self.senders:
            sender.join()
        for link in self.links:
            link.close()


def _send(link: Connection, pickled: bytes) -> None:
    with suppress(OSError):  # `advance` tells of a worker that has ended
        link.send_bytes(pickled)


def _serve(link: Connection) -> None:
    """A worker's loop: receives the job, then sends back a result for each number.

    Receiving the job imports its code. The worker then sends an empty result, to say
    that it is ready.
    """
    become_background_worker()
    # If the parent is killed, its end of the link closes, and this ends too.
    with suppress(EOFError, OSError):
        job = link.recv()
        collect_seldom()
        link.send({})
        while True:
            number = link.recv()
            try:
                link.send({number: job(number)})
            except Refusal as refusal:
                link.send(Refusal(str(refusal)))
            except Exception as error:
                link.send(RuntimeError(repr(error)))
