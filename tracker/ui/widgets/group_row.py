"""A folded group as one row: who in it still stands, in the fullest form that fits."""

from collections.abc import Collection, Iterator, Sequence

from tracker.core.labels import copy_number
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.core.views import health_style
from tracker.fight.rows import has_acted
from tracker.ui.layout import SPACE, clickable, clip, fit, link, width_of
from tracker.ui.widgets.roster_row import WHO_TOKEN, lead

GROUP_TOKEN = "group:"
_MOB = 9  # a group this big keeps to the tight form, so that its row holds its shape
_MOST_NAMED = 40


def _shortest_name(who: Combatant) -> str:
    if who.short_name != who.name:
        return copy_number(who.label)
    first_word = who.name.partition(" ")[0]
    return first_word if first_word.lower() == who.label else who.label


def _pip(who: Combatant) -> Span:
    left, full = who.sheet.health
    if who.status != "ok":
        pip = Span("✗", "dim")
    else:
        pip = Span("■" if left >= full else "□", health_style(left, full))
    return link(pip, WHO_TOKEN + who.label)


def _packed(names: Sequence[Span]) -> Iterator[Span]:
    """At a pinch, the mark of a hurt member parts two names as well as a space."""
    parted = False
    for name in names:
        if not parted:
            yield SPACE
        yield name
        parted = name.text.endswith("!")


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
        if left < full:
            name = f"{name}!"
        style = "marked" if who.label in self.marks else health_style(left, full)
        return link(Span(name, style), WHO_TOKEN + who.label)

    def _asides(self) -> Line:
        asides = []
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

    def draw(self, width: int, names: int, *, active: bool) -> Line:
        first = self.members[0]
        marked = any(who.label in self.marks for who in self.members)
        start = lead(
            first.initiative, active=active, acted=self.all_done, marked=marked
        )
        style = first.side if self.standing else "dim"
        name = clip(line(Span(f"+{first.group}", style)), width // 4)
        counted = (*name, Span(f" ×{len(self.members)}", style))
        counted = fit(counted, max(names, width_of(counted)))
        token = GROUP_TOKEN + first.label
        roomy = clickable((*start, *counted, self._count(), *self._asides()), token)
        tight = clickable((*start, *name, *self._asides(), Span(":")), token)
        for row in self._forms(roomy, tight):
            if width_of(row) <= width:
                return fit(row, width)
        return fit((*roomy, SPACE, *map(_pip, self.members[:width])), width)

    def _forms(self, roomy: Line, tight: Line) -> Iterator[Line]:
        if not self.standing:
            yield roomy
            return
        names = [self._member(who) for who in self.standing[:_MOST_NAMED]]
        spaced = tuple(span for name in names for span in (SPACE, name))
        if len(self.members) < _MOB:
            yield (*roomy, Span(":"), *spaced)
        yield (*tight, *spaced)
        yield (*tight, *_packed(names))
