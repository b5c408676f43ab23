"""Dice of one size that are thrown together, and how often they show each total."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from math import comb
from typing import NamedTuple


class Pool(NamedTuple):
    number: int
    size: int  # negative if the pool is subtracted
    keep: int = 0  # how many count, if not all
    keeps_lowest: bool = False

    def __str__(self) -> str:
        sign = "-" if self.size < 0 else "+"
        end = "kl" if self.keeps_lowest else "kh"
        kept = f"{end}{self.keep}" if self.keep else ""
        return f"{sign}{self.number}d{abs(self.size)}{kept}"

    @property
    def lowest(self) -> int:
        return (self.keep or self.number) * min(1, self.size)

    @property
    def highest(self) -> int:
        return (self.keep or self.number) * max(-1, self.size)

    def total(self, faces: Iterable[int]) -> int:
        best_first = sorted(faces, reverse=not self.keeps_lowest)
        shown = sum(best_first[: self.keep or self.number])
        return shown if self.size > 0 else -shown


def _ways_of_highest(number: int, size: int, keep: int) -> Counter[int]:
    """Deals out the faces from the top down, until enough dice are placed to keep."""
    ways: Counter[int] = Counter()
    unfinished = Counter({(0, 0): 1})  # by the dice placed so far, and their sum
    for face in range(size, 0, -1):
        following: Counter[tuple[int, int]] = Counter()
        for (placed, shown), count in unfinished.items():
            free = number - placed
            wanted = keep - placed
            enough = face**free  # throws in which no free die is above this face
            for here in range(wanted):
                choices = comb(free, here)
                following[placed + here, shown + here * face] += count * choices
                enough -= choices * (face - 1) ** (free - here)
            ways[shown + wanted * face] += count * enough
        unfinished = following
    return ways


def _kept_counts(pool: Pool) -> list[int]:
    """From the pool's lowest total up."""
    ways = _ways_of_highest(pool.number, abs(pool.size), pool.keep)
    counts = [ways[shown] for shown in sorted(ways)]
    # Keeping the lowest mirrors the counts, and so does subtracting.
    return counts if pool.keeps_lowest == (pool.size < 0) else counts[::-1]


def _with_die(counts: list[int], size: int) -> list[int]:
    running = [0, *accumulate(counts)]
    last = len(counts)
    return [
        running[min(index + 1, last)] - running[max(0, index + 1 - size)]
        for index in range(last + size - 1)
    ]


def _combined(first: list[int], second: list[int]) -> list[int]:
    counts = [0] * (len(first) + len(second) - 1)
    for start, left in enumerate(first):
        for index, right in enumerate(second, start):
            counts[index] += left * right
    return counts


def ways_of_sum(pools: tuple[Pool, ...]) -> dict[int, int]:
    """How many throws of all the pools show each total."""
    counts = [1]
    for pool in pools:
        if pool.keep:
            counts = _combined(counts, _kept_counts(pool))
            continue
        for _ in range(pool.number):
            counts = _with_die(counts, abs(pool.size))
    return dict(enumerate(counts, sum(pool.lowest for pool in pools)))
