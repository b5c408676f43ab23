"""Free text, such as a condition or the name of some loot, may name someone hidden."""

import re
from collections.abc import Collection, Iterable
from typing import Any, TypeVar, cast

from tracker.core.state import Combatant
from tracker.core.text import Span

T = TypeVar("T")
_SHORTEST_TELLING_LABEL = 4


def names_of(combatants: Iterable[Combatant]) -> set[str]:
    """What the GM might call them. A short label, such as `the`, may be any word."""
    names = set()
    for who in combatants:
        names |= {who.name, who.kind, who.group or who.name}
        if len(who.label) >= _SHORTEST_TELLING_LABEL or not who.label.isalpha():
            names.add(who.label)
    return {name.lower() for name in names}


class Mask:
    """Puts "someone" in place of each of `names`."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        longest_first = sorted(names, key=len, reverse=True)
        choices = "|".join(map(re.escape, longest_first))
        self._pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)

    def sparing(self, text: str) -> "Mask":
        """For what a player typed: to mask a name there would confirm their guess."""
        return Mask([name for name in self.names if name not in text.lower()])

    def over(self, value: T) -> T:
        """Any text in it, however deep in lists, tuples and dicts."""
        return cast(T, self._masked(value)) if self.names else value

    def _masked(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._pattern.sub("someone", value)
        if isinstance(value, Span):
            if value.who:
                return value
            return value._replace(text=self._masked(value.text))
        if isinstance(value, dict):
            return {key: self._masked(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(self._masked, value))
        return value
