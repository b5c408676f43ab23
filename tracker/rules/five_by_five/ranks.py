"""The ladder of ranks, and the chart of weapon against armor that follows from it.

Every trait, weapon and armor has a rank, from Un (untrained) to Le (legendary). Each
rank has a target number: Ap succeeds on 3 or less, and Ma on 8 or less.
"""

import re
from typing import NamedTuple

from tracker.core.errors import Refusal, quoted

RANKS = ("Un", "No", "Ap", "Jo", "Ad", "Ex", "Ma", "Gr", "El", "Wo", "Le")
TARGET_NUMBERS = (0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
TOP = len(RANKS) - 1
_ANY_RANK = "|".join(RANKS)
# The published rules write gear as `Billy Club (ApW)` and `Mail (JoA)`.
_NOTATION = re.compile(rf"(.*?) *[(\[] *({_ANY_RANK})[WA]? *[)\]]", re.IGNORECASE)
_BARE_NOTATION = re.compile(rf"({_ANY_RANK})[WA]?", re.IGNORECASE)
_LONG_NAMES = (
    "untrained",
    "novice",
    "apprentice",
    "journeyman",
    "adept",
    "expert",
    "master",
    "grandmaster",
    "elite",
    "world-class",
    "legendary",
)


def split_notation(text: str) -> tuple[str, str | None]:
    """Splits `billy club (ApW)` into a name and a rank. The rank is None if missing."""
    if written := _NOTATION.fullmatch(text.strip()):
        return written[1], written[2].title()
    return text, None


def read_sure_rank(text: str) -> str:
    """Reads a rank strictly, where a word may be a name: `maul` is not Ma."""
    word = text.strip("()[] ").lower()
    spelled_out = len(word) > 1 and any(name.startswith(word) for name in _LONG_NAMES)
    if not spelled_out and not _BARE_NOTATION.fullmatch(word):
        raise Refusal(
            f"{quoted(text)} is not a rank: give one of {' '.join(RANKS)}, "
            "and put a name with spaces in double quotes"
        )
    return read_rank(word)


def read_rank(text: str) -> str:
    """Reads a rank by its first two letters: `Apprentice` and `(ApW)` are Ap."""
    word = (split_notation(text)[1] or text).strip("()[] ")
    rank = "Un" if word.lower() == "none" else word[:2].title()
    if rank not in RANKS:
        raise Refusal(f"{quoted(text)} is not a rank: {' '.join(RANKS)}")
    return rank


def on_ladder(index: int) -> int:
    return min(max(index, 0), TOP)


def index_of(rank: str, shift: int = 0) -> int:
    """A rank's place on the ladder, plus `shift`. It may lie past either end."""
    return RANKS.index(rank) + shift


def rank_with_number(index: int) -> str:
    """A rank with its target number, such as "Ex 6"."""
    return f"{RANKS[index]} {TARGET_NUMBERS[index]}"


def product(faces: tuple[int, ...]) -> int:
    """The result of a roll: the two dice multiplied, with each 6 read as 0."""
    return (faces[0] % 6) * (faces[1] % 6)


class Cell(NamedTuple):
    """One cell of the chart: the certain wounds, and the rank to roll for one more."""

    automatic: int
    rank: int

    def __str__(self) -> str:
        return f"{TARGET_NUMBERS[self.rank]}{'*' * self.automatic}"


def chart(weapon: int, armor: int) -> Cell:
    """What a weapon does against an armor, given their places on the ladder.

    A weapon at or above the armor's rank deals 1 wound, and rolls for a second: 0 at
    equal ranks, 2 or less at one rank above. A weaker weapon must roll to wound at all:
    20 or less at one rank below, 15 at two.
    """
    lead = weapon - armor
    return Cell(1, lead) if lead >= 0 else Cell(0, len(RANKS) + lead)
