"""Karma from a seat: given ahead it is never refused for a roll, and tells nothing."""

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Reply, Session


@pytest.fixture
def duel(new_fight):
    return new_fight(
        "add Ada side=party attack=Ap armor=Ma karma=3 init=9 player=ann",
        "weapon Ada sabre rank=Ap",
        "add Rat init=1 armor=Ap defends=never",
        "start",
        system="five-by-five",
    )


def karma(fight):
    return fight.state.combatants["ada"].sheet.karma


@pytest.mark.parametrize("points", [1, 2, 3])
@pytest.mark.parametrize(
    ("rolls", "faces"), [("open", "4,5"), ("open", "2,2"), ("secret", "2,2")]
)
def test_karma_that_cannot_help_the_damage_is_kept(duel, points, rolls, faces):
    duel.do(f"rule rolls={rolls}")
    Session(duel, "ann").do(f"attack Ada Rat hit=1,2 dmg={faces} dmg_karma={points}")
    assert karma(duel) >= 3


def test_karma_that_helps_the_damage_is_spent(duel):
    Session(duel, "ann").do("attack Ada Rat hit=1,2 dmg=1,3 dmg_karma=3")
    assert karma(duel) == 0


@pytest.mark.parametrize("key", ["hit_karma", "dmg_karma"])
def test_karma_that_is_not_there_is_refused(duel, key):
    with pytest.raises(Refusal, match=f"{key}=4: at most 3 can be spent"):
        Session(duel, "ann").do(f"attack Ada Rat {key}=4")


@pytest.mark.parametrize(("rolls", "shows"), [("secret", False), ("open", True)])
def test_the_prompt_keeps_the_number_that_a_foes_armor_sets(duel, rolls, shows):
    duel.do(f"rule rolls={rolls}")
    question = Session(duel, "ann").begin("attack Ada Rat hit=1,2 dmg=1,3")
    assert question.ask.key == "dmg_karma"
    assert (" vs " in question.ask.what) == shows


def asked_for_karma(fight, armor):
    """Ada's damage roll of 3 fails, by less against worse armor."""
    fight.do(f"set Rat armor={armor}")
    seat = Session(fight, "ann")
    return seat, seat.begin("attack Ada Rat hit=1,2 dmg=1,3")


def test_the_prompt_is_the_same_however_many_points_it_takes(duel):
    seen = []
    needed = []
    for armor in ("No", "Ap"):
        seat, question = asked_for_karma(duel, armor)
        with pytest.raises(Refusal) as too_many:
            seat.answer("4")
        seen.append((question.ask, str(too_many.value)))
        needed.append(Session(duel).incoming().ask.least)
        seat.answer()
        duel.do("undo")
    assert needed[0] < needed[1]
    assert seen[0] == seen[1]
    assert seen[0][1] == "dmg_karma=4: at most 3 can be spent"


@pytest.mark.parametrize(("points", "left"), [("", 3), ("1", 2), ("3", 0)])
def test_points_at_the_prompt_are_spent_and_not_asked_again(duel, points, left):
    seat, _ = asked_for_karma(duel, "Ap")
    assert isinstance(seat.answer(points), Reply)
    assert karma(duel) == left


@pytest.mark.parametrize(("rolls", "left"), [("secret", 2), ("open", 3)])
def test_a_hidden_effect_is_not_in_the_points_for_a_check(duel, rolls, left):
    duel.do(f"rule rolls={rolls}")
    duel.do("effect Ada hex shift=-2 hidden")
    seat = Session(duel, "ann")
    assert seat.begin("check Ada attack roll=1,3").ask.least == 1
    assert Session(duel).incoming().ask.least > 1
    assert isinstance(seat.answer("1"), Reply)
    assert karma(duel) == left


def test_under_open_rolls_the_points_that_it_takes_are_shown(duel):
    duel.do("rule rolls=open")
    seat = Session(duel, "ann")
    assert seat.begin("check Ada attack roll=2,3").ask.least == 3
    with pytest.raises(Refusal, match="it takes 3 Karma"):
        seat.answer("1")


@pytest.mark.parametrize("ahead", ["", "luck=1"])
def test_luck_is_offered_only_once_the_miss_is_in_the_log(new_fight, ahead):
    fight = new_fight(
        "add Meg hp=9 luck=9 side=party init=9 player=ann",
        "add Orc hp=9 ac=15 init=1",
        "rule rolls=open",
        "start",
    )
    reply = Session(fight, "ann").begin(f"attack Meg Orc hit=10 {ahead}")
    assert reply.text[-1] == "5 Luck could better that roll: burn spends it."
    assert fight.timeline.entry(len(fight.timeline)).command.verb == "attack"
    assert fight.state.combatants["meg"].sheet.luck == 9


def test_a_seat_hears_of_unspent_luck_and_burns_it_on_damage(new_fight):
    fight = new_fight(
        "add Meg hp=9 luck=9 side=party init=9 player=ann",
        "add Orc hp=20 init=1",
        "start",
    )
    seat = Session(fight, "ann")
    reply = seat.do("attack Meg Orc hit=18 luck=2 dmg=1")
    assert "No Luck was spent" in " ".join(reply.text)
    seat.do("burn dmg_luck=3")
    assert fight.state.combatants["meg"].sheet.luck == 6
    assert fight.state.combatants["orc"].sheet.hp == 16
