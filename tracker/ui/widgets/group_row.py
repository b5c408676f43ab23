"""A folded group as one row: who in it still stands, in the fullest form that fits."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from tracker.core.labels import copy_number
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, plain
from tracker.core.views import health_style
from tracker.fight.rows import cells_of, has_acted
from tracker.ui.layout import SPACE, clickable, clip, fit, link, width_of
from tracker.ui.widgets.roster_row import WHO_TOKEN, lead, side_words

GROUP_TOKEN = "group:"
_MOB = 9  # a group this big keeps to the tight form, so that its row holds its shape
_MOST_NAMED = 40


def _shortest_name(who: Combatant) -> str:
    if who.copy_of:
        return copy_number(who.label)
    first_word = who.name.partition(" ")[0]
    return first_word if first_word.lower() == who.label else who.label


def _is_hurt(who: Combatant) -> bool:
    left, full = who.sheet.health
    return left < full


def _packed(names: Sequence[Span]) -> Iterator[Span]:
    """At a pinch, the mark of a hurt member parts two names as well as a space."""
    parted = False
    for name in names:
        if not parted:
            yield SPACE
        yield name
        parted = name.text.endswith("!")


class Defenses:
    """What a group's members have in the column after health, such as their AC."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        # A mob is too many to work out again for every key.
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
        """With no room to name everyone: how many stand, and which are hurt."""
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
