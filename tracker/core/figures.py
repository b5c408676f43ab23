"""What a game adds to the recap and the simulator's report, beyond hits and damage."""

from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    """The amounts of one kind of `Fact`, added up for whoever it befell."""

    kind: str
    key: str  # in the JSON
    heading: str  # of its column in the recap
    forecast: str = ""  # the title of its chart in a simulation, if it has one


class Feat(NamedTuple):
    """The words for a `Fact` that says who used what, as in `Ada threw a net`."""

    verb: str  # in the past tense
    unnamed: str  # in place of `what`, for players who never heard its name


ARMOR_FIGURES = (
    Figure("soak", "soaked", "Soaked"),
    Figure("armor", "armor_lost", "Armor lost", "Armor steps the party loses"),
)


def figures_in_json(figures: Sequence[Figure]) -> list[Figure]:
    """The keys of `ARMOR_FIGURES` are promised for every game."""
    return list({figure.key: figure for figure in (*ARMOR_FIGURES, *figures)}.values())
