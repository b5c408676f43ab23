"""A state as rows to show and as JSON. `PlayerFilter` builds the players' on these."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tracker.core.conditions import rounds_left
from tracker.core.effects import describe
from tracker.core.gear_lists import pack_rows
from tracker.core.hit_points import TEMP_HP
from tracker.core.powers import power_row, powers_of
from tracker.core.sides import usual_targets
from tracker.core.state import SIDES, Combatant, Condition, Counter, Side, State, Status
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, joined, line
from tracker.core.views import USEFUL, marked_as
from tracker.engine.entry import Entry

MARKER = "marker"  # in a row, in place of a side


class Row(NamedTuple):
    """One combatant in the initiative list."""

    label: str
    name: str
    side: Side
    status: Status
    initiative: int | None
    acted: bool
    cells: tuple[Line, ...]
    tags: Line


def titled(who: Combatant) -> str:
    """A combatant's name, led by the label unless that is obvious: "r1 Rat", "Meg"."""
    if who.copy_of:
        return f"{who.label} {who.copy_of}"
    first_word = who.name.lower().partition(" ")[0]
    if who.label in (first_word, "".join(filter(str.isalnum, first_word))):
        return who.name
    return f"{who.label} {who.name}"


def led_rows(entry: Entry, *lead: str | Span) -> list[Line]:
    """An entry's rows, with words such as "Entry 7 is now: " before the first."""
    first, *more = entry.rows
    return [line(*lead, *first), *more]


def condition_tags(state: State, who: Combatant) -> Line:
    spans = []
    for condition in who.conditions:
        left = rounds_left(state, condition)
        text = f"{condition.name} {left}" if left else condition.name
        spans.append(Span(text, "hidden" if condition.hidden else "condition"))
    return tuple(spans)


def has_acted(state: State, who: Combatant) -> bool:
    return (
        who.status == "ok"
        and who.label != state.active
        and (who.label in state.early or who.label in state.reached)
    )


def likely_target(state: State, attacker: str, hints: Iterable[str] = ()) -> str:
    """The attacker's last target if it stands, else one of `hints`, else any enemy."""
    enemies = [who.label for who in usual_targets(state, state.combatants[attacker])]
    standing = set(enemies)
    wanted = (state.last_target.get(attacker, ""), *hints, *enemies)
    return next((label for label in wanted if label in standing), "")


def cells_of(system: RuleSystem[Any], state: State, who: Combatant) -> tuple[Line, ...]:
    if who.marker:
        return ((),) * len(system.columns)
    return tuple(system.row_cells(state, who))


def row_of(system: RuleSystem[Any], state: State, who: Combatant) -> Row:
    tags = condition_tags(state, who)
    if who.marker:
        counters = (Span(str(counter), "accent") for counter in who.counters)
        tags = (*counters, *tags)
    else:
        tags = (*system.tags(state, who.sheet), *tags)
    if who.hidden:
        tags = (Span("hidden", "hidden"), *tags)
    if who.arrives:
        tags = (Span(f"arrives in round {who.arrives}", "hidden"), *tags)
    return Row(
        label=who.label,
        name=titled(who),
        side=MARKER if who.marker else who.side,
        status=who.status,
        initiative=who.initiative,
        acted=has_acted(state, who),
        cells=cells_of(system, state, who),
        tags=tags,
    )


def _what_it_does(system: RuleSystem[Any], effect: Condition) -> Span:
    return Span(f": {describe(dict(effect.numbers), system)}", "dim")


def _condition_rows(
    system: RuleSystem[Any], state: State, who: Combatant
) -> list[Line]:
    """One row of plain conditions, then a row for each effect and what it does."""
    labels: list[Line] = []
    effects: list[Line] = []
    if who.status != "ok":
        labels.append(line(Span(who.status, "bad")))
    if who.side not in SIDES and not who.marker:
        labels.append(line(Span(f"with the {who.side}", who.ink)))
    for held, tag in zip(who.conditions, condition_tags(state, who), strict=True):
        row = line(tag, Span(" (hidden)" if held.hidden else "", "hidden"))
        if held.numbers:
            effects.append((*row, _what_it_does(system, held)))
        else:
            labels.append(row)
    if who.hidden:
        labels.append(line(Span("hidden", "hidden")))
    return [joined(labels, ", "), *effects] if labels else effects


