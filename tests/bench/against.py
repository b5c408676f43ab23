"""This release beside another, in turns, since a machine's speed drifts.

Only what every release offers is used: the program, on saves of its own making.
"""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import islice
from statistics import median

from tests.bench import on_screen
from tests.bench.fights import GAMES, blows, five_a_side_commands, labels, long_commands
from tests.bench.in_engine import simulation_time
from tests.bench.table import comparison
from tests.support.terminal import TRACKER

TURNS = 11
LINES = 3_000


class Release:
    def __init__(self, program, folder):
        self.program = program
        self.folder = folder
        folder.mkdir()
        self.long = self._made("long", "umerica", long_commands(30, 10_000))
        self.five_a_side = {
            system: self._made(system, system, five_a_side_commands(system))
            for system in GAMES
        }

    def _run(self, *arguments, script=()):
        subprocess.run(
            [self.program, *arguments],
            input="\n".join(script).encode(),
            stdout=subprocess.DEVNULL,
            check=True,
        )

    def _made(self, name, system, commands):
        path = self.folder / f"{name}.msgpack"
        self._run("new", path, "--system", system, "--seed=1")
        self._run("do", path, script=commands)
        return path

    def _copy(self, path):
        return shutil.copy(path, self.folder / "copy.msgpack")

    @contextmanager
    def _asking(self, path):
        """Gives a function that times one command of line mode."""
        command = [self.program, "do", self._copy(path), "--json"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **pipes, text=True) as process:

            def milliseconds(text):
                began = time.perf_counter()
                print(text, file=process.stdin, flush=True)
                reply = process.stdout.readline()
                ended = time.perf_counter()
                assert json.loads(reply)["ok"], reply
                return (ended - began) * 1e3

            milliseconds("show")
            yield milliseconds

    def start(self):
        start = on_screen.start_of([self.program, "play", self.long])
        yield "First frame, 10,000 entries", start.frame * 1e3, " ms"
        yield "First key answered, 10,000 entries", start.key * 1e3, " ms"

    def keys(self):
        session = on_screen.session(self._copy(self.long), 5, program=self.program)
        for key, press in session.keys.items():
            yield f"Key to screen: {key}", press.seconds * 1e3, " ms"
        yield "Cursor key, bytes sent", session.keys["cursor"].size / 1024, " KB"
        yield "Idle, CPU", session.idle_cpu * 100, "%"
        yield "Peak memory at 10,000 entries", session.peak_megabytes, " MB"

    def history(self):
        with self._asking(self.long) as time_of:
            correction = time_of("insert 9900 wear hero1 pad ablative reroll")
            yield "A first correction, 100 entries back", correction, " ms"
        with self._asking(self.long) as time_of:
            undos = [time_of("undo") for _ in range(300)]
            yield "Slowest of 300 undos", max(undos), " ms"
        with self._asking(self.long) as time_of:
            commands = islice(blows(labels(30), seed=1), LINES)
            yield "A command in line mode", sum(map(time_of, commands)) / LINES, " ms"

    def rules(self):
        for system, path in self.five_a_side.items():
            seconds = simulation_time(path, self.program)
            yield f"1,000 fights, {GAMES[system]}", seconds, " s"
            with self._asking(path) as time_of:
                odds = median(time_of("odds h1 m1") for _ in range(9))
                yield f"Odds, {GAMES[system]}", odds, " ms"


def compare(folder, other):
    releases = Release(TRACKER, folder / "ours"), Release(other, folder / "theirs")
    for part in (Release.start, Release.keys, Release.history, Release.rules):
        figures = {}
        for _ in range(TURNS):
            for release in releases:
                for measure, value, unit in part(release):
                    by_release = figures.setdefault((measure, unit), {})
                    by_release.setdefault(release, []).append(value)
        for (measure, unit), by_release in figures.items():
            ours, theirs = map(median, by_release.values())
            comparison(measure, ours, theirs, unit)
