"""The manual's tiny game, loaded through its entry point with no change to tracker."""

import json
import tomllib

import pytest

from tests.support.terminal import TRACKER, Terminal, run_tracker
from tests.test_manual import blocks

VERSION_TWO = """
class Thrower(Thrower):
    warmth: None = None
    heat: Count = 3
    status = property(lambda self: "ok" if self.heat else "out")
    health = property(lambda self: (self.heat, 3))

class Snowballs(Snowballs):
    version, sheet_type = 2, Thrower

    def upgrade(self, version, fields):
        return {{"warmth": "heat"}.get(key, key): value for key, value in fields.items()}
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    metadata = tmp_path / "site" / "snowballs-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(
        "Metadata-Version: 2.1\nName: snowballs\nVersion: 1\n"
    )
    ((group, points),) = tomllib.loads(blocks("another-game.md", "toml")[0])["project"][
        "entry-points"
    ].items()
    (metadata / "entry_points.txt").write_text(
        f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items())
    )
    (source := metadata.parent / "snowballs.py").write_text(
        blocks("another-game.md", "python")[0]
    )
    monkeypatch.setenv("PYTHONPATH", str(metadata.parent))
    run_tracker("new", "yard", "--system", "snowballs").check_returncode()
    run_tracker(
        "do", "yard", "add Ann aim=1 side=party init=2", "add Bo init=1", "start"
    ).check_returncode()
    return source


def test_it_gets_the_screen_undo_and_replay(module):
    with Terminal([TRACKER, "play", "yard"]) as terminal:
        terminal.wait_for("ann → bo: hits 50%")
        terminal.send("a\r4\r")
        terminal.wait_for("Ann hits Bo. Bo shivers: 2 left.")
        terminal.send("u")
        terminal.wait_for("Undid 4")
        terminal.send("UR")
        terminal.wait_for(lambda text: "Entry 3 " in text and "2/3" not in text)
        terminal.send("l")
        terminal.wait_for(lambda text: "Entry 4 " in text and "2/3" in text)


def test_it_gets_odds_corrections_and_the_simulator(module):
    replies = run_tracker(
        "do",
        "yard",
        "--json",
        "attack Bo Ann throw=1",
        "amend 4 throw=6",
        "odds Bo Ann",
        "show",
    )
    *_, odds, shown = map(json.loads, replies.stdout.splitlines())
    assert odds["odds"]["hit"] == pytest.approx(1 / 3)
    assert shown["state"]["combatants"][0]["sheet"]["warmth"] == 2
    assert (
        0.4
        < json.loads(run_tracker("simulate", "yard", "--json", "--seed", 1).stdout)[
            "wins"
        ]["party"]
        < 0.6
    )


def test_it_upgrades_its_own_sheets(module):
    run_tracker("do", "yard", "damage Bo 2").check_returncode()
    first = module.read_text()
    module.write_text(first + VERSION_TWO)
    assert (
        json.loads(run_tracker("show", "yard", "--json").stdout)["combatants"][1][
            "sheet"
        ]["heat"]
        == 1
    )
    run_tracker("new", "later", "--system", "snowballs").check_returncode()
    module.write_text(first)
    assert "newer version of Snowballs" in run_tracker("show", "later").stderr


def test_a_game_that_does_not_load_keeps_nobody_from_the_others(module):
    module.write_text("raise ImportError('no snow')")
    run_tracker("new", "bridge", "--system", "umerica").check_returncode()
    with Terminal([TRACKER]) as terminal:
        terminal.wait_for("Enter resumes bridge")
        terminal.wait_for("the rule system snowballs does not load")
        terminal.send("\r")
        terminal.wait_for("Initiative")
