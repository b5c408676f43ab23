"""The initiative list."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from tracker.core.labels import copy_number
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.core.views import Column, health_style
from tracker.fight.rows import Row, has_acted, row_of, titled
from tracker.ui.layout import (
    box,
    clickable,
    clip,
    fit,
    more,
    restyled,
    scrolled,
    title,
    widest,
    width_of,
)

GROUP_TOKEN, WHO_TOKEN = "group:", "who:"
_OPENS_BY_ITSELF = 5  # a folded group this small opens for the cursor and for its turn
_LEAD = 6


def name_width(columns: Sequence[Column], width: int, longest: int) -> int:
    """What short names do not need goes to the conditions."""
    spare = width - _LEAD - sum(column.width + 1 for column in columns)
    return max(7, min(24, longest + 1, spare - 8 if spare < 28 else spare * 6 // 10))


def heading(columns: Sequence[Column], names: int) -> Line:
    """The title, and the names of the columns set into the frame above them."""
    gap = _LEAD + names - len(" Initiative ")
    spans = [Span("Initiative ", "title"), Span("─" * gap, "border")]
    for column in columns:
        name = f" {column.title}"
        spans.append(Span(name, "dim"))
        if (rest := column.width + 1 - len(name)) > 0:
            spans.append(Span(" " + "─" * (rest - 1), "border"))
    return tuple(spans)


def _lead(initiative: int | None, *, active: bool, acted: bool, marked: bool) -> Line:
    turn = Span("▶", "key") if active else Span("✓" if acted else " ", "dim")
    number = "" if initiative is None else str(initiative)
    return (
        turn,
        *fit(line(Span(number, "dim")), 3, True),
        Span(" "),
        Span("●" if marked else " ", "key"),
    )


def draw_row(
    row: Row,
    columns: Sequence[Column],
    width: int,
    names: int,
    *,
    active: bool,
    marked: bool = False,
) -> Line:
    style = row.side + " strong" * active if row.status in ("ok", "dying") else "dim"
    spans = _lead(row.initiative, active=active, acted=row.acted, marked=marked)
    spans += fit(line(Span(row.name, style)), names)
    cells = [cell for cell in row.cells if cell]
    for column, cell in zip(columns, cells, strict=False):
        spans += (Span(" "), *fit(cell, column.width))
    for tag in row.tags:
        spans += (Span(" "), tag)
    return fit(spans, width)


def _member(who: Combatant, marked: bool, acted: bool) -> Span:
    left, full = who.sheet.health
    first = who.name.partition(" ")[0]
    name = (
        copy_number(who.label)
        if who.short_name != who.name
        else first
        if first.lower() == who.label
        else who.label
    )
    style = "marked" if marked else health_style(left, full)
    return Span("✓" * acted + name + "!" * (left < full), style, WHO_TOKEN + who.label)


def _pip(who: Combatant) -> Span:
    left, full = who.sheet.health
    mark = "✗" if who.status != "ok" else "■" if left >= full else "□"
    return Span(
        mark,
        "dim" if who.status != "ok" else health_style(left, full),
        WHO_TOKEN + who.label,
    )


class Item(NamedTuple):
    """A row: one combatant, or the summary of a folded group."""

    members: tuple[str, ...]
    folded: bool = False


class Roster:
    """Groups fold when the list would not fit, the biggest first."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.cursor, self.on_group = (
            "",
            False,
        )  # a label, and whether the cursor is on its group's summary
        self.marks: set[str] = set()
        self._chosen_folds: dict[str, bool] = {}
        self._top, self._height, self._names, self._longest = 0, 10, 0, 0
        self._measured: object = None
        self._state: State | None = None
        self._blocks: list[tuple[str, ...]] = []

    def blocks(self, state: State) -> list[tuple[str, ...]]:
        if state is not self._state:
            runs = groupby(state.in_order(), lambda who: who.block)
            self._state, self._blocks = (
                state,
                [tuple([who.label for who in run]) for _, run in runs],
            )
            if (
                names := [who.name for who in state.combatants.values()]
            ) != self._measured:
                self._measured, self._longest = (
                    names,
                    widest(map(titled, state.in_order())),
                )
        return self._blocks

    def block_of(self, state: State, label: str | None) -> tuple[str, ...]:
        return next((block for block in self.blocks(state) if label in block), ())

    def point(self, label: str | None) -> None:
        if label:
            self.cursor, self.on_group = label, False

    def settle(self, state: State) -> None:
        """Keeps the cursor and the marks on combatants who are still there."""
        self.marks &= state.combatants.keys()
        if self.cursor not in state.combatants:
            self.cursor, self.on_group = (
                state.active or next((who.label for who in state.in_order()), ""),
                False,
            )

    def _folding_size(self, state: State) -> int:
        sizes = [len(block) for block in self.blocks(state)]
        for size in sorted({10**6, *sizes} - {1}, reverse=True):
            if (
                sum(1 if other >= size else other for other in sizes) + (size < 10**6)
                <= self._height
            ):
                return size
        return 2

    def _is_folded(
        self, block: tuple[str, ...], state: State, folding_size: int
    ) -> bool:
        if len(block) < 2:
            return False
        wanted = (self.cursor in block and not self.on_group) or state.active in block
        automatic = len(block) >= folding_size and not (
            wanted and len(block) <= _OPENS_BY_ITSELF
        )
        return self._chosen_folds.get(block[0], automatic)

    def items(self, state: State) -> list[Item]:
        """A folded group still shows the member under the cursor, or else the one who is up."""
        items, folding_size = list[Item](), self._folding_size(state)
        for block in self.blocks(state):
            if not self._is_folded(block, state, folding_size):
                items += [Item((label,)) for label in block]
                continue
            items.append(Item(block, folded=True))
            if self.cursor in block and not self.on_group:
                items.append(Item((self.cursor,)))
            elif state.active in block:
                items.append(Item((state.active,)))
        return items

    def _index(self, items: list[Item]) -> int:
        holding = [at for at, item in enumerate(items) if self.cursor in item.members]
        return (holding[0] if self.on_group else holding[-1]) if holding else 0

    def move(self, state: State, rows: int) -> None:
        if items := self.items(state):
            item = items[min(max(self._index(items) + rows, 0), len(items) - 1)]
            self.cursor, self.on_group = item.members[0], item.folded

    def move_within(self, state: State, steps: int) -> None:
        if block := self.block_of(state, self.cursor):
            self.point(
                block[0]
                if self.on_group
                else block[(block.index(self.cursor) + steps) % len(block)]
            )

    def toggle_fold(self, state: State) -> bool:
        block = self.block_of(state, self.cursor)
        if len(block) > 1:
            self.on_group = not self._is_folded(block, state, self._folding_size(state))
            self._chosen_folds[block[0]] = self.on_group
        return len(block) > 1

    def under_cursor(self, state: State) -> tuple[str, ...]:
        items = self.items(state)
        return items[self._index(items)].members if items else ()

    def selection(self, state: State) -> list[str]:
        """The marked, or else those under the cursor. A whole group leaves out its fallen."""
        if self.marks:
            return [label for label in state.order if label in self.marks]
        members = self.under_cursor(state)
        return [
            label for label in members if not state.combatants[label].beyond_reach
        ] or list(members)

    def _summary(
        self, state: State, block: tuple[str, ...], width: int, marks: Collection[str]
    ) -> Line:
        """Who in the group still stands, in the fullest form that fits."""
        members = [state.combatants[label] for label in block]
        standing = [who for who in members if who.status == "ok"]
        done = {
            who.label
            for who in standing
            if has_acted(state, who) or not state.actions_left(who.label)
        }
        acted = bool(standing) and len(done) == len(standing)
        active = (
            state.active in block
            and self.cursor in block
            and not self.on_group
            and self.cursor != state.active
        )
        lead = _lead(
            members[0].initiative,
            active=active,
            acted=acted,
            marked=any(x in marks for x in block),
        )
        style, dying = (
            members[0].side if standing else "dim",
            sum(who.status == "dying" for who in members),
        )
        asides = line(
            Span(f" {dying} dying", "bad") if dying else "",
            Span(" hidden", "hidden") if all(who.hidden for who in members) else "",
        )
        name = clip(line(Span(f"+{members[0].group}", style)), width // 4)
        counted = (*name, Span(f" ×{len(block)}", style))
        count = Span(f" {len(standing)} up") if standing else Span(" all down", "dim")
        roomy = (
            *lead,
            *fit(counted, max(self._names, width_of(counted))),
            count,
            *asides,
        )
        roomy, tight = (
            clickable(spans, GROUP_TOKEN + block[0])
            for spans in (roomy, (*lead, *name, *asides, Span(":")))
        )
        names = [
            _member(who, who.label in marks, not acted and who.label in done)
            for who in standing[:40]
        ]
        spaced = tuple(span for member in names for span in (Span(" "), member))
        # At a pinch, a mark parts two names as well as a space does.
        packed = tuple(
            span
            for member in names
            for span in (member, Span("" if member.text[-1] == "!" else " "))
        )
        forms = [
            (*roomy, Span(":"), *spaced) if standing else roomy,
            tight + spaced,
            (*tight, Span(" "), *packed[:-1]),
        ]
        # A big mob keeps to the tight form, so that its row does not change shape as it dwindles.
        for row in forms[1:] if len(block) > 8 and standing else forms:
            if width_of(row) <= width:
                return fit(row, width)
        return fit((*roomy, Span(" "), *map(_pip, members[:width])), width)

    def _single(
        self,
        state: State,
        label: str,
        width: int,
        before: State | None,
        marks: Collection[str],
    ) -> Line:
        who = state.combatants[label]
        row = row_of(self.system, state, who)
        if (
            before
            and (was := before.combatants.get(label))
            and was is not who
            and was != who
        ):
            old = row_of(self.system, before, was)
            cells = tuple(
                c if c == o else restyled(c, "changed")
                for c, o in zip(row.cells, old.cells, strict=True)
            )
            tags = tuple(
                tag if tag in old.tags else restyled((tag,), "changed")[0]
                for tag in row.tags
            )
            row = row._replace(cells=cells, tags=tags)
        drawn = draw_row(
            row,
            self.system.columns,
            width,
            self._names,
            active=label == state.active,
            marked=label in marks,
        )
        return clickable(drawn, WHO_TOKEN + label)

    def draw(
        self,
        state: State,
        width: int,
        height: int,
        before: State | None,
        aimed_at: Collection[str] = (),
    ) -> list[Line]:
        self._height, inner = height - 2, width - 2
        items, marks = self.items(state), {*self.marks, *aimed_at}
        self._names = name_width(self.system.columns, inner, self._longest)
        at = self._index(items)
        self._top = scrolled(self._top, at, len(items), self._height)
        rows = []
        for index, item in enumerate(
            items[self._top : self._top + self._height], self._top
        ):
            if item.folded:
                row = self._summary(state, item.members, inner, marks)
            else:
                row = self._single(state, item.members[0], inner, before, marks)
            rows.append(restyled(row, "cursor") if index == at else row)
        head = (
            heading(self.system.columns, self._names) if items else title("Initiative")
        )
        return box(
            rows,
            width,
            height,
            clip(head, inner - 2),
            foot=more(self._top, len(items), self._height),
        )
