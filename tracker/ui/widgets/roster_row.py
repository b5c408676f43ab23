"""Draws one row of an initiative list: a combatant, or a folded group.

The GM's list, the players' list and the replay all use these rows.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

from tracker.core.arrivals import copy_number
from tracker.core.state import FOES, PARTY, SIDES, Combatant, Side, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, plain
from tracker.core.views import Column, health_style
from tracker.fight.rows import MARKER, Row, cells_of, has_acted
from tracker.ui.toolkit.layout import (
    SPACE,
    clamp,
    clickable,
    clip,
    fit,
    link,
    restyled,
    widest,
    width_of,
    with_role,
    with_text,
)

WHO_TOKEN = "who:"
GROUP_TOKEN = "group:"
_LEAD_WIDTH = 6
_SHORTEST_NAME = 4  # of a tag, in cells, the ellipsis included
_MOB = 9  # a group this big keeps to the tight form, so that its row holds its shape
_MOST_NAMED = 40


# Tags: the words at the end of a row, such as "prone 2"


def _shortened(tag: Span, most: int) -> Span:
    """Cuts a tag's name to `most` cells, but keeps a final number: `poi…3`."""
    name, _, number = tag.text.rpartition(" ")
    if not name or not number.isdecimal():
        return with_text(tag, plain(clip((tag,), most)))
    if widest([name]) <= most:
        return tag
    return with_text(tag, plain(clip((Span(name),), most)) + number)


def _spaced(tags: Sequence[Span], most: int, left_out: int) -> Line:
    spans = [span for tag in tags for span in (SPACE, _shortened(tag, most))]
    if left_out:
        spans.append(Span(f" +{left_out}", "dim"))
    return tuple(spans)


