"""The line that `tracker list` and the start screen show for a save."""

import os

import pytest

from tests.support.random_play import SYSTEMS, play_randomly
from tracker.fight.campaign import summarize


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_summary_agrees_with_the_fight(new_fight, monkeypatch, system):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 9)
    fight = new_fight(system=system)

    def check():
        party = [who.name for who in fight.state.in_order() if who.side == "party"]
        summary = summarize(fight.path)
        assert (summary.problem, summary.system) == ("", system)
        assert (summary.round, list(summary.party)) == (fight.state.round, party)

    for _ in play_randomly(fight, 2, 150):
        check()
    fight.do(f"set {next(iter(fight.state.combatants))} name=Zed side=party")
    check()


def test_a_save_that_does_not_open_says_why_without_its_path(new_fight):
    path = new_fight("log a", "log b").path
    path.write_bytes(path.read_bytes()[:-1] + b"\xc1")
    assert summarize(path).problem.startswith("is damaged after entry 1")
    path.write_bytes(b"notes")
    assert summarize(path).problem.startswith("is not a tracker save")
