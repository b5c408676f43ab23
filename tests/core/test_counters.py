import pytest

from tests.support.facts import said
from tracker.core.counters import check_seat
from tracker.core.errors import Refusal

CAST = ("add Ada hp=9 side=party", "add Bo hp=9", "count all fuel 3 max=4")


def counters(fight, label="ada"):
    return [str(counter) for counter in fight.state.combatants[label].counters]


@pytest.mark.parametrize(
    ("words", "after"),
    [
        ("fuel -3", ["fuel 0/4"]),
        ("FUEL +9", ["fuel 4/4"]),
        ("fuel 9", ["fuel 4/4"]),
        ("fu −1", ["fuel 2/4"]),
        ("fuel +0 max=2", ["fuel 2/2"]),
        ("fuel 9 max=none", ["fuel 9"]),
        ("rage +1", ["fuel 3/4", "rage 1"]),
        ("fuel none", []),
    ],
)
def test_counting(new_fight, words, after):
    assert counters(new_fight(*CAST, f"count Ada {words}")) == after


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fuel -4", "only 3 fuel"),
        ("fule +1", "did you mean fuel"),
        ("rage -1", "no counter"),
        ("fuel 1d4", "not a whole number"),
    ],
)
def test_refusals(new_fight, words, message):
    with pytest.raises(Refusal, match=message):
        new_fight(*CAST, f"count Ada {words}")


def test_the_log_has_the_old_value_and_the_new(new_fight):
    assert said(new_fight(*CAST).do("count Ada fuel -1")) == "Ada: fuel 3→2 of 4."


def test_only_the_party_s_are_for_the_players(new_fight):
    fight = new_fight(*CAST)
    assert [each.gm for each in fight.timeline.entry(3).sentences] == [False, True]
    seen = [who.as_players_see().counters for who in fight.state.in_order()]
    assert list(map(len, seen)) == [1, 0]


@pytest.mark.parametrize("change", ["+1", "4", "none"])
def test_a_seat_only_lowers(new_fight, change):
    scene = new_fight(*CAST).scene()
    args = {"targets": ["ada"], "name": "fuel"}
    check_seat(scene, args | {"change": "-1"})
    check_seat(scene, args | {"change": "2"})
    with pytest.raises(Refusal, match="only lower"):
        check_seat(scene, args | {"change": change})
