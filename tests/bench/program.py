"""Runs the real `tracker` program, and times it from outside."""

import re
import resource
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.terminal import TRACKER, Terminal, run_tracker

FIRST_FRAME = "Initiative"  # text that the fight screen always shows
END_OF_FRAME = 0.01  # seconds with no more output
REST = 0.25  # seconds in which the screen would have begun to work out the odds


class Press(NamedTuple):
    ms: float  # from the key to the last byte of its frame
    cpu_ms: float
    size: int  # of the frame, in bytes


class Run(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float


def run(*arguments):
    """Runs a sub-command to its end, such as `run("simulate", path)`."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    began = time.perf_counter()
    done = run_tracker(*arguments)
    seconds = time.perf_counter() - began
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode == 0, done.stderr
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(done.stdout, seconds, cpu)


def await_text(terminal, text):
    """Reads until `text` comes. Emulating the terminal would spoil the timing."""
    seen = b""
    while text.encode() not in seen:
        data = terminal.read_raw(60)
        assert data, f"never saw {text!r} in {seen[-2000:]!r}"
        seen += data


class Screen(Terminal):
    """A program on a pty of 120×40, in true colour."""

    def __init__(self, *command):
        self.began = time.perf_counter()
        super().__init__(command, (120, 40), {"COLORTERM": "truecolor"})

    def seconds_until(self, text):
        """Waits for `text` to be sent, and returns the seconds since the launch."""
        await_text(self, text)
        return time.perf_counter() - self.began

    def rest(self):
        """Waits until the program has stopped both drawing and working."""
        while True:
            used = self.cpu_seconds()
            if not self.read_raw(REST) and self.cpu_seconds() - used < REST / 20:
                break
        assert self.process.poll() is None, "the program has ended"

    def press(self, key):
        """Times one key, from rest. Returns None if the key draws nothing."""
        self.rest()
        used = self.cpu_seconds()
        began = time.perf_counter()
        self.send(key)
        size, patience = 0, 1
        while data := self.read_raw(patience):
            ended = time.perf_counter()
            size, patience = size + len(data), END_OF_FRAME
        if not size:
            return None
        return Press((ended - began) * 1e3, (self.cpu_seconds() - used) * 1e3, size)

    def cpu_seconds(self):
        """Reads the kernel's CPU clock of the process, as clock_getcpuclockid would."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


@contextmanager
def playing(path):
    """Opens the GM's screen, and yields it as soon as its first frame is drawn."""
    with Screen(TRACKER, "play", path) as screen:
        screen.seconds_until(FIRST_FRAME)
        yield screen
