"""House rules: a fight's options, which the GM sets as in `rule rolls=open`."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.core.state import State


class HouseRule(NamedTuple):
    """One option: `HouseRule("whether armor wears out", ("wears", "lasts"))`."""

    help: str
    values: tuple[str, ...]  # the default comes first

    def value(self, chosen: str | None) -> str:
        """The value in force: `chosen` if it is valid, and otherwise the default."""
        return chosen if chosen in self.values else self.values[0]


class Start(NamedTuple):
    """A published game that a rule system plays, given the house rules that suit it."""

    title: str
    rules: Mapping[str, str]
    spellings: tuple[str, ...] = ()  # other names, for which this one is suggested
    about: str = ""  # a line for the start screen


COMMON_HOUSE_RULES = {
    "initiative": HouseRule("rolled once, or each round", ("once", "each-round")),
    "rolls": HouseRule("whether players see foes' numbers", ("secret", "open")),
    "dice": HouseRule("whether seats may type their dice", ("trust", "program")),
}


def rolls_each_round(state: State) -> bool:
    return state.rules.get("initiative") == "each-round"


def rolls_are_open(state: State) -> bool:
    return state.rules.get("rolls") == "open"
