import pytest

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.fight import Session
from tracker.language.names import find_many
from tracker.language.parser import spell


def hit_points(fight):
    return {who.label: who.sheet.hp for who in fight.state.in_order()}


def test_a_foe_named_like_a_side_does_not_take_its_damage(new_fight):
    fight = new_fight('add "Party Crasher" hp=9', "add Meg hp=9 side=party")
    fight.do("damage party 3")
    assert sorted(hit_points(fight).values()) == [6, 9]
    assert hit_points(fight)["meg"] == 6


def test_a_group_comes_before_one_combatant_of_its_name(new_fight):
    fight = new_fight("add Pack hp=9", "add Wolf hp=9 count=2 group=pack")
    fight.do("damage pack 3")
    assert hit_points(fight) == {"pack": 9, "w1": 6, "w2": 6}


def test_the_one_combatant_can_still_be_named(new_fight):
    fight = new_fight("add Pack hp=9", "add Wolf hp=9 count=2 group=pack")
    args = {"targets": ["pack"], "amount": "1"}
    fight.do("damage =pack 1")
    fight.do(Command("damage", args))
    fight.do(spell(fight.commands["damage"], args, fight.state))
    assert hit_points(fight) == {"pack": 6, "w1": 9, "w2": 9}


@pytest.mark.parametrize("typed", ["m2-m4", "m2-4", "2-4", "M2-M4", "2-3,m4"])
def test_a_range_with_or_without_its_letters(new_fight, typed):
    state = new_fight("add Mutant hp=5 count=6").state
    assert find_many(state, typed) == ["m2", "m3", "m4"]


def test_a_bare_range_that_fits_two_series_is_refused(new_fight):
    state = new_fight("add Mutant hp=5 count=6", "add Rat hp=2 count=2").state
    assert find_many(state, "3-4") == ["m3", "m4"]
    with pytest.raises(Refusal, match="could be m1-m4, r1-r4"):
        find_many(state, "1-4")


def test_a_screen_can_spell_out_the_largest_group(new_fight):
    fight = new_fight("add Meg hp=900000 side=party", "add Mutant hp=5 count=999")
    fight.do("rolls party auto")
    mob = [label for label in fight.state.order if label != "meg"]
    session = Session(fight)
    hurt = spell(fight.commands["damage"], {"targets": mob, "amount": "1"})
    session.begin(hurt)
    session.begin(
        spell(fight.commands["attack"], {"attackers": mob, "targets": ["meg"]})
    )
    attacks = fight.timeline.entry(len(fight.timeline)).facts
    assert sum(fact.kind == "attack" for fact in attacks) == 999
    assert hit_points(fight)["m999"] == 4
    with pytest.raises(Refusal, match="4,096"):
        session.begin("log " + "m1," * 2_000)
    with pytest.raises(Refusal, match="4,096"):
        fight.do(hurt)
