"""Draws one row of an initiative list: a combatant, a folded group or a wave.

The GM's list, the players' list and the replay all use these rows.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from tracker.core.state import FOES, PARTY, SIDES, Combatant, Side, State, Status
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, joined, line, plain
from tracker.core.views import Column, bar
from tracker.fight.rows import MARKER, Row, cells_of, has_acted, titled
from tracker.ui.toolkit.layout import (
    SPACE,
    clamp,
    clip,
    fit,
    restyled,
    trimmed,
    widest,
    width_of,
    with_role,
    with_text,
)

WHO_TOKEN = "who:"
GROUP_TOKEN = "group:"
_LEAD_WIDTH = 6
_NARROW_LEAD_WIDTH = 2
_SHORTEST_CUT = 7  # of a tag's name, in cells, the ellipsis included
_ROOM_FOR_TAGS = 10  # a long name gives way to this much
_NOTHING = "–"
_MOST_NAMED = 3  # more hurt members than this are only counted
_LEAST_FALLEN = 2  # one body alone stays in its place


# Tags: the words at the end of a row, such as "prone 2"


def _listed(tags: Iterable[Span]) -> Line:
    return (SPACE, *joined(((tag,) for tag in tags), ", "))


def _shortened(tag: Span, room: int) -> Line:
    """Cuts a tag but keeps a final number: `paralyz… 3`. Empty if unreadable."""
    name, _, number = tag.text.rpartition(" ")
    name, end = (name, f" {number}") if number.isdecimal() else (tag.text, "")
    if room - len(end) < min(_SHORTEST_CUT, widest([name])):
        return ()
    return (with_text(tag, plain(clip((Span(name),), room - len(end))) + end),)


@lru_cache(maxsize=256)
def fit_tags(tags: Line, room: int) -> Line:
    """As many whole tags as fit in `room`, and a sign of the rest: `prone, 2 more`."""
    if not tags:
        return ()
    if width_of(_listed(tags)) <= room:
        return _listed(tags)
    for count in range(min(len(tags) - 1, room), 0, -1):
        for rest in (f", {len(tags) - count} more", " …"):
            shown = (*_listed(tags[:count]), Span(rest, "dim"))
            if width_of(shown) <= room:
                return shown
    rest = " …" if len(tags) > 1 else ""
    if first := _shortened(tags[0], room - 1 - len(rest)):
        return line(SPACE, *first, Span(rest, "dim"))
    return (Span(" …", "dim"),)


def _tags_of(row: Row) -> Line:
    return (*side_words(row.side), *row.tags)


# The columns


class Layout(NamedTuple):
    """How a list shares its width. A column of width 0 is left out."""

    width: int
    lead: int
    names: int
    columns: tuple[Column, ...]

    @property
    def room_for_tags(self) -> int:
        cells = sum(column.width + 1 for column in self.columns if column.width)
        return self.width - self.lead - self.names - cells

    def overflows(self, row: Row) -> bool:
        tags = _tags_of(row)
        return bool(tags) and width_of(_listed(tags)) > self.room_for_tags


def _needed(column: Column, at: int, rows: Sequence[Row]) -> Column:
    """The column at the width of its widest cell, or at 0 if it has nothing to say."""
    cells = {plain(row.cells[at]) for row in rows if at < len(row.cells)}
    cells -= {"", _NOTHING}
    width = min(widest(cells), column.width + 3)  # a group's range is wider: 13–15
    return column._replace(width=max(width, len(column.title)) if cells else 0)


def lay_out(
    columns: Sequence[Column],
    rows: Sequence[Row],
    width: int,
    *,
    narrow: bool = False,
    crowded: bool = False,
) -> Layout:
    """Gives each column what `rows` need.

    A `narrow` list shows only health. A `crowded` one has no second lines to give, so
    long names make room for long tags.
    """
    shown = columns[:1] if narrow else columns
    needed = tuple(_needed(column, at, rows) for at, column in enumerate(shown))
    layout = Layout(width, _NARROW_LEAD_WIDTH if narrow else _LEAD_WIDTH, 0, needed)
    tags = [width_of(_listed(each)) for each in map(_tags_of, rows) if each]
    kept = [min(n, _ROOM_FOR_TAGS) for n in tags if crowded or n <= _ROOM_FOR_TAGS]
    most = layout.room_for_tags - max(kept, default=0)
    names = clamp(min(widest(row.name for row in rows), most), 7, 28)
    room = layout.room_for_tags - names
    beside = max((n for n in tags if crowded or n <= room), default=0)
    if room - beside > len(needed):  # room for wider gaps
        names += 1
        needed = tuple(Column(name, size and size + 1) for name, size in needed)
    return layout._replace(names=names, columns=needed)


def heading(layout: Layout) -> Line:
    """The list's top edge: its title, and the name of each column."""
    gap = layout.lead + layout.names - len(" Initiative ")
    spans = [Span("Initiative ", "title"), Span("─" * gap, "border")]
    for column in layout.columns:
        if column.width:
            spans.append(Span(f" {column.title}", "dim"))
        rest = column.width - len(column.title)
        if rest > 0:
            spans.append(Span(" " + "─" * (rest - 1), "border"))
    return trimmed(spans)


