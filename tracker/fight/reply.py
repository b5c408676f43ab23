"""What a command gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tracker.core.asks import Answer
from tracker.core.state import State
from tracker.core.text import Line, plain
from tracker.engine.corrections import Revision


@dataclass
class Reply:
    rows: list[Line]
    entry: int | None = None
    data: dict[str, Any] = field(default_factory=dict)  # more keys for the JSON reply
    state: State | None = None  # after the command, if it changes the fight
    # Of a correction: the corrected entry and every later one.
    revisions: Sequence[Revision] = field(default_factory=list)
    answers: tuple[Answer, ...] = ()
    verb: str = ""  # of the command that it answers
    # Of a correction: who ends up differently, and what it does to the turns.
    outcome: list[Line] = field(default_factory=list)
    # Of a correction: the first later entries that read differently.
    differing: list[Revision] = field(default_factory=list)

    @property
    def text(self) -> list[str]:
        return [plain(row) for row in self.rows]

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": True,
            **({"entry": self.entry} if self.entry else {}),
            "text": self.text,
            **self.data,
        }
