"""A seed gives the dice that it gave in release 1.0, corrections or not.

`dice-1.0.json` is what `dice.py` printed under that release, and no other.
"""

import json
from pathlib import Path

from tests.released.dice import rolled

RELEASED = json.loads(Path(__file__).with_name("dice-1.0.json").read_text("utf-8"))


def test_corrections_and_snapshots_leave_the_dice_as_they_were(saves):
    path, _ = saves.create("fight", "umerica", seed=7)
    assert rolled(path) == RELEASED
