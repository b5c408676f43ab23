import pytest

from tests.support.facts import about, order, said
from tracker.core.errors import Refusal

PAIR = ("add Orc hp=10 init=15", "add Meg hp=20 init=10 side=party", "wear Meg vest 3", "start")


def test_a_missing_roll_names_its_entry_unless_reroll_is_given(new_fight):
    fight = new_fight(*PAIR, "attack Orc Meg hit=3")
    with pytest.raises(Refusal, match=r"entry 5 now needs dmg rolled on d3: add 5\.dmg=N, or reroll"):
        fight.do("amend 5 hit=15")
    assert "hits" in said(fight.do("amend 5 hit=15 reroll"))


def test_a_roll_that_became_unneeded_is_kept_for_the_next_correction(new_fight):
    fight = new_fight(*PAIR, "attack Orc Meg hit=15")
    hp = about(fight, "Meg")["hp"]
    fight.do("amend 5 hit=2")
    fight.do("amend 5 hit=16")
    assert about(fight, "Meg")["hp"] == hp


def test_a_choice_that_is_no_longer_legal_takes_the_default(new_fight):
    fight = new_fight(*PAIR, "wear Meg pad 0", "wear Meg lid shield", "corrode Meg lose=lid", "void 6")
    assert [(p["name"], p["destroyed"]) for p in about(fight, "Meg")["pieces"]] == [("vest", False), ("pad", True)]


def test_arguments_can_be_amended_too(new_fight):
    fight = new_fight(*PAIR, "damage Meg 4", "amend 5 target=Orc amount=3")
    assert (about(fight, "Meg")["hp"], about(fight, "Orc")["hp"]) == (20, 7)


def test_a_survivor_is_reported_as_having_missed_turns(new_fight):
    fight = new_fight(*PAIR, "next", "damage Orc 10", "next")
    assert "Orc misses a turn" in said(fight.do("void 6"))
    assert (fight.state.round, fight.state.active) == (2, "meg")
    fight.do("next")
    assert (fight.state.round, fight.state.active) == (3, "orc")


def test_amending_initiative_decides_the_first_turn_only_while_no_other_has_come(new_fight):
    adds = ("add A hp=1", "add B hp=1", "add C hp=1", "start a.init=15 b.init=10 c.init=1")
    assert new_fight(*adds, "amend 4 c.init=20").state.active == "c"
    fight = new_fight(*adds, "next", "amend 4 c.init=20")
    assert (order(fight), fight.state.active) == (["c", "a", "b"], "b")


def test_labels_stay_on_their_miniatures(new_fight):
    fight = new_fight("add Rat count=2 hp=3", "add Rat count=2 hp=3", "damage r3 1", "void 1")
    assert (order(fight), about(fight, "r3")["hp"]) == (["r3", "r4"], 2)
    fight.do("insert 2 add Rat count=2 hp=3")
    assert len(set(order(fight)) - {"r1", "r2"}) == 4


def test_a_void_entry_stays_void_and_in_the_log(new_fight):
    fight = new_fight(*PAIR, "damage Meg 4", "void 5", "insert 5 heal Meg 1")
    assert about(fight, "Meg")["hp"] == 20
    assert [(e.number, e.mark) for e in map(fight.timeline.entry, (5, 6))] == [(6, "inserted"), (5, "void")]
    with pytest.raises(Refusal, match="void"):
        fight.do("amend 5 amount=1")


def test_an_impossible_later_answer_refuses_the_whole_correction(new_fight):
    fight = new_fight(*PAIR, "strike Meg 5 soak=3", "strike Meg 5 soak=4")
    before = fight.path.read_bytes()
    with pytest.raises(Refusal, match="entry 6: soak=5 cannot be rolled on a d4"):
        fight.do("amend 5 soak=1 6.soak=5")
    assert fight.path.read_bytes() == before


def test_each_soak_of_a_group_attack_stays_with_its_blow(new_fight):
    fight = new_fight(*PAIR, "add Rat count=2 hp=1", "attack Rat Meg hit=15 dmg=3 meg.soak=3 meg.soak#2=2")
    assert about(fight, "Meg")["hp"] == 19
    fight.do("amend 6 r1.hit=2")
    assert about(fight, "Meg")["hp"] == 19


def test_a_failed_defense_can_be_taken_back_in_five_by_five(new_fight):
    fight = new_fight("add Ann attack=Ad", "add Bob defend=Ap", "attack Ann Bob hit=1,2 dmg=1,2", system="five-by-five")
    fight.do("amend 3 defend=1,2")
    assert (about(fight, "Bob")["wounds"], about(fight, "Bob")["can_act"]) == (0, False)
