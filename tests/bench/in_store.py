"""Measures saves at scale."""

import shutil
from typing import NamedTuple

from tests.bench.in_engine import program_time, timed
from tracker.fight import Fight


class Cost(NamedTuple):
    seconds: float
    growth: float  # as a share of the save


def corrections(path, commands):
    size = path.stat().st_size
    with Fight(path) as fight:
        seconds = sum(timed(fight.do, command) for command in commands)
    return Cost(seconds, growth=path.stat().st_size / size - 1)


def listing_time(path, folder, copies=500):
    folder.mkdir()
    for number in range(copies):
        shutil.copy(path, folder / f"fight-{number}.msgpack")
    return program_time("--saves", folder, "list")


def burdened_time(saves, conditions, commands=200):
    """Of small commands, among 1,000 who each have that many long conditions."""
    path, _ = saves.create(f"burdened-{conditions}", "umerica", seed=1)
    with Fight(path) as fight:
        fight.do("add Rat count=1000 hp=9000")
        for number in range(conditions):
            fight.do(f"condition all {number}{'x' * 75}")
    return program_time("do", path, input="damage r1 1\n" * commands)
