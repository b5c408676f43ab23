import pytest

from tests.support.facts import about, said
from tracker.core.errors import Refusal
from tracker.core.turns import up_next
from tracker.fight import Session

CAST = (
    "add Ada hp=20 init=18 side=party",
    "add Mutant count=3 hp=20 init=12",
    "add Cy hp=20 init=6",
)


def hit_points(fight, *names):
    return [about(fight, name)["hp"] for name in names]


@pytest.mark.parametrize("bearer", ["Ada", "m1", "m3", "Cy"])
@pytest.mark.parametrize("turns_before", [0, 1, 2, 4, 5])
def test_two_rounds_act_twice_whenever_they_begin(new_fight, bearer, turns_before):
    turns = ["start", *["next"] * 16]
    turns.insert(turns_before, f"effect {bearer} acid hurt=1 rounds=2")
    fight = new_fight(*CAST, *turns)
    assert hit_points(fight, bearer) == [18]


def test_a_group_is_hurt_as_its_first_member_comes_up(new_fight):
    fight = new_fight(*CAST, "start", "effect Mutant burning hurt=1d6")
    fight.do("next m1.hurt=1 m2.hurt=2 m3.hurt=3")
    assert hit_points(fight, "m1", "m2", "m3") == [19, 18, 17]
    fight.do("next")
    assert hit_points(fight, "m1", "m2", "m3") == [19, 18, 17]


@pytest.mark.parametrize("change", ["delay Cy", "move m2 after Cy", "set m2 init=1"])
def test_a_new_place_does_not_hurt_again_that_round(new_fight, change):
    fight = new_fight(*CAST, "start", "effect Mutant acid hurt=1", "next", change)
    while fight.state.round == 1:
        fight.do("next")
    assert hit_points(fight, "m1", "m2", "m3") == [19, 19, 19]


@pytest.mark.parametrize("keys", ["", "skip"])
def test_the_turn_stays_with_one_whom_it_drops(new_fight, keys):
    fight = new_fight(*CAST, "start", f"effect m1 acid hurt=20 mend=5 {keys}", "next")
    assert (fight.state.active, about(fight, "m1")["status"]) == ("m1", "dead")
    fight.do("next")
    assert fight.state.active == "m2"


def test_the_fallen_do_not_regenerate(new_fight):
    fight = new_fight(*CAST, "set Cy level=3", "effect Cy regrowth mend=3", "start")
    for command in ("damage Cy 20", "next", "next group"):
        fight.do(command)
    assert (fight.state.round, hit_points(fight, "Cy")) == (2, [0])


def test_a_skipped_turn_says_why(new_fight):
    fight = new_fight(*CAST, "start", "effect Mutant webbed skip")
    assert up_next(fight.state) == "cy"
    assert "m1 is passed over: webbed." in said(fight.do("next"))
    assert fight.state.active == "cy"


def test_a_skip_that_ends_as_the_turn_starts_costs_nothing(new_fight):
    fight = new_fight(*CAST, "start", "effect m1 dazed skip rounds=1 on=m1", "next")
    assert fight.state.active == "m1"


def test_a_group_attacks_without_the_skipped_who_can_still_attack_alone(new_fight):
    fight = new_fight(*CAST, "start", "effect m2 webbed skip")
    fight.do("attack Mutant Ada m1.hit=15 m1.dmg=1 m2.hit=15 m2.dmg=2 m3.hit=2")
    assert hit_points(fight, "Ada") == [19]
    fight.do("attack m2 Ada hit=15 dmg=2")
    assert hit_points(fight, "Ada") == [17]


def test_rounds_pass_until_someone_wakes(new_fight):
    fight = new_fight(*CAST, "start", "effect all dozing skip rounds=4", "next")
    assert fight.state.round == 5


def test_next_is_refused_if_nobody_will_ever_act(new_fight):
    fight = new_fight(*CAST, "start", "effect all stone skip")
    with pytest.raises(Refusal, match="nobody can act"):
        fight.do("next")


def test_a_correction_keeps_the_dice_and_finds_the_new_total(new_fight):
    fight = new_fight(*CAST, "start", "effect m1 burning hurt=1d6", "next hurt=5")
    fight.do("insert 6 effect m1 wet takes=half")
    assert hit_points(fight, "m1") == [18]
    fight.do("void 5")
    assert (fight.state.active, hit_points(fight, "m1")) == ("m1", [20])


@pytest.mark.parametrize(("hidden", "asked"), [("", True), ("hidden", False)])
def test_nobody_is_asked_for_the_dice_of_a_hidden_effect(new_fight, hidden, asked):
    session = Session(new_fight(*CAST, f"effect Ada rot hurt=1d6 {hidden}"))
    session.begin("start")
    assert bool(session.question) == asked
    assert (hit_points(session.fight, "Ada") == [20]) == asked
