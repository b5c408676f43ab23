"""All that a front end may touch: open a fight, do a command, look at the result."""

from tracker.engine.answers import Pending
from tracker.fight.drafts import Draft
from tracker.fight.fight import Fight
from tracker.fight.reply import Answered, Preview, Question, Reply, Step, Waiting
from tracker.fight.session import Session

__all__ = [
    "Answered",
    "Draft",
    "Fight",
    "Pending",
    "Preview",
    "Question",
    "Reply",
    "Session",
    "Step",
    "Waiting",
]
