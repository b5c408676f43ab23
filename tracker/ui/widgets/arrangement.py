"""How the list, the panels and the log share the screen, and the header above them."""

from typing import NamedTuple

from tracker.core.errors import listing
from tracker.core.sides import fled, winner
from tracker.core.state import State
from tracker.core.text import Line, Span, line
from tracker.ui.toolkit.layout import SPACE, clamp, clip, spread, width_of, with_role

_WIDTH_FOR_ONE_PANEL = 64
_WIDTH_FOR_TWO_PANELS = 116
_WIDEST_PANEL = 56
_USUAL_PANEL = 30
_LEAST_LIST = 43
_USUAL_LIST = 46
_FRAME = 3  # the cells of a panel that its rows do not get
_LEAST_GAP = 2  # between the two halves of the header


class Plan(NamedTuple):
    """The widths of the list and each panel, and the heights of the top and the log."""

    roster: int
    panels: tuple[int, ...]
    top: int
    log: int


def is_narrow(width: int) -> bool:
    """Whether the screen is too narrow for a panel beside the list."""
    return width < _WIDTH_FOR_ONE_PANEL


def _panel_widths(width: int, sheets: int, rows_need: int) -> tuple[int, ...]:
    if is_narrow(width) or not sheets:
        return ()
    wanted = rows_need + _FRAME if rows_need > _USUAL_PANEL else _USUAL_PANEL
    if width < _WIDTH_FOR_TWO_PANELS or sheets == 1 or width - 2 * wanted < _LEAST_LIST:
        least = wanted if width - wanted >= _LEAST_LIST else _USUAL_PANEL
        return (clamp(width * 3 // 8, least, _WIDEST_PANEL),)
    share = (width - 52) * 9 // 20 + 1
    if wanted > _USUAL_PANEL:  # a chart takes all that the list can spare
        share = (width - _USUAL_LIST) // 2
    each = clamp(share, wanted, _WIDEST_PANEL)
    return (each, each)


def _top_height(width: int, height: int, combatants: int) -> int:
    usual = min(height * 6 // 10, 20)
    if width >= _WIDTH_FOR_TWO_PANELS and combatants > 3:
        usual = max(usual, min(height - 12, 30))  # room for a second row of sheets
    wanted = max(combatants + 2, usual)
    kept_for_log = max(5, height * 3 // 10)
    least = min(5, height - 3)
    return max(least, min(wanted, height - kept_for_log))


def plan(
    width: int,
    height: int,
    combatants: int,
    sheets: int | None = None,
    rows_need: int = 0,
) -> Plan:
    """Divides the screen, with at most one panel for each of `sheets`.

    The height of the list depends on the number of combatants, not of rows, so folding
    a group moves nothing. `rows_need` is the width that a game's chart needs.
    """
    panels = _panel_widths(width, combatants if sheets is None else sheets, rows_need)
    top = _top_height(width, height, combatants)
    return Plan(roster=width - sum(panels), panels=panels, top=top, log=height - top)


def header(name: str, system: str, middle: Line, right: Line, width: int) -> Line:
    """The top row of a screen. The game's name is left out if there is no room."""
    right = (*middle, Span("   "), *right, SPACE)
    left = line(" ", Span(name, "title"))
    game = Span(f" · {system}", "dim")
    if system and width_of((*left, game, *right)) + _LEAST_GAP <= width:
        left += (game,)
    return spread(left, (SPACE, *right), width)


def waiting_words(names: str) -> Line:
    return line(" · ", Span(f"waiting for {names}", "warn"))


def victory_words(state: State) -> Line:
    """The result, such as `Round 4 · the party won`. Empty while the fight goes on."""
    side = winner(state) if state.round else None
    if not side:
        return ()
    victor = next(who for who in state.fighters() if who.side == side)
    won = Span(f"the {side} won", f"{victor.ink} strong")
    gone = [who.short_name for who in fled(state)]
    flight = f", {listing(gone, 2)} fled" if gone else ""
    return line(Span(f"Round {state.round}", "strong"), " · ", won, flight)


def turn_words(
    round_number: int, active: Span | None, following: Span | None, doing: str = "is up"
) -> Line:
    """Whose turn it is, such as `Round 2 · Meg is up, then Rat 1`."""
    if not round_number:
        return line(Span("Not started", "dim"))
    spans = line(Span(f"Round {round_number}", "strong"))
    if not active:
        return spans
    spans += line(" · ", *clip((with_role(active, "strong"),), 18), f" {doing}")
    if following and following.who != active.who:
        spans += line(", then ", *clip((following,), 12))
    return spans
