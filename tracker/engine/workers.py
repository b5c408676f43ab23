"""Runs numbered jobs in other processes, and notices when one of them is killed.

The standard pools will not do. `multiprocessing.Pool` waits for ever on a killed
worker. `ProcessPoolExecutor` cannot end a job that is under way, and its workers
outlive a parent that is killed.
"""

import multiprocessing
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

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
    untaken = iter(numbers)
    finished: dict[int, T] = {}
    anyone_ready = False
    with ExitStack() as stack:
        count = min(workers, len(numbers))
        links = [stack.enter_context(_worker()) for _ in range(count)]
        for number in numbers:
            while number not in finished:
                patience = _HEARTBEAT_SECONDS if anyone_ready else 0
                for link in wait(links, patience) if links else ():
                    report = _attend_to(link, job, untaken)
                    anyone_ready |= report is not None
                    finished |= report or {}
                if not anyone_ready:
                    finished[number] = job(next(untaken))
                elif number not in finished:
                    yield None
            yield finished.pop(number)


@contextmanager
def _worker() -> Iterator[Any]:
    """Starts a worker and gives the link to it, whose type differs on Windows."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with ours:
        try:
            # The screen's sys.stderr is something that a child cannot inherit.
            with redirect_stderr(sys.__stderr__), starting_workers(), theirs:
                process.start()
            yield ours
        finally:
            if process.pid:
                process.kill()
                process.join()


def _attend_to(
    link: Any, job: Callable[[int], T], untaken: Iterator[int]
) -> dict[int, T] | None:
    """Returns what a worker reports, and gives it the job or the next number."""
    try:
        report: dict[int, T] | Exception | None = link.recv()
        task = job if report is None else next(untaken, None)
        if task is not None:
            link.send(task)
    except (EOFError, OSError):
        raise Refusal(
            "a worker process was ended from outside, perhaps for lack of "
            "memory: run it again, with fewer cores if need be"
        ) from None
    if isinstance(report, Exception):
        raise report
    return report


def _serve(link: Connection) -> None:
    """A worker's loop: asks for the job, then sends back a result for each number.

    The worker asks with None, so that a big job is not sent before it can be read.
    Receiving the job imports its code, and an empty result then says that it is ready.
    """
    become_background_worker()
    # If the parent is killed, its end of the link closes, and this ends too.
    with suppress(EOFError, OSError):
        link.send(None)
        job = link.recv()
        collect_seldom()
        link.send({})
        while True:
            number = link.recv()
            try:
                link.send({number: job(number)})
            except Refusal as refusal:
                link.send(refusal)
            except Exception as error:
                link.send(RuntimeError(repr(error)))
