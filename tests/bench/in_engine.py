"""Measures line mode, history, odds and the simulator."""

import subprocess
import time
from itertools import islice
from random import Random
from statistics import median

from tests.bench.fights import blows
from tests.support.terminal import TRACKER, run_tracker
from tracker.fight import Fight
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.toolkit.stack import LayerStack


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def program_time(*arguments, **options):
    return timed(lambda: run_tracker(*arguments, **options).check_returncode())


def _run(*command):
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def simulation_time(path, program=TRACKER):
    options = ("--runs=1000", "--seed=1", "--cores=2")
    return timed(_run, program, "simulate", path, *options)


def line_mode_rate(path, commands=3_000):
    """Start-up included."""
    with Fight(path, writable=False) as fight:
        script = "\n".join(
            islice(blows(list(fight.state.combatants), seed=1), commands)
        )
    return commands / program_time("do", path, "--json", input=script)


def slowest_seek(saves, path):
    """Random jumps, and each kind of search, with the frame that follows."""
    stack = LayerStack(saves)
    rng = Random(0)
    screen = stack.push(ReplayScreen(stack, path))
    stack.frame(120, 40)
    stack.tick()  # which reads ahead

    def seek(move, argument):
        move(argument)
        stack.frame(120, 40)

    times = [
        timed(seek, stack.click, f"seek:{rng.randrange(screen.replay.last)}")
        for _ in range(200)
    ]
    times += [
        timed(seek, stack.key, key)
        for key in ["home", *"ncxrdDNCXR" * 5, "end", "D", "left"]
    ]
    stack.quit()
    return max(times)


def slowest_undo(path):
    with Fight(path) as fight:
        assert fight.state.round
        slowest = max(timed(fight.do, "undo") for _ in range(300))
        for _ in range(300):
            fight.do("redo")
    return slowest


def correction_time(path):
    times = []
    for _ in range(5):
        with Fight(path) as fight:
            entry = fight.timeline.entry(len(fight.timeline) - 100).number
            times.append(
                timed(fight.do, f"insert {entry} wear hero1 pad ablative reroll")
            )
            fight.do("undo")
    return median(times)


def odds_time(path, *setup):
    with Fight(path) as fight:
        for command in setup:
            fight.do(command)
        return median(timed(fight.do, "odds h1 m1") for _ in range(9))
