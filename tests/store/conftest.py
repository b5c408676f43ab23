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
    """A save with every kind of record, and its state each time that a command or a snapshot was whole."""
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 3)
    fight = new_fight()
    journal, states = fight.save.index, {}
    states[journal.end] = fight.state
    for command in SMALL:
        fight.do(command)
        for index in range(len(journal) - 1, 0, -1):
            states[journal.offsets[index + 1]] = fight.state
            if journal.kinds[index] != ord("S"):
                break
    assert set(journal.kinds) == set(b"HEBFURS")
    return fight.path, states


@pytest.fixture
def state_of():
    def read(path):
        with Fight(path, writable=False) as fight:
            return fight.state

    return read
