"""The ladder of ranks, and the weapon-against-armor chart that follows from it."""

from typing import NamedTuple

from tracker.core.errors import Refusal, quoted

RANKS = ("Un", "No", "Ap", "Jo", "Ad", "Ex", "Ma", "Gr", "El", "Wo", "Le")
TARGET_NUMBERS = (0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
TOP = len(RANKS) - 1


def read_rank(text: str) -> str:
    rank = "Un" if text.strip().lower() == "none" else text.strip()[:2].title()
    if rank not in RANKS:
        raise Refusal(f"{quoted(text)} is not a rank: {' '.join(RANKS)}")
    return rank


def index_of(rank: str, shift: int = 0) -> int:
    return min(max(RANKS.index(rank) + shift, 0), TOP)


def shown(index: int) -> str:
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
