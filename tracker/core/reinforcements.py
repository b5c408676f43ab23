"""Reinforcements: combatants who stay off the board until the round in `arrives`.

They wait in `State.coming`, where no rule looks. A command whose spec `edits` sees them
through `Scene.with_reinforcements`.
"""

from typing import Any

from tracker.core.arrivals import announce, announce_coming, place_newcomers
from tracker.core.errors import Refusal
from tracker.core.events import Edited
from tracker.core.order import blocks, roll_initiative
from tracker.core.scene import Rule, Scene


def _bring(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    """Puts reinforcements on the board, as `add` puts newcomers."""
    for label in labels:
        yield Edited(who=label, fields={"arrives": None})
    batches = blocks(scene.state, labels)
    yield from announce(scene, batches)
    for batch in batches:
        first = scene[batch[0]]
        if scene.state.round and first.initiative is None:
            yield from roll_initiative(scene, batch, join=first.group != first.copy_of)
    yield from place_newcomers(scene, labels)


def arrive_on_time(scene: Scene[Any]) -> Rule[None]:
    """Brings in everyone whose round has begun."""
    state = scene.state
    waiting = state.reinforcements()
    if due := [who.label for who in waiting if who.is_there_in(state.round)]:
        yield from _bring(scene, due)


def reschedule(scene: Scene[Any], labels: list[str], round: int | None) -> Rule[None]:
    """Carries out `set arrives=`. None, or a round that has begun, means at once."""
    state = scene.state
    if round is None or round <= state.round:
        coming = [label for label in labels if label in state.coming]
        if not coming:
            raise Refusal("everyone named is in the fight already")
        yield from _bring(scene, coming)
        return
    if state.active in labels:
        name = scene[state.active].short_name
        raise Refusal(f"it is {name}'s turn: pass it on before you set arrives=")
    for label in labels:
        yield Edited(who=label, fields={"arrives": round})
    yield from announce_coming(scene, labels)
