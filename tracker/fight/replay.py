"""`Replay`: a cursor that steps through a log by entry, turn, round or fact."""

from collections.abc import Callable, Sequence

from tracker.engine.entry import Outline
from tracker.engine.timeline import Timeline
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.log import heard_between

_BEFORE_ANY_ENTRY = Outline(round=0, begins_turn=False, facts=(), mentions=())


class Replay:
    """A position in a timeline. With `follow`, it stops only at that label's entries.

    With `player`, it stops only at entries that the players heard something of, and
    never for anyone hidden.
    """

    def __init__(self, timeline: Timeline, player: PlayerFilter | None = None) -> None:
        self.timeline = timeline
        self.player = player
        self.last = len(timeline)
        self.follow = ""
        # What the players heard, by position.
        self._heard = {
            heard.position: heard
            for heard in (heard_between(player, 1, self.last) if player else ())
        }
        self.first = self._end_of_preparations()
        self.position = self.first

    def outline(self, position: int) -> Outline:
        return self.timeline.outline(position) if position else _BEFORE_ANY_ENTRY

    def read_ahead(self) -> None:
        """Decodes every outline, so that searches are quick. Any thread may call it."""
        for position in range(1, self.last + 1):
            self.outline(position)

    def _end_of_preparations(self) -> int:
        """Where a replay opens: the start of round 1, or before an earlier blow."""
        before = 0
        for position in self._heard if self.player else range(1, self.last + 1):
            outline = self.outline(position)
            if outline.round:
                return position
            if outline.facts:
                return before
            before = position
        return self.last

    @property
    def places(self) -> Sequence[int]:
        """The positions from `first` on that the reader may see."""
        if not self.player:
            return range(self.first, self.last + 1)
        return [self.first, *(at for at in self._heard if at > self.first)]

    def called(self, label: str, position: int) -> str:
        """The reader's label for one of the GM's. Empty for someone unseen."""
        return self.player.called(label, position) if self.player else label

    def wanted(self, position: int) -> bool:
        if not self.player:
            return not self.follow or self.follow in self.outline(position).mentions
        if position not in self._heard:
            return False
        spans = (
            span for each in self._heard[position].sentences for span in each.spans
        )
        return not self.follow or any(span.who == self.follow for span in spans)

    def _begins_turn(self, position: int) -> bool:
        if self.player:
            return position in self._heard and self._heard[position].begins_turn
        return self.outline(position).begins_turn

    def _begins_round(self, position: int) -> bool:
        if not self.player:
            return self.outline(position).round != self.outline(position - 1).round
        said = self._heard[position].sentences if position in self._heard else ()
        return any(span.style == "round" for each in said for span in each.spans)

    def go(self, position: int) -> None:
        self.position = max(0, min(position, self.last))

    def _seek(self, step: int, stops: Callable[[int], bool]) -> bool:
        end = self.last + 1 if step > 0 else 0
        for position in range(self.position + step, end, step):
            if stops(position):
                self.position = position
                return True
        return False

    def _seek_or_end(self, step: int, stops: Callable[[int], bool]) -> bool:
        before = self.position
        if not self._seek(step, stops) and not self.follow:
            self.position = self.last if step > 0 else 0
        return self.position != before

    def by_entry(self, step: int) -> bool:
        return self._seek_or_end(step, self.wanted)

    def by_turn(self, step: int) -> bool:
        return self._seek_or_end(
            step, lambda at: self._begins_turn(at) and self.wanted(at)
        )

    def by_round(self, step: int) -> bool:
        return self._seek_or_end(step, self._begins_round)

    def to_fact(self, step: int, kinds: tuple[str, ...]) -> bool:
        def stops(at: int) -> bool:
            return any(
                kind in kinds
                and self.follow in ("", self.called(who, at), self.called(by, at))
                and all(self.called(label, at) for label in (who, by) if label)
                for kind, who, by, _ in self.outline(at).facts
            )

        return self._seek(step, stops)
