"""What one person sees of a fight: all of it for the GM, and less from a seat."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from tracker.core.asks import Answer
from tracker.core.commands import CommandSpec
from tracker.core.state import State
from tracker.core.values import read_name
from tracker.engine.answers import Pending
from tracker.fight.draft import Draft
from tracker.fight.fight import Fight
from tracker.fight.question import Question, question_at
from tracker.fight.rolled_drafts import is_late
from tracker.language.completion import Completion, complete

# A fight with no players never loads the seats.
if TYPE_CHECKING:
    from tracker.fight.seats.seat import Seat


class SessionView:
    def __init__(self, fight: Fight, player: str | None = None) -> None:
        self.fight = fight
        self.player = "" if player is None else read_name(player)
        self._seat: Seat | None = None

    @property
    def seat(self) -> Seat:
        """For the GM it is a seat with no combatant: what every player sees."""
        from tracker.fight.seats.seat import Seat

        if self._seat is None or not self._seat.is_current:
            self._seat = Seat(self.fight, self.player)
        return self._seat

    @property
    def state(self) -> State:
        return self.seat.state if self.player else self.fight.state

    @property
    def commands(self) -> dict[str, CommandSpec]:
        return self.seat.commands if self.player else self.fight.commands

    @property
    def own(self) -> list[str]:
        """The labels of a player's combatants, in turn order."""
        return self.seat.own

    @property
    def offer(self) -> Answer | None:
        """What a player's bare `burn` would spend. Under secret rolls, None."""
        from tracker.fight.seats.burn import open_offer

        return open_offer(self.seat)

    @property
    def may_burn(self) -> bool:
        """Whether a player's `burn N` would spend on their latest roll."""
        from tracker.fight.seats.burn import may_burn

        return may_burn(self.seat)

    def complete(self, text: str) -> Completion:
        if self.player:
            return self.seat.complete(text)
        return complete(text, self.commands, self.state)

    def _question_at(self, draft: Draft, pending: Pending) -> Question:
        if self.player:
            from tracker.fight.seats.questions import question_for

            question = question_for(self.seat, pending, by_player=bool(draft.player))
        else:
            question = replace(question_at(pending), is_late=is_late(self.fight, draft))
        return replace(question, asked_of=draft.asked_of if draft.shared else "")
