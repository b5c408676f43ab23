"""What every whole screen has: a message row, help, themes and a way out."""

from collections.abc import Callable

from tracker.fight import Fight
from tracker.ui.layer import Screen
from tracker.ui.stack import LayerStack

__all__ = ["FightOpener", "Screen"]


# Makes the screen on which a fight is played. That screen opens the others, so they
# are handed this and do not import it.
FightOpener = Callable[[LayerStack, Fight], Screen]
