"""What differs between two states of a fight, in a GM's words. It is all secret."""

from typing import Any, NamedTuple

from tracker.core.commands import Param
from tracker.core.errors import listing
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, plain
from tracker.core.turns import waiting
from tracker.fight.rows import condition_tags
from tracker.language.parser import as_typed

_NOTHING = "none"


class Difference(NamedTuple):
    what: str  # empty where the values speak for themselves
    was: str
    now: str

    @property
    def spans(self) -> Line:
        what = f"{self.what} " if self.what else ""
        return line(what, Span(self.was, "dim"), " → ", Span(self.now, "strong"))


class Change(NamedTuple):
    """All that differs for one combatant."""

    who: Combatant
    differences: tuple[Difference, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "label": self.who.label,
            "name": self.who.name,
            "differences": [difference._asdict() for difference in self.differences],
        }


def changes_between(
    system: RuleSystem[Any], before: State, after: State
) -> list[Change]:
    changes = []
    for label in dict.fromkeys((*after.order, *before.order)):
        old = before.combatants.get(label)
        new = after.combatants.get(label)
        if old and new and old != new:
            differences = _differences(system, before, after, label)
            changes.append(Change(new, differences))
        elif old and not new:
            changes.append(Change(old, (Difference("", "in the fight", "not in it"),)))
        elif new and not old:
            changes.append(Change(new, (Difference("", "not in the fight", "in it"),)))
    return [change for change in changes if change.differences]


def change_rows(changes: list[Change]) -> list[Line]:
    """One row for all who changed alike."""
    alike: dict[tuple[Difference, ...], list[Combatant]] = {}
    for change in changes:
        alike.setdefault(change.differences, []).append(change.who)
    rows = []
    for differences, combatants in alike.items():
        names = listing(who.short_name for who in combatants)
        spans = [span for each in differences for span in (Span(", "), *each.spans)]
        rows.append(line(Span(names, combatants[0].ink), ": ", *spans[1:], "."))
    return rows


def turn_rows(before: State, after: State) -> list[Line]:
    """What the GM must know about whose turn it is, and whose is still to come."""
    sentences = []
    if _turn_words(before) != _turn_words(after):
        sentences.append(f"Turn: {_turn_words(before)} → {_turn_words(after)}.")
    late_before = _overdue(before)
    late = [name for name in _overdue(after) if name not in late_before]
    if late:
        sentences.append(f"Still to act this round, out of order: {listing(late)}.")
    active = after.combatants.get(after.active or "")
    was_active = before.combatants.get(after.active or "")
    if active and active.status != "ok" and was_active and was_active.status == "ok":
        sentences.append(
            f"{active.short_name} is up but {active.status}: next passes the turn on."
        )
    return [line(Span(sentence, "warn")) for sentence in sentences]


def _turn_words(state: State) -> str:
    if not state.round:
        return "not started"
    name = state.combatants[state.active].short_name if state.active else "nobody"
    return f"{name} in round {state.round}"


def _overdue(state: State) -> list[str]:
    """The names of those above the active combatant whose turn has not come."""
    if not state.active:
        return []
    above = set(state.order[: state.order.index(state.active)]) - state.early
    late = [state.combatants.get(label) for label in waiting(state) if label in above]
    return [who.short_name for who in late if who and who.status == "ok"]


def _differences(
    system: RuleSystem[Any], before: State, after: State, label: str
) -> tuple[Difference, ...]:
    old = before.combatants[label]
    new = after.combatants[label]
    found = []
    was = _own_aspects(before, old)
    now = _own_aspects(after, new)
    if not (old.marker or new.marker):
        headlines = (system.headline(old.sheet), system.headline(new.sheet))
        found += [Difference("", *headlines), Difference("", old.status, new.status)]
        fields = _fields_beside_health(system, old, new)
        was |= _sheet_aspects(system, old, fields)
        now |= _sheet_aspects(system, new, fields)
        # The list shows little of those who are down, which is no change to them.
        if old.status == new.status == "ok":
            was |= _listed_aspects(system, before, old)
            now |= _listed_aspects(system, after, new)
    for what in was | now:
        values = (was.get(what) or _NOTHING, now.get(what) or _NOTHING)
        found.append(Difference(what, *values))
    return tuple(each for each in found if each.was != each.now)


def _fields_beside_health(
    system: RuleSystem[Any], old: Combatant, new: Combatant
) -> list[Param]:
    """Without the first field that moved as each health figure did: it is that."""
    old_left, old_full = old.sheet.health
    new_left, new_full = new.sheet.health
    in_headline: list[tuple[object, object]] = [
        (old_left, new_left),
        (old_full, new_full),
        (old_full - old_left, new_full - new_left),
    ]
    was = system.form_values(old.sheet)
    now = system.form_values(new.sheet)
    fields = []
    for param in system.fields:
        values = (was.get(param.name), now.get(param.name))
        if values in in_headline:
            in_headline.remove(values)
        else:
            fields.append(param)
    return fields


def _own_aspects(state: State, who: Combatant) -> dict[str, str]:
    """What there is to say of anyone in any game, by name."""
    return {
        "name": who.name,
        "side": who.side,
        "initiative": as_typed(who.initiative),
        "hidden": as_typed(who.hidden),
        "conditions": " and ".join(tag.text for tag in condition_tags(state, who)),
        "notes": str(len(who.notes)),
        **{counter.name: str(counter.value) for counter in who.counters},
    }


def _sheet_aspects(
    system: RuleSystem[Any], who: Combatant, fields: list[Param]
) -> dict[str, str]:
    values = system.form_values(who.sheet)
    aspects = {
        param.label or param.name.replace("_", " "): as_typed(values[param.name])
        for param in fields
        if param.name in values
    }
    for thing in system.gear(who):
        described = plain(thing.row).replace(thing.name, "", 1)
        aspects[thing.name] = " ".join(described.split()) or "held"
    return aspects


def _listed_aspects(
    system: RuleSystem[Any], state: State, who: Combatant
) -> dict[str, str]:
    cells = zip(system.columns[1:], system.row_cells(state, who)[1:], strict=False)
    aspects = {column.title: plain(cell).strip() for column, cell in cells}
    aspects["marked"] = " and ".join(tag.text for tag in system.tags(state, who.sheet))
    return aspects
