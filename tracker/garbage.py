"""The one place where garbage collection is tuned."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def collect_seldom() -> None:
    """Searches for garbage less often, and never among what is loaded already.

    Rules make many short-lived objects and no cycles. Searching as often as usual
    would stall keys, and take a quarter of the simulator's time.
    """
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


@contextmanager
def loading() -> Iterator[None]:
    """Stops the search during imports, which make little garbage."""
    gc.disable()
    try:
        yield
    finally:
        collect_seldom()
        gc.enable()
