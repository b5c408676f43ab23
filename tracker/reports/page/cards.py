"""What the page shows of one combatant at one moment."""

from typing import Any, NamedTuple, cast

from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.core.views import health_style
from tracker.fight.player_filter import PANEL_WIDTH, PlayerFilter
from tracker.fight.rows import condition_tags, leading_rows, row_of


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

    def __init__(self, state: State) -> None:
        self._state = state
        self.was_read: dict[str, object] = {}

    def __getattr__(self, name: str) -> object:
        self.was_read[name] = getattr(self._state, name)
        return self.was_read[name]


def _read_by_the_game(
    system: RuleSystem[Any], state: State, who: Combatant
) -> dict[str, object]:
    """The parts of the state that the game's views of `who` depend on."""
    watched = _Watched(state)
    if not who.marker:
        stand_in = cast(State, watched)
        system.panel(stand_in, who, None, PANEL_WIDTH)
        system.row_cells(stand_in, who)
        system.tags(stand_in, who.sheet)
    return watched.was_read


class _Drawn(NamedTuple):
    card: Card
    drawn_from: tuple[object, ...]
    state_parts: dict[str, object]

    def holds_in(self, state: State) -> bool:
        parts = self.state_parts.items()
        return all(getattr(state, name) == value for name, value in parts)


class Cards:
    """An entry changes few cards, so each is kept until what it shows may differ."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._system = system
        self._drawn: dict[str, _Drawn] = {}

    def of(self, state: State, who: Combatant, player: PlayerFilter | None) -> Card:
        masked = player.mask.names if player else ()
        drawn_from = (who, condition_tags(state, who), masked)
        drawn = self._drawn.get(who.label)
        if drawn and drawn.drawn_from == drawn_from and drawn.holds_in(state):
            return drawn.card
        if player:
            card = _players_card(player, who)
        else:
            card = _gms_card(self._system, state, who)
        state_parts = _read_by_the_game(self._system, state, who)
        self._drawn[who.label] = _Drawn(card, drawn_from, state_parts)
        return card
