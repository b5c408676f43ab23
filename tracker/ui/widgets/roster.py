"""The GM's initiative list: its cursor, its marks, and which groups are folded."""

from collections.abc import Collection
from itertools import groupby
from typing import Any, NamedTuple

from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.fight.rows import Row, row_of
from tracker.ui.toolkit.layout import (
    box,
    clamp,
    clickable,
    clip,
    more,
    restyled,
    scrolled,
    title,
)
from tracker.ui.widgets.by_state import ByState
from tracker.ui.widgets.roster_row import (
    GROUP_TOKEN,
    WHO_TOKEN,
    GroupRows,
    Layout,
    draw_row,
    fallen_row,
    folded_away,
    heading,
    lay_out,
    reinforcement_rows,
    wave_labels,
    with_changed_cells_marked,
)

Block = tuple[str, ...]  # the labels of a group's members who are adjacent in the order
_OPENS_BY_ITSELF = 5  # a folded group this small opens for the cursor and for its turn
_ROWS_MEASURED = 30  # besides those in view, so that columns hold still in a scroll


class Item(NamedTuple):
    """A row: one combatant, or the summary of a folded group or of the fallen."""

    members: Block
    folded: bool = False
    fallen: bool = False


class Roster:
    """The list and its cursor.

    The fallen share the last row. If the rest would not fit, groups fold, the biggest
    first. `cursor` always names someone on the board, even while `wave` is set.
    """

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.cursor = ""  # a label
        self.on_group = False  # the cursor is on the summary of that label's group
        self.wave: Block = ()  # the reinforcements that the cursor has moved down to
        self.marks: set[str] = set()
        self.players_labels: dict[str, str] = {}  # where they differ from the GM's
        self._chosen_folds: dict[str, bool] = {}  # by the group's first label
        self._on_fallen = False
        self._shows_fallen = False  # in their places in the order
        self._groups = GroupRows(system)
        self._top = 0
        self._height = 10
        self._bare_row = ByState(self._work_out_row)
        # Worked out once for each state.
        self._state: State | None = None
        self._blocks: list[Block] = []
        self._fallen: Block = ()

    def blocks(self, state: State) -> list[Block]:
        """The turn order, cut into groups and single combatants."""
        if state is not self._state:
            self._state = state
            runs = groupby(state.in_order(), lambda who: who.block)
            self._blocks = [tuple([who.label for who in run]) for _, run in runs]
            self._fallen = folded_away(state.in_order())
        return self._blocks

    def fallen(self, state: State) -> Block:
        """The labels that are folded into the last row."""
        self.blocks(state)
        return () if self._shows_fallen else self._fallen

    def block_of(self, state: State, label: str | None) -> Block:
        return next((block for block in self.blocks(state) if label in block), ())

    # Folding

    def _folding_size(self, state: State) -> int:
        """The size from which groups must fold for the list to fit."""
        fallen = set(self.fallen(state))
        sizes = [len(set(block) - fallen) for block in self.blocks(state)]
        sizes += [1] * bool(fallen)
        if sum(sizes) <= self._height:
            return max(sizes, default=0) + 1
        for size in sorted(set(sizes) - {0, 1}, reverse=True):
            rows = sum(1 if other >= size else other for other in sizes)
            if rows < self._height:  # one more shows a member of a folded group
                return size
        return 2

    def _holds_cursor(self, block: Block) -> bool:
        return self.cursor in block and not self.on_group

    def _is_folded(self, block: Block, left: int, state: State, size: int) -> bool:
        """Whether a group folds, if it has `left` rows and those of `size` must."""
        if len(block) < 2 or not left:
            return False
        if block[0] in self._chosen_folds:
            return self._chosen_folds[block[0]]
        wanted = self._holds_cursor(block) or state.active in block
        return left >= size and not (wanted and left <= _OPENS_BY_ITSELF)

    def toggle_fold(self, state: State) -> bool:
        """Folds or opens the group or the fallen under the cursor. False if neither."""
        items = self.items(state)
        if not items or self.wave:
            return False
        on_fallen = items[self._index(items)].fallen
        if on_fallen or (self.cursor in self._fallen and not self.on_group):
            self._shows_fallen = not self._shows_fallen
            self.on_group = self._on_fallen = not self._shows_fallen
            return True
        block = self.block_of(state, self.cursor)
        if len(block) < 2:
            return False
        self.on_group = Item(block, folded=True) not in items
        self._chosen_folds[block[0]] = self.on_group
        return True

    def items(self, state: State) -> list[Item]:
        """The rows. Whoever is up or pointed at has one, even if folded or fallen."""
        items: list[Item] = []
        folding_size = self._folding_size(state)
        fallen = self.fallen(state)
        gone = set(fallen)
        for block in self.blocks(state):
            pointed = self.cursor if self._holds_cursor(block) else None
            left = [label for label in block if label not in gone]
            if self._is_folded(block, len(left), state, folding_size):
                items.append(Item(block, folded=True))
                shown = {pointed or state.active}
            else:
                shown = {*left, *self.marks, pointed, state.active}
            items += [Item((label,)) for label in block if label in shown]
        return items + [Item(fallen, folded=True, fallen=True)] * bool(fallen)

    # The cursor

    def point(self, label: str | None) -> None:
        if label:
            self.cursor = label
            self.on_group = self._on_fallen = False
            self.wave = ()

    @property
    def subject(self) -> str:
        """The label whose sheet is shown: the cursor's, or a reinforcement's."""
        return self.wave[0] if self.wave else self.cursor

    @property
    def is_on_fallen(self) -> bool:
        return self.on_group and self._on_fallen

    def forget_the_absent(self, state: State) -> None:
        """Keeps the cursor and the marks on combatants who are still there."""
        self.marks &= state.combatants.keys()
        if self.cursor not in state.combatants:
            first = next((who.label for who in state.in_order()), "")
            self.cursor = state.active or first
            self.on_group = False
        # An edit may have split the wave, or changed its round.
        coming = wave_labels(state)
        held = [wave for wave in coming if set(wave) & set(self.wave)]
        self.wave = next(iter(held if self.cursor else held or coming), ())

    def _index(self, items: list[Item]) -> int:
        holding = [at for at, item in enumerate(items) if self.cursor in item.members]
        if not holding:
            return 0
        if self.on_group:
            return holding[-1] if self._on_fallen else holding[0]
        return next((at for at in holding if not items[at].folded), holding[0])

    def move(self, state: State, rows: int, into_waves: bool = False) -> None:
        """Moves down by `rows`. With `into_waves`, goes on to the reinforcements."""
        items = self.items(state)
        coming = wave_labels(state) if into_waves else []
        at = self._index(items)
        if self.wave in coming:
            at = len(items) + coming.index(self.wave)
        at = clamp(at + rows, 0, len(items) + len(coming) - 1)
        if at < len(items):
            self.point(items[at].members[0])
            self.on_group = items[at].folded
            self._on_fallen = items[at].fallen
        elif coming:
            self.wave = coming[at - len(items)]

    def move_within(self, state: State, steps: int) -> None:
        block = self.block_of(state, self.cursor)
        if not block or self.wave:
            return
        at = 0 if self.on_group else block.index(self.cursor) + steps
        self.point(block[at % len(block)])

    def under_cursor(self, state: State) -> Block:
        items = self.items(state)
        return items[self._index(items)].members if items else ()

    def selection(self, state: State) -> list[str]:
        """The marked labels, or else those under the cursor less a group's fallen."""
        if self.marks:
            return [label for label in state.order if label in self.marks]
        members = self.under_cursor(state)
        within_reach = [
            label for label in members if not state.combatants[label].beyond_reach
        ]
        return within_reach or list(members)

    # Drawing

    def _work_out_row(self, state: State, item: Item) -> Row:
        if item.folded:
            return self._groups.of(state, item.members)
        return row_of(self.system, state, state.combatants[item.members[0]])

    def _other_labels(self, state: State, item: Item) -> Line:
        """What the players call them: `as r2`, or `r3 as r2` for a group's member."""
        return tuple(
            Span(f"{label} as {called}" if item.folded else f"as {called}", "hidden")
            for label in item.members
            if (called := self.players_labels.get(label))
            and (not item.folded or state.combatants[label].status == "ok")
        )

    def _row(self, state: State, item: Item, before: State | None = None) -> Row:
        row = self._bare_row(state, item)
        who = state.combatants[row.label]
        was = before.combatants.get(row.label) if before and not item.folded else None
        if before and was and was is not who and was != who:
            row = with_changed_cells_marked(row, self._bare_row(before, item))
        if self.players_labels:
            row = row._replace(tags=(*self._other_labels(state, item), *row.tags))
        return row

    def _is_active(self, state: State, item: Item) -> bool:
        # The row below a folded group shows who is up, unless the cursor has taken it.
        displaced = self._holds_cursor(item.members) and self.cursor != state.active
        return state.active in item.members and (displaced or not item.folded)

    def _layout(self, state: State, items: list[Item], width: int) -> Layout:
        """Measures a folded group's first member too, who may come into view."""
        measured = {*items[:_ROWS_MEASURED], *items[self._top :][: self._height]}
        measured |= {Item(item.members[:1]) for item in measured}
        rows = [self._row(state, item) for item in measured if not item.fallen]
        crowded = len(items) >= self._height
        return lay_out(self.system.columns, rows, width, crowded=crowded)

    def draw(
        self,
        state: State,
        width: int,
        height: int,
        before: State | None,
        aimed_at: Collection[str] = (),
    ) -> list[Line]:
        inner = width - 2
        later = reinforcement_rows(state, inner, (height - 2) // 2, self.wave)
        self._height = height - 2 - len(later)
        items = self.items(state)
        marks = {*self.marks, *aimed_at}
        chosen = self._index(items)
        self._top = scrolled(self._top, chosen, len(items), self._height)
        in_view = items[self._top : self._top + self._height]
        layout = self._layout(state, items, inner)
        rows = [self._row(state, item, before) for item in in_view if not item.fallen]
        overflowing = [at for at, row in enumerate(rows) if layout.overflows(row)]
        tall = overflowing[: self._height - len(in_view)]  # while lines are spare
        lines: list[Line] = []
        for at, item in enumerate(in_view):
            if item.fallen:
                drawn: tuple[Line, ...] = (fallen_row(item.members, layout),)
            else:
                drawn = draw_row(
                    rows[at],
                    layout,
                    active=self._is_active(state, item),
                    marked=not marks.isdisjoint(item.members),
                    two_lines=at in tall,
                )
            if self._top + at == chosen and not self.wave:
                drawn = tuple(restyled(each, "cursor") for each in drawn)
            token = (GROUP_TOKEN if item.folded else WHO_TOKEN) + item.members[0]
            lines += [clickable(each, token) for each in drawn]
        head = heading(layout) if items else title("Initiative")
        scroll = more(self._top, len(items), self._height)
        return box(
            lines + later, width, height, clip(head, inner - 2), foot=scroll, focus=True
        )
