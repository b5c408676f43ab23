"""The one place where garbage collection is tuned."""

import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
# A search among fewer is short enough to fall inside a key.
_ON_A_SCREEN = 5_000


def pause_collecting() -> None:
    """Importing makes no garbage, and looking for some costs a tenth of start-up."""
    gc.disable()


def collect_seldom(*, painting: bool = False) -> None:
    """Call it when loading is done: what is loaded stays, and is not searched again.

    Rules make many short-lived objects and no cycles. Searching as often as usual
    would stall keys, and take a quarter of the simulator's time.
    """
    gc.freeze()
    gc.set_threshold(_ON_A_SCREEN if painting else _ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.enable()
