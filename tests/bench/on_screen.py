"""Measures the program on a pty of 120×40, in true colour."""

import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.support.terminal import TRACKER, Terminal

BARE = [sys.executable, Path(__file__).with_name("bare_app.py")]
SIZE = (120, 40)
COLOUR = {"COLORTERM": "truecolor"}
QUIET = 0.01  # a frame is over when nothing more has come for this long
REST = 0.3  # three ticks, after which the odds have been drawn


class Start(NamedTuple):
    frame: float  # seconds from starting the process
    key: float


class Press(NamedTuple):
    seconds: float  # from the key to the last byte of its frame
    size: int


class Session(NamedTuple):
    keys: dict[str, Press]
    idle_cpu: float
    idle_bytes: int
    peak_megabytes: float


def _await(terminal, text):
    seen = b""
    while text not in seen:
        data = terminal.read_raw(20)
        assert data, seen
        seen += data
    return time.perf_counter()


def _bare_frame():
    began = time.perf_counter()
    with Terminal(BARE, SIZE, COLOUR) as terminal:
        return _await(terminal, b"Initiative") - began


def start_of(command):
    """The key is pressed as soon as there is a frame, and opens the line for `:`."""
    began = time.perf_counter()
    with Terminal(command, SIZE, COLOUR) as terminal:
        framed = _await(terminal, b"Initiative")
        terminal.send(":")
        answered = _await(terminal, b"complete")
        return Start(frame=framed - began, key=answered - began)


def starts(paths, repeats=11):
    """The median for the bare app and each fight, in turns so that load hits all."""
    bare = []
    ours = {path: [] for path in paths}
    for _ in range(repeats):
        bare.append(_bare_frame())
        for path in paths:
            ours[path].append(start_of([TRACKER, "play", path]))
    medians = (Start(*map(median, zip(*each, strict=True))) for each in ours.values())
    return median(bare), *medians


def settle(terminal):
    while terminal.read(REST):
        pass


@contextmanager
def playing(path, *options, program=TRACKER):
    with Terminal([program, "play", path, *options], SIZE, COLOUR) as terminal:
        terminal.wait_for("Initiative")
        settle(terminal)
        yield terminal


def press(terminal, key, *, may_do_nothing=False):
    began = time.perf_counter()
    terminal.send(key)
    frame = terminal.read_raw(0.5 if may_do_nothing else 5)
    ended = time.perf_counter()
    if may_do_nothing and not frame:
        return None
    while more := terminal.read_raw(QUIET):
        frame += more
        ended = time.perf_counter()
    assert frame, f"{key!r} changed nothing on:\n{terminal.text}"
    terminal.feed(frame)
    settle(terminal)
    return Press(seconds=ended - began, size=len(frame))


def cpu_seconds(process):
    """Of all its threads, from the scheduler's nanosecond counters."""
    counters = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in counters) / 1e9


def peak_megabytes(process):
    status = dict(
        row.split(":", 1)
        for row in Path(f"/proc/{process}/status").read_text().splitlines()
    )
    return int(status["VmHWM"].split()[0]) / 1024


def session(path, repeats=11, options=(), program=TRACKER):
    with playing(path, *options, program=program) as terminal:
        terminal.send("\x1b[H")
        settle(terminal)
        samples = {
            "cursor": [press(terminal, key) for key in "j" * repeats],
            "next": [],
            "attack": [],
            "undo": [],
        }
        for _ in range(repeats):
            samples["next"].append(press(terminal, "n"))
            press(terminal, "a")
            samples["attack"].append(press(terminal, "\r"))
            samples["undo"].append(press(terminal, "u"))
        keys = {
            name: Press(*map(median, zip(*presses, strict=True)))
            for name, presses in samples.items()
        }
        while terminal.read(1):  # late odds are not idling
            pass
        process = terminal.process.pid
        used = cpu_seconds(process)
        began = time.perf_counter()
        idle_bytes = len(terminal.read_raw(5))
        return Session(
            keys=keys,
            idle_cpu=(cpu_seconds(process) - used) / (time.perf_counter() - began),
            idle_bytes=idle_bytes,
            peak_megabytes=peak_megabytes(process),
        )


def _one_estimate(path):
    with playing(path) as terminal:
        press(terminal, "S")
        began = time.perf_counter()
        terminal.send("\r")
        terminal.wait_for("fights, sure to ±")
        seconds = time.perf_counter() - began
        terminal.send("\x11")  # Ctrl+Q, so that its workers end too
        terminal.finish()
    return seconds


def first_estimate(path, repeats=3):
    """From Enter in the simulator's form to a result with its interval."""
    return median(_one_estimate(path) for _ in range(repeats))


def sync_time(folder):
    """What the disk alone takes for one small synced append."""
    times = []
    with open(Path(folder, "sync"), "ab", buffering=0) as file:
        for _ in range(200):
            began = time.perf_counter()
            file.write(bytes(700))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return median(times)
