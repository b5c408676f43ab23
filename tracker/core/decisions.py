"""What the rules decided, kept with the entry so that a correction leaves it be."""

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


@cache
def _question(key: str) -> Recall:
    return Recall(key)


def recall(key: str, shape: type[T]) -> Rule[T | None]:
    """The decision that `record` kept under `key`, or None the first time."""
    text = yield _question(key)
    if not text:
        return None
    decision: T = _adapter(shape).validate_json(text)  # type: ignore[arg-type]
    return decision


def record(key: str, decision: object) -> Recall:
    """Yield this to keep plain data or a `NamedTuple`."""
    return Recall(key, to_json(decision).decode())


def given_by_player(scene: Scene[Any]) -> Rule[bool]:
    """Whether the command came from a player's seat, when it was first given."""
    if scene.player or (yield from recall(_BY_PLAYER, bool)):
        yield record(_BY_PLAYER, True)
        return True
    return False
