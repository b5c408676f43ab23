"""Dice expressions: reading them, throwing them and counting their totals.

`parse_dice` reads `2d6+d3-1`, `2d20kh1` (keep the highest) and the range `2-8`.
`die(20)` is one d20.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import accumulate, groupby, islice
from math import comb
from typing import NamedTuple

from tracker.core.errors import Refusal, quoted
from tracker.core.limits import MAX_DICE, MAX_NUMBER, MAX_SIDES


class Pool(NamedTuple):
    """Dice of one size that are thrown together: the `4d6kh3` of `4d6kh3+d4`."""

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
    """How many throws give each sum of the `keep` highest dice.

    Faces are dealt out from the top down, until enough dice are placed.
    """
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
    """How many throws of a pool that keeps some dice give each total, lowest first."""
    ways = _ways_of_highest(pool.number, abs(pool.size), pool.keep)
    counts = [ways[shown] for shown in sorted(ways)]
    # Keeping the lowest mirrors the counts, and so does subtracting.
    return counts if pool.keeps_lowest == (pool.size < 0) else counts[::-1]


def _with_die(counts: list[int], size: int) -> list[int]:
    """The counts of each total after adding one more die."""
    running = [0, *accumulate(counts)]
    last = len(counts)
    return [
        running[min(index + 1, last)] - running[max(0, index + 1 - size)]
        for index in range(last + size - 1)
    ]


def _combined(first: list[int], second: list[int]) -> list[int]:
    """The counts of each total of two independent throws."""
    counts = [0] * (len(first) + len(second) - 1)
    for start, left in enumerate(first):
        for index, right in enumerate(second, start):
            counts[index] += left * right
    return counts


_TERM = re.compile(
    r"""(?P<sign>[+-]?)
    (?: (?P<count>[0-9]{0,9}) d (?P<size>[0-9]{1,9}|%)
        (?: k (?P<end>[hl]?) (?P<keep>[0-9]{0,9}) )?
      | (?P<number>[0-9]{1,9})
    ) (?=[+-]|$)""",
    re.VERBOSE,
)
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})(?=[+-]|$)")
_USUAL_SIZES = (4, 6, 8, 10, 12, 20)
_ODD_SIZES = (2, 3, 100)


class Dice(NamedTuple):
    """A dice expression: `2d6-d4+1` is `Dice((6, 6, -4), 1)`.

    `lowest`, `highest`, `total` and `ways` all leave the modifier out.
    """

    sides: tuple[int, ...]
    modifier: int = 0
    kept_pools: tuple[Pool, ...] = ()  # every pool, if any is like `2d20kh1`

    def __str__(self) -> str:
        text = "".join(map(str, self.pools))
        if self.modifier or not text:
            text += f"{self.modifier:+}"
        return text.removeprefix("+")

    @property
    def pools(self) -> tuple[Pool, ...]:
        """The runs of dice of one size."""
        if self.kept_pools:
            return self.kept_pools
        runs = groupby(self.sides)
        return tuple(Pool(number=len(list(run)), size=size) for size, run in runs)

    @property
    def keeps(self) -> bool:
        """Whether only the highest or lowest of some dice count."""
        return bool(self.kept_pools)

    @property
    def name(self) -> str:
        """The dice to pick up, without the modifier: `d6` or `2d6`."""
        if len(self.sides) == 1 and self.sides[0] > 0:
            return f"d{self.sides[0]}"
        return "".join(map(str, self.pools)).removeprefix("+") or "0"

    @property
    def lowest(self) -> int:
        return sum(pool.lowest for pool in self.pools)

    @property
    def highest(self) -> int:
        return sum(pool.highest for pool in self.pools)

    @property
    def effort(self) -> int:
        """About how many steps `ways` takes."""
        kept = [pool for pool in self.pools if pool.keep]
        keeping = sum(pool.keep**3 * pool.size**2 // 6 for pool in kept)
        widths = sum(pool.highest - pool.lowest for pool in kept[1:])
        return keeping + (self.highest - self.lowest) * (len(self.sides) + widths)

    def throw(self, uniform: Callable[[], float]) -> tuple[int, ...]:
        """One face for each die. `uniform` gives random numbers from 0 up to 1."""
        return tuple([int(uniform() * abs(size)) + 1 for size in self.sides])

    def total(self, faces: tuple[int, ...]) -> int:
        """What the dice show, before the modifier."""
        if len(faces) == 1 and self.sides[0] > 0:
            return faces[0]
        unread = iter(faces)
        return sum(pool.total(islice(unread, pool.number)) for pool in self.pools)

    def ways(self) -> dict[int, int]:
        """How many throws show each total."""
        counts = [1]
        for pool in self.pools:
            if pool.keep:
                counts = _combined(counts, _kept_counts(pool))
                continue
            for _ in range(pool.number):
                counts = _with_die(counts, abs(pool.size))
        return dict(enumerate(counts, self.lowest))

    def twice_over(self) -> "Dice":
        """All of the dice twice and the modifier once, as on a critical hit."""
        return _from_pools(self.pools * 2, self.modifier)


def _from_pools(given: Iterable[Pool], modifier: int) -> Dice:
    pools = tuple(given)
    sides = tuple(pool.size for pool in pools for _ in range(pool.number))
    keeps = any(pool.keep for pool in pools)
    return Dice(sides, modifier, pools if keeps else ())


@cache
def die(sides: int) -> Dice:
    return Dice((sides,))


def dice_for_range(low: int, high: int) -> Dice:
    """The dice that span a printed range: 2-8 is 2d4, 1-6 is 1d6 and 2-7 is 1d6+1."""
    span = high - low
    if span < 0:
        raise Refusal(f"a range goes from low to high: write {high}-{low}")
    if not span:
        return Dice((), low)
    for size in _USUAL_SIZES:
        if high == low * size and low <= MAX_DICE:
            return Dice((size,) * low)
    if span + 1 not in (*_USUAL_SIZES, *_ODD_SIZES):
        # Use the fewest common dice that need no negative modifier.
        for number in range(2, min(low, MAX_DICE) + 1):
            steps, left_over = divmod(span, number)
            if not left_over and steps + 1 in (3, *_USUAL_SIZES):
                return Dice((steps + 1,) * number, low - number)
    if span >= MAX_SIDES:
        raise Refusal(f"a die has 1 to {MAX_SIDES:,} sides, not {span + 1:,}")
    return Dice((span + 1,), low - 1)


def _tidied(text: str) -> str:
    spaced = " ".join(text.lower().replace("−", "-").replace("–", "-").split())
    return re.sub(r" ?([+-]) ?", r"\1", spaced)


def _read_pool(term: re.Match[str]) -> Pool:
    number = int(term["count"] or 1)
    size = 100 if term["size"] == "%" else int(term["size"])
    if not 1 <= size <= MAX_SIDES:
        raise Refusal(f"a die has 1 to {MAX_SIDES:,} sides, not {size:,}")
    if number < 1:
        raise Refusal(f"an expression has 1 to {MAX_DICE} dice")
    keep = number if term["keep"] is None else int(term["keep"] or 1)
    if not 1 <= keep <= number:
        raise Refusal(f"{number}d{size} can keep 1 to {number} dice, not {keep}")
    return Pool(
        number=number,
        size=-size if term["sign"] == "-" else size,
        keep=keep if keep < number else 0,
        keeps_lowest=keep < number and term["end"] == "l",
    )


@lru_cache(maxsize=512)
def parse_dice(text: str) -> Dice:
    """Reads dice or a plain number. `2-8` is a range, since the 8 is the higher."""
    source = _tidied(text)
    span = _RANGE.match(source)
    if span and int(span[1]) < int(span[2]):
        source = f"{dice_for_range(int(span[1]), int(span[2]))}{source[span.end() :]}"
    pools: list[Pool] = []
    modifier = 0
    position = 0
    while position < len(source) or not position:
        term = _TERM.match(source, position)
        if not term:
            raise Refusal(f"{quoted(text)} is not dice: write it like 2d6+1")
        position = term.end()
        if term["number"]:
            modifier += int(term[0])
            continue
        pools.append(_read_pool(term))
        if sum(pool.number for pool in pools) > MAX_DICE:
            raise Refusal(f"an expression has 1 to {MAX_DICE} dice")
    if abs(modifier) > MAX_NUMBER:
        raise Refusal(f"numbers are limited to ±{MAX_NUMBER:,}")
    return _from_pools(pools, modifier)
