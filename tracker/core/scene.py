"""What a rule sees while it runs."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from tracker.core.asks import Ask, Merge, Occurrence, Recall
from tracker.core.errors import Absent, Refusal
from tracker.core.events import Event
from tracker.core.state import Combatant, Sheet, State
from tracker.core.text import Sentence, Span

if TYPE_CHECKING:
    from tracker.core.system import RuleSystem

T = TypeVar("T")
S = TypeVar("S", bound=Sheet)

# A rule yields asks and is sent their answers; it yields events and sentences and is sent None.
# A sentence may come as a function that words it, which the odds and the simulator then never call.
Rule = Generator[
    Ask | Recall | Occurrence | Merge | Event | Sentence | Callable[[], Sentence],
    Any,
    T,
]


class TableRow(NamedTuple):
    """Some results of one of the GM's own tables."""

    low: int
    high: int
    text: str


Tables = Mapping[str, tuple[TableRow, ...]]


@dataclass(slots=True)
class Scene(Generic[S]):
    """The fight as it stands. The driver updates `state` after every event that the rule yields."""

    system: RuleSystem[S]
    state: State
    tables: Tables = field(default_factory=dict)
    taken: frozenset[str] = frozenset()  # labels that later entries use

    def __getitem__(self, label: str) -> Combatant:
        try:
            return self.state.combatants[label]
        except KeyError:
            raise Absent(label) from None

    def sheet(self, label: str) -> S:
        return self[label].sheet  # type: ignore[return-value]

    def rule(self, key: str) -> str:
        return self.system.house_rule(self.state, key)

    def name(self, label: str) -> Span:
        combatant = self.state.anyone(label)
        return Span(combatant.short_name, combatant.side, label)

    def names(self, labels: list[str]) -> list[Span]:
        spans = [span for label in labels for span in (self.name(label), Span(", "))]
        return spans[:-1]

    def secret(self, text: str, *owners: str, style: str = "") -> Span:
        """Numbers that belong to `owners`: the players see them only if none is a foe."""
        present = self.state.combatants
        return Span(
            text, style, "", any(present[label].side != "party" for label in owners)
        )

    def look_up(self, table: str, result: int) -> str:
        rows = self.tables.get(table.casefold(), ())
        return next((row.text for row in rows if row.low <= result <= row.high), "")

    def must_stand(self, label: str) -> None:
        if (status := self[label].status) != "ok":
            raise Refusal(f"{self[label].short_name} is {status} and cannot act")

    def must_reach(self, label: str) -> None:
        if self[label].beyond_reach:
            raise Refusal(f"{self[label].short_name} is already {self[label].status}")
