"""Every entry from a corrected one on, before and after, for a program that asks."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from tracker.engine.corrections import Revision


class LongRevisions(Sequence[Revision]):
    """Holds the first few, and works out the rest only if they are read.

    Each has a whole state, so those of a long fight would take gigabytes.
    """

    def __init__(
        self,
        first: list[Revision],
        count: int,
        work_out: Callable[[], Iterator[Revision]],
    ) -> None:
        self._first = first
        self._count = count
        self._work_out = work_out

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and 0 <= index < len(self._first):
            return self._first[index]
        return self._all[index]

    @cached_property
    def _all(self) -> list[Revision]:
        return [*self._first, *islice(self._work_out(), len(self._first), None)]
