from math import sqrt

import pytest

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.simulation import Plan, interval, read_margin, runs_for, simulate
from tracker.reports.forecast import forecast_json


def forecast(fight, workers=0, **options):
    plan = Plan(type(fight.system), fight.state, **options)
    *_, results = simulate(plan, workers)
    return forecast_json(plan, results)


def squad(name, side):
    """Two fighters whose morale never fails."""
    return (
        f"add {name} count=2 hp=5 armor=d3 will=10 side={side}",
        f"weapon {name} axe bonus=+2 damage=1d8",
    )


@pytest.mark.parametrize(
    ("system", "numbers"),
    [
        ("umerica", "hp=999 ac=13"),
        ("five-by-five", "attack=Ex out_at=999"),
        ("plain", "hp=999 ac=13"),
    ],
)
def test_simulated_hit_rates_agree_with_the_exact_odds(new_fight, system, numbers):
    fight = new_fight(f"add A side=party {numbers}", f"add B {numbers}", system=system)
    exact, report = (
        fight.do("odds A B").data["odds"]["hit"],
        forecast(fight, runs=100, round_limit=20),
    )
    assert (report["attacks"], report["stalemates"]) == (4000, 1)
    assert abs(report["hits"] / 4000 - exact) < 3.5 * sqrt(exact * (1 - exact) / 4000)


def test_a_mirror_match_is_even_over_both_orders_of_adding(new_fight):
    party, foes = squad("Ann", "party"), squad("Orc", "foes")
    rates = [
        forecast(new_fight(*both), runs=700, seed=at)["wins"]
        for at, both in enumerate((party + foes, foes + party))
    ]
    assert abs(sum(rate["party"] for rate in rates) / 2 - 0.5) < 3.5 * sqrt(0.25 / 1400)


def test_a_seed_gives_the_same_result_on_any_number_of_cores(new_fight):
    fight = new_fight(*squad("Ann", "party"), *squad("Orc", "foes"))
    before, alone = fight.path.read_bytes(), forecast(fight, runs=150, seed=3)
    assert (
        forecast(fight, 2, runs=150, seed=3)
        == alone
        != forecast(fight, runs=150, seed=4)
    )
    assert fight.path.read_bytes() == before


def test_focus_fire_goes_for_the_weakest(new_fight):
    fight = new_fight(
        "add Ann hp=1 side=party", "add Bo hp=900 side=party", "add Orc hp=900"
    )
    focused, scattered = (
        forecast(fight, runs=200, round_limit=2, tactics=t)["deaths"]["ann"]
        for t in ("focus", "random")
    )
    assert focused == pytest.approx(1 - 0.45**2, abs=0.1)
    assert scattered == pytest.approx(1 - 0.725**2, abs=0.1)


def test_one_side_alone_is_refused(new_fight):
    with pytest.raises(Refusal, match="foes"):
        forecast(new_fight("add Ann hp=1 side=party"))


def test_the_interval_is_wilsons():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_it_stops_at_the_wanted_margin_on_any_number_of_cores(new_fight):
    fight = new_fight(*squad("Ann", "party"), *squad("Orc", "foes"))
    report = forecast(fight, runs=100_000, within=0.06)
    assert 200 < report["runs"] < 400
    assert 0.05 < report["margin"] <= 0.06
    assert forecast(fight, 2, runs=100_000, within=0.06) == report


@pytest.mark.parametrize("text", ["2", "±2%", "2.0", "2,0"])
def test_a_margin_is_in_points(text):
    assert read_margin(text) == 0.02
    low, high = interval(runs_for(0.02) // 2, runs_for(0.02))
    assert 0.039 < high - low <= 0.04


@pytest.mark.parametrize("text", ["0", "0.02", "nan", "two", "-1", "99"])
def test_what_is_no_margin_is_refused(text):
    with pytest.raises(Refusal, match="to 50 points"):
        read_margin(text)


def test_each_side_fights_all_the_others(new_fight):
    fight = new_fight(
        *squad("Ann", "party"), *squad("Orc", "foes"), *squad("Cultist", "cult")
    )
    report = forecast(fight, runs=300)
    third = pytest.approx(1 / 3, abs=0.1)
    assert report["wins"] == {"party": third, "foes": third, "cult": third}
    assert report["party_wipe"] == pytest.approx(1 - report["wins"]["party"])


def test_a_marker_counts_for_nothing(new_fight):
    fight = new_fight("add Ann hp=3 side=party", "marker Lair init=30")
    with pytest.raises(Refusal, match="none of the foes"):
        forecast(fight)
    fight.do("add Orc hp=3")
    report = forecast(fight, runs=50)
    assert list(report["wins"]) == ["party", "foes"]
    assert set(report["deaths"]) == {"ann", "orc"}
    assert report["stalemates"] == 0


def test_a_sleeper_does_not_attack_even_on_the_turn_that_is_under_way(new_fight):
    fight = new_fight(
        "add Ann hp=1 side=party init=1",
        "add Orc hp=9 init=9",
        "start",
        "effect Orc asleep skip",
    )
    assert forecast(fight, runs=50)["wins"]["party"] == 1


def test_a_fight_in_which_all_sleep_is_a_stalemate(new_fight):
    fight = new_fight("add Ann hp=1 side=party", "add Orc hp=9", "effect all zzz skip")
    assert forecast(fight, runs=5)["stalemates"] == 1


def test_damage_each_round_can_end_a_fight_and_mending_can_prevent_that(new_fight):
    fight = new_fight(
        "add Ann hp=999 side=party",
        "add Orc hp=9 will=10",
        "effect Ann asleep skip",
        "effect Orc burning hurt=3",
    )
    report = forecast(fight, runs=10)
    assert (report["wins"]["party"], report["rounds"]["histogram"]) == (1, {3: 1})
    fight.do("effect Orc troll mend=3")
    assert forecast(fight, runs=3, round_limit=9)["stalemates"] == 1


def test_a_game_says_what_a_combatant_does_with_a_turn(new_fight, monkeypatch):
    fight = new_fight("add Ann hp=9 side=party init=9", "add Rat count=2 hp=4 init=1")

    def simulated_turn(system, scene, who, pick_target):
        while True:
            yield Command("damage", {"targets": [pick_target()], "amount": "2"})

    monkeypatch.setattr(type(fight.system), "simulated_turn", simulated_turn)
    report = forecast(fight, runs=5)
    assert (report["wins"]["party"], report["rounds"]["mean"]) == (1, 1)
