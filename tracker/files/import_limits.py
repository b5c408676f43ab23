"""How much one import may add.

Each copy gets its own notes and gear, so a small file can make an enormous entry.
"""

from tracker.core.errors import BadLine
from tracker.core.limits import MAX_COMBATANTS, MAX_IMPORT_BYTES
from tracker.core.state import State
from tracker.core.views import Parsed

_MOST_CHARACTERS = 2 * MAX_IMPORT_BYTES
_MOST_THINGS = 20 * MAX_COMBATANTS
_LONGEST_COUNT = 8  # digits


def _copies(parsed: Parsed) -> int:
    """A count that is no number is refused later, with its cause."""
    count = str(parsed.fields.get("count", 1))
    if count.isdecimal() and len(count) <= _LONGEST_COUNT:
        return int(count)
    return 1


def _is_shared_out(value: object) -> bool:
    """As a list with one number for each copy is."""
    return isinstance(value, list) and all(isinstance(item, int) for item in value)


def _things_in(value: object) -> int:
    if not isinstance(value, list):
        return 0
    return sum(isinstance(item, dict) for item in value)


class Allowance:
    """What is left of the limits."""

    def __init__(self, state: State) -> None:
        self._combatants = MAX_COMBATANTS - len(state.combatants)
        self._characters = _MOST_CHARACTERS
        self._things = _MOST_THINGS

    def spend(self, combatants: list[Parsed]) -> None:
        for parsed in combatants:
            copies = _copies(parsed)
            values = parsed.fields.values()
            repeated = [value for value in values if not _is_shared_out(value)]
            self._combatants -= copies
            self._characters -= copies * len(str(repeated))
            self._things -= copies * sum(map(_things_in, repeated))
            self._check(parsed.line)

    def _check(self, line: int) -> None:
        if self._combatants < 0:
            raise BadLine(line, f"a fight is limited to {MAX_COMBATANTS:,} combatants")
        if self._characters < 0 or self._things < 0:
            raise BadLine(
                line,
                f"one import is limited to 2 MB of sheets and {_MOST_THINGS:,} "
                "weapons, pieces and the like, counting every copy: split it",
            )
