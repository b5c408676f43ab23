import json

from tests.support.terminal import run_tracker

DUEL = ("add Meg hp=3 side=party", "add Orc hp=3")


def test_it_plays_as_many_runs_as_the_wanted_margin_takes(new_fight):
    path = new_fight(*DUEL).path
    done = run_tracker("simulate", path, "--within", "2.5", "--seed", 1, "--json")
    report = json.loads(done.stdout)
    assert 1_000 < report["runs"] < 1_600
    assert report["margin"] <= 0.025


def test_a_number_of_runs_caps_that(new_fight):
    path = new_fight(*DUEL).path
    done = run_tracker("simulate", path, "--within", "1", "--runs", 40, "--json")
    assert json.loads(done.stdout)["runs"] == 40


def test_an_evening_with_another_fights_party_and_a_variant(new_fight):
    camp = new_fight("add Meg hp=30 side=party").path
    for name in ("ford", "den"):
        new_fight("add Orc hp=3", name=name)
    options = ("--party", camp, "--rest", "--try", "damage Meg 29", "--runs", 20)
    done = run_tracker("simulate", "ford", "den", *options, "--seed", 1, "--json")
    report = json.loads(done.stdout)
    assert [fight["name"] for fight in report["fights"]] == ["ford", "den"]
    assert report["variants"][0]["wins"]["party"] < report["wins"]["party"] == 1
    assert "night's rest" in " ".join(report["assumed"])
