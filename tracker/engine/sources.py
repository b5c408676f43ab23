"""Where a command's answers come from, and what is raised when none does."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tracker.core.asks import Answer, Ask, Roll
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer
from tracker.core.events import Event
from tracker.core.state import State
from tracker.core.text import Sentence
from tracker.engine.policies import Policy, never_ask


class Lapse(NamedTuple):
    """A stored choice that is no longer legal, and the default that replaced it."""

    choice: Answer
    default: str


class Sources(NamedTuple):
    """Tried in this order."""

    given: Sequence[Answer] = ()  # just typed: one that does not fit is refused
    recorded: Sequence[Answer] = ()  # from before: one that does not fit is passed over
    policy: Policy = never_ask
    seed: str = ""
    lapsed: list[Lapse] | None = None  # if given, each lapse is added to it


@dataclass
class Pending(Exception):
    """A command stopped at an ask. To go on, run it with `answered` and one more."""

    ask: Ask
    blank: Answer  # the identity that its answer must have
    command: Command
    state: State
    events: list[Event]
    sentences: list[Sentence]
    answered: list[Answer]
    entry: int = 0  # in a correction, the number of the entry that asks


class MissingRoll(BadAnswer):
    def __init__(self, blank: Answer) -> None:
        super().__init__(f"{blank.key} needs a roll of {blank.die}")
        self.blank = blank


def rolled(ask: Roll, blank: Answer, seed: str) -> Answer:
    """A seed always gives an ask the same dice, so a rule can be run again."""
    faces = ask.dice.throw(Random(f"{seed}:{blank.address}").random)
    return blank._replace(value=",".join(map(str, faces)), source="rolled")
