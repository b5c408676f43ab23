"""What the page shows of one combatant at one moment."""

from collections import defaultdict
from copy import copy
from typing import Any, NamedTuple, cast

from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.core.views import health_style
from tracker.fight.player_filter import PANEL_WIDTH, PlayerFilter
from tracker.fight.rows import condition_tags, leading_rows, row_of
from tracker.fight.state_changes import StateChanges


class Card(NamedTuple):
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


def _gms_card(system: RuleSystem[Any], state: State, who: Combatant) -> Card:
    row = row_of(system, state, who)
    sheet = leading_rows(state, who, system)
    if not who.marker:
        sheet += system.panel(state, who, None, PANEL_WIDTH)
    sheet += [(Span(note, "note"),) for note in who.notes]
    return Card(
        label=who.label,
        name=who.name,
        side=row.side,
        status=row.status,
        initiative=row.initiative,
        headline=() if who.marker else _headline(system, who),
        health=None if who.marker else who.sheet.health,
        cells=row.cells[1:],
        tags=row.tags,
        sheet=tuple(sheet),
    )


def _players_card(player: PlayerFilter, who: Combatant) -> Card:
    row = player.row(who)
    is_open = player.is_open(who)
    return Card(
        label=who.label,
        name=who.name,
        side=row.side,
        status=row.status,
        initiative=row.initiative,
        headline=_headline(player.system, who) if is_open else row.cells[0],
        health=who.sheet.health if is_open else None,
        cells=row.cells[1:],
        tags=row.tags,
        sheet=player.panel(who) if is_open else (),
    )


def _headline(system: RuleSystem[Any], who: Combatant) -> Line:
    return (Span(system.headline(who.sheet), health_style(*who.sheet.health)),)


class _Watched:
    """Stands in for a state, and notes what is read of it."""

    def __init__(self, state: State, was_read: set[str]) -> None:
        self._state = state
        self._was_read = was_read

    def __getattr__(self, name: str) -> object:
        self._was_read.add(name)
        return getattr(self._state, name)


class _WatchedGame:
    """Stands in for a game, and notes which parts of the state its views read."""

    _VIEWS = ("panel", "row_cells", "tags")  # each takes the state first

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._system = system
        self.was_read: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        part = getattr(self._system, name)
        if name not in self._VIEWS:
            return part
        return lambda state, *rest: part(_Watched(state, self.was_read), *rest)


class Cards:
    """An entry changes few cards, so each is kept until what it shows may differ."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._system = system
        self._changes = StateChanges()
        self._cards: dict[str, Card] = {}  # in turn order
        self._drawn_from: dict[str, tuple[object, ...]] = {}
        # Whose cards depend on each part of the state, such as "round".
        self._readers: defaultdict[str, set[str]] = defaultdict(set)
        self.standing: set[str] = set()

    def of(self, state: State, player: PlayerFilter | None) -> tuple[Card, ...]:
        """Everyone's, in turn order. A card that is unchanged stays the same object."""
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

    def _draw(self, state: State, who: Combatant, player: PlayerFilter | None) -> None:
        label = who.label
        drawn_from = (who, condition_tags(state, who))
        if label in self._cards and self._drawn_from.get(label) == drawn_from:
            return
        self._drawn_from[label] = drawn_from
        game = _WatchedGame(self._system)
        system = cast("RuleSystem[Any]", game)
        if player is None:
            self._cards[label] = _gms_card(system, state, who)
        elif player.is_open(who):
            watched = copy(player)
            watched.system = system
            self._cards[label] = _players_card(watched, who)
        else:
            self._cards[label] = _players_card(player, who)
        for part in game.was_read:
            self._readers[part].add(label)
        if who.status == "ok":
            self.standing.add(label)
        else:
            self.standing.discard(label)
