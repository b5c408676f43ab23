"""Moving about in a finished log."""

from collections.abc import Callable

from tracker.engine.entry import Outline
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter

_BEFORE_ANY_ENTRY = Outline(round=0, begins_turn=False, facts=(), mentions=frozenset())


class Replay:
    """A place in a timeline. With `follow` it stops only at entries about that label.

    With `player` it stops only at entries that the players saw something of, and never
    for anyone hidden.
    """

    def __init__(self, timeline: Timeline, player: PlayerFilter | None = None) -> None:
        self.timeline = timeline
        self.player = player
        self.last = len(timeline)
        self.follow = ""
        self.first = self._end_of_preparations()
        self.position = self.first

    def outline(self, position: int) -> Outline:
        return self.timeline.outline(position) if position else _BEFORE_ANY_ENTRY

    def read_ahead(self) -> None:
        """After this no search has to decode anything. Another thread may call it."""
        for position in range(1, self.last + 1):
            self.outline(position)

    def _end_of_preparations(self) -> int:
        """At the start of round 1, or just before an earlier blow."""
        for position in range(1, self.last + 1):
            outline = self.outline(position)
            if outline.facts:
                return position - 1
            if outline.round:
                return position
        return self.last

    def _called(self, label: str, position: int) -> str:
        return self.player.called(label, position) if self.player else label

    def wanted(self, position: int) -> bool:
        mentions = self.outline(position).mentions
        if self.follow and self.follow not in (
            self._called(x, position) for x in mentions
        ):
            return False
        if self.player is None:
            return True
        return bool(self.player.sentences(self.timeline.entry(position)))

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
            step, lambda at: self.outline(at).begins_turn and self.wanted(at)
        )

    def by_round(self, step: int) -> bool:
        return self._seek_or_end(
            step, lambda at: self.outline(at).round != self.outline(at - 1).round
        )

    def to_fact(self, step: int, kinds: tuple[str, ...]) -> bool:
        def stops(at: int) -> bool:
            return any(
                kind in kinds
                and self.follow in ("", self._called(who, at), self._called(by, at))
                and all(self._called(label, at) for label in (who, by) if label)
                for kind, who, by, _ in self.outline(at).facts
            )

        return self._seek(step, stops)
