"""Conditions: giving them, timing them and ending them.

A timed condition is counted in the turns of one combatant, its anchor. By default the
anchor is whoever was up when it was given, so `rounds=1` ends as their next turn
starts. The bearer is the combatant who has the condition.
"""

from collections.abc import Callable
from typing import Any

from tracker.core.commands import Args
from tracker.core.errors import Refusal
from tracker.core.events import Edited
from tracker.core.limits import MAX_ITEMS
from tracker.core.scene import Rule, Scene
from tracker.core.state import Condition, State
from tracker.core.text import Span, plural, say


def _next_turn(state: State, anchor: str) -> int:
    """The round of the anchor's next turn."""
    if anchor in state.reached or not state.round:
        return state.round + 1
    return state.round


def rounds_left(state: State, condition: Condition) -> int | None:
    """How many more turns of the anchor start before it ends, or None if untimed."""
    if not condition.anchor:
        return None
    return max(0, condition.ends - _next_turn(state, condition.anchor) + 1)


def timed(state: State, name: str, anchor: str, rounds: int, at_end: bool) -> Condition:
    """A condition that ends on the anchor's `rounds`th turn from now."""
    ends = _next_turn(state, anchor) + rounds - 1
    return Condition(name=name, anchor=anchor, ends=ends, at_end=at_end)


def is_tended(state: State, bearer: str) -> bool:
    """Whether the bearer's `hurt` and `mend` are over for this round."""
    if bearer in state.tended or bearer in state.reached:
        return True
    who = state.combatants[bearer]
    if not who.group:
        return False
    return any(state.anyone(label).block == who.block for label in state.reached)


def acting_for(state: State, bearer: str, effect: Condition, rounds: int) -> Condition:
    """A copy of `effect` that acts `rounds` times, even if the order changes."""
    first = state.round
    if not state.round or is_tended(state, bearer):
        first += 1
    return effect.but(acts_until=first + rounds - 1)


def new_condition(scene: Scene[Any], bearer: str, args: Args) -> Condition:
    """The condition that `name`, `rounds`, `on`, `at` and `hidden` describe."""
    if (rounds := args.get("rounds")) is not None:
        anchor = scene[args.get("on") or scene.state.active or bearer].label
        at_end = args.get("at") == "end"
        condition = timed(scene.state, args["name"], anchor, rounds, at_end)
    elif "on" in args or "at" in args:
        raise Refusal("on= and at= say when a condition ends: give rounds= too")
    else:
        condition = Condition(name=args["name"])
    return condition.but(hidden=bool(args.get("hidden")))


def _replaces(new: Condition, old: Condition) -> bool:
    # A player must not be able to replace a hidden condition by guessing its name.
    if new.by_player and old.hidden:
        return False
    return new.name.casefold() == old.name.casefold()


def put_condition(
    scene: Scene[Any], bearer: str, condition: Condition, *remarks: Span
) -> Rule[None]:
    """Gives a condition, replacing any of the same name, and says so in the log."""
    others = [old for old in scene[bearer].conditions if not _replaces(condition, old)]
    if len(others) >= MAX_ITEMS:
        raise Refusal(f"a combatant is limited to {MAX_ITEMS} conditions")
    yield Edited(who=bearer, fields={"conditions": (*others, condition)})
    rounds = rounds_left(scene.state, condition)
    yield lambda: say(
        scene.name(bearer),
        ": ",
        Span(condition.name, "condition"),
        *remarks,
        f" for {plural(rounds, 'round')}." if rounds else ".",
        " The players do not see it." if condition.hidden else "",
        gm=condition.hidden,
        joins=True,
    )


def apply_condition(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        yield from put_condition(scene, label, new_condition(scene, label, args))


def _is_adjective(scene: Scene[Any], name: str) -> bool:
    """Whether "no longer NAME" reads well, as with `dazed` and `prone` but not `bless`.

    Players read the sentence, so the answer must not depend on a secret.
    """
    word = name.casefold()
    return word.endswith("ed") or word in scene.system.usual_conditions


def end_conditions(
    scene: Scene[Any], bearer: str, ends: Callable[[Condition], bool]
) -> Rule[None]:
    """Ends each of the bearer's conditions for which `ends` is true, and says so."""
    conditions = scene[bearer].conditions
    ended = [condition for condition in conditions if ends(condition)]
    if not ended:
        return
    kept = tuple(condition for condition in conditions if not ends(condition))
    yield Edited(who=bearer, fields={"conditions": kept})
    for condition in ended:
        name = Span(condition.name, "condition")
        words = (scene.name(bearer), ": ", name, " ends.")
        if _is_adjective(scene, condition.name):
            words = (scene.name(bearer), " is no longer ", name, ".")
        yield say(*words, gm=condition.hidden, joins=True)


def conditions_of(state: State, args: Args) -> list[str]:
    """`Options` that list the conditions of the command's `targets`."""
    held = {
        condition.name.casefold(): condition.name
        for label in args["targets"]
        for condition in state.combatants[label].conditions
    }
    return list(held.values())


def clear_condition(scene: Scene[Any], args: Args) -> Rule[None]:
    name = args["name"].casefold()
    before = scene.state
    for label in args["targets"]:
        yield from end_conditions(
            scene, label, lambda condition: condition.name.casefold() == name
        )
    if scene.state is before:
        raise Refusal(f"nobody named is {args['name']}")


def due_anchors(state: State, by_round: int) -> set[str]:
    """The combatants on whose turn a condition may end, up to `by_round`.

    Passing the turn asks once a round, to avoid searching everyone at each step.
    """
    anchors = set()
    for label, who in state.combatants.items():
        for condition in who.conditions:
            if condition.anchor and condition.ends <= by_round:
                anchors.add(condition.anchor)
                if condition.acts_until >= by_round:
                    anchors.add(label)  # see `_wait_for_bearer`
    return anchors


def is_due(
    state: State, condition: Condition, anchor: str | None, *, turn_ended: bool
) -> bool:
    """Whether a condition ends at this moment of `anchor`'s turn. None is anyone's."""
    if not condition.anchor or anchor not in (None, condition.anchor):
        return False
    return condition.ends <= state.round and (turn_ended or not condition.at_end)


def _wait_for_bearer(
    scene: Scene[Any], bearer: str, due: Callable[[Condition], bool]
) -> Rule[None]:
    """Keeps an effect that is due, but has yet to hurt or mend for the last time.

    The effect is anchored on its bearer, so that it ends once it has acted.
    """
    state = scene.state
    who = scene[bearer]
    owed = [
        effect
        for effect in who.conditions
        if effect.acts_until >= state.round and due(effect)
    ]
    if not owed or who.status != "ok" or is_tended(state, bearer):
        return
    conditions = tuple(
        effect.but(anchor=bearer, at_end=False) if effect in owed else effect
        for effect in who.conditions
    )
    yield Edited(who=bearer, fields={"conditions": conditions})


def expire(scene: Scene[Any], anchor: str | None, *, turn_ended: bool) -> Rule[None]:
    """Ends every condition that `is_due`."""
    state = scene.state

    def due(condition: Condition) -> bool:
        return is_due(state, condition, anchor, turn_ended=turn_ended)

    for label, who in state.combatants.items():
        if who.conditions and any(map(due, who.conditions)):
            yield from _wait_for_bearer(scene, label, due)
            yield from end_conditions(scene, label, due)
