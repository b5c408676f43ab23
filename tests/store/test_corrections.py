"""A correction is stored as what it changed."""

import os
import zlib
from random import Random

import msgpack
import pytest

from tests.support.random_play import SYSTEMS, play_randomly
from tests.support.saves import log_of, read_records, write_records
from tracker.core.errors import Damaged
from tracker.engine.corrections import Revision
from tracker.fight import Fight
from tracker.fight.saves import verify


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def long_fight(new_fight):
    opening = ("add Orc hp=9000", "add Imp hp=90", "damage imp 1", "damage orc 1")
    dice = Random(1)
    return new_fight(
        *opening, *(f"damage orc {dice.randint(1, 9)}" for _ in range(600))
    )


def growth(fight, command):
    before = fight.path.stat().st_size
    fight.do(command)
    return fight.path.stat().st_size - before


def test_a_correction_of_one_entry_adds_little_however_many_follow(long_fight):
    for amount in range(2, 6):
        assert growth(long_fight, f"amend 3 amount={amount}") < 1000
    assert long_fight.state.combatants["imp"].sheet.hp == 85


def test_a_correction_that_changes_every_entry_is_far_smaller_than_they(long_fight):
    size = long_fight.path.stat().st_size
    assert growth(long_fight, "amend 4 amount=2") < size / 10
    with Fight(long_fight.path) as reopened:
        assert log_of(reopened.timeline) == log_of(long_fight.timeline)
        assert reopened.timeline.state(4).combatants["orc"].sheet.hp == 8998
        assert "is whole" in reopened.save.verify()


def test_what_a_correction_stops_short_of_is_kept_with_its_snapshots(long_fight):
    timeline = long_fight.timeline
    old_log = log_of(timeline)
    reworded = Revision(old_log[2], old_log[2]._replace(by="ann"), timeline.state(3))
    with long_fight.locked():
        long_fight.save.rewrite(timeline.nodes, 3, [reworded], "a note")
        timeline.follow()
    new_log = log_of(timeline)
    assert new_log[2].by == "ann"
    assert new_log[3:] == [*old_log[3:-1], old_log[-1]._replace(correction="a note")]
    assert long_fight.save.tree.has_snapshot(timeline.node(576))
    assert "is whole" in verify(long_fight.path)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_head_reads_back_as_it_was_played(new_fight, saves, monkeypatch, system):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 5)
    monkeypatch.setattr("tracker.store.rewrite._CORRECTED_SNAPSHOT_EVERY", 3)
    monkeypatch.setattr("tracker.store.rewrite._BUNDLE_BYTES", 1000)
    fight = new_fight(system=system)
    states = {}
    for _ in play_randomly(fight, 3, 250):
        states[fight.head] = fight.state
    assert b"F" in fight.save.index.kinds
    branch = saves.branch(fight, len(fight.timeline), "branch")
    with Fight(fight.path) as reopened, Fight(branch) as branched:
        assert {head: reopened.timeline.state_of(head) for head in states} == states
        assert branched.state == fight.state
        assert "is whole" in reopened.save.verify()
        assert "is whole" in branched.save.verify()


def packed(value):
    return {"zlib": zlib.compress(msgpack.packb(value))}


@pytest.mark.parametrize(
    "change",
    [
        {"record": 99},
        {"record": 4},
        {"back": 1},
        {"runs": []},
        {"runs": [[[99, None], 2, 1]]},
        {"runs": [[[4, 7], 2, 1]]},
        {"runs": [[[1, 0], 2, 1]]},
        {"runs": [[[2, None], 2, 2**31]]},
        {"snapshots": [[1, [2, None]]]},
        {"note": None},
    ],
    ids=str,
)
def test_a_fork_that_leads_nowhere_is_damage(new_fight, saves, state_of, change):
    commands = ("add Orc hp=9", "damage orc 1", "damage orc 2", "amend 2 amount=4")
    path = new_fight(*commands).path
    *records, fork = read_records(path)
    fork[3] = packed(msgpack.unpackb(zlib.decompress(fork[3]["zlib"])) | change)
    write_records(path, [*records, fork])
    with pytest.raises(Damaged):
        state_of(path)
    assert state_of(saves.recover(path, "saved")).combatants["orc"].sheet.hp == 6


def test_a_body_that_expands_past_the_limit_is_damage(new_fight, state_of):
    path = new_fight("add Orc hp=9").path
    snapshot = ["S", 1, 0, packed({"v": 1, "state": {"active": "x" * 2**25}})]
    write_records(path, [*read_records(path), snapshot])
    with pytest.raises(Damaged):
        state_of(path)
