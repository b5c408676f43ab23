"""Measures the program on a pty of 120×40, in true colour."""

import os
import sys
import time
from pathlib import Path
from statistics import median

from tests.support.terminal import TRACKER, Terminal

BARE = [sys.executable, Path(__file__).with_name("bare_app.py")]
SIZE, COLOUR = (120, 40), {"COLORTERM": "truecolor"}
QUIET = 0.04  # a frame is over when nothing more has come for this long


def first_frame(command):
    began = time.perf_counter()
    with Terminal(command, SIZE, COLOUR) as terminal:
        seen = b""
        while b"Initiative" not in seen:
            data = terminal.read_raw(20)
            assert data, seen
            seen += data
        return time.perf_counter() - began


def first_frames(paths, repeats=11):
    """The median for the bare app and for each fight, taken in turns so that all meet the same machine."""
    commands = [BARE, *([TRACKER, "play", path] for path in paths)]
    rounds = [[first_frame(command) for command in commands] for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]


def settle(terminal):
    while terminal.read(0.3):
        pass


def press(terminal, key):
    """Seconds from the key to the last byte of its frame, and how many bytes that took."""
    began = time.perf_counter()
    terminal.send(key)
    frame = terminal.read_raw(5)
    ended = time.perf_counter()
    while more := terminal.read_raw(QUIET):
        frame, ended = frame + more, time.perf_counter()
    assert frame, f"{key!r} changed nothing on:\n{terminal.text}"
    terminal.feed(frame)
    settle(terminal)
    return ended - began, len(frame)


def cpu_seconds(process):
    """Of all its threads, from the scheduler's nanosecond counters."""
    return (
        sum(
            int((task / "schedstat").read_text().split()[0])
            for task in Path(f"/proc/{process}/task").iterdir()
        )
        / 1e9
    )


def peak_megabytes(process):
    status = dict(
        row.split(":", 1)
        for row in Path(f"/proc/{process}/status").read_text().splitlines()
    )
    return int(status["VmHWM"].split()[0]) / 1024


def session(path, repeats=15):
    with Terminal([TRACKER, "play", path], SIZE, COLOUR) as terminal:
        terminal.wait_for("Initiative")
        settle(terminal)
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
        figures = {
            name: tuple(map(median, zip(*taken, strict=True)))
            for name, taken in samples.items()
        }
        used, began = cpu_seconds(terminal.process.pid), time.perf_counter()
        idle_bytes = len(terminal.read_raw(5))
        idle_cpu = (cpu_seconds(terminal.process.pid) - used) / (
            time.perf_counter() - began
        )
        return figures | {
            "idle": (idle_cpu, idle_bytes),
            "memory": peak_megabytes(terminal.process.pid),
        }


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
