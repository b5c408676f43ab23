"""In a save of release 1.0, a word means whom it meant there."""

import shutil
from pathlib import Path

import pytest

from tracker.fight import Fight
from tracker.language.names import find_many

SAVE = Path(__file__).parents[1] / "formats" / "1-shadows.msgpack"
MEANT = {
    "party": ["party"],
    "rat": ["rat"],
    "Giant Toad": ["giant"],
    "meg,rat": ["meg", "rat"],
    "r1-2": ["r1", "r2"],
}


@pytest.mark.parametrize(
    "commands",
    [
        [],
        ["insert 1 log Every arrival is resolved again."] * 2,
        ["set party name=Gatecrasher", "set rat init=6"],
        ["log Past a snapshot."] * 64,
    ],
    ids=["opened", "corrected", "edited", "played on"],
)
def test_one_combatant_comes_before_a_group_or_side(commands, tmp_path):
    path = shutil.copyfile(SAVE, tmp_path / SAVE.name)
    with Fight(path) as fight:
        for command in commands:
            fight.do(command)
    with Fight(path) as fight:
        assert {word: find_many(fight.state, word) for word in MEANT} == MEANT


def test_in_the_next_fight_the_side_comes_first(saves, tmp_path):
    path = shutil.copyfile(SAVE, tmp_path / SAVE.name)
    with Fight(path) as fight:
        fight.do("set party side=party")
    next_fight, _ = saves.create("next", None, [str(path)])
    with Fight(next_fight) as fight:
        assert len(find_many(fight.state, "party")) == 2
