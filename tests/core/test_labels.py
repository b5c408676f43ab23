import pytest

from tests.support.facts import order
from tracker.core.commands import Command


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Party Crasher", "partyc"),
        ("All Seeing Eye", "alls"),
        ("Foes", "foes2"),
        ("Rat King", "ratk"),
        ("River Hag", "riverh"),
    ],
)
def test_no_label_is_a_word_that_names_several(new_fight, name, label):
    fight = new_fight("add Rat count=2 hp=1 side=river", f'add "{name}" hp=1')
    assert order(fight) == ["r1", "r2", label]


def test_nor_is_it_the_name_of_a_group_that_arrives_with_it(new_fight):
    fight = new_fight()
    both = [{"name": "Rat King", "hp": 1}, {"name": "Rat", "hp": 1, "count": 2}]
    fight.do(Command("import", {"combatants": both}))
    assert order(fight) == ["ratk", "r1", "r2"]


def test_a_name_that_ends_in_a_number_makes_no_copy(new_fight):
    fight = new_fight('add "Unit 1" hp=1', 'add "Unit 2" hp=1', "add Unit count=2 hp=1")
    names = [who.short_name for who in fight.state.in_order()]
    assert names == ["Unit 1", "Unit 2", "u1", "u2"]
    assert fight.state.combatants["unit2"].kind == "Unit 2"


def test_a_renamed_copy_goes_by_its_name(new_fight):
    fight = new_fight("add Rat count=2 hp=1", 'set r2 name="Agent 2"')
    assert [who.short_name for who in fight.state.in_order()] == ["r1", "Agent 2"]


@pytest.mark.parametrize(
    "name", ["½-Pint", "x²", "İvo", "Straße", "🐀", "007", "Ⅻ", "Zoë", "राम", "a_b"]
)
@pytest.mark.parametrize("count", [1, 2])
def test_every_label_that_is_given_can_be_asked_for_again(new_fight, name, count):
    first = new_fight(f'add "{name}" hp=1 count={count}')
    written = [
        {"name": who.name, "label": who.label, "group": who.group, "hp": 1}
        for who in first.state.in_order()
    ]
    second = new_fight()
    second.do(Command("import", {"combatants": written}))
    assert second.state.combatants == first.state.combatants
    for label in order(second):
        second.do(f"damage {label} 1")
