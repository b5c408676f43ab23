"""Damage that is halved, doubled or ignored, after armor and saves.

The scaling comes from the command (`damage Orc 9 half`) or from an effect on the target
(`takes=half from=fire`). Most rules need only `deal`.
"""

import re
from collections.abc import Collection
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
DAMAGE_KEYS = ("amount", "damage", "hurt")
_WITH_TYPE = re.compile(r"(.*[0-9%])\s+([^\W\d_]{3,})(?:\s+damage)?")


def with_type_apart(given: Args, keys: Collection[str]) -> dict[str, Any]:
    """Reads `damage="1d8+3 slashing"` as `damage=1d8+3 type=slashing`.

    `keys` are all the keys that the command or the TOML section takes. A word among
    them, such as `half`, is not read as a type.
    """
    if DAMAGE_TYPE.name in keys and not given.get(DAMAGE_TYPE.name):
        for key in DAMAGE_KEYS:
            both = _WITH_TYPE.fullmatch(str(given.get(key, "")).strip().lower())
            if both and both[2] not in keys:
                return {**given, key: both[1], DAMAGE_TYPE.name: both[2]}
    return dict(given)


def _resistances(who: Combatant, damage_type: str) -> list[Condition]:
    """The effects on `who` that scale damage of one type."""
    found = []
    for effect in who.conditions:
        only = str(effect.get("from") or "").casefold()
        if effect.get("takes") in SCALES and (
            not only or damage_type in only.split(",")
        ):
            found.append(effect)
    return found


def _scales(effects: list[Condition]) -> set[Any]:
    """The scales that apply. Two resistances count as one, and an immunity wins."""
    scales = {effect.get("takes") for effect in effects}
    return {"none"} if "none" in scales else scales


def _effects_on(scene: Scene[Any], who: str, types: str | None) -> list[Condition]:
    """The effects that scale this damage.

    One roll of `slashing,fire` is refused if `who` takes the two types differently,
    since nothing says how much of the roll is fire.
    """
    names = [name.strip() for name in (types or "").casefold().split(",")]
    first, *others = (_resistances(scene[who], name) for name in names)
    if all(_scales(effects) == _scales(first) for effects in others):
        return first
    if scene.player:
        raise Refusal("this damage has several types: ask the GM to deal it")
    raise Refusal(
        f"{scene[who].short_name} takes {' and '.join(names)} differently, and one "
        "roll cannot be split: give it one type, and deal the rest with "
        f"damage {who} N type={names[-1]}"
    )


def _steps(how: Args, effects: list[Condition]) -> list[tuple[str, str]]:
    """Each scale to apply, in order, with its words for the log.

    The command's `half` and `double` come first, then a resistance, then a
    vulnerability: 23, resisted and vulnerable, is 11 and then 22.
    """
    steps = [(scale, _DONE[scale]) for scale in ("half", "double") if how.get(scale)]
    for scale in filter(_scales(effects).__contains__, SCALES):
        names = [each.name for each in effects if each.get("takes") == scale]
        once = " (only once)" if len(names) > 1 else ""
        steps.append((scale, f"{_DONE[scale]} by {listing(names)}{once}"))
    return steps


def _after(steps: list[tuple[str, str]], amount: int) -> int:
    for scale, _ in steps:
        amount = {"half": amount // 2, "double": amount * 2, "none": 0}[scale]
    return amount


def scaled_in_secret(scene: Scene[Any], who: str, amount: int, how: Args) -> int | None:
    """What `scaled` will return if a hidden effect takes part, and otherwise None.

    Players are not told of such scaling. So a rule that reports damage before scaling
    it must show them this number.
    """
    if not amount or not any(held.hidden for held in scene[who].conditions):
        return None
    effects = _effects_on(scene, who, how.get("type"))
    if not any(effect.hidden for effect in effects):
        return None
    return _after(_steps(how, effects), amount)


def scaled(scene: Scene[Any], who: str, amount: int, how: Args = _PLAIN) -> Rule[int]:
    """Returns what `who` takes of `amount`, and logs why if that differs.

    `how` may hold `type`, `half` and `double`.
    """
    if not amount or not (scene[who].conditions or how):
        return amount
    effects = _effects_on(scene, who, how.get("type"))
    steps = _steps(how, effects)
    taken = _after(steps, amount)
    if taken != amount:
        yield lambda: say(
            "Damage to ",
            scene.name(who),
            f" is {', then '.join(words for _, words in steps)}",
            Span(f": {amount}→{taken}", gm=scene.is_secret(who)),
            ".",
            gm=any(effect.hidden for effect in effects),
            joins=True,
        )
    return taken


def deal(scene: Scene[Any], who: str, amount: int, how: Args = _PLAIN) -> Rule[None]:
    """Scales damage and has the game take it off. Armor does not stop it."""
    taken = yield from scaled(scene, who, amount, how)
    yield from scene.system.damage(scene, who, taken)


def scaling_attack(
    scene: Scene[Any], attacker: str, target: str, args: Args
) -> Rule[None]:
    """Runs the game's `attack` with every call of `self.damage` scaled by `takes=`.

    This serves a game that does not set `scales_damage`.
    """
    system = scene.system

    def damage(
        scene: Scene[Any], who: str, amount: int, *more: Any, **named: Any
    ) -> Rule[Any]:
        taken = yield from scaled(scene, who, amount)
        return (yield from system.damage(scene, who, taken, *more, **named))

    scaling = copy(system)
    scaling.damage = damage  # type: ignore[method-assign]
    return scaling.attack(scene, attacker, target, args)
