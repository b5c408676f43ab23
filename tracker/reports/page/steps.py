"""Records a fight as the steps of a replay.

A `Step` is one entry's text and the `Board` after it. A board has a `Card` for each
combatant. The players' steps hold only what passes their filter.
"""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from typing import Any, NamedTuple, cast

from tracker.core.state import Combatant, State, replaced
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, paragraphs
from tracker.core.turns import up_next
from tracker.core.views import health_style
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline, fold
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.log import Heard, Narrator
from tracker.fight.rows import condition_tags, panel_rows, row_of
from tracker.reports.recap import Story, moments_of


class Card(NamedTuple):
    """What the page shows of one combatant at one step."""

    label: str
    name: str
    side: str
    status: str
    initiative: int | None
    headline: Line
    health: tuple[int, int] | None  # none where the reader may not know it
    cells: tuple[Line, ...]  # of the game's columns, after health
    tags: Line
    sheet: tuple[Line, ...]


def _card(
    system: RuleSystem[Any], state: State, who: Combatant, player: PlayerFilter | None
) -> Card:
    """A closed sheet gives only the health in words that the players' list shows."""
    if player:
        row = player.row(who)
        is_open = player.is_open(who)
        sheet = player.panel(who) if is_open else ()
        headline = row.cells[0]
    else:
        row = row_of(system, state, who)
        is_open = not who.marker
        notes = ((Span(note, "note"),) for note in who.notes)
        sheet = (*panel_rows(system, state, who, None, system.panel_width), *notes)
        headline = ()
    if is_open:
        headline = (Span(system.headline(who.sheet), health_style(*who.sheet.health)),)
    return Card(
        label=who.label,
        name=who.name,
        side=row.side,
        status=row.status,
        initiative=row.initiative,
        headline=headline,
        health=who.sheet.health if is_open else None,
        cells=row.cells[1:],
        tags=row.tags,
        sheet=sheet,
    )


class _Watched:
    """Wraps a state, and notes which of its attributes are read."""

    def __init__(self, state: State, was_read: set[str]) -> None:
        self._state = state
        self._was_read = was_read

    def __getattr__(self, name: str) -> object:
        self._was_read.add(name)
        return getattr(self._state, name)


class _WatchedGame:
    """Wraps a game, and notes which attributes of the state its views read.

    An add-on's panel may show anything in the state, such as how many allies stand.
    Only by watching can a card be redrawn exactly when it may differ.
    """

    _VIEWS = ("panel", "row_cells", "tags")  # each takes the state first

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._system = system
        self.was_read: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        part = getattr(self._system, name)
        if name not in self._VIEWS:
            return part
        return lambda state, *rest: part(_Watched(state, self.was_read), *rest)


class _StateChanges:
    """Finds who changed since the last state. The unchanged are the same objects."""

    def __init__(self) -> None:
        self.last = State()
        # Whose conditions end on the turn of each label. Old ones are left in.
        self._bearers: defaultdict[str, set[str]] = defaultdict(set)

    def follow(self, state: State) -> set[str]:
        """The labels of all who changed, or whose conditions have less time left."""
        last, self.last = self.last, state
        changed = set(replaced(last.combatants, state.combatants))
        for label in changed:
            for held in state.combatants[label].conditions:
                if held.anchor:
                    self._bearers[held.anchor].add(label)
        for anchor in self._anchors_passed(last, state):
            bearers = self._bearers.get(anchor, ())
            changed.update(filter(state.combatants.__contains__, bearers))
        return changed

    def _anchors_passed(self, last: State, state: State) -> Iterable[str]:
        if state.round != last.round:
            return self._bearers
        if state.reached is last.reached:
            return ()
        return set(state.reached).symmetric_difference(last.reached)


class Board(NamedTuple):
    """The initiative list at one step."""

    round: int = 0
    active: str | None = None
    up_next: str | None = None
    cards: tuple[Card, ...] = ()  # in turn order
    reached: tuple[str, ...] = ()  # who stands, and has had a turn or is having it

    @property
    def acted(self) -> set[str]:
        return set(self.reached) - {self.active}


class Cards:
    """Everyone's cards, step after step. A card is redrawn only if it may differ.

    An entry changes few cards, and redrawing them all would make a long fight's page
    slow.
    """

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._system = system
        self._changes = _StateChanges()
        self._cards: dict[str, Card] = {}  # in turn order
        self._drawn_from: dict[str, tuple[object, ...]] = {}
        # The labels whose cards read each attribute of the state, such as "round".
        self._readers: defaultdict[str, set[str]] = defaultdict(set)
        self.standing: set[str] = set()

    def of(self, state: State, player: PlayerFilter | None) -> tuple[Card, ...]:
        """Everyone's cards in turn order. An unchanged card stays the same object."""
        last = self._changes.last
        changed = self._changes.follow(state)
        for part, readers in self._readers.items():
            if getattr(state, part) != getattr(last, part):
                changed |= readers & state.combatants.keys()
                for label in readers:
                    self._drawn_from.pop(label, None)
        for label in changed:
            self._draw(state, state.combatants[label], player)
        if state.order != last.order or len(self._cards) != len(state.combatants):
            self._cards = {x.label: self._cards[x.label] for x in state.in_order()}
            self.standing.intersection_update(self._cards)
        return tuple(self._cards.values())

    def board(self, state: State, player: PlayerFilter | None) -> Board:
        cards = self.of(state, player)
        reached = filter(self.standing.__contains__, (*state.reached, *state.early))
        return Board(
            round=state.round,
            active=state.active,
            up_next=up_next(state) if state.round else None,
            cards=cards,
            reached=tuple(reached),
        )

    def _draw(self, state: State, who: Combatant, player: PlayerFilter | None) -> None:
        label = who.label
        drawn_from = (who, condition_tags(state, who))
        if label in self._cards and self._drawn_from.get(label) == drawn_from:
            return
        self._drawn_from[label] = drawn_from
        game = _WatchedGame(self._system)
        system = cast("RuleSystem[Any]", game)
        if player and player.is_open(who):
            player = copy(player)
            player.system = system
        self._cards[label] = _card(system, state, who, player)
        for part in game.was_read:
            self._readers[part].add(label)
        if who.status == "ok":
            self.standing.add(label)
        else:
            self.standing.discard(label)


