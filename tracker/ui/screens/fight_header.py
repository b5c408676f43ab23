"""The top row of the GM's screen: whose turn it is, who is seated, and "saved"."""

from tracker.core.scene import Scene
from tracker.core.text import Line, Span, line, plural
from tracker.core.turns import up_next
from tracker.hosting.gm_table import GmTable
from tracker.ui.between_keys import Behind
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.layout import width_of
from tracker.ui.widgets.arrangement import (
    header,
    turn_words,
    victory_words,
    waiting_words,
)

_GAPS = 6  # columns between the header's parts


def fight_header(
    screen: PlayScreen, table: GmTable | None, trouble: str, behind: Behind, width: int
) -> Line:
    """`trouble` takes the place of "saved" when the save lacks part of the fight."""
    fight = screen.session.fight
    saved = Span("saved", "good")
    if trouble:
        saved = Span(trouble, "alarm")
    elif fight.read_only:
        saved = Span("read-only", "warn")
    status: Line = (saved,)
    if behind.so_far or behind.later:
        words = "behind" if behind.so_far else "next behind"
        status = line(Span(words, "warn strong"), "  ", saved)
    middle = _whose_turn(screen)
    taken = width_of((Span(fight.title), *middle, *status))
    players = _players(table, room=width - taken - _GAPS) if table else ()
    return header(fight.title, screen.system.title, middle, (*players, *status), width)


def _whose_turn(screen: PlayScreen) -> Line:
    """Who is up and who follows or, while a question is open, who must answer it."""
    state = screen.state
    if names := screen.session.waiting_for:
        return turn_words(state.round, None, None) + waiting_words(names)
    if won := victory_words(state):
        return won
    if not state.active:
        return turn_words(state.round, None, None)
    scene = Scene(screen.system, state)
    active = state.combatants[state.active]
    name = scene.name(active.label)
    ready = screen.ready()
    in_group = len(screen.roster.block_of(state, active.label)) > 1
    if in_group and not ready:
        name = name._replace(text=active.group)
        doing = "group has acted"
    elif ready and ready[0] != active.label:
        doing = "has acted"
    elif active.sheet.actions > 1:
        doing = f"is up ({plural(state.actions_left(active.label), 'action')})"
    else:
        doing = "is up"
    following = up_next(state)
    then = scene.name(following) if following else None
    return turn_words(state.round, name, then, doing)


def _players(table: GmTable, room: int) -> Line:
    """Where the players are, such as "ann, bo seated", shortened to fit `room`."""
    if table.are_players_elsewhere:
        return _elsewhere(table.other_fight, room)
    if table.seated:
        names = Span(", ".join(table.seated), "party")
        named = line(names, Span(" seated", "dim"), "  ")
        counted = line(Span(f"{len(table.seated)} seated", "party"), "  ")
        fitting = (
            words for words in (named, line(names, "  ")) if width_of(words) <= room
        )
        return next(fitting, counted)
    if table.is_here and (table.host or table.stored.hosting):
        return line(Span("hosting", "dim"), "  ")
    return line(Span("sharing", "dim"), "  ") if table.feed else ()


def _elsewhere(other_fight: str, room: int) -> Line:
    if not other_fight:
        return line(Span("players wait", "warn"), "  ")
    named = line(Span(f"players at {other_fight}", "warn"), "  ")
    if width_of(named) <= room:
        return named
    return line(Span("players away", "warn"), "  ")
