"""The GM's initiative list: its cursor, its marks, and which groups are folded."""

from collections import deque
from collections.abc import Collection
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.core.views import Column
from tracker.fight.rows import Row, row_of, titled
from tracker.ui.toolkit.layout import (
    box,
    clamp,
    clickable,
    clip,
    more,
    restyled,
    scrolled,
    title,
    widest,
)
from tracker.ui.widgets.reinforcements import reinforcement_rows
from tracker.ui.widgets.roster_row import (
    WHO_TOKEN,
    Defenses,
    GroupRow,
    draw_row,
    heading,
    name_width,
    with_changed_cells_marked,
)

Block = tuple[str, ...]  # the labels of a group's members who are adjacent in the order
_OPENS_BY_ITSELF = 5  # a folded group this small opens for the cursor and for its turn
_STATES_WITH_ROWS = 3  # the state shown, the one it is compared with, and the next


class Item(NamedTuple):
    """A row: one combatant, or the summary of a folded group."""

    members: Block
    folded: bool = False


@lru_cache(maxsize=256)
def _drawn(
    row: Row,
    columns: tuple[Column, ...],
    width: int,
    names: int,
    *,
    active: bool,
    marked: bool,
) -> Line:
    """A clickable row. Cached, since most keys change only a row or two."""
    spans = draw_row(row, columns, width, names, active=active, marked=marked)
    return clickable(spans, WHO_TOKEN + row.label)


class _Rows:
    """The rows of one state, each worked out when it is first in view."""

    def __init__(self, system: RuleSystem[Any], state: State) -> None:
        self.system = system
        self.state = state
        self._known: dict[str, Row] = {}

    def of(self, label: str) -> Row:
        if label not in self._known:
            who = self.state.combatants[label]
            self._known[label] = row_of(self.system, self.state, who)
        return self._known[label]


