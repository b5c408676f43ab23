"""A fight as rows to show and as JSON, for the GM. `player.py` builds the players' from these."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tracker.core.conditions import rounds_left
from tracker.core.state import SIDES, Combatant, Side, State, Status
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span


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
    """The name, led by the label where the name does not give it away."""
    if who.short_name == who.label and who.name != who.label:
        return f"{who.label} {who.name.rpartition(' ')[0]}"
    return (
        who.name
        if who.name.lower().partition(" ")[0] == who.label
        else f"{who.label} {who.name}"
    )


def condition_tags(state: State, who: Combatant) -> Line:
    spans = []
    for condition in who.conditions:
        left = rounds_left(state, condition)
        spans.append(Span(condition.name + (f" {left}" if left else ""), "condition"))
    return tuple(spans)


def has_acted(state: State, who: Combatant) -> bool:
    return (
        who.status == "ok"
        and who.label != state.active
        and (who.label in state.early or who.label in state.reached)
    )


def winner(state: State) -> str | None:
    """The only side left standing, if the other has been in the fight."""
    standing = {who.side for who in state.combatants.values() if who.status == "ok"}
    return (
        standing.pop()
        if len(standing) == 1
        and {state.anyone(x).side for x in state.order} == set(SIDES)
        else None
    )


def likely_target(state: State, attacker: str, hints: Iterable[str] = ()) -> str:
    """Their last target if it still stands, or else a standing enemy: one of `hints` by preference."""
    side = state.combatants[attacker].side
    for label in (state.last_target.get(attacker, ""), *hints, *state.order):
        who = state.combatants.get(label)
        if who and who.status == "ok" and who.side != side:
            return label
    return ""


def row_of(system: RuleSystem[Any], state: State, who: Combatant) -> Row:
    tags = (*system.tags(state, who.sheet), *condition_tags(state, who))
    tags = (Span("hidden", "hidden"), *tags) if who.hidden else tags
    cells = system.cells(state, who.sheet)
    return Row(
        who.label,
        titled(who),
        who.side,
        who.status,
        who.initiative,
        has_acted(state, who),
        cells,
        tags,
    )


def combatant_json(
    system: RuleSystem[Any], state: State, who: Combatant
) -> dict[str, Any]:
    conditions = [
        {"name": condition.name}
        | ({"rounds": rounds_left(state, condition)} if condition.anchor else {})
        for condition in who.conditions
    ]
    return {
        "label": who.label,
        "name": who.name,
        "side": who.side,
        "initiative": who.initiative,
        "status": who.status,
        "hidden": who.hidden,
        "conditions": conditions,
        "acted": has_acted(state, who),
        "group": who.group or None,
        "notes": list(who.notes),
        "actions_left": state.actions_left(who.label),
        "sheet": system.public_sheet(state, who.sheet),
    }


def state_json(system: RuleSystem[Any], state: State) -> dict[str, Any]:
    return {
        "system": system.name,
        "round": state.round,
        "active": state.active,
        "rules": {key: system.house_rule(state, key) for key in system.house_rules},
        "combatants": [combatant_json(system, state, who) for who in state.in_order()],
    }
