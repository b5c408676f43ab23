"""Measures what a large library adds to `recruit` and to the first `+`, as CPU time."""

import resource
import shutil
import sys
from statistics import median
from subprocess import DEVNULL, run

from tests.bench.table import row
from tests.support.terminal import TRACKER
from tracker.engine.systems import load_system
from tracker.files.library import Library
from tracker.files.library_items import Keepsake
from tracker.files.places import state_folder

CREATURES = 3_000
RUNS = 5

# Opens the GM's screen without a terminal, and presses `+`.
_FIRST_PLUS = """
import asyncio, pathlib, sys
from tests.support.screen import playing
from tracker.fight.saves import Saves

async def press_plus(path):
    async with playing(Saves(path.parent), path) as gm:
        await gm.press("+")

asyncio.run(press_plus(pathlib.Path(sys.argv[1])))
"""


def _cpu(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command, stdout=DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _extra_cpu(command, folder):
    """Runs take turns with and without the library, since a machine's speed drifts."""
    extras = []
    for _ in range(RUNS):
        aside = folder.rename(folder.with_name("aside"))
        empty = _cpu(*command)
        aside.rename(folder)
        extras.append(_cpu(*command) - empty)
    return median(extras)


def _fill(library):
    starters = library.search("", creatures=True)
    keepsakes = []
    for number in range(CREATURES):
        model = starters[number % len(starters)]
        keepsakes.append(Keepsake(f"{model.name} {number}", model.kind, model.fields))
    library.keep_all(keepsakes, replace=False)


def library_rows(fights):
    path, _ = fights.saves.create("recruiting", "umerica", seed=1)
    recruit = (TRACKER, "do", path, "recruit troll")
    plus = (sys.executable, "-c", _FIRST_PLUS, path)
    library = Library(load_system("umerica"))
    _fill(library)
    more = f"more CPU with {CREATURES:,} library creatures"
    for name, command in (("`recruit`", recruit), ("The first `+`", plus)):
        row(f"{name}, {more}", _extra_cpu(command, library.folder), " s", 0.2)
    shutil.rmtree(state_folder() / "library-index")
    unindexed = _cpu(*recruit)
    row("`recruit`, once, when all of those files are new", unindexed, " s", None)
    shutil.rmtree(library.folder)
