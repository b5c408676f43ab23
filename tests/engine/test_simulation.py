from math import sqrt

import pytest

from tracker.core.errors import Refusal
from tracker.engine.simulation import Plan, interval, simulate
from tracker.reports.forecast import forecast_json


def forecast(fight, workers=0, **options):
    plan = Plan(type(fight.system), fight.state, **options)
    *_, results = simulate(plan, workers)
    return forecast_json(plan, results)


def squad(name, side):
    return (
        f"add {name} count=2 hp=5 armor=d3 side={side}",
        f"weapon {name} axe bonus=+2 damage=1d8",
    )


@pytest.mark.parametrize(
    ("system", "numbers"),
    [("umerica", "hp=999 ac=13"), ("five-by-five", "attack=Ex out_at=999")],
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
