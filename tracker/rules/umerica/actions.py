"""Which action of their turn someone is taking, and on which die."""

from tracker.core.combat import on_turn
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.rules.umerica.sheet import UmericaSheet


def actions_taken(state: State, who: str) -> int:
    """Out of turn it is none: such an action spends nothing."""
    taken = state.attacks.get(who, 0)
    return taken if taken and on_turn(state, who) else 0


def action_die(scene: Scene[UmericaSheet], who: str) -> int:
    dice = scene.sheet(who).action_dice
    if len(dice) == 1:
        return dice[0]
    return dice[actions_taken(scene.state, who) % len(dice)]