def _counter_rows(who: Combatant) -> list[Line]:
    counts = [line(Span(str(counter), "accent")) for counter in who.counters]
    temporary = getattr(who.sheet, TEMP_HP.name, 0)
    if temporary:
        counts.insert(0, line(Span(f"+{temporary} temporary HP", "good")))
    return [joined(counts, "  ")] if counts else []


def passing_rows(system: RuleSystem[Any], state: State, who: Combatant) -> list[Line]:
    """The rows that lead every game's panel: conditions, effects, counters, powers."""
    powers = map(power_row, powers_of(who))
    return [*_condition_rows(system, state, who), *_counter_rows(who), *powers]


def panel_rows(
    system: RuleSystem[Any],
    state: State,
    who: Combatant,
    against: Combatant | None,
    width: int,
) -> list[Line]:
    rows = passing_rows(system, state, who)
    if not who.marker:
        rows += system.panel(state, who, against, width)
        rows += marked_as(USEFUL, pack_rows(who))
    return rows


def sheet_rows(system: RuleSystem[Any], state: State, who: Combatant) -> list[Line]:
    """A sheet for `show`: the game's, then effects and counters."""
    if who.marker:
        return []
    rows = [*system.sheet_in_words(state, who), *map(power_row, powers_of(who))]
    rows += pack_rows(who)
    for held in who.conditions:
        if held.numbers:
            numbers = _what_it_does(system, held)
            rows.append((Span(held.name, "condition"), numbers))
    return rows + [(Span(str(counter)),) for counter in who.counters]


def _condition_json(state: State, condition: Condition) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": condition.name}
    if condition.anchor:
        fields["rounds"] = rounds_left(state, condition)
    if condition.numbers:
        fields["numbers"] = dict(condition.numbers)
    if condition.hidden:
        fields["hidden"] = True
    return fields


def _counter_json(counter: Counter) -> dict[str, Any]:
    return counter.model_dump(exclude=None if counter.refill else {"refill"})


def _sheet_json(
    system: RuleSystem[Any], state: State, who: Combatant
) -> dict[str, Any]:
    sheet = system.sheet_json(state, who)
    if powers := powers_of(who):
        sheet["powers"] = [each.model_dump() | {"ready": each.ready} for each in powers]
    return sheet


def combatant_json(
    system: RuleSystem[Any], state: State, who: Combatant
) -> dict[str, Any]:
    return {
        "label": who.label,
        "name": who.name,
        "side": None if who.marker else who.side,
        "initiative": who.initiative,
        "status": who.status,
        "hidden": who.hidden,
        "arrives": who.arrives,
        "conditions": [_condition_json(state, each) for each in who.conditions],
        "acted": has_acted(state, who),
        "group": who.group or None,
        "notes": list(who.notes),
        "actions_left": 0 if who.marker else state.actions_left(who.label),
        "player": who.player or None,
        "counters": [_counter_json(counter) for counter in who.counters],
        "marker": who.marker,
        "sheet": {} if who.marker else _sheet_json(system, state, who),
    }


def _house_rules(system: RuleSystem[Any], state: State) -> dict[str, str]:
    """The game's own house rules, and any common ones that the fight has set."""
    return {
        key: system.house_rule(state, key)
        for key in system.all_house_rules
        if key in system.house_rules or key in state.rules
    }


def state_json(system: RuleSystem[Any], state: State) -> dict[str, Any]:
    state = state.with_reinforcements()
    return {
        "system": system.name,
        "round": state.round,
        "active": state.active,
        "rules": _house_rules(system, state),
        "combatants": [combatant_json(system, state, who) for who in state.in_order()],
    }
