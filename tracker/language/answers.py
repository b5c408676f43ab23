"""What may be typed for a roll besides faces: arguments, or a doubtful total."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from tracker.core.asks import INSIST, Ask, OutOfReach, Roll
from tracker.core.errors import BadAnswer, Refusal

T = TypeVar("T")
_TOTAL = re.compile(r"(?:^|(?<==))=[+-]?[0-9]+(?=\s|$)")


def split_extras(ask: Ask, text: str) -> tuple[dict[str, Any], str]:
    """Takes a roll's `extras` out of its answer, such as the `half` of `5 half`."""
    params = (
        {param.name: param for param in ask.extras} if isinstance(ask, Roll) else {}
    )
    extras = {}
    rest = []
    words = iter(re.split("[ ,]+", text.strip()))
    for word in words:
        name, _, value = word.casefold().partition("=")
        if name not in params:
            rest.append(word)
            continue
        if not value:
            value = "yes" if params[name].place == "flag" else next(words, "")
        if not value:
            raise BadAnswer(f"{name}= needs a value")
        try:
            extras[name] = params[name].read(value)
        except Refusal as refusal:
            raise BadAnswer(f"{name}: {refusal}") from None
    return extras, ",".join(rest) if extras else text


class Doubts:
    """Queries a total that the dice cannot reach, and believes it the next time."""

    def __init__(self) -> None:
        self._queried = ""

    def heard(self, text: str, read: Callable[[str], T]) -> T:
        """Calls `read` with `text`, in which `=27` becomes `=27!` if it was queried."""
        try:
            return read(text)
        except OutOfReach:
            if text != self._queried:
                self._queried = text
                raise
        return read(_TOTAL.sub(rf"\g<0>{INSIST}", text))
