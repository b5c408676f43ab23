"""The game in the manual of release 1.0 runs unchanged, with what every game gets."""

import json
from pathlib import Path

import pytest

from tests.support.add_on import install_game
from tests.support.terminal import run_tracker
from tracker.core.commands import Command
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve

SOURCE = Path(__file__).with_name("snowballs.py.txt").read_text("utf-8")
CAST = ("add Ann aim=1 side=party init=2", "add Bo init=1", "start")


@pytest.fixture
def play(tmp_path, monkeypatch):
    install_game(tmp_path / "site", SOURCE, monkeypatch)
    run_tracker("new", "yard", "--system", "snowballs").check_returncode()

    def replies(*commands):
        done = run_tracker("do", "yard", "--json", *CAST, *commands)
        assert done.returncode == 0, done.stdout + done.stderr
        return [json.loads(row) for row in done.stdout.splitlines()]

    return replies


def warmth(reply):
    everyone = reply["state"]["combatants"]
    return {who["name"]: who["sheet"].get("warmth") for who in everyone}


def test_it_is_played_corrected_and_simulated(play):
    *_, odds, shown = play(
        "attack Bo Ann throw=1", "amend 4 throw=6", "odds Bo Ann", "show"
    )
    assert odds["odds"]["hit"] == pytest.approx(1 / 3)
    assert warmth(shown) == {"Ann": 2, "Bo": 3}
    forecast = json.loads(run_tracker("simulate", "yard", "--json", "--seed", 1).stdout)
    assert 0.4 < forecast["wins"]["party"] < 0.6


def test_it_gets_the_effects_of_every_game(play):
    *_, odds, shown = play(
        "marker Dusk init=0",
        "effect Bo soaked takes=double",
        "attack Ann Bo throw=6",
        "effect Bo dozing skip mend=1",
        "effect Ann chill hurt=1",
        "next",
        "next",
        "odds Ann Bo",
        "show",
    )
    assert warmth(shown) == {"Ann": 2, "Bo": 2, "Dusk": None}
    assert (shown["state"]["round"], shown["state"]["active"]) == (2, "ann")
    assert odds["odds"]["damage"] == pytest.approx(0.5 * 2)


def game_with(lines):
    """The released game, with `lines` added to its class."""
    names = {}
    title = '    title = "Snowballs"\n'
    exec(SOURCE.replace(title, f"{title}    {lines}\n"), names)
    return names["Snowballs"]()


def test_its_shift_and_mod_keep_their_keys_at_the_target_prompt():
    game = game_with('attack_params = (number("shift", ""), number("mod", ""))')
    attack = game.commands["attack"]
    assert attack.param("shift").nudge == "+-"
    assert attack.param("mod").nudge == "]["


def test_an_argument_of_its_own_called_pick_is_only_its_own():
    game = game_with('attack_params = (number("pick", "an ice pick"),)')
    scene = Scene(game, State())
    for name in ("Ann", "Bo"):
        resolve(scene, Command("add", {"name": name}), Sources())
    args = {"attackers": ["ann"], "targets": ["bo"], "pick": 2}
    entry = resolve(scene, Command("attack", args), Sources())
    assert [answer.key for answer in entry.answers] == ["throw"]
