"""Decisions that a rule stores with its entry, so that a correction keeps them.

An example is whom the turn passed to. If a correction heals someone who was passed
over, `next` must still go where it went when the fight was played.
"""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from tracker.core.asks import Recall
from tracker.core.scene import Rule, Scene

T = TypeVar("T")
_BY_PLAYER = "by_player"


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def recall(key: str, shape: type[T]) -> Rule[T | None]:
    """The decision that `remember` kept under `key`, or None the first time."""
    text = yield Recall(key)
    if not text:
        return None
    decision: T = _adapter(shape).validate_json(text)  # type: ignore[arg-type]
    return decision


def remember(key: str, decision: object) -> Recall:
    """Yield the result to store `decision`, which is plain data or a `NamedTuple`."""
    return Recall(key, to_json(decision).decode())


def given_by_player(scene: Scene[Any]) -> Rule[bool]:
    """Whether a player gave the command. The answer stays the same in a correction."""
    if scene.player or (yield from recall(_BY_PLAYER, bool)):
        yield remember(_BY_PLAYER, True)
        return True
    return False


def added_key(who: str, nth: int) -> str:
    """The key of the `Roll.extras` that were typed for a combatant's `nth` blow."""
    return f"added {who} {nth}"


def added_at_prompt(who: str, nth: int) -> Rule[dict[str, Any]]:
    """The values typed for a roll's `extras`, by name. The rule then runs again."""
    added = yield from recall(added_key(who, nth), dict[str, Any])
    if added:
        yield remember(added_key(who, nth), added)
    return added or {}
