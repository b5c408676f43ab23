"""JOINED: say what this module is."""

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

# JOINED fight.reply: What a command gives back.


@dataclass
class Reply:
    rows: list[Line]
    entry: int | None = None
    data: dict[str, Any] = field(default_factory=dict)  # more keys for the JSON reply
    state: State | None = None  # after the command, if it changes the fight
    # Of a correction: the corrected entry, then the first of those resolved again.
    revisions: list[Revision] = field(default_factory=list)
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


# JOINED fight.question: Where a command stops: at a question, or at a preview that must
# be confirmed.


@dataclass(frozen=True, kw_only=True)
class Question:
    """A roll or choice that a command waits for, as the session's actor may see it."""

    ask: Ask
    blank: Answer  # the identity that its answer must have
    command: Command
    state: State  # with the command done up to here
    said: tuple[Line, ...]  # the log's rows for that much
    answered: tuple[Answer, ...]
    entry: int = 0  # the earlier entry that a correction is resolving again
    # Of the blow that is being struck. Outside an attack, `attacker` is who is asked.
    attacker: str = ""
    target: str = ""
    is_volley: bool = False
    blows_before: int = 0  # by this attacker, in this command
    weapon: str = ""  # if the rule names one, as it does an off hand's
    typed: str = ""  # of the answer, when it was paused
    asked_of: str = ""  # the player whose seat has it too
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
    """Someone else was first. `Session.recheck` moves on to what is asked now."""

    MESSAGE = "That was settled on another screen."

    def __init__(self) -> None:
        super().__init__(self.MESSAGE)


Step = Question | Waiting | Preview | Reply


def question_at(pending: Pending) -> Question:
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
