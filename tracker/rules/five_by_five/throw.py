"""What is asked of a 5×5 roll, and what came of it."""

from typing import NamedTuple

from tracker.core.dice import Dice
from tracker.core.text import Sentence
from tracker.rules.five_by_five.ranks import TARGET_NUMBERS, product

TWO_DICE = Dice((6, 6))
Faces = tuple[int, ...]


class Trial(NamedTuple):
    """One roll to make."""

    key: str
    who: str
    what: str
    rank: int
    quiet: bool = False  # offers Karma after the fact, instead of prompting for it
    doubles_count: bool = False
    optional: bool = False
    declined: bool = False
    shared_with: tuple[str, ...] = ()

    @property
    def number(self) -> int:
        return TARGET_NUMBERS[self.rank]

    @property
    def goal(self) -> str:
        return f"{self.number} or less"

    def fails_as_doubles(self, faces: Faces) -> bool:
        return faces[0] == faces[1] and not self.doubles_count

    def succeeds(self, faces: Faces) -> bool:
        return not self.fails_as_doubles(faces) and product(faces) <= self.number

    def spelled(self, faces: Faces) -> str:
        if self.fails_as_doubles(faces):
            return f"double {faces[0]}s"
        return f"{faces[0] % 6}×{faces[1] % 6} = {product(faces)}"


class Result(NamedTuple):
    arithmetic: str
    success: bool = False
    critical: bool = False
    remarks: tuple[Sentence, ...] = ()  # for the log, after the roll's own sentence
