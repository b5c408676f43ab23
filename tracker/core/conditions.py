"""Conditions, and when they end."""

from collections.abc import Callable
from typing import Any

from tracker.core.commands import Args
from tracker.core.errors import MAX_ITEMS, Refusal
from tracker.core.events import Edited
from tracker.core.scene import Rule, Scene
from tracker.core.state import Condition, State
from tracker.core.text import Span, plural, say


def _next_turn(state: State, anchor: str) -> int:
    """The round of the anchor's next turn."""
    return (
        state.round + 1 if anchor in state.reached or not state.round else state.round
    )


def rounds_left(state: State, condition: Condition) -> int | None:
    """Turns of the anchor still to start before it ends, the last one included."""
    return (
        max(0, condition.ends - _next_turn(state, condition.anchor) + 1)
        if condition.anchor
        else None
    )


def timed(state: State, name: str, anchor: str, rounds: int, at_end: bool) -> Condition:
    return Condition(
        name=name,
        anchor=anchor,
        ends=_next_turn(state, anchor) + rounds - 1,
        at_end=at_end,
    )


def apply_condition(scene: Scene[Any], args: Args) -> Rule[None]:
    name, rounds = args["name"], args.get("rounds")
    if rounds is None and ("on" in args or "at" in args):
        raise Refusal("on= and at= say when a condition ends: give rounds= too")
    for label in args["targets"]:
        condition = Condition(name=name)
        if rounds is not None:
            anchor = scene[args.get("on") or scene.state.active or label].label
            condition = timed(
                scene.state, name, anchor, rounds, args.get("at") == "end"
            )
        others = [
            old
            for old in scene[label].conditions
            if old.name.casefold() != name.casefold()
        ]
        if len(others) >= MAX_ITEMS:
            raise Refusal(f"a combatant is limited to {MAX_ITEMS} conditions")
        yield Edited(who=label, fields={"conditions": (*others, condition)})
        lasting = f" for {plural(rounds, 'round')}" if rounds else ""
        yield say(
            scene.name(label), ": ", Span(name, "condition"), f"{lasting}.", joins=True
        )


def _end(
    scene: Scene[Any], label: str, ends: Callable[[Condition], bool]
) -> Rule[None]:
    conditions = scene[label].conditions
    if ended := [condition for condition in conditions if ends(condition)]:
        yield Edited(
            who=label,
            fields={"conditions": tuple(c for c in conditions if c not in ended)},
        )
    for condition in ended:
        yield say(
            scene.name(label),
            " is no longer ",
            Span(condition.name, "condition"),
            ".",
            joins=True,
        )


def conditions_of(state: State, args: Args) -> list[str]:
    held = {
        c.name.casefold(): c.name
        for label in args["targets"]
        for c in state.combatants[label].conditions
    }
    return list(held.values())


def clear_condition(scene: Scene[Any], args: Args) -> Rule[None]:
    name, before = args["name"].casefold(), scene.state
    for label in args["targets"]:
        yield from _end(
            scene, label, lambda condition: condition.name.casefold() == name
        )
    if scene.state is before:
        raise Refusal(f"nobody named is {args['name']}")


def due_anchors(state: State, by_round: int) -> set[str]:
    """Whose places are worth a look, so that passing over a crowd does not search it once for each member."""
    return {
        c.anchor
        for who in state.combatants.values()
        for c in who.conditions
        if c.anchor and c.ends <= by_round
    }


def expire(scene: Scene[Any], anchor: str | None, *, turn_ended: bool) -> Rule[None]:
    """Ends what was waiting for this moment of the anchor's turn. With no anchor, whatever is overdue."""
    now = scene.state.round

    def due(condition: Condition) -> bool:
        anchored = condition.anchor == anchor or (
            anchor is None and bool(condition.anchor)
        )
        return (
            anchored and condition.ends <= now and (turn_ended or not condition.at_end)
        )

    for label in [
        label
        for label, combatant in scene.state.combatants.items()
        if combatant.conditions
    ]:
        yield from _end(scene, label, due)
