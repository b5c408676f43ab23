import pytest

from tracker.fight import Fight

SMALL = [
    "add Meg side=party hp=9 init=15 armor=d4",
    "add Orc hp=20 init=10",
    "start",
    "attack meg orc hit=17 dmg=2",
    "next",
    "undo",
    "redo",
    "amend 4 dmg=3",
    "damage meg 1",
]


@pytest.fixture
def small(new_fight, monkeypatch):
    """A save, and its state at each size where a command or a snapshot is whole."""
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 3)
    fight = new_fight()
    index = fight.save.index
    states = {index.end: fight.state}
    for command in SMALL:
        fight.do(command)
        for record in range(len(index) - 1, 0, -1):
            states[index.offsets[record + 1]] = fight.state
            if index.kinds[record] != ord("S"):
                break
    assert set(index.kinds) == set(b"HEBFURS")
    return fight.path, states


@pytest.fixture
def state_of():
    def read(path):
        with Fight(path, writable=False) as fight:
            return fight.state

    return read
