"""The header's words for whose turn it is."""

from tracker.core.scene import Scene
from tracker.core.text import Line, plural
from tracker.core.turns import up_next
from tracker.ui.screens.play import PlayScreen
from tracker.ui.widgets.arrangement import turn_words, victory_words, waiting_words


def whose_turn(screen: PlayScreen) -> Line:
    """While a question is open at the table, who must answer it matters more."""
    if names := screen.session.waiting_for:
        return turn_words(screen.state.round, None, None) + waiting_words(names)
    state = screen.state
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
