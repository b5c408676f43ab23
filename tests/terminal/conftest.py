from contextlib import ExitStack

import pytest

from tests.support.table import AMBUSH
from tests.support.terminal import TRACKER, Terminal


@pytest.fixture
def fight(new_fight):
    return new_fight(*AMBUSH, name="ambush")


@pytest.fixture
def start():
    """Runs tracker on a pty until the end of the test: `start("play", "ambush")`."""
    with ExitStack() as terminals:
        yield lambda *arguments, **options: terminals.enter_context(
            Terminal([TRACKER, *arguments], **options)
        )
