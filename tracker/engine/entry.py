"""An entry of the log, and how the engine reads the ones that are stored."""

from typing import Literal, NamedTuple, Protocol

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.core.events import Event, Fact
from tracker.core.state import State
from tracker.core.text import Line, Sentence, Span, paragraphs

Mark = Literal["", "amended", "inserted", "void", "struck"]
ROOT = 0
# The fields of a combatant that decide whether players see them, and by what name.
IDENTITY = frozenset({"name", "copy_of", "side", "hidden", "player", "arrives"})


class Entry(NamedTuple):
    """One finished command in the log. Its `number` is the one that the GM sees."""

    number: int
    command: Command
    answers: tuple[Answer, ...] = ()
    events: tuple[Event, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    offers: tuple[Answer, ...] = ()  # what `burn` would answer
    round: int = 0  # the round after the entry
    by: str = ""  # the account that made it
    at: int = 0  # Unix seconds
    mark: Mark = ""
    reason: str = ""  # why it is struck
    correction: str = ""  # on the last entry of a correction: what it was, and whose
    seat: str = ""  # the player who made it, unless the GM did
    outdated: bool = False  # an earlier version of the game made the entry

    @property
    def counts(self) -> bool:
        """Whether the entry has any effect: a void or struck one has none."""
        return self.mark not in ("void", "struck")

    @property
    def mark_and_reason(self) -> str:
        """What a correction did to the entry, such as "struck: Bo is dead"."""
        return f"{self.mark}: {self.reason}" if self.reason else self.mark

    @property
    def rows(self) -> list[Line]:
        return paragraphs(self.sentences) or [(Span(self.command.verb),)]

    @property
    def facts(self) -> list[Fact]:
        return [event for event in self.events if type(event) is Fact]


class Outline(NamedTuple):
    """The little of an entry that searching and counting need. It is quick to read."""

    round: int
    begins_turn: bool
    facts: tuple[tuple[str, str, str, int], ...]  # kind, who, by, amount
    mentions: tuple[str, ...]  # labels; a set would take four times the memory
    recasts: bool = False  # someone joins or leaves, or their `IDENTITY` changes


class History(Protocol):
    """A tree of entries. A node is a number; `ROOT` is the fight before any entry."""

    @property
    def head(self) -> int: ...

    def parent(self, node: int) -> int: ...

    def number(self, node: int) -> int: ...

    def entry(self, node: int) -> Entry: ...

    def outline(self, node: int) -> Outline: ...

    def has_snapshot(self, node: int) -> bool: ...

    def snapshot(self, node: int) -> State: ...
