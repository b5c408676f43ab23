"""Draws a combatant's sheet in a panel."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, joined, line
from tracker.core.views import (
    EXTRA,
    FOLDS,
    PROSE,
    UNBROKEN,
    USEFUL,
    divider,
    health_style,
    marked_as,
)
from tracker.fight.rows import panel_rows, titled
from tracker.ui.toolkit.layout import (
    SPACE,
    box,
    clip,
    filled,
    more,
    padded,
    width_of,
    with_role,
    wrap,
    wrap_all,
)
from tracker.ui.widgets.by_state import ByState

_INDENT = 2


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
    notes = wrap_all((line(Span(note, "hidden")) for note in who.notes), width, _INDENT)
    end = _arithmetic_starts(rows)
    return [*rows[:end], *marked_as(PROSE, notes), *rows[end:]]


def _is(role: str, row: Line) -> bool:
    return bool(row) and not row[0].text and role in row[0].style.split()


def _arithmetic_starts(rows: Sequence[Line]) -> int:
    """Where a sheet's closing extra rows begin. A panel shows all of them or none."""
    return len(rows) - len(list(takewhile(partial(_is, EXTRA), reversed(rows))))


def _is_divider(row: Line) -> bool:
    return _is(EXTRA, row) and _is(UNBROKEN, row)


@lru_cache(maxsize=256)
def _wrapped(row: Line, width: int) -> Sequence[Line]:
    """Cached, since fitting a sheet measures each row several times at every key."""
    if _is_divider(row):
        return divider(width)
    if _is(UNBROKEN, row):
        return [clip(row, width)]
    return wrap(row, width, _INDENT * 2 if _is(FOLDS, row) else _INDENT)


def whole_sheet(rows: Iterable[Line], width: int) -> list[Line]:
    return [part for row in rows for part in _wrapped(row, width)]


def rows_needed(rows: Iterable[Line], width: int) -> int:
    """The height of a sheet without its dividers and arithmetic."""
    return len(whole_sheet((row for row in rows if not _is(EXTRA, row)), width))


def chart_width(rows: Iterable[Line]) -> int:
    """The width that a sheet's chart needs, or 0 if the sheet has none."""
    chart = (x for x in rows if _is(UNBROKEN, x) and not _is(FOLDS, x))
    return max((width_of(row) + 1 for row in chart if not _is_divider(row)), default=0)


def _name(spans: Iterable[Span]) -> Iterable[Span]:
    """The spans before the gap that sets a piece's notes apart."""
    return takewhile(lambda span: not span.text.isspace(), spans)


def _folded(rows: list[Line], width: int, excess: int) -> list[Line]:
    """Shrinks the last pieces of armor to one row of marks, to save `excess` rows."""
    places = [at for at, row in enumerate(rows) if _is(FOLDS, row)]
    folded: list[int] = []
    while places and excess >= 0:
        folded.insert(0, places.pop())
        excess -= len(_wrapped(rows[folded[0]], width))
    if not folded:
        return rows
    pieces = [rows[at][1:] for at in folded]
    named = joined(((mark, SPACE, *_name(rest)) for mark, _, *rest in pieces), "  ")
    marks = joined(piece[:1] for piece in pieces) + line(Span(" …", "dim"))
    row = named if width_of(named) <= width else clip(marks, width)
    return [*rows[: folded[0]], row, *rows[folded[-1] + 1 :]]


def fitted_sheet(rows: Sequence[Line], width: int, room: int) -> list[Line]:
    """Wraps a sheet, and leaves out what matters least until it fits `room` rows.

    Arithmetic goes first, then notes, then the likes of spare weapons. Next the armor
    folds to its marks. Last, each row is cut to one line.
    """
    heights = [len(_wrapped(row, width)) for row in rows]
    if sum(heights) <= room:
        return whole_sheet(rows, width)
    roles = (USEFUL, PROSE, EXTRA)
    kept = {at for at, row in enumerate(rows) if not any(_is(x, row) for x in roles)}
    spare = room - sum(heights[at] for at in kept)
    for role in roles:
        for at, row in enumerate(rows[: _arithmetic_starts(rows)]):
            # A chart's row needs the name above it, and a note needs its beginning.
            follows = _is(PROSE, row) or (_is(UNBROKEN, row) and not _is_divider(row))
            is_adrift = follows and at - 1 not in kept and _is(role, rows[at - 1])
            if _is(role, row) and heights[at] <= spare and not is_adrift:
                kept.add(at)
                spare -= heights[at]
    left = [rows[at] for at in sorted(kept)]
    if left and _is_divider(left[-1]):
        left.pop()
    if spare >= 0:
        return whole_sheet(left, width)
    left = _folded(left, width, -spare)
    drawn = whole_sheet(left, width)
    return drawn if len(drawn) <= room else _packed(left, width, room)


def _packed(rows: list[Line], width: int, room: int) -> list[Line]:
    """Cuts each row to one line. The first, which are effects, may share theirs."""
    sharing = max(0, len(rows) - room) + 1
    first = joined(rows[:sharing], " · ")
    return [clip(row, width) for row in (first, *rows[sharing:])]


