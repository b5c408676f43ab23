"""Draws a combatant's sheet in a panel."""

from collections.abc import Sequence
from typing import Any

from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.fight.rows import panel_rows, titled
from tracker.ui.toolkit.layout import box, filled, more, padded, with_role, wrap_all


def headline_of(system: RuleSystem[Any], who: Combatant) -> str:
    return "marker" if who.marker else system.headline(who.sheet)


def sheet_rows(
    system: RuleSystem[Any],
    state: State,
    who: Combatant,
    against: Combatant | None,
    width: int,
) -> list[Line]:
    """The GM's rows for a sheet: those of any panel, and then the notes."""
    if against and against.marker:
        against = None
    rows = panel_rows(system, state, who, against, width)
    rows += [line(Span(note, "hidden")) for note in who.notes]
    return rows


def _highlighted(row: Line, replaced: Sequence[Line]) -> Line:
    """Marks the spans that the most similar of the `replaced` rows lacks."""
    closest = max(replaced, key=lambda old: len(set(old) & set(row)), default=())
    return tuple(
        span if span in closest or span.text.isspace() else with_role(span, "changed")
        for span in row
    )


def with_changes_marked(rows: list[Line], old: list[Line]) -> list[Line]:
    """Highlights the parts of `rows` that differ from `old`."""
    replaced = [row for row in old if row not in rows]
    return [row if row in old else _highlighted(row, replaced) for row in rows]


class Scroll:
    """How far the mouse wheel has scrolled a panel, in rows."""

    def __init__(self) -> None:
        self.rows = 0

    def within(self, most: int) -> int:
        self.rows = max(0, min(self.rows, most))
        return self.rows


def framed_sheet(
    name: Span,
    headline: Span,
    rows: Sequence[Line],
    width: int,
    height: int,
    foot: Sequence[Line] = (),
    scroll: Scroll | None = None,
) -> list[Line]:
    """Puts a sheet's rows in a frame, with `foot` pinned to the bottom."""
    rows = wrap_all(rows, width - 3, indent=2)
    room = max(1, height - 2 - len(foot))
    top = scroll.within(len(rows) - room) if scroll else 0
    return box(
        padded([*filled(rows[top:], room), *foot]),
        width,
        height,
        title=(name,),
        corner=(headline,),
        foot=more(top, len(rows), room),
    )


def stand_in(state: State, shown: str) -> str:
    """The label for a second panel that has no target: the next after `shown`."""
    labels = [who.label for who in state.in_order()]
    if shown not in labels:
        return next(iter(labels), "")
    return labels[(labels.index(shown) + 1) % len(labels)]


def draw_panel(
    system: RuleSystem[Any],
    state: State,
    label: str,
    size: tuple[int, int],
    against: str = "",
    before: State | None = None,
    foot: Sequence[Line] = (),
    scroll: Scroll | None = None,
) -> list[Line]:
    """The panel of `label`, or of a stand-in if no combatant has that label.

    With `before`, whatever differs from that state is highlighted.
    """
    width, height = size
    who = state.combatants.get(label) or state.combatants.get(stand_in(state, against))
    if not who:
        return box([], width, height, title=())
    other = state.combatants.get(against)
    rows = sheet_rows(system, state, who, other, width - 3)
    headline = Span(headline_of(system, who), "strong")
    was = before.combatants.get(who.label) if before else None
    if before and was and was is not who:
        old = sheet_rows(system, before, was, other, width - 3)
        rows = with_changes_marked(rows, old)
        if headline_of(system, was) != headline.text:
            headline = Span(headline.text, "changed")
    name = Span(titled(who), f"{who.ink} strong")
    return framed_sheet(name, headline, rows, width, height, foot, scroll)
