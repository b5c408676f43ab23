"""What the program loads for its first frame, what it keeps, and how soon it ends."""

import re
import tracemalloc
from fnmatch import fnmatch

import pytest

from tests.bench.fights import long_fight
from tests.support.terminal import TRACKER, Terminal
from tracker.engine.systems import load_system, system_names
from tracker.fight import Fight
from tracker.files.places import settings_file, shipped, themes_folder

# The heavy libraries and whole features, which are imported only when they are needed.
NOT_FOR_THE_FIRST_FRAME = (
    "aiohttp",
    "argcomplete",
    "asyncssh",
    "cryptography",
    "multiprocessing",
    "python_calamine",
    "readline",
    "segno",
    "tomlkit",
    "tracker.core.printed",
    "tracker.engine.simulation",
    "tracker.files.importing",
    "tracker.hosting.invitations",
    "tracker.hosting.seating",
    "tracker.hosting.web",
    "tracker.reports",
    "tracker.ui.screens.replay",
    "tracker.ui.screens.start",
    "yaml",
)
# Python writes this to the terminal as it goes, so the frame shows which came first.
IMPORTED = re.compile(rb"import time: +\d+ \| +\d+ \| +([\w.]+)")


def imported_before_the_first_frame(path):
    reporting = {"PYTHONPROFILEIMPORTTIME": "1"}
    with Terminal([TRACKER, "play", path], env=reporting) as terminal:
        seen = b""
        while b"Initiative" not in seen:
            data = terminal.read_raw(30)
            assert data, seen
            seen += data
    before = seen.partition(b"Initiative")[0]
    return {name.decode() for name in IMPORTED.findall(before)}


def among(modules, patterns):
    return [
        module
        for module in sorted(modules)
        for pattern in patterns
        if fnmatch(module, pattern) or fnmatch(module, f"{pattern}.*")
    ]


def package_of(game):
    return type(load_system(game)).__module__.rpartition(".")[0]


@pytest.mark.parametrize("game", system_names())
def test_the_first_frame_loads_no_heavy_library_or_other_game(saves, game):
    loaded = imported_before_the_first_frame(saves.demo(load_system(game)))
    assert "tracker.ui.toolkit.canvas" in loaded
    other_games = [package_of(other) for other in system_names() if other != game]
    assert among(loaded, [*NOT_FOR_THE_FIRST_FRAME, *other_games]) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_users_settings_and_theme_load_no_more(saves, encoding):
    theme = (shipped("themes") / "terminal.toml").read_text("utf-8")
    themes_folder().mkdir(parents=True)
    (themes_folder() / "own.toml").write_text(theme, encoding)
    settings_file().write_text('# Zoë’s\ntheme = "own"\n', encoding)
    loaded = imported_before_the_first_frame(saves.demo(load_system("umerica")))
    assert among(loaded, NOT_FOR_THE_FIRST_FRAME) == []


def test_an_entrys_outline_takes_little_memory(saves):
    """The screen keeps one for each entry, and so does each report that it opens."""
    with Fight(long_fight(saves, combatants=10, entries=400)) as fight:
        tracemalloc.start()
        outlines = [fight.timeline.outline(at) for at in range(1, 401)]
        taken, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert taken / len(outlines) < 500


def test_quitting_does_not_wait_for_the_simulator(new_fight):
    """One run of this fight takes far longer than the test's patience."""
    fight = new_fight(
        "add Hero count=500 hp=1000000 side=party act=20d20",
        "add Rat count=500 hp=1000000 act=20d20",
    )
    with Terminal([TRACKER, "play", fight.path]) as terminal:
        terminal.wait_for("Initiative")
        terminal.send("S\r")
        terminal.wait_for("0 of 1,000 runs")
        terminal.send("\x11")  # Ctrl+Q
        assert terminal.finish() == 0
    assert b"Traceback" not in terminal.received
