import signal

import pytest

from scripts.examples import EXAMPLES, build
from tracker.fight import Fight
from tracker.fight.saves import Saves


def pytest_configure():
    # A shell's background job ignores Ctrl+C, and so would each program it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test reads or writes the real user's files."""
    home = tmp_path / "home"
    for name, folder in (
        ("XDG_DATA_HOME", "data"),
        ("XDG_CONFIG_HOME", "config"),
        ("XDG_STATE_HOME", "state"),
    ):
        monkeypatch.setenv(name, str(home / folder))
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("TRACKER_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("SSH_TTY", "test")  # so that no copy reaches the real clipboard
    for name in ("NO_COLOR", "TRACKER_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def saves(tmp_path):
    return Saves(tmp_path / "saves")


@pytest.fixture
def new_fight(saves):
    """Makes and opens a fight: `new_fight("add Orc hp=5", system="umerica")`."""
    opened = []

    def make(*commands, system="umerica", name=None, seed=1):
        path, _ = saves.create(name or saves.unused_name("fight"), system, seed=seed)
        fight = Fight(path)
        opened.append(fight)
        for command in commands:
            fight.do(command)
        return fight

    yield make
    for fight in opened:
        fight.close()


@pytest.fixture
def example(saves):
    """A system's example fight, with seeded dice, unlike the demo's."""

    def make(system):
        (script,) = (
            path
            for path in EXAMPLES.glob("*.txt")
            if f"# system: {system}\n" in path.read_text("utf-8")
        )
        return build(script, saves.folder)

    return make
