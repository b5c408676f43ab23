"""Dice expressions such as `2d6+d3-1`."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from tracker.core.errors import MAX_DICE, MAX_NUMBER, MAX_SIDES, Refusal, quoted

_TERM = re.compile(r"([+-]?)(?:([0-9]{0,9})d([0-9]{1,9}|%)|([0-9]{1,9}))(?=[+-]|$)")


class Dice(NamedTuple):
    """One size for each die, negative where the die is subtracted, and a flat modifier."""

    sides: tuple[int, ...]
    modifier: int = 0

    def __str__(self) -> str:
        runs: list[list[int]] = []
        for size in self.sides:
            if runs and runs[-1][1] == size:
                runs[-1][0] += 1
            else:
                runs.append([1, size])
        text = "".join(
            f"{'-' if size < 0 else '+'}{count}d{abs(size)}" for count, size in runs
        )
        if self.modifier or not runs:
            text += f"{self.modifier:+}"
        return text.removeprefix("+")

    @property
    def name(self) -> str:
        """What the table picks up: `d6` or `2d6`, without the modifier."""
        text = str(Dice(self.sides))
        return text[1:] if len(self.sides) == 1 and self.sides[0] > 0 else text

    @property
    def lowest(self) -> int:
        return sum(1 if size > 0 else size for size in self.sides)

    @property
    def highest(self) -> int:
        return sum(size if size > 0 else -1 for size in self.sides)

    def throw(self, uniform: Callable[[], float]) -> tuple[int, ...]:
        return tuple([int(uniform() * abs(size)) + 1 for size in self.sides])

    def total(self, faces: tuple[int, ...]) -> int:
        """What the dice show, before the modifier."""
        if len(faces) == 1 and self.sides[0] > 0:
            return faces[0]
        return sum(
            [
                face if size > 0 else -face
                for face, size in zip(faces, self.sides, strict=True)
            ]
        )

    def ways(self) -> dict[int, int]:
        """How many throws show each total."""
        counts = [1]
        for size in map(abs, self.sides):
            running = [0, *accumulate(counts)]
            last = len(counts)
            counts = [
                running[min(i + 1, last)] - running[max(0, i + 1 - size)]
                for i in range(last + size - 1)
            ]
        return dict(enumerate(counts, self.lowest))


@cache
def die(sides: int) -> Dice:
    return Dice((sides,))


@lru_cache(maxsize=512)
def parse_dice(text: str) -> Dice:
    source = re.sub(
        r" ?([+-]) ?",
        r"\1",
        " ".join(text.lower().replace("−", "-").replace("–", "-").split()),
    )
    sides: list[int] = []
    modifier = position = 0
    while position < len(source) or not position:
        term = _TERM.match(source, position)
        if not term:
            raise Refusal(f"{quoted(text)} is not dice: write it like 2d6+1")
        position = term.end()
        sign = -1 if term[1] == "-" else 1
        if term[4]:
            modifier += sign * int(term[4])
            continue
        count, size = int(term[2] or 1), 100 if term[3] == "%" else int(term[3])
        if not 1 <= size <= MAX_SIDES:
            raise Refusal(f"a die has 1 to {MAX_SIDES:,} sides, not {size:,}")
        if count < 1 or len(sides) + count > MAX_DICE:
            raise Refusal(f"an expression has 1 to {MAX_DICE} dice")
        sides += [sign * size] * count
    if abs(modifier) > MAX_NUMBER:
        raise Refusal(f"numbers are limited to ±{MAX_NUMBER:,}")
    return Dice(tuple(sides), modifier)
