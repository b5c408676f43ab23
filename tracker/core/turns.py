"""The commands that start a fight, pass the turn and change the order."""

from typing import Any

from tracker.core.commands import Args
from tracker.core.decisions import given_by_player
from tracker.core.errors import Refusal
from tracker.core.events import Delayed, Tended
from tracker.core.order import roll_initiative, seat, seat_beside
from tracker.core.passing import (
    TURN,
    Route,
    anyone_stands,
    new_round,
    pass_turn,
    stands,
    up_next,
    waiting,
    yet_to_act,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import say
from tracker.core.upkeep import skipped_by

__all__ = [
    "TURN",
    "Route",
    "anyone_stands",
    "delay",
    "move",
    "next_turn",
    "pass_turn",
    "start",
    "up_next",
    "waiting",
]


def start(scene: Scene[Any], args: Args) -> Rule[None]:
    if scene.state.round:
        raise Refusal("the fight has already started: next passes the turn")
    if not scene.state.combatants:
        raise Refusal("nobody is in the fight yet: add someone first")
    unranked = [who.label for who in scene.state.fighters() if who.initiative is None]
    yield from roll_initiative(scene, unranked, join=True)
    yield from seat(scene, unranked)
    yield from new_round(scene)
    yield from pass_turn(scene)


def _block_of(state: State, label: str) -> list[str]:
    block = state.combatants[label].block
    return [who.label for who in state.in_order() if who.block == block]


def next_turn(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.round:
        raise Refusal("the fight has not started: start rolls initiative")
    skipping: set[str] = set()
    if args.get("group") and state.active:
        skipping = set(_block_of(state, state.active))
    return pass_turn(scene, skipping, only_as_before=True)


def delay(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.active:
        raise Refusal("it is nobody's turn: start the fight first")
    later = [label for label in yet_to_act(state) if stands(state, label)]
    if (yield from given_by_player(scene)):
        later = [label for label in later if not scene[label].hidden]
    if not later:
        raise Refusal(
            "everyone else has had a turn this round: there is nobody to wait for"
        )
    # Waiting for one who is passed over would bring the turn straight back.
    acting = [x for x in later if not skipped_by(state, scene[x].as_players_see())]
    acting = [label for label in acting if not scene[label].sheet.inability]
    after = args.get("after") or (acting or later)[0]
    if after not in later:
        raise Refusal(
            f"{scene[after].short_name} has no turn left this round: "
            "delay until after someone who has"
        )
    yield Tended(labels=tuple(_block_of(state, state.active)))
    yield Delayed(who=state.active)
    yield from seat_beside(scene, [state.active], after, after=True)
    yield say(scene.name(state.active), " delays until after ", scene.name(after), ".")
    yield from pass_turn(scene)


def move(scene: Scene[Any], args: Args) -> Rule[None]:
    labels = args["targets"]
    other = args["other"]
    if other in labels:
        raise Refusal("nobody can be moved next to themselves: name someone else")
    if scene[other].initiative is None:
        raise Refusal(
            f"{scene[other].short_name} has no initiative yet: "
            "start the fight, or set init="
        )
    yield from seat_beside(scene, labels, other, after=args["where"] == "after")
    verb = "moves" if len(labels) == 1 else "move"
    yield say(*scene.names(labels), f" {verb} {args['where']} ", scene.name(other), ".")