@lru_cache(maxsize=256)
def fit_tags(tags: Line, room: int) -> Line:
    """Fits as many tags as possible in `room`, and counts the rest: `prone +2`."""
    whole = tuple(span for tag in tags for span in (SPACE, tag))
    if not tags or width_of(whole) <= room:
        return whole
    most_shown = min(len(tags), room // (_SHORTEST_NAME + 1))
    for count in range(most_shown, 0, -1):
        shown = tags[:count]
        left_out = len(tags) - count
        fitting: Line = ()
        for most in range(_SHORTEST_NAME, room):
            longer = _spaced(shown, most, left_out)
            if width_of(longer) > room:
                break
            fitting = longer
        if fitting:
            return fitting
    return (Span(f" +{len(tags)}", "dim"),)


# A combatant's row


def name_width(columns: Sequence[Column], width: int, longest: int) -> int:
    """The width of the name column. Short names leave more room for tags."""
    spare = width - _LEAD_WIDTH - sum(column.width + 1 for column in columns)
    share = spare - 8 if spare < 28 else spare * 6 // 10
    return clamp(min(longest + 1, share), 7, 24)


def heading(columns: Sequence[Column], names: int) -> Line:
    """The list's top edge: its title, and the name of each column."""
    gap = _LEAD_WIDTH + names - len(" Initiative ")
    spans = [Span("Initiative ", "title"), Span("─" * gap, "border")]
    for column in columns:
        spans.append(Span(f" {column.title}", "dim"))
        rest = column.width - len(column.title)
        if rest > 0:
            spans.append(Span(" " + "─" * (rest - 1), "border"))
    return tuple(spans)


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


def draw_row(
    row: Row,
    columns: Sequence[Column],
    width: int,
    names: int,
    *,
    active: bool,
    marked: bool = False,
) -> Line:
    spans = lead(row.initiative, active=active, acted=row.acted, marked=marked)
    spans += fit(line(Span(row.name, name_style(row, active))), names)
    cells = [cell for cell in row.cells if cell]
    unpadded = spans
    for column, cell in zip(columns, cells, strict=False):
        unpadded = (*spans, SPACE, *clip(cell, column.width))
        spans += (SPACE, *fit(cell, column.width))
    tags = (*side_words(row.side), *row.tags)
    if tags and width_of(spans) + width_of(tags) + len(tags) > width:
        spans = unpadded  # tags that must be cut take what the last column leaves
    spans += fit_tags(tags, width - width_of(spans))
    return fit(spans, width)


def with_changed_cells_marked(row: Row, old: Row) -> Row:
    cells = tuple(
        cell if cell == was else restyled(cell, "changed")
        for cell, was in zip(row.cells, old.cells, strict=True)
    )
    tags = tuple(
        tag if tag in old.tags else with_role(tag, "changed") for tag in row.tags
    )
    return row._replace(cells=cells, tags=tags)


# A folded group's row


def _shortest_name(who: Combatant) -> str:
    if who.copy_of:
        return copy_number(who.label)
    first_word = who.name.partition(" ")[0]
    return first_word if first_word.lower() == who.label else who.label


def _is_hurt(who: Combatant) -> bool:
    left, full = who.sheet.health
    return left < full


def _packed(names: Sequence[Span]) -> Iterator[Span]:
    """Joins names tightly: no space follows the `!` of a hurt member."""
    parted = False
    for name in names:
        if not parted:
            yield SPACE
        yield name
        parted = name.text.endswith("!")


class Defenses:
    """Sums up a group's second column, such as `AC 12` or `AC 10–14`."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        # Cached by label, since a mob has too many members to redo at every key.
        self._known: dict[str, tuple[Combatant, dict[str, str], str]] = {}

    def _of(self, state: State, who: Combatant) -> str:
        was, rules, text = self._known.get(who.label, (None, None, ""))
        if was is not who or rules is not state.rules:
            cells = cells_of(self.system, state, who)
            text = plain(cells[1]).strip() if len(cells) > 1 else ""
            self._known[who.label] = (who, state.rules, text)
        return text

    def shared_by(self, state: State, members: Sequence[Combatant]) -> Line:
        values = {self._of(state, who) for who in members} - {""}
        if not values:
            return ()
        if len(values) == 1:
            (shown,) = values
        elif all(value.isdecimal() for value in values):
            shown = f"{min(map(int, values))}–{max(map(int, values))}"
        else:
            shown = "varies"
        return line(Span(f" {self.system.columns[1].title} ", "dim"), shown)


class GroupRow:
    """A folded group as one row, naming who still stands as fully as there is room."""

    def __init__(
        self, state: State, labels: Sequence[str], marks: Collection[str]
    ) -> None:
        self.members = [state.combatants[label] for label in labels]
        self.standing = [who for who in self.members if who.status == "ok"]
        self.marks = marks
        self.done = {
            who.label
            for who in self.standing
            if has_acted(state, who) or not state.actions_left(who.label)
        }
        self.all_done = bool(self.standing) and len(self.done) == len(self.standing)

    def _member(self, who: Combatant) -> Span:
        left, full = who.sheet.health
        name = _shortest_name(who)
        if who.label in self.done and not self.all_done:
            name = f"✓{name}"
        if _is_hurt(who):
            name = f"{name}!"
        style = "marked" if who.label in self.marks else health_style(left, full)
        return link(Span(name, style), WHO_TOKEN + who.label)

    def _asides(self) -> Line:
        side = side_words(self.members[0].side)
        asides = [SPACE, *side] if side else []
        dying = sum(who.status == "dying" for who in self.members)
        if dying:
            asides.append(Span(f" {dying} dying", "bad"))
        if all(who.hidden for who in self.members):
            asides.append(Span(" hidden", "hidden"))
        return tuple(asides)

    def _count(self) -> Span:
        if self.standing:
            return Span(f" {len(self.standing)} up")
        return Span(" all down", "dim")

    def draw(self, width: int, names: int, *, active: bool, defense: Line) -> Line:
        first = self.members[0]
        marked = any(who.label in self.marks for who in self.members)
        start = lead(
            first.initiative, active=active, acted=self.all_done, marked=marked
        )
        style = first.ink if self.standing else "dim"
        name = clip(line(Span(f"+{first.group}", style)), width // 4)
        counted = (*name, Span(f" ×{len(self.members)}", style))
        counted = fit(counted, max(names, width_of(counted)))
        token = GROUP_TOKEN + first.label
        facts = (*defense, *self._asides())
        roomy = clickable((*start, *counted, self._count(), *facts), token)
        tight = clickable((*start, *name, *facts, Span(":")), token)
        for row in self._forms(roomy, tight):
            if width_of(row) <= width:
                return fit(row, width)
        return fit(self._in_brief(tight, width), width)

    def _in_brief(self, tight: Line, width: int) -> Line:
        """The shortest form: how many members stand, and which are hurt."""
        row = (*tight, self._count())
        hurt = [who for who in self.standing if _is_hurt(who)]
        if not hurt:
            return row
        if len(hurt) == len(self.standing):
            return (*row, Span(", all hurt", "warn"))
        row += (Span(","),)
        names = [self._member(who) for who in hurt[:_MOST_NAMED]]
        for shown in range(len(names), 0, -1):
            rest = Span(f"+{len(hurt) - shown}" if shown < len(hurt) else "", "warn")
            listed = (*row, *_packed(names[:shown]), rest)
            if width_of(listed) <= width:
                return listed
        return (*row, Span(f" {len(hurt)} hurt", "warn"))

    def _forms(self, roomy: Line, tight: Line) -> Iterator[Line]:
        """Yields the forms that name every standing member, the widest first."""
        if not self.standing:
            yield roomy
            return
        if len(self.standing) > _MOST_NAMED:
            return
        names = [self._member(who) for who in self.standing]
        spaced = tuple(span for name in names for span in (SPACE, name))
        if len(self.members) < _MOB:
            yield (*roomy, Span(":"), *spaced)
        yield (*tight, *spaced)
        yield (*tight, *_packed(names))
