"""The manual's tiny game, loaded through its entry point with no change to tracker."""

import json

import pytest

from tests.support.add_on import install_game
from tests.support.terminal import TRACKER, Terminal, run_tracker
from tests.test_manual import blocks

SNOWBALLS, BLIZZARD = blocks("another-game.md", "python")
VERSION_TWO = """
class Thrower(Thrower):
    warmth: None = None
    heat: Count = 3
    status = property(lambda self: "ok" if self.heat else "out")
    health = property(lambda self: (self.heat, 3))

class Snowballs(Snowballs):
    version, sheet_type = 2, Thrower

    def upgrade(self, version, fields):
        renamed = {"warmth": "heat"}
        return {renamed.get(key, key): value for key, value in fields.items()}
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    module = install_game(tmp_path / "site", SNOWBALLS, monkeypatch)
    run_tracker("new", "yard", "--system", "snowballs").check_returncode()
    do("add Ann aim=1 side=party init=2 player=ann", "add Bo init=1", "start")
    return module


@pytest.fixture
def blizzard(module):
    source = f"{SNOWBALLS}\n{BLIZZARD}\nSnowballs = Blizzard"
    module.write_text(source, encoding="utf-8")


def do(*commands):
    replies = run_tracker("do", "yard", "--json", "--keep-going", *commands)
    return [json.loads(row) for row in replies.stdout.splitlines()]


def sheets():
    (shown,) = do("show")
    return [who["sheet"] for who in shown["state"]["combatants"]]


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


def test_its_own_commands_and_effects(blizzard):
    ducked, odds, thrown = do("duck Bo", "odds Ann Bo", "attack Ann Bo throw=5")
    assert ducked["text"] == ["Bo: ducking (against -2) for 1 round."]
    assert odds["odds"]["hit"] == pytest.approx(1 / 6)
    assert thrown["text"] == ["Ann misses Bo: 5+1-2 ducking = 4."]
    do("effect Ann furs takes=half from=snow", "avalanche all 1d4 roll=2")
    assert [sheet["warmth"] for sheet in sheets()] == [2, 1]


def test_its_own_command_has_a_key(blizzard):
    with Terminal([TRACKER, "play", "yard"]) as terminal:
        terminal.wait_for("Ann is up")
        terminal.send("Z\r")
        terminal.wait_for("Ann: ducking")


def test_it_upgrades_its_own_sheets(module):
    do("damage Bo 2")
    module.write_text(SNOWBALLS + VERSION_TWO, encoding="utf-8")
    assert sheets()[1]["heat"] == 1
    run_tracker("new", "later", "--system", "snowballs").check_returncode()
    module.write_text(SNOWBALLS, encoding="utf-8")
    assert "newer version of Snowballs" in run_tracker("show", "later").stderr


def test_a_game_that_does_not_load_keeps_nobody_from_the_others(module):
    module.write_text("raise ImportError('no snow')")
    run_tracker("new", "bridge", "--system", "umerica").check_returncode()
    with Terminal([TRACKER]) as terminal:
        terminal.wait_for("Enter resumes bridge")
        terminal.wait_for("the rule system snowballs does not load")
        terminal.send("\r")
        terminal.wait_for("Initiative")


def test_its_party_is_carried_and_caught_up(module):
    run_tracker("new", "park", "--system", "snowballs").check_returncode()
    run_tracker("carry", "yard", "park").check_returncode()
    (reply,) = do("set ann aim=2")
    assert "park is behind" in reply["text"][-1]
    run_tracker("catch-up", "yard").check_returncode()
    (ann,) = json.loads(run_tracker("show", "park", "--json").stdout)["combatants"]
    assert (ann["player"], ann["sheet"]["aim"]) == ("ann", 2)