def _highlighted(row: Line, replaced: Sequence[Line]) -> Line:
    """Marks the spans that the most similar of the `replaced` rows lacks."""
    closest = max(replaced, key=lambda old: len(set(old) & set(row)), default=())
    return tuple(
        span if span in closest or not span.text.strip() else with_role(span, "changed")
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
    """Puts a sheet's rows in a frame, with `foot` pinned to the bottom.

    A sheet that is too long is fitted to the frame, until the mouse wheel scrolls it.
    """
    whole = whole_sheet(rows, width - 3)
    room = max(1, height - 2 - len(foot))
    top = scroll.within(len(whole) - room) if scroll else 0
    shown = whole[top:] if top else fitted_sheet(rows, width - 3, room)
    count = len(whole) if top else rows_needed(rows, width - 3)
    return box(
        padded([*filled(shown, room), *foot]),
        width,
        height,
        title=(name,),
        corner=(headline,),
        foot=more(top, count, room),
    )


def stand_in(state: State, shown: str) -> str:
    """The label for a second panel that has no target: the next after `shown`."""
    labels = [who.label for who in state.in_order()]
    if shown not in labels:
        return next(iter(labels), "")
    return labels[(labels.index(shown) + 1) % len(labels)]


def _next_allies(state: State, leader: Combatant) -> Iterator[Combatant]:
    """The allies who act after `leader`, in order. Of copies, only the first counts."""
    order = [who for who in state.in_order() if who.side == leader.side]
    labels = [who.label for who in order]
    turn = labels.index(leader.label) if leader.label in labels else 0
    seen = {leader.copy_of or leader.label}
    for who in (*order[turn:], *order[:turn]):
        kind = who.copy_of or who.label
        if who.status == "ok" and not who.marker and kind not in seen:
            seen.add(kind)
            yield who


class Panels:
    """Draws the GM's panels. A `pair` is a label and its opponent's.

    With `before`, whatever differs from that state is highlighted.
    """

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.scrolls: dict[str, Scroll] = {}  # by label
        self._rows = ByState(self._work_out_rows)

    def _work_out_rows(
        self, state: State, label: str, against: str, width: int
    ) -> list[Line]:
        who = state.combatants[label]
        return sheet_rows(self.system, state, who, state.combatants.get(against), width)

    def one(
        self,
        state: State,
        pair: tuple[str, str],
        size: tuple[int, int],
        before: State | None = None,
        foot: Sequence[Line] = (),
    ) -> list[Line]:
        """The panel of the pair's first label, or of a stand-in if nobody has it."""
        label, against = pair
        width, height = size
        combatants = state.combatants
        who = combatants.get(label) or combatants.get(stand_in(state, against))
        if not who:
            return box([], width, height, title=())
        rows = self._rows(state, who.label, against, width - 3)
        health = "" if who.marker else health_style(*who.sheet.health)
        headline = Span(headline_of(self.system, who), f"{health} strong")
        was = before.combatants.get(who.label) if before else None
        if before and was and was is not who:
            old = self._rows(before, who.label, against, width - 3)
            rows = with_changes_marked(rows, old)
            if headline_of(self.system, was) != headline.text:
                headline = Span(headline.text, "changed")
        name = Span(titled(who), f"{who.ink} strong")
        scroll = self.scrolls.get(label)
        return framed_sheet(name, headline, rows, width, height, foot, scroll)

    def _with_allies(
        self,
        state: State,
        pair: tuple[str, str],
        size: tuple[int, int],
        before: State | None,
    ) -> list[Line]:
        """A whole sheet, and under it as many of the next allies' as fit."""
        leader = state.combatants.get(pair[0])
        if not leader:
            return self.one(state, pair, size, before)
        width, height = size
        inner = width - 3
        spare = height - len(whole_sheet(self._rows(state, *pair, inner), inner)) - 2
        # With no enemy to show, the other column has the next ally.
        has_enemy = any(who.side != leader.side for who in state.combatants.values())
        other_column = "" if has_enemy else stand_in(state, leader.label)
        below: list[Line] = []
        for who in _next_allies(state, leader):
            if who.label == other_column:
                continue
            needed = rows_needed(self._rows(state, who.label, "", inner), inner) + 2
            if len(below) + needed > spare:
                break
            below += self.one(state, (who.label, ""), (width, needed), before)
        return self.one(state, pair, (width, height - len(below)), before) + below

    def columns(
        self,
        state: State,
        pairs: Sequence[tuple[str, str]],
        widths: Sequence[int],
        height: int,
        before: State | None,
        foot: Sequence[Line] = (),
    ) -> list[list[Line]]:
        """A column for each of `widths`, led by one of `pairs`. The last gets `foot`.

        The first of two columns gives its spare room to more sheets. The second does
        not, since it changes with every cursor key.
        """
        return [
            self.one(state, pair, (width, height), before, foot)
            if at == len(widths) - 1
            else self._with_allies(state, pair, (width, height), before)
            for at, (pair, width) in enumerate(zip(pairs, widths, strict=False))
        ]
