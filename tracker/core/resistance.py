"""Damage that is halved, doubled or ignored, after armor and saves.

The scaling comes from the command (`damage Orc 9 half`), from an effect on the target
(`takes=half from=fire`) or from the sheet's `scales_of`. Most rules need only `deal`.
"""

import re
from collections.abc import Collection
from copy import copy
from typing import Any, NamedTuple

from tracker.core.commands import Args, Param, flag
from tracker.core.errors import Refusal, listing
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY
from tracker.core.text import Sentence, Span, say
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


DAMAGE_TYPE = Param("type", "the damage type, such as fire", or_none(read_types))
SCALING = (
    flag("half", "half the damage, rounded down"),
    flag("double", "twice the damage"),
    DAMAGE_TYPE,
)
DAMAGE_KEYS = ("amount", "damage", "hurt")
_WITH_TYPE = re.compile(r"(.*[0-9%])\s+([^\W\d_]{3,})(?:\s+damage)?")


def with_type_apart(given: Args, keys: Collection[str]) -> dict[str, Any]:
    """Reads `damage="1d8+3 slashing"` as `damage=1d8+3 type=slashing`.

    `keys` are all the keys that the command or the TOML section takes. A word among
    them, such as `half`, is not read as a type. Likewise `plus=` fills `plus_type=`.
    """
    apart = dict(given)
    for key, value in given.items():
        type_key = DAMAGE_TYPE.name if key in DAMAGE_KEYS else f"{key}_type"
        if type_key in keys and not apart.get(type_key):
            both = _WITH_TYPE.fullmatch(str(value).strip().lower())
            if both and both[2] not in keys:
                apart |= {key: both[1], type_key: both[2]}
    return apart


class _Scaling(NamedTuple):
    """One reason to scale damage: an effect, or a resistance on the sheet."""

    scale: str  # one of `SCALES`
    name: str
    hidden: bool


def _of_one_type(
    scene: Scene[Any], who: str, damage_type: str, how: Args
) -> list[_Scaling]:
    target = scene[who]
    on_sheet = target.sheet.scales_of(damage_type, magic=bool(how.get("magic")))
    found = [_Scaling(scale, name, target.side != PARTY) for scale, name in on_sheet]
    for effect in target.conditions:
        only = str(effect.get("from") or "").casefold()
        takes = str(effect.get("takes"))
        if takes in SCALES and (not only or damage_type in only.split(",")):
            found.append(_Scaling(takes, effect.name, effect.hidden))
    return found


def _scalings(scene: Scene[Any], who: str, how: Args) -> list[_Scaling]:
    """What scales this damage.

    One roll of `slashing,fire` is wholly of both types, so it counts as the one that
    hurts `who` most. Which that is may be a foe's secret, so players hear no reason.
    """
    types = (how.get("type") or "").casefold().split(",")
    each = [_of_one_type(scene, who, name.strip(), how) for name in types]
    if len(each) == 1:
        return each[0]
    worst = max(each, key=lambda found: _after(_steps(_PLAIN, found), 2))
    is_foe = scene[who].side != PARTY
    return [found._replace(hidden=found.hidden or is_foe) for found in worst]


def _steps(how: Args, scalings: list[_Scaling]) -> list[tuple[str, str]]:
    """Each scale to apply, in order, with its words for the log.

    The command's `half` and `double` come first, then a resistance, then a
    vulnerability: 23, resisted and vulnerable, is 11 and then 22. Two resistances count
    as one, and an immunity wins.
    """
    steps = [(scale, _DONE[scale]) for scale in ("half", "double") if how.get(scale)]
    is_immune = any(each.scale == "none" for each in scalings)
    for scale in ("none",) if is_immune else SCALES:
        if names := [each.name for each in scalings if each.scale == scale]:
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
    scalings = _scalings(scene, who, how)
    if not any(each.hidden for each in scalings):
        return None
    return _after(_steps(how, scalings), amount)


def _tell(
    scene: Scene[Any],
    who: str,
    lead: str,
    steps: list[tuple[str, str]],
    sums: Span,
    verb: str = "is",
) -> Sentence:
    done = ", then ".join(words for _, words in steps)
    return say(f"{lead} to ", scene.name(who), f" {verb} {done}", sums, ".", joins=True)


def scaled(
    scene: Scene[Any], who: str, amount: int, how: Args = _PLAIN, lead: str = "Damage"
) -> Rule[int]:
    """Returns what `who` takes of `amount`, and logs why if that differs.

    `how` may hold `type`, `magic`, `half` and `double`. `lead` opens the sentence.
    """
    if not amount or not (scene[who].conditions or how):
        return amount
    scalings = _scalings(scene, who, how)
    if not (scalings or how.get("half") or how.get("double")):
        return amount
    steps = _steps(how, scalings)
    taken = _after(steps, amount)
    # Players hear the same of a foe, whatever else scales the damage in secret.
    seen = _steps(how, [each for each in scalings if not each.hidden])
    sums = Span(f": {amount}→{taken}", gm=scene.is_secret(who))
    is_told = _after(seen, amount) != amount
    if is_told:
        yield lambda: _tell(scene, who, lead, seen, sums if seen == steps else Span(""))
    if seen != steps:
        rest = [step for step in steps if not (is_told and step in seen)]
        verb = "is also" if is_told else "is"
        yield lambda: _tell(scene, who, lead, rest, sums, verb)._replace(gm=True)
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
