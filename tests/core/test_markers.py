import pytest

from tests.support.facts import order, said
from tracker.core.errors import Refusal
from tracker.core.sides import usual_targets, winner
from tracker.fight import Fight

CAST = ("add Ada hp=9 init=18 side=party", "add Bo hp=9 init=12", "start")
FLOOD = "marker Flood init=15"


def test_it_takes_a_turn_and_holds_notes_conditions_and_counters(new_fight):
    fight = new_fight(*CAST, FLOOD, "next", "note Flood rises", "count Flood depth 2")
    fight.do("condition Flood cresting rounds=1")
    assert (fight.state.active, order(fight)) == ("flood", ["ada", "flood", "bo"])
    with Fight(fight.path, writable=False) as reopened:
        assert reopened.state == fight.state
    for _ in range(3):
        fight.do("next")
    assert not fight.state.combatants["flood"].conditions


@pytest.mark.parametrize(
    "command",
    [
        "attack Ada Flood",
        "attack Flood Ada",
        "attack Ada Bo,Flood",
        "damage Flood 1",
        "heal Flood 1",
        "effect Flood acid hurt=1",
        "set Flood hp=3",
        "set Flood side=party",
        "weapon Flood wave",
        "wear Flood foam 1",
        "odds Ada Flood",
    ],
)
def test_it_has_no_sheet(new_fight, command):
    with pytest.raises(Refusal, match="is a marker"):
        new_fight(*CAST, FLOOD, command)


def test_it_counts_for_no_side(new_fight):
    fight = new_fight(*CAST, FLOOD, "damage foes 9", "hide all")
    state = fight.state
    assert not state.combatants["flood"].hidden
    assert (state.sides(), winner(state)) == (["party", "foes"], "party")
    assert not usual_targets(state, state.combatants["ada"])


def test_a_game_s_round_hooks_do_not_meet_it(new_fight):
    fight = new_fight(*CAST, FLOOD, "set Bo level=1", "damage Bo 9", *["next"] * 4)
    assert fight.state.combatants["bo"].status == "dead"


def test_it_can_be_shown(new_fight):
    fight = new_fight(*CAST, FLOOD, "count Flood depth 2", "note Flood rises")
    shown = said(fight.do("show Flood"))
    assert "depth 2" in shown
    assert "rises" in shown
