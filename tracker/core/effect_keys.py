"""Part of the d20 kit: effect keys for attacks, damage, AC and saves.

A game lists those that it uses in `effect_keys`, and its rules add them in with
`modifiers.terms`.
"""

from tracker.core.commands import number

ATTACK = number("attack", "added to the bearer's attacks", label="Attack")
DAMAGE = number("damage", "added to the bearer's damage", label="Damage")
AC = number("ac", "added to the bearer's AC", label="AC")
SAVES = number("saves", "added to the bearer's saves", label="Saves")
