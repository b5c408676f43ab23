"""An open fight, and one person's use of it. Front ends start here.

`Fight` runs commands on a save. `Session` adds the questions that a screen asks on the
way, for the GM or for a player. `docs/python-api.md` has examples.
"""

from tracker.fight.fight import Fight
from tracker.fight.reply import Answered, Preview, Question, Reply, Step, Waiting
from tracker.fight.session import Session

__all__ = [
    "Answered",
    "Fight",
    "Preview",
    "Question",
    "Reply",
    "Session",
    "Step",
    "Waiting",
]
