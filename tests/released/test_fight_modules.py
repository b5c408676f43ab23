"""What the modules inside `tracker.fight` did in release 1.0, they still do."""

from tracker.core.commands import Command
from tracker.core.text import plain
from tracker.fight import Fight, door, queries, writing


def test_the_door_opens_the_same_fight(new_fight):
    assert door.Fight is Fight
    assert door.author() == new_fight("add Orc hp=5").timeline.entry(1).by


def test_a_query_is_answered(new_fight):
    fight = new_fight("add Meg hp=5 side=party", "add Orc hp=5 ac=11")
    odds = queries.answer_query(fight, fight.parse("odds Meg Orc", fight.state).command)
    assert odds.data["odds"]["hit"] == 0.5
    shown = queries.answer_query(fight, Command("show", {}))
    assert shown.text == list(map(plain, queries.state_rows(fight.system, fight.state)))


def test_the_library_gives_its_fields(new_fight):
    fight = new_fight("add Orc hp=5", "weapon Orc axe damage=1d8", "keep Orc")
    fight.do("keep Orc axe")
    recruit = queries.from_library(fight, Command("recruit", {"name": "Orc"}))
    equip = queries.from_library(fight, Command("equip", {"who": "orc", "name": "axe"}))
    assert recruit.args["combatants"][0]["name"] == "Orc"
    assert (equip.verb, equip.args["damage"]) == ("weapon", "1d8")


def test_sheets_are_written(new_fight):
    sheets = writing.sheets_of(new_fight("add Meg hp=5", "add Orc hp=5"), "orc")
    assert "Orc" in sheets
    assert "Meg" not in sheets
