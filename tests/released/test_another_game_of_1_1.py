"""The games in `another-game.md` of release 1.1 run, and the names in its tables exist.

The `.py.txt` files are that page's examples. Never edit them.
"""

import json
from importlib import import_module
from pathlib import Path

import pytest

from tests.support.add_on import install_game
from tests.support.terminal import run_tracker
from tracker.core.commands import CommandSpec, number
from tracker.core.system import RuleSystem

SNOWBALLS = Path(__file__).with_name("snowballs.py.txt").read_text("utf-8")
BLIZZARD = Path(__file__).with_name("blizzard.py.txt").read_text("utf-8")
CAST = ("add Ann aim=1 side=party init=2", "add Bo init=1", "start")


@pytest.fixture
def module(tmp_path, monkeypatch):
    return install_game(tmp_path / "site", SNOWBALLS, monkeypatch)


@pytest.fixture
def play(module):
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


def test_the_second_game_has_its_own_commands_and_effects(module, play):
    module.write_text(f"{SNOWBALLS}\n{BLIZZARD}\nSnowballs = Blizzard", "utf-8")
    *_, thrown, _, _, shown = play(
        "duck Bo",
        "attack Ann Bo throw=5",
        "effect Ann furs takes=half from=snow",
        "avalanche all 1d4 roll=2",
        "show",
    )
    assert thrown["text"] == ["Ann misses Bo: 5+1-2 ducking = 4."]
    assert warmth(shown) == {"Ann": 2, "Bo": 1}


CORE_NAMES = {
    "asks": "Roll Choose Amount",
    "combat": "spend_action",
    "errors": "Refusal BadField",
    "modifiers": "terms total known worked",
    "resistance": "scaled",
    "hit_points": "take_damage regain",
    "initiative": "",
    "saving_throws": "",
    "effect_keys": "",
    "items": "",
    "routines": "",
    "printed": "",
    "params": "Param",
}
SYSTEM_MEMBERS = """
    scales_damage row_cells sheet_json column_names character_columns read_record
    read_text simulated_turn simulated unsimulated figures feats version upgrade
    upgrade_command
"""
COMMAND_TRAITS = "key seat spends_action menu seat_check"


def missing(owner, names):
    return [name for name in names.split() if not hasattr(owner, name)]


@pytest.mark.parametrize("name", CORE_NAMES)
def test_the_named_parts_of_core_exist(name):
    assert not missing(import_module(f"tracker.core.{name}"), CORE_NAMES[name])


def test_the_named_members_and_traits_exist():
    assert not missing(RuleSystem, SYSTEM_MEMBERS)
    assert not missing(CommandSpec("duck", "Duck"), COMMAND_TRAITS)
    assert number("aim", "added to each throw").seat == "never"
