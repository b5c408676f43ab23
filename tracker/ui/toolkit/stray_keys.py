"""Drops keys that were meant for a question which someone else has just answered."""

import time
from collections.abc import Callable

from tracker.core.asks import Ask, Choose, Roll

# Seconds for which keys are dropped after a question has gone. Someone who has not
# begun to answer soon sees that. Someone who has is looking at their dice or keyboard.
_TO_NOTICE = 0.6
_TO_FINISH = 3.0
_BETWEEN_KEYS = 0.7
_OF_A_NUMBER = (*"0123456789=,+- ", "backspace")


def is_text(key: str) -> bool:
    return len(key) == 1 or key in ("enter", "backspace")


def could_answer(ask: Ask, key: str) -> bool:
    """Whether a prompt for `ask`, with nothing typed yet, has a use for the key."""
    if key == "enter" or key in _OF_A_NUMBER:
        return True
    if isinstance(ask, Choose):
        return key == "tab"
    is_optional = isinstance(ask, Roll) and ask.optional
    return key == "r" or (key == "n" and is_optional)


class StrayKeys:
    """Keeps a late key from landing on whatever took the question's place.

    Another terminal can answer a question at any moment. If the GM rolls for Ann while
    she is typing "17", her keys must not run whatever 1 and 7 do on her screen.
    """

    def __init__(self) -> None:
        self.clock = time.monotonic
        self._typing_until = 0.0
        self._late_until = 0.0
        self._is_answer: Callable[[str], bool] = is_text

    @property
    def is_typing(self) -> bool:
        """Whether the next key may be on its way, so that no question should open."""
        return self.clock() < self._typing_until

    def expect_late(self, is_answer: Callable[[str], bool], *, begun: bool) -> None:
        """Notes that a question has gone. `is_answer` knows the keys that it took."""
        until = self.clock() + (_TO_FINISH if begun else _TO_NOTICE)
        self._late_until = max(self._late_until, until)
        self._is_answer = is_answer

    def is_late(self, key: str) -> bool:
        """Whether a key belongs to a late answer. Call it for every key.

        A late answer ends at Enter, or at a key that the question had no use for.
        """
        now = self.clock()
        self._typing_until = now + _BETWEEN_KEYS
        is_late = now < self._late_until and self._is_answer(key)
        goes_on = is_late and key != "enter"
        self._late_until = now + _TO_FINISH if goes_on else 0.0
        return is_late
