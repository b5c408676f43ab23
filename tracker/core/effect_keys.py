"""The keys of an effect that games with a d20 and an AC have in common."""

from tracker.core.commands import number

ATTACK = number("attack", "added to the bearer's attacks", label="Attack")
DAMAGE = number("damage", "added to the bearer's damage", label="Damage")
AC = number("ac", "added to the bearer's AC", label="AC")
SAVES = number("saves", "added to the bearer's saves", label="Saves")
