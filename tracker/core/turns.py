"""Whose turn it is. A turn belongs to a combatant, never to a place in the list."""

from collections.abc import Collection
from typing import Any

from tracker.core.asks import Recall
from tracker.core.commands import Args
from tracker.core.conditions import expire
from tracker.core.errors import Refusal
from tracker.core.events import Delayed, Fact, Reached, RoundBegan
from tracker.core.order import roll_initiative, seat, seat_beside
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say

TURN = "turn"


def waiting(state: State) -> list[str]:
    """Those whose place has not come this round, the removed included."""
    reached = set(state.reached)
    return [label for label in state.order if label not in reached]


def _stands(state: State, label: str) -> bool:
    return label in state.combatants and state.combatants[label].status == "ok"


def up_next(state: State) -> str | None:
    """Who is likely to act after the active combatant."""
    this_round = (label for label in waiting(state) if label not in state.early)
    return next((label for labels in (this_round, state.order) for label in labels if _stands(state, label)), None)


def _can_take_turn(scene: Scene[Any], label: str) -> Rule[bool]:
    if not _stands(scene.state, label) or label in scene.state.early:
        return False
    if reason := (yield from scene.system.loses_turn(scene, label)):
        yield say(scene.name(label), f" is passed over: {reason}.", joins=True)
    return not reason


def _pass_over(scene: Scene[Any], label: str) -> Rule[None]:
    yield Reached(who=label)
    yield from expire(scene, label, turn_ended=True)


def _new_round(scene: Scene[Any]) -> Rule[None]:
    if scene.state.round:
        yield from expire(scene, None, turn_ended=True)
        yield from scene.system.round_ends(scene)
    yield RoundBegan(round=scene.state.round + 1)
    yield say(Span(f"Round {scene.state.round}.", "round"))
    yield from scene.system.round_begins(scene)


def _find_turn(scene: Scene[Any], skipping: Collection[str]) -> Rule[tuple[str, list[str]]]:
    """Who is up, and who was passed over in that round on the way."""
    while True:
        passed: list[str] = []
        for label in waiting(scene.state):
            if label not in skipping and (yield from _can_take_turn(scene, label)):
                return label, passed
            passed.append(label)
            yield from _pass_over(scene, label)
        skipping = ()
        yield from _new_round(scene)


def _retrace_turn(scene: Scene[Any], route: str, skipping: Collection[str]) -> Rule[str]:
    """Goes where this turn change went before a correction, whoever that passes over."""
    round_text, goal, *passed = route.split()
    goal_round = int(round_text)
    name = scene[goal].short_name
    if goal_round < scene.state.round or (goal_round == scene.state.round and goal in scene.state.reached):
        raise Refusal(f"{name} has already had that turn")
    if goal_round > scene.state.round + 1_000:
        raise Refusal(f"round {goal_round} is too far off")
    while True:
        arrived = scene.state.round == goal_round
        labels = waiting(scene.state)
        if arrived:
            above = labels[: labels.index(goal)]
            labels = [x for x in labels if x in passed or (x in above and not _stands(scene.state, x))]
        for label in labels:
            if label not in skipping and (yield from _can_take_turn(scene, label)):
                yield Fact(kind="missed turn", who=label)
                yield say(scene.name(label), " misses a turn.", joins=True)
            yield from _pass_over(scene, label)
        if arrived:
            return goal
        skipping = ()
        yield from _new_round(scene)


def pass_turn(scene: Scene[Any], skipping: Collection[str] = ()) -> Rule[None]:
    route = yield Recall(TURN)
    if route is None and not any(combatant.status == "ok" for combatant in scene.state.combatants.values()):
        raise Refusal("nobody can act: add or heal someone")
    if scene.state.active:
        yield from expire(scene, scene.state.active, turn_ended=True)
    if route is None:
        label, passed = yield from _find_turn(scene, skipping)
        route = " ".join([str(scene.state.round), label, *passed])
    else:
        label = yield from _retrace_turn(scene, route, skipping)
    yield Recall(TURN, route)
    yield Reached(who=label, acts=True)
    yield from expire(scene, label, turn_ended=False)
    yield lambda: say(scene.name(label), " is up.", joins=True)


def start(scene: Scene[Any], args: Args) -> Rule[None]:
    if scene.state.round:
        raise Refusal("the fight has already started: next passes the turn")
    if not scene.state.combatants:
        raise Refusal("nobody is in the fight yet: add someone first")
    unranked = [combatant.label for combatant in scene.state.in_order() if combatant.initiative is None]
    yield from roll_initiative(scene, unranked, join=True)
    yield from seat(scene, unranked)
    yield from _new_round(scene)
    yield from pass_turn(scene)


def next_turn(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.round:
        raise Refusal("the fight has not started: start rolls initiative")
    skipping: list[str] = []
    if args.get("group") and state.active:
        block = scene[state.active].block
        skipping = [combatant.label for combatant in state.in_order() if combatant.block == block]
    yield from pass_turn(scene, skipping)


def delay(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.active:
        raise Refusal("it is nobody's turn: start the fight first")
    later = [label for label in waiting(state) if _stands(state, label) and label not in state.early]
    if not later:
        raise Refusal("everyone else has had a turn this round: there is nobody to wait for")
    after = args.get("after") or later[0]
    if after not in later:
        raise Refusal(f"{scene[after].short_name} has no turn left this round: delay until after someone who has")
    yield Delayed(who=state.active)
    yield from seat_beside(scene, [state.active], after, after=True)
    yield say(scene.name(state.active), " delays until after ", scene.name(after), ".")
    yield from pass_turn(scene)


def move(scene: Scene[Any], args: Args) -> Rule[None]:
    labels, other = args["targets"], args["other"]
    if other in labels:
        raise Refusal("nobody can be moved next to themselves: name someone else")
    if scene[other].initiative is None:
        raise Refusal(f"{scene[other].short_name} has no initiative yet: start the fight, or set init=")
    yield from seat_beside(scene, labels, other, after=args["where"] == "after")
    verb = "moves" if len(labels) == 1 else "move"
    yield say(*scene.names(labels), f" {verb} {args['where']} ", scene.name(other), ".")
