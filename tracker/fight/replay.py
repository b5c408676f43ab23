"""Moving about in a finished log."""

from collections.abc import Callable

from tracker.engine.entry import Outline
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter


class Replay:
    """A place in a timeline. With `follow` it stops only at entries about that combatant.

    With `player`, it stops only at entries that the players saw something of, and never for anyone hidden.
    """

    def __init__(self, timeline: Timeline, player: PlayerFilter | None = None) -> None:
        self.timeline, self.player, self.last = timeline, player, len(timeline)
        self.follow = ""
        # Read once, so that no later search has to decode anything.
        self.outlines = [
            Outline(0, False, (), frozenset()),
            *map(timeline.outline, range(1, self.last + 1)),
        ]
        # Where the preparations end: at the start, or just before an earlier blow.
        action = (
            at - bool(outline.facts)
            for at, outline in enumerate(self.outlines)
            if outline.round or outline.facts
        )
        self.first = self.position = next(action, self.last)

    def wanted(self, position: int) -> bool:
        if self.follow and self.follow not in self.outlines[position].mentions:
            return False
        return not self.player or bool(
            self.player.sentences(self.timeline.entry(position))
        )

    def go(self, position: int) -> None:
        self.position = max(0, min(position, self.last))

    def _seek(self, step: int, stops: Callable[[int], bool]) -> bool:
        places = range(self.position + step, self.last + 1 if step > 0 else 0, step)
        found = next(filter(stops, places), None)
        self.position = self.position if found is None else found
        return found is not None

    def _seek_or_end(self, step: int, stops: Callable[[int], bool]) -> bool:
        before = self.position
        if not self._seek(step, stops) and not self.follow:
            self.position = self.last if step > 0 else 0
        return self.position != before

    def by_entry(self, step: int) -> bool:
        return self._seek_or_end(step, self.wanted)

    def by_turn(self, step: int) -> bool:
        return self._seek_or_end(
            step, lambda at: self.outlines[at].begins_turn and self.wanted(at)
        )

    def by_round(self, step: int) -> bool:
        return self._seek_or_end(
            step, lambda at: self.outlines[at].round != self.outlines[at - 1].round
        )

    def to_fact(self, step: int, kinds: tuple[str, ...]) -> bool:
        unseen = self.player.unseen if self.player else set()

        def stops(at: int) -> bool:
            return any(
                kind in kinds
                and self.follow in ("", who, by)
                and not {who, by} & unseen
                for kind, who, by, _ in self.outlines[at].facts
            )

        return self._seek(step, stops)
