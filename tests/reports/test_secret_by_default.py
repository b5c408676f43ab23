"""What is made to be sent, or shown to players, keeps the GM's secrets unasked."""

from importlib.resources import files
from tomllib import loads

import pytest

from tests.support.importing import read_import
from tests.support.terminal import run_tracker
from tracker.fight import Session


@pytest.mark.parametrize(
    ("arguments", "is_whole"),
    [
        ("", False),
        ("--format html", False),
        ("--format md --player", False),
        ("--format html --player", False),
        ("--format json --player", False),
        ("--format md --gm", True),
        ("--format html --gm", True),
        ("--format json", True),
        ("--format toml", True),
    ],
)
def test_an_export_has_the_hidden_only_for_the_gm(new_fight, arguments, is_whole):
    fight = new_fight("add Meg hp=9 side=party", "add Lurker hp=9 hidden", "start")
    exported = run_tracker("export", fight.path, *arguments.split()).stdout
    assert "Meg" in exported
    assert ("Lurker" in exported) == is_whole


def test_a_pasted_foes_regeneration_is_hidden(new_fight):
    fight = new_fight("add Meg hp=9 side=party init=30 player=ann")
    block = "Boss: Init +0; Atk bite +1 (1d4); AC 12; hp 20; SP regenerates 2 per round"
    fight.do(read_import(fight.system, fight.state, [("paste", block)]).command)
    for command in ("start", "damage Boss 5", "next", "next"):
        fight.do(command)
    assert fight.state.combatants["boss"].sheet.hp == 17
    assert "regenerating" not in str(Session(fight, "ann").view())


@pytest.mark.parametrize("game", ["umerica", "plain", "five_by_five"])
def test_the_traits_of_the_starter_sets_foes_are_hidden(game):
    for path in files(f"tracker.rules.{game}").iterdir():
        if path.name.endswith(".toml"):
            for creature in loads(path.read_text("utf-8"))["combatant"]:
                traits = creature.get("conditions", [])
                assert all(trait.get("hidden") for trait in traits), creature["name"]
