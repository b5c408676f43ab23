"""What was typed with a command, for its rule to learn again in a correction."""

from typing import Any

from tracker.core.asks import Recall, Remember
from tracker.core.scene import Rule, Scene

_BY_PLAYER = "by_player"


def given_by_player(scene: Scene[Any]) -> Rule[bool]:
    """Whether a player gave the command. The answer stays the same in a correction."""
    if scene.player or (yield Recall(_BY_PLAYER, bool)):
        yield Remember(_BY_PLAYER, True)
        return True
    return False


def added_key(who: str, nth: int) -> str:
    """The key of the `Roll.extras` that were typed for a combatant's `nth` blow."""
    return f"added {who} {nth}"


def added_at_prompt(who: str, nth: int) -> Rule[dict[str, Any]]:
    """The values typed for a roll's `extras`, by name. The rule then runs again."""
    added = yield Recall(added_key(who, nth), dict[str, Any])
    if added:
        yield Remember(added_key(who, nth), added)
    return added or {}
