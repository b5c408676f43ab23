"""Remembers what was drawn from a state, since most keys leave the state as it is."""

from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Concatenate, Generic, ParamSpec, TypeVar

from tracker.core.state import State

P = ParamSpec("P")
T = TypeVar("T")

_STATES_KEPT = 3  # the state shown, the one it is compared with, and the next


class ByState(Generic[P, T]):
    """Caches a function whose first argument is a `State`, which cannot be hashed."""

    def __init__(self, work: Callable[Concatenate[State, P], T]) -> None:
        self._work = work
        self._recent: deque[tuple[State, Callable[..., T]]] = deque(maxlen=_STATES_KEPT)

    def __call__(self, state: State, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._cache_of(state)(*args, **kwargs)

    def _cache_of(self, state: State) -> Callable[..., T]:
        for known, cached in self._recent:
            if known is state:
                return cached
        self._recent.append((state, cache(partial(self._work, state))))
        return self._recent[-1][1]