# The mark on the page's timeline for each kind of fact.
_MARKS = {"down": "fall", "death": "fall", "critical": "critical", "broken": "broken"}


class Mark(NamedTuple):
    """A notable event on the timeline, such as ("fall", "Meg dropped Rat 1")."""

    kind: str
    text: str


class Step(NamedTuple):
    number: int  # the entry's number; players get 1, 2, 3, since a gap would leak
    rows: list[Line]
    board: Board
    named: tuple[str, ...]  # the labels in its rows
    marks: tuple[Mark, ...] = ()
    begins_turn: bool = False


class Recorder:
    """Makes a timeline's steps, and keeps them so that a new entry costs one step."""

    def __init__(
        self, system: RuleSystem[Any], timeline: Timeline, *, for_players: bool
    ) -> None:
        self._system = system
        self._timeline = timeline
        self._for_players = for_players
        self._start_again()

    def _start_again(self) -> None:
        self._nodes: list[int] = []
        self._steps: list[Step] = []
        self._last_heard = 0  # the position of the players' last step
        self._cards = Cards(self._system)
        self._state = self._timeline.state(0)
        self._player = PlayerFilter(self._system, self._timeline)
        self._narrator = Narrator(self._player)

    def _has_only_grown(self) -> bool:
        if self._timeline.nodes[: len(self._nodes)] != self._nodes:
            return False
        now = self._player.at(len(self._timeline))
        return not self._for_players or now.withdrawals == self._player.withdrawals

    def steps(self) -> list[Step]:
        if not self._has_only_grown():
            self._start_again()
        for position in range(len(self._nodes) + 1, len(self._timeline) + 1):
            self._fold(position)
            if self._for_players:
                for heard in self._narrator.hear(position):
                    self._steps.append(self._players_step(heard))
                    self._last_heard = heard.position
            else:
                self._steps.append(self._gms_step(position))
            self._nodes.append(self._timeline.node(position))
        return self._up_to_now() if self._for_players else list(self._steps)

    def _fold(self, position: int) -> None:
        """Advances the state by one entry's events.

        Snapshots are not used: every combatant in one is a new object, and would be
        redrawn.
        """
        timeline = self._timeline
        timeline.remember(timeline.node(position - 1), self._state)
        try:
            self._state = fold(self._state, timeline.entry(position).events)
        except (ValueError, KeyError):
            self._state = timeline.state(position)  # which reports the damage
        timeline.remember(timeline.node(position), self._state)

    def _gms_step(self, position: int) -> Step:
        entry = self._timeline.entry(position)
        step = self._step(entry.number, _gms_rows(entry), [position], None)
        return step._replace(begins_turn=self._timeline.outline(position).begins_turn)

    def _players_step(self, heard: Heard) -> Step:
        since = range(self._last_heard + 1, heard.position + 1)  # hidden turns too
        player = self._player.at(heard.position)
        rows = paragraphs(heard.sentences)
        step = self._step(len(self._steps) + 1, rows, since, player)
        return step._replace(begins_turn=heard.begins_turn)

    def _step(
        self,
        number: int,
        rows: list[Line],
        positions: Iterable[int],
        player: PlayerFilter | None,
    ) -> Step:
        """A step that tells `rows`, with the marks of the entries at `positions`."""
        timeline = self._timeline
        state = player.state if player else self._state
        story = Story(state, [], self._system.feats)
        marks = tuple(
            Mark(_MARKS[moment.kind], story.sentence(moment))
            for position in positions
            if any(fact[0] in _MARKS for fact in timeline.outline(position).facts)
            for moment in moments_of(timeline.entry(position), _MARKS, player)
        )
        named = dict.fromkeys(span.who for row in rows for span in row if span.who)
        board = self._cards.board(state, player)
        return Step(number, _in_full(rows, state), board, tuple(named), marks)

    def _up_to_now(self) -> list[Step]:
        """The players' steps, with the last one showing the present board."""
        end = len(self._timeline)
        pending = self._narrator.pending(end)
        now = self._players_step(pending[0] if pending else Heard(end, []))
        if pending or (now.board.cards and not self._steps):
            return [*self._steps, now]
        if not self._steps:
            return []
        return [*self._steps[:-1], self._steps[-1]._replace(board=now.board)]


def _gms_rows(entry: Entry) -> list[Line]:
    rows = entry.rows
    if not entry.counts:
        rows = [tuple(span._replace(style="struck") for span in row) for row in rows]
    if entry.mark:
        rows[0] = (Span(f"[{entry.mark_and_reason}] ", "warn"), *rows[0])
    return rows


def _in_full(rows: list[Line], state: State) -> list[Line]:
    """Replaces short names, such as "r6", with full ones, such as "Rat 6"."""

    def named(span: Span) -> Span:
        who = state.combatants.get(span.who) or state.removed.get(span.who)
        if who and span.text == who.short_name:
            return span._replace(text=who.name)
        return span

    return [tuple(map(named, row)) for row in rows]
