"""Measures the players' page of a long and crowded fight, in CPU time."""

import time
from contextlib import closing

from tests.bench.table import row
from tracker.fight import Fight
from tracker.hosting.feed import FeedWriter

LIMIT_SECONDS = 3
# Hiding someone who has not fought takes them out of every earlier step.
HIDDEN = {"m1": "a foe who has fought", "spy": "someone who has not"}


def _row_since(began, measure):
    row(f"{measure}, CPU", time.process_time() - began, " s", LIMIT_SECONDS)


def growth_rows(fights):
    save = fights.copy(fights.long_and_crowded)
    with Fight(save) as fight:
        fight.do("add Spy hp=5 init=1")
        began = time.process_time()
        with closing(FeedWriter(save, save.with_name("crowded.html"))) as writer:
            _row_since(began, "The players' page of 300 combatants and 3,000 entries")
            for label, who in HIDDEN.items():
                fight.do(f"hide {label}")
                began = time.process_time()
                writer.update()
                _row_since(began, f"That page, live, after hiding {who}")
