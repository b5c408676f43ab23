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
