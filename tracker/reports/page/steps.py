"""A fight as the steps of a replay: what was said, and how things then stood."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Sentence, Span, paragraphs
from tracker.core.turns import up_next
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.rows import has_acted
from tracker.reports.page.cards import Card, Cards
from tracker.reports.story import Story, moments_of

# What the timeline marks, by the kind of fact.
_MARKS = {"down": "fall", "death": "fall", "critical": "critical", "broken": "broken"}


class Board(NamedTuple):
    round: int = 0
    active: str | None = None
    up_next: str | None = None
    cards: tuple[Card, ...] = ()  # in turn order
    acted: tuple[str, ...] = ()


class Mark(NamedTuple):
    kind: str
    text: str


class Step(NamedTuple):
    number: int  # the entry's; the players' steps are counted, since gaps would tell
    rows: list[Line]
    board: Board
    named: tuple[str, ...]  # the labels in its rows
    marks: tuple[Mark, ...] = ()
    begins_turn: bool = False


class Recorder:
    """Keeps its steps, so that following a fight costs only the new entries."""

    def __init__(
        self, system: RuleSystem[Any], timeline: Timeline, *, for_players: bool
    ) -> None:
        self._system = system
        self._timeline = timeline
        self._for_players = for_players
        self._cards = Cards(system)
        self._hidden: list[object] = []
        self._start_again()

    def _start_again(self) -> None:
        self._nodes: list[int] = []
        self._steps: list[Step] = []
        self._held_back: list[Sentence] = []

    def steps(self) -> list[Step]:
        timeline = self._timeline
        hidden = self._hidden_now()
        has_only_grown = timeline.nodes[: len(self._nodes)] == self._nodes
        if not has_only_grown or hidden != self._hidden:
            self._start_again()
        self._hidden = hidden
        for position in range(len(self._nodes) + 1, len(timeline) + 1):
            if self._for_players:
                self._record_for_players(position)
            else:
                self._record_for_the_gm(position)
            self._nodes.append(timeline.node(position))
        return self._up_to_now() if self._for_players else list(self._steps)

    def _hidden_now(self) -> list[object]:
        """Whoever is hidden now is left out of all the players' earlier steps too."""
        if not self._for_players:
            return []
        state = self._timeline.state(len(self._timeline))
        everyone = map(state.anyone, state.order)
        return [
            (who.label, who.name, who.kind, who.group) for who in everyone if who.hidden
        ]

    def _record_for_the_gm(self, position: int) -> None:
        entry = self._timeline.entry(position)
        state = self._timeline.state(position)
        rows = _in_full(_gms_rows(entry), state)
        step = Step(
            number=entry.number,
            rows=rows,
            board=self._board(state, None),
            named=_named_in(rows),
            marks=self._marks(entry, state, None),
            begins_turn=self._timeline.outline(position).begins_turn,
        )
        self._steps.append(step)

    def _record_for_players(self, position: int) -> None:
        entry = self._timeline.entry(position)
        player = PlayerFilter(self._system, self._timeline, position)
        sentences = player.sentences(entry)
        marks = self._marks(entry, player.state, player)
        begins_turn = self._timeline.outline(position).begins_turn
        active = self._timeline.state(position).active
        if begins_turn and active in player.unseen:
            # A new round with nobody up would show that someone hidden goes first.
            begins_turn = False
            if not marks:
                self._held_back += sentences
                return
        if sentences or marks:
            step = self._players_step([*self._held_back, *sentences], player)
            self._steps.append(step._replace(marks=marks, begins_turn=begins_turn))
            self._held_back = []

    def _players_step(self, sentences: list[Sentence], player: PlayerFilter) -> Step:
        rows = _in_full(paragraphs(sentences), player.state)
        return Step(
            number=len(self._steps) + 1,
            rows=rows,
            board=self._board(player.state, player),
            named=_named_in(rows),
        )

    def _up_to_now(self) -> list[Step]:
        """The players' last step shows the present, even if nothing was said of it."""
        player = PlayerFilter(self._system, self._timeline)
        now = self._players_step(self._held_back, player)
        if self._held_back or (now.board.cards and not self._steps):
            return [*self._steps, now]
        if not self._steps:
            return []
        return [*self._steps[:-1], self._steps[-1]._replace(board=now.board)]

    def _marks(
        self, entry: Entry, state: State, player: PlayerFilter | None
    ) -> tuple[Mark, ...]:
        moments = moments_of(entry, _MARKS, player)
        story = Story(state, moments, self._system.feats)
        return tuple(Mark(_MARKS[each.kind], story.sentence(each)) for each in moments)

    def _board(self, state: State, player: PlayerFilter | None) -> Board:
        present = list(state.in_order())
        return Board(
            round=state.round,
            active=state.active,
            up_next=up_next(state) if state.round else None,
            cards=tuple(self._cards.of(state, who, player) for who in present),
            acted=tuple(who.label for who in present if has_acted(state, who)),
        )


def _gms_rows(entry: Entry) -> list[Line]:
    rows = entry.rows
    if not entry.counts:
        rows = [tuple(span._replace(style="struck") for span in row) for row in rows]
    if entry.mark:
        mark = f"{entry.mark}: {entry.reason}" if entry.reason else entry.mark
        rows[0] = (Span(f"[{mark}] ", "warn"), *rows[0])
    return rows


def _in_full(rows: list[Line], state: State) -> list[Line]:
    """The log calls a copy "r6", to be typed. The page says "Rat 6" throughout."""

    def named(span: Span) -> Span:
        who = state.combatants.get(span.who) or state.removed.get(span.who)
        if who and span.text == who.short_name:
            return span._replace(text=who.name)
        return span

    return [tuple(map(named, row)) for row in rows]


def _named_in(rows: Sequence[Line]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(span.who for row in rows for span in row if span.who))
