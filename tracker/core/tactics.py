"""Part of the d20 kit: how a simulated combatant uses powers, and judges damage."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tracker.core.commands import Command
from tracker.core.dice import parse_dice
from tracker.core.items import find
from tracker.core.powers import Power, powers_of
from tracker.core.resistance import scaled
from tracker.core.scene import PickTarget, Scene
from tracker.core.sides import still_fights

POWERS_USED = "A power that is ready is used first, once a turn."
_MOST_EFFORT = 5_000  # dice that take longer to count are judged by their middle total
_PROBE = 1_024  # an amount that can be halved many times without rounding


@lru_cache(maxsize=512)
def mean_damage(dice: str | None, armor_die: int = 0, added: int = 0) -> float:
    """The mean of `dice` plus `added`, less one roll of `armor_die`, never below 0."""
    if dice is None:
        return 0
    parsed = parse_dice(dice)
    middle = (parsed.lowest + parsed.highest) // 2
    ways = parsed.ways() if parsed.effort < _MOST_EFFORT else {middle: 1}
    soaks = range(1, armor_die + 1) or [0]
    through = sum(
        count * max(0, shown + parsed.modifier + added - soak)
        for shown, count in ways.items()
        for soak in soaks
    )
    return through / (sum(ways.values()) * len(soaks))


def share_taken(scene: Scene[Any], who: str, damage_type: str | None) -> float:
    """How much of one type of damage `who` takes: 0.5 with a resistance."""
    rule = scaled(scene, who, _PROBE, {"type": damage_type})
    while True:
        try:
            next(rule)
        except StopIteration as end:
            return float(end.value / _PROBE)


def catch(pick_target: PickTarget, most: int, *spared: str) -> list[str]:
    """Up to `most` different enemies, leaving out those who are `spared`."""
    caught: list[str] = []
    while len(caught) < most and (target := pick_target(*spared, *caught)):
        caught.append(target)
    return caught


def _unharmed_by(scene: Scene[Any], power: Power) -> list[str]:
    """The labels of all who are immune to a power and already under its effect."""
    return [
        who.label
        for who in filter(still_fights, scene.state.combatants.values())
        if not (power.damage and share_taken(scene, who.label, power.type))
        and not (power.fail and not find(who.conditions, power.fail))
    ]


def use_powers(
    scene: Scene[Any], who: str, pick_target: PickTarget
) -> Iterator[Command]:
    """Uses each power that is ready, the most damaging first, while actions last."""
    ready = [power for power in powers_of(scene[who]) if power.ready]
    ready.sort(key=lambda power: -mean_damage(power.damage) * power.targets)
    for power in ready:
        if not scene.state.actions_left(who):
            return
        if targets := catch(pick_target, power.targets, *_unharmed_by(scene, power)):
            yield Command("use", {"who": who, "power": power.name, "targets": targets})
