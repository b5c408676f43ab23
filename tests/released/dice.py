"""Plays a fight full of corrections, and lists the dice that the program rolled.

Run with a release's Python on a save made by `tracker new --system umerica --seed 7`,
it prints what later versions must roll.
"""

import json
import sys
from pathlib import Path

from tracker.fight import Fight

CAST = (
    "add Meg hp=900 level=1 luck=18 side=party",
    "weapon Meg axe damage=1d8",
    "add Orc hp=900 ac=12",
    "start",
)
NOTE = "log A note."
STEPS = (
    ["attack Meg Orc", "amend 6 hit=11 reroll", "burn"],
    ["insert 6 damage Orc 2d6"],
    ["void 6", "undo", "undo", "redo"],
    [NOTE] * 51,
    ["insert 6 log Just short of a snapshot."],
    ["insert 6 log Past it.", "undo"],
    [NOTE] * 600,
    ["insert 6 log Nothing changes, so the rest is kept."],
    [NOTE] * 20,
    ["amend 3 hp=800"],
    [NOTE] * 20,
    ["insert 6 log Nothing changes again.", "undo", "undo", "redo"],
    [NOTE] * 70,
)


def rolled(path):
    """A d1000 after each step, with the save opened afresh for each."""
    faces = []
    for commands in (CAST, *STEPS):
        with Fight(path) as fight:
            for command in commands:
                fight.do(command)
            faces += [answer.value for answer in fight.do("roll 1d1000").answers]
    return faces


if __name__ == "__main__":
    print(json.dumps(rolled(Path(sys.argv[1]))))
