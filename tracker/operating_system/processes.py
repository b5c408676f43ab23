"""Processes: their signals, priority and memory, and the account that runs them."""

# mypy skips another system's code only inside an `if` or `else` on `sys.platform`.
# ruff: noqa: RET505, RET506

import getpass
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Event, Thread
from typing import IO, TypeVar

from tracker.operating_system import WINDOWS

T = TypeVar("T")
OWN_GROUP = None if WINDOWS else 0  # as a new process's `process_group`

if sys.platform == "win32":
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGBREAK)
    _NO_CONSOLE = subprocess.CREATE_NO_WINDOW  # a console of its own, never closed
else:
    import grp
    import pwd
    import resource

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    _NO_CONSOLE = 0


def python_command(module: str, *arguments: str) -> list[str]:
    """The command that runs one of our modules, and none from the current folder."""
    return [sys.executable, "-P", "-m", module, *arguments]


class ChildProcess(subprocess.Popen[bytes]):
    """One of our modules, run in a process that Ctrl+C at the terminal does not reach.

    Its standard input closes when this program ends. With `own_session`, a hang-up does
    not reach it either.
    """

    def __init__(
        self,
        module: str,
        *arguments: str,
        output: IO[bytes] | int = subprocess.DEVNULL,
        own_session: bool = False,
    ) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        super().__init__(
            python_command(module, *arguments),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=self._errors,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            process_group=None if own_session else OWN_GROUP,
            start_new_session=own_session,
            creationflags=_NO_CONSOLE,
        )

    def complaint(self) -> str:
        """The error with which the process ended, or "" if it has not failed."""
        if self.poll() != 1:
            return ""
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").splitlines()
        return said[-1].removeprefix("tracker: ") if said else ""


def limit_memory(most: int) -> None:
    """Makes this process fail if it takes over `most` bytes, where the system can."""
    if sys.platform != "win32":
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (most, most))


def peak_memory() -> int:
    """The most memory that this process has used at once, in bytes."""
    if sys.platform == "win32":
        import ctypes

        # PROCESS_MEMORY_COUNTERS: two 32-bit fields, then PeakWorkingSetSize.
        counters = (ctypes.c_uint64 * 9)()
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.psapi.GetProcessMemoryInfo(
            this_process, counters, ctypes.sizeof(counters)
        )
        return int(counters[1])
    else:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    # Windows can wait for no more than 61 processes at once.
    return min(os.cpu_count() or 1, 61)


def become_background_worker() -> None:
    """Lowers this process's priority, and leaves Ctrl+C for its parent to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    give_way(os.getpid())


def give_way(process: int) -> None:
    """Lowers a process's priority, so that the GM's screen stays quick."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process, os.nice(0) + 5)


@contextmanager
def starting_workers() -> Iterator[None]:
    """On Unix, processes started inside this block ignore Ctrl+C from their start."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # Starting the resource tracker unblocks the signal, so it goes first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def user_name() -> str:
    if sys.platform == "win32":
        try:
            return getpass.getuser()
        except (ImportError, OSError):  # the environment names nobody
            return "unknown"
    else:
        # `getpass` trusts the environment, so a user could pose as another in the log.
        try:
            return pwd.getpwuid(os.getuid()).pw_name
        except KeyError:
            return str(os.getuid())


def find_group(name: str | None, folder: Path) -> str:
    """The named group, or else the folder's group. Raises KeyError if there is none."""
    if sys.platform == "win32":
        raise KeyError(name)
    elif name:
        return grp.getgrnam(name).gr_name
    else:
        return grp.getgrgid(folder.stat().st_gid).gr_name


def stop_on_signals() -> Event:
    """Returns an event that is set when the program is told to stop.

    A signal that is being ignored, as under nohup, stays ignored.
    """
    stop = Event()
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    return stop


def polled(source: Iterable[T], seconds: float) -> Iterator[T | None]:
    """Yields each item of a source that blocks, and None whenever `seconds` pass.

    A program with no screen uses this to look for news while it waits for a line of
    input. A thread does the waiting, since Windows cannot put a time limit on a pipe.
    """
    items: Queue[T | Exception] = Queue(maxsize=1)

    def read() -> None:
        try:
            for item in source:
                items.put(item)
            items.put(StopIteration())
        except Exception as error:
            items.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        try:
            item = items.get(timeout=seconds)
        except Empty:
            yield None
            continue
        if isinstance(item, StopIteration):
            return
        if isinstance(item, Exception):
            raise item
        yield item


def input_lines() -> Iterator[bytes]:
    """Standard input for `polled`. A thread in `sys.stdin` would abort the exit."""
    with open(0, "rb", closefd=False) as lines:
        yield from lines
