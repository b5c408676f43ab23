"""The log as the players hear it, with no sign that someone hidden had a turn.

If a hidden orc acts between Meg and Rook, the log has two changes of turn. The players
hear one, from Meg to Rook, and are told that Rook is up while the orc acts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tracker.core.events import Reached
from tracker.core.text import Sentence, Span, say
from tracker.core.turns import IS_UP
from tracker.engine.claims import is_credit
from tracker.engine.entry import Entry

if TYPE_CHECKING:
    from tracker.fight.players.filter import PlayerFilter


class Heard(NamedTuple):
    """One entry of the players' log. It may cover several of the GM's."""

    position: int  # of the last entry that it tells of
    sentences: list[Sentence]
    begins_turn: bool = False
    round: int = 0  # as it seemed to the players


def whose_turn(entry: Entry) -> str:
    """The label to which an entry gives the turn. Empty if it gives it to nobody."""
    turns = (each for each in entry.events if isinstance(each, Reached) and each.acts)
    return next((turn.who for turn in turns), "")


class Narrator:
    """Turns the GM's log into the players'. Call `hear` in order, then `pending`."""

    def __init__(self, player: PlayerFilter) -> None:
        self._player = player
        self._unseen_up = ""  # the GM's label of someone hidden whose turn it is
        self._held: list[Sentence] = []  # of the change of turn that led to them
        self._foretold: list[Sentence] = []

    def hear(self, position: int) -> list[Heard]:
        """What players hear at `position`. A turn of someone hidden is held back."""
        player = self._player
        entry = player.timeline.entry(position)
        said = player.sentences(entry)
        if up := whose_turn(entry):
            self._held += [each for each in said if each not in self._foretold]
            if not player.called(up, position):
                self._unseen_up = up
                return []
            said = sorted(self._held, key=is_credit)
            self._held, self._foretold = [], []
            self._unseen_up = ""
            return [Heard(position, said, True, entry.round)] if said else []
        heard = []
        if said and self._unseen_up:
            heard = self.pending(position - 1)
            self._foretold += [each for told in heard for each in told.sentences]
            self._held = []
        if self._unseen_up and player.called(self._unseen_up, position):
            # The hidden one has appeared, so the foretold turn is still to come.
            self._unseen_up = ""
            self._foretold = []
        if not said:
            return heard
        seeming = player.at(position).state.round if self._unseen_up else entry.round
        return [*heard, Heard(position, said, round=seeming)]

    def pending(self, position: int) -> list[Heard]:
        """The change of turn that is being held back, if someone hidden is up."""
        if not self._unseen_up:
            return []
        state = self._player.at(position).state
        ahead = []
        if state.round > self._player.timeline.outline(position).round:
            ahead.append(say(Span(f"Round {state.round}.", "round")))
        if state.active:
            who = state.combatants[state.active]
            name = Span(who.short_name, who.ink, who.label)
            ahead.append(say(name, IS_UP, joins=True))
        said = self._held + [each for each in ahead if each not in self._foretold]
        said.sort(key=is_credit)
        return [Heard(position, said, True, state.round)] if said else []


def heard_between(player: PlayerFilter, first: int, last: int) -> list[Heard]:
    """What players heard from the position `first` to `last`, both included.

    The entry before `first` must not leave the turn with someone hidden.
    """
    narrator = Narrator(player)
    heard = [each for at in range(first, last + 1) for each in narrator.hear(at)]
    return heard + narrator.pending(last)


def heard_backwards(player: PlayerFilter, earliest: int = 0) -> Iterator[Heard]:
    """What players heard, from the filter's position back to `earliest`."""
    timeline = player.timeline
    last = player.position
    for position in range(last - 1, earliest - 1, -1):
        if position > earliest and (outline := timeline.outline(position)).round:
            up = outline.begins_turn and whose_turn(timeline.entry(position))
            if not (up and player.called(up, position)):
                continue
        yield from reversed(heard_between(player, position + 1, last))
        last = position
