"""Counters that refill, and `rest` in every game."""

import pytest

from tests.support.random_play import SYSTEMS
from tracker.core.errors import Refusal


def values(fight):
    return [counter.value for counter in fight.state.combatants["ada"].counters]


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_counter_refills_at_its_own_moment(new_fight, system):
    fight = new_fight(
        "add Ada " + ("" if system == "five-by-five" else "hp=9"),
        "count Ada lash 0 max=3 refill=turn",
        "count Ada slots 0 max=2 refill=rest",
        "count Ada fuel 0 max=4",
        "start",
        system=system,
    )
    assert values(fight) == [3, 0, 0]
    fight.do("count Ada lash -2")
    fight.do("rest Ada")
    assert values(fight) == [1, 2, 0]
    fight.do("count Ada lash +0 refill=none")
    fight.do("next")
    assert values(fight) == [1, 2, 0]


def test_the_dead_get_nothing(new_fight):
    slots = "count Ada slots 0 max=2 refill=rest"
    assert values(new_fight("add Ada hp=9", slots, "damage Ada 99", "rest Ada")) == [0]


def test_a_refill_needs_a_max(new_fight):
    with pytest.raises(Refusal, match="give max= too"):
        new_fight("add Ada hp=9", "count Ada lash 3 refill=turn")


def test_a_starter_creature_has_a_counter_that_refills(new_fight):
    fight = new_fight("recruit peat", "count peat lash -2", "start", system="plain")
    assert str(fight.state.combatants["peat"].counters[0]) == "lash 2/2"
