"""Part of the d20 kit: initiative as one die plus a bonus."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.core.asks import Roll
from tracker.core.commands import number
from tracker.core.dice import die
from tracker.core.scene import Rule, S, Scene
from tracker.core.text import Span, say, summed

INIT_MOD = number(
    "init_mod", "added to initiative", label="Initiative bonus", first=True
)


class Quickness(NamedTuple):
    """What one combatant rolls: `Quickness(2, 20)` is d20+2."""

    bonus: int
    sides: int


def roll_initiative(
    scene: Scene[S],
    labels: list[str],
    quickness_of: Callable[[S], Quickness],
    *,
    any_total: bool = False,
) -> Rule[int]:
    """A whole `RuleSystem.initiative`. A group rolls once, as its quickest member."""
    best = max(labels, key=lambda label: quickness_of(scene.sheet(label)))
    leader = scene[best]
    bonus, sides = quickness_of(scene.sheet(best))
    if len(labels) > 1:
        band = named = leader.group
        if scene.system.initiative_by_side(scene.state):
            # The name of any other side is the GM's secret.
            band, named = f"the {leader.ink}", f"The {leader.ink}"
        what = f"initiative for {band}"
        roller = Span(named, leader.ink, best)
    else:
        what = "initiative"
        roller = scene.name(best)
    face: int = yield Roll(
        "init",
        best,
        die(sides),
        what,
        modifier=bonus,
        shared_with=tuple(labels),
        any_total=any_total,
    )
    result = f": initiative {summed(face, bonus)}."
    yield say(roller, result, gm=scene.is_secret(best), joins=True)
    return face + bonus
