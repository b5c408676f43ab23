"""Whose turn it is. A turn belongs to a combatant, never to a place in the list."""

from collections.abc import Collection
from itertools import filterfalse
from typing import Any, NamedTuple

from tracker.core.asks import Recall
from tracker.core.commands import Args
from tracker.core.conditions import due_anchors, expire
from tracker.core.errors import Refusal
from tracker.core.events import Delayed, Fact, Reached, RoundBegan
from tracker.core.order import roll_initiative, seat, seat_beside
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say

TURN = "turn"


def waiting(state: State) -> list[str]:
    """Those whose place has not come this round, the removed included."""
    return list(filterfalse(set(state.reached).__contains__, state.order))


def _stands(state: State, label: str) -> bool:
    return label in state.combatants and state.combatants[label].sheet.status == "ok"


def up_next(state: State) -> str | None:
    """Who is likely to act after the active combatant."""
    this_round = (label for label in waiting(state) if label not in state.early)
    return next(
        (
            label
            for labels in (this_round, state.order)
            for label in labels
            if _stands(state, label)
        ),
        None,
    )


def _can_take_turn(scene: Scene[Any], label: str) -> Rule[bool]:
    if not _stands(scene.state, label) or label in scene.state.early:
        return False
    if reason := (yield from scene.system.loses_turn(scene, label)):
        yield say(scene.name(label), f" is passed over: {reason}.", joins=True)
    return not reason


def _pass_over(scene: Scene[Any], label: str, anchors: Collection[str]) -> Rule[None]:
    yield Reached(who=label)
    if label in anchors:
        yield from expire(scene, label, turn_ended=True)


def _new_round(scene: Scene[Any]) -> Rule[None]:
    if scene.state.round:
        yield from expire(scene, None, turn_ended=True)
        yield from scene.system.round_ends(scene)
    yield RoundBegan(round=scene.state.round + 1)
    yield say(Span(f"Round {scene.state.round}.", "round"))
    yield from scene.system.round_begins(scene)


class Route(NamedTuple):
    """Where a turn change went, and whom it passed over in that round."""

    round: int
    goal: str
    passed: list[str]

    def __str__(self) -> str:
        return " ".join([str(self.round), self.goal, *self.passed])

    def obstacle(self, state: State) -> str:
        if self.goal not in state.combatants:
            return f"{self.goal} is not in the fight"
        if self.round < state.round or (
            self.round == state.round and self.goal in state.reached
        ):
            return f"{state.combatants[self.goal].short_name} has already had that turn"
        return (
            f"round {self.round} is too far off"
            if self.round > state.round + 1_000
            else ""
        )


def _find_turn(
    scene: Scene[Any], skipping: Collection[str], anchors: Collection[str]
) -> Rule[Route]:
    while True:
        passed: list[str] = []
        for label in waiting(scene.state):
            if label not in skipping and (yield from _can_take_turn(scene, label)):
                return Route(scene.state.round, label, passed)
            passed.append(label)
            yield from _pass_over(scene, label, anchors)
        skipping = ()
        yield from _new_round(scene)


def _retrace_turn(
    scene: Scene[Any], route: Route, skipping: Collection[str], anchors: Collection[str]
) -> Rule[Route]:
    """Goes where this turn change went before a correction, whoever that passes over."""
    while True:
        arrived = scene.state.round == route.round
        labels = waiting(scene.state)
        if arrived:
            above = labels[: labels.index(route.goal)]
            labels = [
                x
                for x in labels
                if x in route.passed or (x in above and not _stands(scene.state, x))
            ]
        for label in labels:
            if label not in skipping and (yield from _can_take_turn(scene, label)):
                yield Fact(kind="missed turn", who=label)
                yield say(scene.name(label), " misses a turn.", joins=True)
            yield from _pass_over(scene, label, anchors)
        if arrived:
            return route
        skipping = ()
        yield from _new_round(scene)


def anyone_stands(state: State) -> bool:
    return any(combatant.status == "ok" for combatant in state.combatants.values())


def pass_turn(
    scene: Scene[Any], skipping: Collection[str] = (), *, only_as_before: bool = False
) -> Rule[None]:
    """After a correction the turn goes where it went. If it cannot, it is found afresh unless `only_as_before`."""
    route = None
    if recalled := (yield Recall(TURN)):
        number, goal, *passed = recalled.split()
        route = Route(int(number), goal, passed)
        if obstacle := route.obstacle(scene.state):
            if only_as_before:
                raise Refusal(obstacle)
            route = None
    if route is None and not anyone_stands(scene.state):
        raise Refusal("nobody can act: add or heal someone")
    # A turn is found by the round after next at the latest, since everyone may lose one.
    anchors = due_anchors(scene.state, route.round if route else scene.state.round + 2)
    if scene.state.active in anchors:
        yield from expire(scene, scene.state.active, turn_ended=True)
    route = yield from (
        _retrace_turn(scene, route, skipping, anchors)
        if route
        else _find_turn(scene, skipping, anchors)
    )
    label = route.goal
    yield Recall(TURN, str(route))
    yield Reached(who=label, acts=True)
    if label in anchors:
        yield from expire(scene, label, turn_ended=False)
    yield lambda: say(scene.name(label), " is up.", joins=True)


def start(scene: Scene[Any], args: Args) -> Rule[None]:
    if scene.state.round:
        raise Refusal("the fight has already started: next passes the turn")
    if not scene.state.combatants:
        raise Refusal("nobody is in the fight yet: add someone first")
    unranked = [
        combatant.label
        for combatant in scene.state.in_order()
        if combatant.initiative is None
    ]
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
        skipping = [
            combatant.label
            for combatant in state.in_order()
            if combatant.block == block
        ]
    yield from pass_turn(scene, skipping, only_as_before=True)


def delay(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.active:
        raise Refusal("it is nobody's turn: start the fight first")
    later = [
        label
        for label in waiting(state)
        if _stands(state, label) and label not in state.early
    ]
    if not later:
        raise Refusal(
            "everyone else has had a turn this round: there is nobody to wait for"
        )
    after = args.get("after") or later[0]
    if after not in later:
        raise Refusal(
            f"{scene[after].short_name} has no turn left this round: delay until after someone who has"
        )
    yield Delayed(who=state.active)
    yield from seat_beside(scene, [state.active], after, after=True)
    yield say(scene.name(state.active), " delays until after ", scene.name(after), ".")
    yield from pass_turn(scene)


def move(scene: Scene[Any], args: Args) -> Rule[None]:
    labels, other = args["targets"], args["other"]
    if other in labels:
        raise Refusal("nobody can be moved next to themselves: name someone else")
    if scene[other].initiative is None:
        raise Refusal(
            f"{scene[other].short_name} has no initiative yet: start the fight, or set init="
        )
    yield from seat_beside(scene, labels, other, after=args["where"] == "after")
    verb = "moves" if len(labels) == 1 else "move"
    yield say(*scene.names(labels), f" {verb} {args['where']} ", scene.name(other), ".")
