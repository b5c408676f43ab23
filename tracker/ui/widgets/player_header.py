"""The top row of a player's screen. The narrower it is, the less it says."""

from tracker.core.text import Line, Span, line
from tracker.fight.player_view import PlayerView
from tracker.ui.layout import SPACE, spread, width_of
from tracker.ui.widgets.arrangement import header, turn_words, waiting_words
from tracker.ui.widgets.roster_row import ink_of

_LEAST_OF_A_TITLE = 14
_AWAY = Span("GM is away", "warn")


def _turn_wordings(view: PlayerView) -> list[Line]:
    """The fullest first."""
    names = {
        row.label: Span(row.name, ink_of(row.side), row.label) for row in view.rows
    }
    active = names.get(view.active or "")
    following = names.get(view.up_next or "")
    who_is_up = turn_words(view.round, active, None)
    if not view.waiting_for:
        return [turn_words(view.round, active, following), who_is_up]
    waiting = waiting_words(view.waiting_for)
    return [who_is_up + waiting, turn_words(view.round, None, None) + waiting]


def player_header(view: PlayerView, viewer: Span, width: int) -> Line:
    """`viewer` says whose screen it is. That the GM is away is never left out."""
    right = line(_AWAY if view.gm_away else viewer)
    wordings = _turn_wordings(view)
    for words in wordings:
        if width_of((*words, *right)) + 5 + _LEAST_OF_A_TITLE <= width:
            return header(view.title, view.system, words, right, width)
    for words in wordings:
        if width_of((*words, *right)) + 3 <= width:
            return spread((SPACE, *words), (*right, SPACE), width)
    kept = line(" ", _AWAY, " ") if view.gm_away else ()
    return spread((SPACE, *wordings[-1]), kept, width)
