"""A player is not told where the GM keeps files, nor what is in them."""

from collections.abc import Iterator
from contextlib import contextmanager

from tracker.core.errors import BadFile, Damaged, Refusal

UNUSABLE_FILE = "a file of this fight cannot be used: tell the GM"
_ABOUT_A_FILE = (BadFile, Damaged, OSError)


def for_a_player(refusal: Refusal) -> str:
    return UNUSABLE_FILE if isinstance(refusal, _ABOUT_A_FILE) else str(refusal)


@contextmanager
def naming_no_file() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the player has gone
    except _ABOUT_A_FILE:
        raise Refusal(UNUSABLE_FILE) from None
