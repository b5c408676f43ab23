from importlib.metadata import EntryPoint

import pytest

from tracker.engine import systems
from tracker.fight import Fight, Session

TABLE = (
    "add Meg hp=12 init=18 side=party level=2 luck=10 player=ann",
    "weapon Meg axe bonus=+1 damage=1d8",
    "wear Meg vest 2",
    "wear Meg cap 1",
    "add Rook hp=12 init=15 side=party player=kim",
    "add Orc hp=37 init=9 ac_bonus=4",
    "wear Orc hide 3",
    "add Rat hp=33 init=6 ac=12",
    "add Lurker hp=9 init=3 hidden",
    "start",
)


@pytest.fixture
def table(new_fight):
    """Meg, who is ann's, is up. Rook is kim's, and the Lurker is hidden."""
    return new_fight(*TABLE)


@pytest.fixture
def sit(table):
    """Opens the table's save afresh, as another process would: `sit("ann")`."""
    opened = []

    def session(player=None):
        opened.append(Fight(table.path))
        return Session(opened[-1], player)

    yield session
    for fight in opened:
        fight.close()


@pytest.fixture
def add_on(monkeypatch):
    darts = EntryPoint("darts", "tests.support.darts:Darts", "tracker.systems")
    monkeypatch.setitem(systems._installed(), "darts", darts)
