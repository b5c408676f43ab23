"""How the list, the panels and the log share the screen."""

from typing import NamedTuple

from tracker.core.text import Line, Span, line
from tracker.ui.layout import clip, restyled, spread, width_of

_TWO_PANELS = 116
_NO_PANEL = 64


class Plan(NamedTuple):
    roster: int
    panels: tuple[int, ...]
    top: int
    log: int


def plan(width: int, height: int, combatants: int) -> Plan:
    """The split follows the number of combatants and not their folding, so the screen does not jump."""
    top = min(
        max(combatants + 2, min(height * 6 // 10, 20)),
        height - max(5, height * 3 // 10),
    )
    top = max(top, min(5, height - 3))
    if width < _NO_PANEL:
        return Plan(width, (), top, height - top)
    if width < _TWO_PANELS:
        panel = max(30, width * 3 // 8)
        return Plan(width - panel, (panel,), top, height - top)
    panel = min(50, (width - 52) * 9 // 20 + 1)
    return Plan(width - 2 * panel, (panel, panel), top, height - top)


def header(name: str, system: str, middle: Line, right: Line, width: int) -> Line:
    right = (*middle, Span("   "), *right, Span(" "))
    left = line(" ", Span(name, "title"), Span(f" · {system}", "dim"))
    return spread(
        left if width_of(left + right) < width else left[:2], (Span(" "), *right), width
    )


def turn_words(
    round_number: int, active: Span | None, following: Span | None, doing: str = "is up"
) -> Line:
    if not round_number:
        return line(Span("Not started", "dim"))
    spans = line(Span(f"Round {round_number}", "strong"))
    if active:
        spans += line(" · ", *clip(restyled((active,), "strong"), 18), f" {doing}")
        spans += (
            line(", then ", *clip((following,), 12))
            if following and following.who != active.who
            else ()
        )
    return spans
