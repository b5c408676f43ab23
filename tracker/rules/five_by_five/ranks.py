"""The ladder of ranks, and the weapon-against-armor chart that follows from it."""

import re
from typing import NamedTuple

from tracker.core.errors import Refusal, quoted

RANKS = ("Un", "No", "Ap", "Jo", "Ad", "Ex", "Ma", "Gr", "El", "Wo", "Le")
TARGET_NUMBERS = (0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
TOP = len(RANKS) - 1
_ANY_RANK = "|".join(RANKS)
# The source writes gear as `Billy Club (ApW)` and `Mail (JoA)`.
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
    """The name and the rank in `billy club (ApW)`. The rank is None without one."""
    if written := _NOTATION.fullmatch(text.strip()):
        return written[1], written[2].title()
    return text, None


def read_sure_rank(text: str) -> str:
    """For a word that might as well be the rest of a name, as `maul` is."""
    word = text.strip("()[] ").lower()
    spelled_out = len(word) > 1 and any(name.startswith(word) for name in _LONG_NAMES)
    if not spelled_out and not _BARE_NOTATION.fullmatch(word):
        raise Refusal(
            f"{quoted(text)} is not a rank: give one of {' '.join(RANKS)}, "
            "and put a name with spaces in double quotes"
        )
    return read_rank(word)


def read_rank(text: str) -> str:
    word = (split_notation(text)[1] or text).strip("()[] ")
    rank = "Un" if word.lower() == "none" else word[:2].title()
    if rank not in RANKS:
        raise Refusal(f"{quoted(text)} is not a rank: {' '.join(RANKS)}")
    return rank


def on_ladder(index: int) -> int:
    return min(max(index, 0), TOP)


def index_of(rank: str, shift: int = 0) -> int:
    return RANKS.index(rank) + shift


def rank_with_number(index: int) -> str:
    return f"{RANKS[index]} {TARGET_NUMBERS[index]}"


def product(faces: tuple[int, ...]) -> int:
    return (faces[0] % 6) * (faces[1] % 6)


class Cell(NamedTuple):
    """Wounds dealt for certain, and the rank to roll against for one more."""

    automatic: int
    rank: int

    def __str__(self) -> str:
        return f"{TARGET_NUMBERS[self.rank]}{'*' * self.automatic}"


def chart(weapon: int, armor: int) -> Cell:
    lead = weapon - armor
    return Cell(1, lead) if lead >= 0 else Cell(0, len(RANKS) + lead)
