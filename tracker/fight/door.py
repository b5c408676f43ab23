"""Released programs import these from here. Nothing in the tracker does."""

from tracker.fight.fight import Fight
from tracker.operating_system.accounts import user_name as author

__all__ = ["Fight", "author"]
