"""The steps that a command gives back: `Reply`, `Question`, `Waiting` or `Preview`."""

from dataclasses import dataclass, field
from typing import Any

from tracker.core.asks import Answer, Ask
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.state import State
from tracker.core.text import Line, paragraphs, plain
from tracker.engine.answer_book import Pending
from tracker.engine.corrections import Revision


@dataclass
class Reply:
    """A finished command: the lines to show, and its entry and state if it has them."""

    rows: list[Line]
    entry: int | None = None
    data: dict[str, Any] = field(default_factory=dict)  # more keys for the JSON reply
    state: State | None = None  # after the command, if it changes the fight
    # For a correction: the corrected entry, then the first of those resolved again.
    revisions: list[Revision] = field(default_factory=list)
    answers: tuple[Answer, ...] = ()
    verb: str = ""  # the verb of the command
    # For a correction: who ends up differently, and what it does to the turns.
    outcome: list[Line] = field(default_factory=list)
    # For a correction: the first later entries that read differently.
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


@dataclass(frozen=True, kw_only=True)
class Question:
    """A roll or choice that a command waits for, as one person may see it."""

    ask: Ask
    blank: Answer  # the identity that its answer must have
    command: Command
    state: State  # with the command done up to here
    said: tuple[Line, ...]  # the log's rows for the command so far
    answered: tuple[Answer, ...]
    entry: int = 0  # the earlier entry that a correction is resolving again
    # The blow that is being struck. Outside an attack, `attacker` is who is asked.
    attacker: str = ""
    target: str = ""
    is_volley: bool = False
    blows_before: int = 0  # by this attacker, in this command
    weapon: str = ""  # if the rule names one, as it does an off hand's
    typed: str = ""  # the start of the answer, if it was paused
    asked_of: str = ""  # the player who is asked, if the draft is shared
    taken_back: str = ""  # the answer that going back removed
    is_late: bool = False  # for the GM: the fight has moved on since it was rolled


@dataclass(frozen=True)
class Preview:
    """What a correction would do. Nothing is written until it is confirmed."""

    request: str | Command
    reply: Reply


@dataclass(frozen=True)
class Waiting:
    """A seat's command has stopped at someone else's roll or choice."""

    on: str  # a player, or "the GM"


class Answered(Refusal):
    """Raised when someone else answered first. `Session.recheck` then moves on."""

    MESSAGE = "That was settled on another screen."

    def __init__(self) -> None:
        super().__init__(self.MESSAGE)


Step = Question | Waiting | Preview | Reply


def question_at(pending: Pending) -> Question:
    """A stopped command as the GM sees it, with nothing filtered."""
    attacks = [
        event
        for event in pending.events
        if isinstance(event, Fact) and event.kind == "attack"
    ]
    own = [attack for attack in attacks if attack.by == attacks[-1].by]
    return Question(
        ask=pending.ask,
        blank=pending.blank,
        command=pending.command,
        state=pending.state,
        said=tuple(paragraphs(pending.sentences)),
        answered=tuple(pending.answered),
        entry=pending.entry,
        attacker=attacks[-1].by if attacks else pending.ask.who,
        target=attacks[-1].who if attacks else "",
        is_volley=len(attacks) > 1,
        blows_before=sum(not attack.what for attack in own[:-1]),
        weapon=attacks[-1].what if attacks else "",
    )
