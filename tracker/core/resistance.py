"""Damage that is halved, doubled or ignored, after armor and saves."""

from copy import copy
from typing import Any

from tracker.core.commands import Args, Param, flag
from tracker.core.errors import Refusal, listing
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, Condition
from tracker.core.text import Span, say
from tracker.core.values import or_none, read_name

SCALES = ("half", "double", "none")
_DONE = {"half": "halved", "double": "doubled", "none": "ignored"}
_PLAIN: Args = {}


def read_types(text: str) -> str:
    """One type of damage, or several between commas, in lower case."""
    types = [word for word in map(str.strip, text.lower().split(",")) if word]
    if not types:
        raise Refusal("name a type of damage, such as fire")
    return read_name(",".join(types))


DAMAGE_TYPE = Param("type", "of damage, such as fire", or_none(read_types))
SCALING = (
    flag("half", "half of it, rounded down"),
    flag("double", "twice as much"),
    DAMAGE_TYPE,
)


def _resistances(who: Combatant, damage_type: str | None) -> list[Condition]:
    types = set(map(str.strip, (damage_type or "").casefold().split(",")))
    found = []
    for effect in who.conditions:
        only = str(effect.get("from") or "").casefold()
        if effect.get("takes") in SCALES and (not only or types & {*only.split(",")}):
            found.append(effect)
    return found


def _scale(amount: int, scales: set[Any]) -> int:
    """Two halves are one half, two doubles are one double, and the two cancel."""
    if "none" in scales:
        return 0
    if "double" in scales:
        amount *= 2
    return amount // 2 if "half" in scales else amount


def _causes(asked: list[str], effects: list[Condition]) -> list[str]:
    """Each scale is named once, since it counts once."""
    causes = []
    for scale in dict.fromkeys([*asked, *(str(each.get("takes")) for each in effects)]):
        names = [each.name for each in effects if each.get("takes") == scale]
        words = _DONE[scale]
        if names:
            words += f" by {listing(names)}"
        if len(names) + (scale in asked) > 1:
            words += " (only once)"
        causes.append(words)
    return causes


def scaled(scene: Scene[Any], who: str, amount: int, how: Args = _PLAIN) -> Rule[int]:
    """What `who` takes of `amount`. `how` may hold `type`, `half` and `double`."""
    victim = scene[who]
    if not amount or not (victim.conditions or how):
        return amount
    effects = _resistances(victim, how.get("type"))
    asked = [scale for scale in ("half", "double") if how.get(scale)]
    taken = _scale(amount, {*asked, *(effect.get("takes") for effect in effects)})
    if taken != amount:
        causes = _causes(asked, effects)
        yield lambda: say(
            "Damage to ",
            scene.name(who),
            f" is {' and '.join(causes)}",
            Span(f": {amount}→{taken}", gm=scene.is_secret(who)),
            ".",
            gm=any(effect.hidden for effect in effects),
            joins=True,
        )
    return taken


def deal(scene: Scene[Any], who: str, amount: int, how: Args = _PLAIN) -> Rule[None]:
    """Damage that armor does not stop: it is scaled, and then the game takes it off."""
    taken = yield from scaled(scene, who, amount, how)
    yield from scene.system.damage(scene, who, taken)


def scaling_attack(
    scene: Scene[Any], attacker: str, target: str, args: Args
) -> Rule[None]:
    """The attack of a game that knows nothing of `takes=`: its `damage` is scaled."""
    system = scene.system

    def damage(
        scene: Scene[Any], who: str, amount: int, *more: Any, **named: Any
    ) -> Rule[Any]:
        taken = yield from scaled(scene, who, amount)
        return (yield from system.damage(scene, who, taken, *more, **named))

    scaling = copy(system)
    scaling.damage = damage  # type: ignore[method-assign]
    return scaling.attack(scene, attacker, target, args)