# A combatant's row


def lead(initiative: int | None, *, active: bool, acted: bool, marked: bool) -> Line:
    """The start of a row: the sign of the turn, the initiative and the mark."""
    if active:
        turn = Span("▶", "key")
    elif acted:
        turn = Span("✓", "dim")
    else:
        turn = SPACE
    number = Span("" if initiative is None else str(initiative), "dim")
    mark = Span("●", "key") if marked else SPACE
    return (turn, *fit((number,), 3, right=True), SPACE, mark)


def ink_of(side: Side) -> str:
    if side == MARKER:
        return "accent"
    return PARTY if side == PARTY else FOES


def side_words(side: Side) -> Line:
    """A tag that names a third side. Colour tells only the party from the rest."""
    return () if side in SIDES else line(Span(side, ink_of(side)))


def name_style(row: Row, active: bool) -> str:
    if row.status in ("dead", "out"):
        return "dim"
    ink = ink_of(row.side)
    return f"{ink} strong" if active else ink


@lru_cache(maxsize=256)
def draw_row(
    row: Row, layout: Layout, *, active: bool, marked: bool, two_lines: bool
) -> tuple[Line, ...]:
    """One line, or two with the tags below. Cached, as a key changes few rows."""
    spans = lead(row.initiative, active=active, acted=row.acted, marked=marked)
    if layout.lead == _NARROW_LEAD_WIDTH:
        spans = (spans[0], spans[-1])
    spans += fit(line(Span(row.name, name_style(row, active))), layout.names)
    unpadded = spans
    for column, cell in zip(layout.columns, row.cells, strict=False):
        if column.width:
            unpadded = (*spans, SPACE, *clip(cell, column.width)) if cell else unpadded
            spans += (SPACE, *fit(cell, column.width))
    width = layout.width
    tags = _tags_of(row)
    if two_lines:
        indent = Span(" " * (layout.lead + 1))
        below = (indent, *fit_tags(tags, width - len(indent.text)))
        return fit(spans, width), fit(below, width)
    if layout.overflows(row):
        spans = unpadded  # tags that must be cut take what the last columns leave
    return (fit(spans + fit_tags(tags, width - width_of(spans)), width),)


def with_changed_cells_marked(row: Row, old: Row) -> Row:
    cells = tuple(
        cell if cell == was else restyled(cell, "changed")
        for cell, was in zip(row.cells, old.cells, strict=True)
    )
    tags = tuple(
        tag if tag in old.tags else with_role(tag, "changed") for tag in row.tags
    )
    return row._replace(cells=cells, tags=tags)


# The fallen


def has_fallen(status: Status, side: Side) -> bool:
    """Whether a row folds away: the dead, and anyone but the party who is out."""
    return status == "dead" or (status == "out" and side != PARTY)


def folded_away(everyone: Iterable[Combatant | Row]) -> tuple[str, ...]:
    """The labels that share the list's last row."""
    fallen = tuple(who.label for who in everyone if has_fallen(who.status, who.side))
    return fallen if len(fallen) >= _LEAST_FALLEN else ()


def fallen_row(labels: Sequence[str], layout: Layout) -> Line:
    count = f"{'✗ ':>{layout.lead}}{len(labels)} fallen:"
    names = fit_tags(tuple(map(Span, labels)), layout.width - len(count))
    return fit((Span(count + plain(names), "dim"),), layout.width)


# A folded group's row


def _is_hurt(who: Combatant) -> bool:
    left, full = who.sheet.health
    return left < full


def _shared(values: set[str]) -> Line:
    """One cell for many members: `12`, or the range `10–14`, or `…` if they differ."""
    values -= {""}
    if len(values) < 2:
        return line(*(Span(each, "dim" * (each == _NOTHING)) for each in values))
    if all(value.isdecimal() for value in values):
        return line(f"{min(map(int, values))}–{max(map(int, values))}")
    return line(Span("…", "dim"))