class Roster:
    """The list and its cursor. If it would not fit, groups fold, the biggest first."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.cursor = ""  # a label
        self.on_group = False  # the cursor is on the summary of that label's group
        self.marks: set[str] = set()
        self.players_labels: dict[str, str] = {}  # where they differ from the GM's
        self._chosen_folds: dict[str, bool] = {}  # by the group's first label
        self._defenses = Defenses(system)
        self._top = 0
        self._height = 10
        self._recent_rows: deque[_Rows] = deque(maxlen=_STATES_WITH_ROWS)
        # Worked out once for each state.
        self._state: State | None = None
        self._blocks: list[Block] = []
        self._names: list[str] = []
        self._longest_name = 0

    def blocks(self, state: State) -> list[Block]:
        """The turn order, cut into groups and single combatants."""
        if state is not self._state:
            self._state = state
            runs = groupby(state.in_order(), lambda who: who.block)
            self._blocks = [tuple([who.label for who in run]) for _, run in runs]
            self._measure_names(state)
        return self._blocks

    def _measure_names(self, state: State) -> None:
        names = [who.name for who in state.combatants.values()]
        if names != self._names:
            self._names = names
            self._longest_name = widest(map(titled, state.in_order()))

    def block_of(self, state: State, label: str | None) -> Block:
        return next((block for block in self.blocks(state) if label in block), ())

    # Folding

    def _folding_size(self, state: State) -> int:
        """The size from which groups must fold for the list to fit."""
        sizes = [len(block) for block in self.blocks(state)]
        if sum(sizes) <= self._height:
            return max(sizes, default=0) + 1
        for size in sorted(set(sizes) - {1}, reverse=True):
            rows = sum(1 if other >= size else other for other in sizes)
            if rows < self._height:  # one more shows a member of a folded group
                return size
        return 2

    def _holds_cursor(self, block: Block) -> bool:
        return self.cursor in block and not self.on_group

    def _is_folded(self, block: Block, state: State, folding_size: int) -> bool:
        if len(block) < 2:
            return False
        if block[0] in self._chosen_folds:
            return self._chosen_folds[block[0]]
        wanted = self._holds_cursor(block) or state.active in block
        opens = wanted and len(block) <= _OPENS_BY_ITSELF
        return len(block) >= folding_size and not opens

    def toggle_fold(self, state: State) -> bool:
        """Folds or opens the group under the cursor. False if there is none."""
        block = self.block_of(state, self.cursor)
        if len(block) < 2:
            return False
        folds = not self._is_folded(block, state, self._folding_size(state))
        self._chosen_folds[block[0]] = folds
        self.on_group = folds
        return True

    def items(self, state: State) -> list[Item]:
        """The rows. A folded group also shows the member who is up or pointed at."""
        items: list[Item] = []
        folding_size = self._folding_size(state)
        for block in self.blocks(state):
            if not self._is_folded(block, state, folding_size):
                items += [Item((label,)) for label in block]
                continue
            items.append(Item(block, folded=True))
            if self._holds_cursor(block):
                items.append(Item((self.cursor,)))
            elif state.active in block:
                items.append(Item((state.active,)))
        return items

    # The cursor

    def point(self, label: str | None) -> None:
        if label:
            self.cursor = label
            self.on_group = False

    def forget_the_absent(self, state: State) -> None:
        """Keeps the cursor and the marks on combatants who are still there."""
        self.marks &= state.combatants.keys()
        if self.cursor not in state.combatants:
            first = next((who.label for who in state.in_order()), "")
            self.cursor = state.active or first
            self.on_group = False

    def _index(self, items: list[Item]) -> int:
        holding = [at for at, item in enumerate(items) if self.cursor in item.members]
        if not holding:
            return 0
        return holding[0] if self.on_group else holding[-1]

    def move(self, state: State, rows: int) -> None:
        items = self.items(state)
        if items:
            item = items[clamp(self._index(items) + rows, 0, len(items) - 1)]
            self.cursor = item.members[0]
            self.on_group = item.folded

    def move_within(self, state: State, steps: int) -> None:
        block = self.block_of(state, self.cursor)
        if not block:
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

    def _name_width(self, width: int) -> int:
        return name_width(self.system.columns, width, self._longest_name)

    def _group_row(
        self, state: State, block: Block, width: int, marks: Collection[str]
    ) -> Line:
        # The row below shows who is up, unless the cursor has taken it.
        displaced = self._holds_cursor(block) and self.cursor != state.active
        active = state.active in block and displaced
        group = GroupRow(state, block, marks)
        defense = self._defenses.shared_by(state, group.standing)
        names = self._name_width(width)
        return group.draw(width, names, active=active, defense=defense)

    def _rows_of(self, state: State) -> _Rows:
        for rows in self._recent_rows:
            if rows.state is state:
                return rows
        self._recent_rows.append(_Rows(self.system, state))
        return self._recent_rows[-1]

    def _single_row(
        self, state: State, label: str, width: int, before: State | None, marked: bool
    ) -> Line:
        who = state.combatants[label]
        row = self._rows_of(state).of(label)
        was = before.combatants.get(label) if before else None
        if before and was and was is not who and was != who:
            row = with_changed_cells_marked(row, self._rows_of(before).of(label))
        if called := self.players_labels.get(label):
            row = row._replace(tags=(Span(f"as {called}", "hidden"), *row.tags))
        return _drawn(
            row,
            tuple(self.system.columns),
            width,
            self._name_width(width),
            active=label == state.active,
            marked=marked,
        )

    def draw(
        self,
        state: State,
        width: int,
        height: int,
        before: State | None,
        aimed_at: Collection[str] = (),
    ) -> list[Line]:
        inner = width - 2
        later = reinforcement_rows(state, inner, most=(height - 2) // 2)
        self._height = height - 2 - len(later)
        items = self.items(state)
        marks = {*self.marks, *aimed_at}
        chosen = self._index(items)
        self._top = scrolled(self._top, chosen, len(items), self._height)
        in_view = items[self._top : self._top + self._height]
        rows = []
        for at, item in enumerate(in_view, self._top):
            if item.folded:
                row = self._group_row(state, item.members, inner, marks)
            else:
                (label,) = item.members
                row = self._single_row(state, label, inner, before, label in marks)
            rows.append(restyled(row, "cursor") if at == chosen else row)
        head = title("Initiative")
        if items:
            head = heading(self.system.columns, self._name_width(inner))
        scroll = more(self._top, len(items), self._height)
        return box(rows + later, width, height, clip(head, inner - 2), foot=scroll)
