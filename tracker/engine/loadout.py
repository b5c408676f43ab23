"""What a combatant's protection buys, in a game that has a `test_blow`."""

from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import MAX_NUMBER, Refusal
from tracker.core.events import Event
from tracker.core.scene import Scene
from tracker.engine.driver import play_unasked
from tracker.engine.outcomes import Counting, outcomes_of

_MOST_LOSSES = 200


class Loadout(NamedTuple):
    soak: float  # the mean, of an ordinary hit
    what: str  # the game's name for what wears down
    hits: float | None  # expected until it first does; None if it never will


def loadout_of(scene: Scene[Any], who: str) -> Loadout | None:
    hardest = scene.system.test_blow(who, MAX_NUMBER)
    harmless = scene.system.test_blow(who, 0)
    if hardest is None or harmless is None:
        return None
    try:
        soak = outcomes_of(scene, hardest, Counting(("soak",), who)).mean("soak")
    except Refusal:
        return None
    what, _ = scene.system.protection(scene.state, scene.sheet(who))
    return Loadout(soak=soak, what=what, hits=_hits_until_worn(scene, who, harmless))


def _hits_until_worn(scene: Scene[Any], who: str, blow: Command) -> float | None:
    """Each loss takes 1/p hits on average, and the default choice says what is left."""
    losses = Counting(("armor",), who)
    whole = scene.system.protection(scene.state, scene.sheet(who))
    hits = 0.0
    for _ in range(_MOST_LOSSES):
        chance = outcomes_of(scene, blow, losses).chance("armor")
        if not chance:
            break
        hits += 1 / chance
        scene = _after_a_loss(scene, blow, losses)
        if scene.system.protection(scene.state, scene.sheet(who)) != whole:
            return hits
    return None


def _after_a_loss(scene: Scene[Any], blow: Command, losses: Counting) -> Scene[Any]:
    uniform = Random(0).random
    while True:
        trial = replace(scene)
        events: list[Event] = []
        play_unasked(trial, blow, events, uniform)
        if any(losses.tally(events)):
            return trial
