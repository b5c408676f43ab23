"""All that a front end may touch: open a fight, do a command, look at the result."""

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
