"""A combatant's live sheet."""

from collections.abc import Sequence
from typing import Any

from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.fight.rows import condition_tags, titled
from tracker.ui.layout import box, padded, restyled, wrap_all


def sheet_rows(
    system: RuleSystem[Any],
    state: State,
    who: Combatant,
    against: Combatant | None,
    width: int,
) -> list[Line]:
    tags = [
        *([Span(who.status, "bad")] if who.status != "ok" else []),
        *condition_tags(state, who),
    ]
    tags += [Span("hidden", "hidden")] if who.hidden else []
    rows = (
        [tuple(span for tag in tags for span in (tag, Span(", ")))[:-1]] if tags else []
    )
    return [
        *rows,
        *system.panel(state, who, against, width),
        *(line(Span(note, "hidden")) for note in who.notes),
    ]


def _highlighted(rows: list[Line], old: list[Line]) -> list[Line]:
    """Marks the spans of each new row that the old row most like it lacks."""
    gone, marked = [set(row) for row in old if row not in rows], []
    for row in rows:
        if row not in old:
            closest = max(
                gone,
                key=lambda spans: len(spans.intersection(row)),
                default=set[Span](),
            )
            row = tuple(
                s
                if s in closest or not s.text.strip()
                else restyled((s,), "changed")[0]
                for s in row
            )
        marked.append(row)
    return marked


def framed_sheet(
    name: Span,
    headline: Span,
    rows: Sequence[Line],
    width: int,
    height: int,
    foot: Sequence[Line] = (),
) -> list[Line]:
    """`foot` is pinned to the bottom."""
    rows, room = wrap_all(rows, width - 3, 2), max(1, height - 2 - len(foot))
    hidden = line(Span(f"▼{len(rows) - room}", "accent")) if len(rows) > room else ()
    inside = [*rows[:room], *[()] * (room - len(rows)), *foot]
    return box(padded(inside), width, height, (name,), (headline,), hidden)


def draw_panel(
    system: RuleSystem[Any],
    state: State,
    label: str,
    size: tuple[int, int],
    against: str = "",
    before: State | None = None,
    foot: Sequence[Line] = (),
) -> list[Line]:
    """With `before`, what differs from that state is highlighted."""
    width, height = size
    if not (who := state.combatants.get(label)):
        return box([], width, height, ())
    other = state.combatants.get(against)
    rows, headline = (
        sheet_rows(system, state, who, other, width - 3),
        Span(system.headline(who.sheet), "strong"),
    )
    if before and (was := before.combatants.get(label)) and was is not who:
        rows = _highlighted(rows, sheet_rows(system, before, was, other, width - 3))
        if system.headline(was.sheet) != headline.text:
            headline = Span(headline.text, "changed")
    return framed_sheet(
        Span(titled(who), f"{who.side} strong"), headline, rows, width, height, foot
    )
