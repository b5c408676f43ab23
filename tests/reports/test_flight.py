"""A side whose last fighters have fled has lost, in every game and report."""

import pytest

from tracker.core.errors import Refusal
from tracker.core.sides import winner
from tracker.core.text import plain
from tracker.engine.simulation import Plan, simulate
from tracker.fight.players.filter import PlayerFilter
from tracker.reports.export import export_json
from tracker.reports.forecast import forecast_json, forecast_lines
from tracker.reports.recap import recap_of
from tracker.ui.widgets.arrangement import victory_words

CAST = ("add Meg hp=9 side=party init=9", "add Orc hp=9 init=1", "start")


@pytest.mark.parametrize("for_players", [False, True])
@pytest.mark.parametrize("afterwards", [(), ("remove Orc",)])
def test_the_party_wins_when_the_last_foe_flees(new_fight, for_players, afterwards):
    fight = new_fight(*CAST, "morale Orc flee morale=1", *afterwards)
    player = PlayerFilter(fight.system, fight.timeline) if for_players else None
    recap = recap_of(fight.system, fight.timeline, player)
    assert recap.outcome == "The party won"
    assert [each.text for each in recap.story.chapters()["Who fled"]] == ["Orc fled"]
    assert recap.scores[1].condition == "fled"
    assert export_json("", fight.system, fight.timeline, player)["fled"] == ["Orc"]
    assert plain(victory_words(fight.state)).endswith("the party won, Orc fled")


@pytest.mark.parametrize(
    ("system", "hp"), [("umerica", "hp=9"), ("plain", "hp=9"), ("five-by-five", "")]
)
@pytest.mark.parametrize(
    ("command", "side"),
    [
        ("effect Orc fleeing", "party"),
        ("effect Meg fleeing", "foes"),
        ("effect Orc fleeing rounds=2", None),
        ("condition Orc fleeing", "party"),
        ("effect Orc asleep skip", None),
    ],
)
def test_only_a_lasting_flight_decides_a_fight(new_fight, system, hp, command, side):
    cast = (f"add Meg {hp} side=party", f"add Orc {hp}", "start")
    assert winner(new_fight(*cast, command, system=system).state) == side


def test_the_simulator_ends_a_run_when_the_last_foe_flees(new_fight):
    howl = "weapon Meg howl damage=none save=will dc=99 fail=fleeing"
    fight = new_fight(*CAST, "set Meg hp=999 max_hp=999", howl)
    plan = Plan(type(fight.system), fight.state, runs=20)
    *_, results = simulate(plan, 0)
    report = forecast_json(plan, results)
    assert (report["wins"]["party"], report["fled"]) == (1, {"meg": 0, "orc": 1})
    assert report["deaths"]["orc"] == 0
    assert "Fled: Orc 100%." in map(plain, forecast_lines(plan, results, 80))

    fight.do("effect Orc fleeing")
    with pytest.raises(Refusal, match="Orc fled"):
        next(simulate(plan._replace(state=fight.state), 0))
