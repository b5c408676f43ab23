"""Starting and stopping processes, and their share of the machine."""

# The type checker leaves out another system's code only in a branch of its own.
# ruff: noqa: RET505

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tracker.operating_system import WINDOWS

OWN_GROUP = None if WINDOWS else 0  # as a new process's `process_group`

if sys.platform == "win32":
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGBREAK)
    DETACHED = 0x08000000  # CREATE_NO_WINDOW: a console of its own, which nobody closes
else:
    import resource

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    DETACHED = 0  # a new session does it


def peak_memory() -> int:
    """The most that this process has held, in bytes."""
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
    """A key on the screen comes first, and Ctrl+C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)


def give_way(process: int) -> None:
    """Has a process that has just started wait whenever the GM's screen has work."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process, os.nice(0) + 5)


@contextmanager
def starting_workers() -> Iterator[None]:
    """On Unix, processes started meanwhile are deaf to Ctrl+C from the first."""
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
