"""Snapshots of states that are too big for one plain record."""

from tracker.fight import Fight
from tracker.store.codec import Codec


def test_a_state_past_the_size_of_a_record_has_its_snapshot(new_fight, monkeypatch):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 2)
    fight = new_fight("add Rat count=1000 hp=5")
    rats = fight.state.combatants
    noted = {label: rat.but(notes=("a" * 3000,) * 2) for label, rat in rats.items()}
    state = fight.state._replace(combatants=noted)
    with fight.locked():
        fight.add(fight.timeline.entry(1)._replace(number=2, events=()), state)
    with Fight(fight.path) as reopened:
        assert reopened.save.tree.snapshot(reopened.head) == state


def test_a_snapshot_that_cannot_be_made_is_not_tried_at_every_command(
    new_fight, monkeypatch
):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 4)
    tries = []
    monkeypatch.setattr(Codec, "snapshot_body", lambda _, state: tries.append(state))
    new_fight(*["log a"] * 12)
    assert len(tries) == 3