def _group_tags(
    members: Sequence[Combatant], standing: Sequence[Combatant], to_act: int
) -> Iterator[Span]:
    """A folded group's tags, such as `r3 r5 hurt`, `2 prone` and `3 to act`."""
    if all(who.hidden for who in members):
        yield Span("hidden", "hidden")
    if dying := sum(who.status == "dying" for who in members):
        yield Span(f"{dying} dying", "bad")
    if hurt := [who.label for who in standing if _is_hurt(who)]:
        named = len(hurt) <= _MOST_NAMED and widest([" ".join(hurt)]) < _ROOM_FOR_TAGS
        yield Span(f"{' '.join(hurt) if named else len(hurt)} hurt", "warn")
    held = Counter(each.name for who in standing for each in who.conditions)
    for name, count in held.items():
        yield Span(f"{'all' if count == len(standing) else count} {name}", "condition")
    if 0 < to_act < len(standing):
        yield Span(f"{to_act} to act", "dim")


class GroupRows:
    """Sums up a folded group in the list's own columns: `+Rat ×6 ▇▇▇▃░ 4 up 11`."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        # Cached by label, since a mob has too many members to redo at every key.
        self._known: dict[str, tuple[Combatant, dict[str, str], list[str]]] = {}

    def _cells(self, state: State, who: Combatant) -> list[str]:
        """The text of a member's cells, after the first."""
        was, rules, texts = self._known.get(who.label, (None, None, []))
        if was is not who or rules is not state.rules:
            cells = cells_of(self.system, state, who)
            texts = [plain(cell).strip() for cell in cells[1:]]
            self._known[who.label] = (who, state.rules, texts)
        return texts

    def of(self, state: State, labels: Sequence[str]) -> Row:
        members = [state.combatants[label] for label in labels]
        standing = [who for who in members if who.status == "ok"]
        to_act = sum(
            not has_acted(state, who) and bool(state.actions_left(who.label))
            for who in standing
        )
        health = line(Span("all down", "dim"))
        if standing:
            left, full = zip(*(who.sheet.health for who in members), strict=True)
            health = line(*bar(sum(left), sum(full)), f" {len(standing):>2} up")
        columns = zip(*(self._cells(state, who) for who in standing), strict=False)
        first = members[0]
        return Row(
            label=first.label,
            name=f"+{first.group} ×{len(members)}",
            side=first.side,
            status="ok" if standing else "out",
            initiative=first.initiative,
            acted=bool(standing) and not to_act,
            cells=(health, *(_shared(set(column)) for column in columns)),
            tags=tuple(_group_tags(members, standing, to_act)),
        )


# Reinforcements, who are listed below the GM's list until they arrive


def waves(state: State) -> list[list[Combatant]]:
    """The reinforcements, soonest first. Copies who come together share a list."""
    runs = groupby(
        state.reinforcements(),
        lambda who: (who.arrives, who.copy_of or who.label, who.side, who.hidden),
    )
    return [list(run) for _, run in runs]


def wave_labels(state: State) -> list[tuple[str, ...]]:
    return [tuple(who.label for who in wave) for wave in waves(state)]


def wave_title(wave: list[Combatant]) -> str:
    """A wave's name: "Ogre", or "2 × Hulk (h1, h2)"."""
    if len(wave) == 1:
        return titled(wave[0])
    return f"{len(wave)} × {wave[0].kind} ({', '.join(who.label for who in wave)})"


def row_count(state: State) -> int:
    """The number of rows that the GM's list has with nothing folded."""
    return len(state.combatants) + (len(waves(state)) + 1 if state.coming else 0)


def _wave_row(wave: list[Combatant]) -> Line:
    first = wave[0]
    return line(
        Span(f" round {first.arrives:<2} ", "hidden"),
        Span(wave_title(wave), first.ink),
        Span(" hidden" if first.hidden else "", "hidden"),
    )


def reinforcement_rows(
    state: State, width: int, most: int, pointed: tuple[str, ...]
) -> list[Line]:
    """A heading and a row for each wave, in at most `most` rows around `pointed`."""
    if not state.coming or most < 2:
        return []
    rows = [fit(_wave_row(wave), width) for wave in waves(state)]
    labels = wave_labels(state)
    top = 0
    if pointed in labels:
        at = labels.index(pointed)
        rows[at] = restyled(rows[at], "cursor")
        top = max(0, at - most + 2)
    unshown = len(rows) - (most - 1)
    heading = f" Yet to arrive ({unshown} more)" if unshown > 0 else " Yet to arrive"
    return [clip(line(Span(heading, "dim")), width), *rows[top:][: most - 1]]
