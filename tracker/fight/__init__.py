"""All that a front end may touch: open a fight, do a command, look at the result."""

from tracker.engine.answers import Pending
from tracker.fight.draft import Draft
from tracker.fight.fight import Fight
from tracker.fight.question import Answered, Preview, Question, Step, Waiting
from tracker.fight.reply import Reply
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
