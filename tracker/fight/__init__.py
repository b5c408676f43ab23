"""The one door for every front end: open a fight, do a command, look at the result."""

from tracker.fight.draft import Draft
from tracker.fight.fight import Fight
from tracker.fight.reply import Reply

__all__ = ["Draft", "Fight", "Reply"]
