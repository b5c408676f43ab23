"""Karma from a seat: given ahead it is never refused for a roll, and tells nothing."""

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Session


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
@pytest.mark.parametrize("faces", ["4,5", "2,2"])
def test_karma_that_cannot_help_the_damage_is_kept(duel, points, faces):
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
