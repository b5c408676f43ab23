import pytest

from tests.support.hosting import HostedTable
from tests.support.table import AMBUSH
from tracker.operating_system import WINDOWS


@pytest.fixture
def ambush(new_fight):
    players = ("set meg player=ann", "set zed player=bob")
    return new_fight(*AMBUSH, *players, "weapon orc club damage=1d8", name="ambush")


@pytest.fixture
def table(tmp_path, ambush):
    """Ann and Bob are invited, and the test starts the host."""
    if WINDOWS:
        pytest.skip("this needs Unix")
    with HostedTable(tmp_path) as table:
        table.invite("ann", "bob")
        yield table
