"""What a game adds to the recap and the simulator's report, beyond hits and damage."""

from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    """A column of the recap: one kind of `Fact`, added up for each `who`."""

    kind: str  # of the facts to add up, such as "soak"
    key: str  # in JSON output, such as "soaked"
    heading: str  # of the column, such as "Soaked"
    forecast: str = ""  # the title of its chart in a simulation, if it has one


class Feat(NamedTuple):
    """The words for a `Fact` that says who used what, as in `Ada threw a net`."""

    verb: str  # in the past tense
    unnamed: str  # replaces `what` for players who have not heard it: "a spell"


ARMOR_FIGURES = (
    Figure("soak", "soaked", "Soaked"),
    Figure("armor", "armor_lost", "Armor lost", "Armor steps the party loses"),
)


def figures_in_json(figures: Sequence[Figure]) -> list[Figure]:
    """A game's figures and `ARMOR_FIGURES`, whose keys every game's JSON has."""
    return list({figure.key: figure for figure in (*ARMOR_FIGURES, *figures)}.values())
