"""The sheet beside a form, as the form would leave it."""

from typing import Any

from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.fight.odds import loadout_of
from tracker.ui.layout import clamp
from tracker.ui.widgets.panel import draw_panel

_WIDTH_FOR_A_PREVIEW = 70


def preview_width(width: int) -> int:
    """Nothing in a narrow window."""
    return clamp(width // 3, 36, 50) if width >= _WIDTH_FOR_A_PREVIEW else 0


def _what_armor_buys(system: RuleSystem[Any], state: State, label: str) -> list[Line]:
    if label not in state.combatants or state.combatants[label].marker:
        return []
    loadout = loadout_of(Scene(system, state), label)
    if not loadout or not loadout.soak:
        return []
    lasts = "never drops"
    if loadout.hits is not None:
        lasts = f"drops after {loadout.hits:.1f} hits"
    return [
        line(Span(f"Soaks {loadout.soak:.1f} a hit on average", "accent")),
        line(Span(f"{loadout.what} {lasts}", "accent")),
    ]


def preview_panel(
    system: RuleSystem[Any],
    state: State,
    before: State | None,
    label: str,
    size: tuple[int, int],
) -> list[Line]:
    foot = _what_armor_buys(system, state, label)
    return draw_panel(system, state, label, size, before=before, foot=foot)
