"""Snapshots of states that are too big for one plain record."""

from tracker.fight import Fight
from tracker.store.codec import Codec


def test_a_state_past_the_size_of_a_record_has_its_snapshot(new_fight, monkeypatch):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 2)
    notes = (f"note all {letter * 1900}" for letter in "ab")
    fight = new_fight("add Rat count=600 hp=5", *notes, "add Bat count=400 hp=5")
    fight.do(f"note bat {'c' * 3900}")
    fight.do(f"note rat {'d' * 1900}")
    assert len(fight.state.model_dump_json()) > 2**22
    with Fight(fight.path) as reopened:
        assert reopened.save.snapshot(reopened.head) == fight.state


def test_a_snapshot_that_cannot_be_made_is_not_tried_at_every_command(
    new_fight, monkeypatch
):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 4)
    tries = []
    monkeypatch.setattr(Codec, "snapshot_body", lambda _, state: tries.append(state))
    new_fight(*["log a"] * 12)
    assert len(tries) == 3
