"""The entries that follow from a correction, as references to stored bodies."""

from bisect import bisect
from itertools import accumulate
from typing import Annotated, NamedTuple

from pydantic import Field

from tracker.core.values import Frozen
from tracker.store.index import MAX_ENTRY_NUMBER, MAX_RECORDS

BUNDLE_SLOTS = 256

_Natural = Annotated[int, Field(ge=0)]


class Address(NamedTuple):
    """Where a body is stored: in a record of its own, or in a slot of a bundle."""

    record: _Natural
    slot: _Natural | None = None

    def plus(self, steps: int) -> "Address":
        if self.slot is None:
            return Address(self.record + steps)
        return Address(self.record, self.slot + steps)


class Run(NamedTuple):
    """Entries that are stored and numbered one after another."""

    first: Address
    number: Annotated[int, Field(ge=1, le=MAX_ENTRY_NUMBER)]
    length: Annotated[int, Field(ge=1)]


class Fork(Frozen):
    """The body of an `F` record. It grows from an entry `back` before `record` ends."""

    record: _Natural
    back: _Natural
    runs: Annotated[list[Run], Field(min_length=1)]
    snapshots: list[tuple[_Natural, Address]]  # each after that offset in the branch
    note: str
    # How many more records format 1 took for this correction and all before it.
    # The seed counts them, so that it gives the dice that it gave in release 1.0.
    spared: int = 0


class Branch:
    """A fork, ready for looking up its entries by their offset."""

    def __init__(self, fork: Fork) -> None:
        self.fork = fork
        self.snapshots = dict(fork.snapshots)
        self._starts = list(accumulate((run.length for run in fork.runs), initial=0))
        self.length = self._starts.pop()
        if self.length > MAX_RECORDS:
            raise ValueError("too many entries")

    def _find(self, offset: int) -> tuple[Run, int]:
        place = bisect(self._starts, offset) - 1
        return self.fork.runs[place], offset - self._starts[place]

    def address(self, offset: int) -> Address:
        run, steps = self._find(offset)
        return run.first.plus(steps)

    def number(self, offset: int) -> int:
        run, steps = self._find(offset)
        return run.number + steps
