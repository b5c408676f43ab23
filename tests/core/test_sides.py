import pytest

from tests.support.facts import about
from tracker.core.errors import Refusal
from tracker.core.sides import usual_targets

CAST = ("add Ada hp=9 side=party", "add Bo hp=9", "add Eel hp=9 side=River")


@pytest.mark.parametrize(
    ("typed", "side"),
    [("p", "party"), ("FOE", "foes"), ("riv", "river"), ("hill", "hill")],
)
def test_the_start_of_a_side_means_that_side(new_fight, typed, side):
    fight = new_fight(*CAST, f"add Cy hp=1 side={typed}", f"set Bo side={typed}")
    assert [about(fight, name)["side"] for name in ("Cy", "Bo")] == [side, side]


@pytest.mark.parametrize("command", ["add Cy hp=1", "set Bo"])
@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("pary", "did you mean party"),
        ("fose", "did you mean foes"),
        ("rivers", "did you mean river"),
        ("rover", "did you mean river"),
        ("all", "means everyone"),
    ],
)
def test_a_slip_makes_no_new_side(new_fight, command, typed, message):
    with pytest.raises(Refusal, match=message):
        new_fight(*CAST, f"{command} side={typed}")


def test_a_side_is_a_list_of_targets_and_as_secret_as_the_foes(new_fight):
    fight = new_fight(*CAST, "damage river 2", "damage foes 1", "rolls river ask")
    assert [who.sheet.hp for who in fight.state.in_order()] == [9, 8, 7]
    assert fight.state.rolls == {"river": "ask"}
    assert fight.scene().is_secret("eel")


def test_the_hidden_are_never_a_usual_target(new_fight):
    state = new_fight(*CAST, "hide Bo").state
    offered = usual_targets(state, state.combatants["ada"])
    assert [who.label for who in offered] == ["eel"]
