"""Riders: poison and the like, which a hit carries and a save resists."""

from tracker.core.asks import Roll
from tracker.core.dice import parse_dice
from tracker.core.effects import give_effect
from tracker.core.resistance import scaled
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.umerica import health
from tracker.rules.umerica.attacks.blow import Attempt
from tracker.rules.umerica.saves import make_save
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.time_units import ROUNDS_IN, in_words

RIDER_ANSWERS = {
    "save": "the save against a rider",
    "fail_dmg": "a rider's damage dice",
    "lasts": "the dice for how long a rider's effect lasts",
}


def _afflict(scene: Scene[UmericaSheet], attempt: Attempt, effect: str) -> Rule[None]:
    weapon = attempt.weapon
    target = attempt.target
    if not weapon.fail_rounds:
        yield from give_effect(scene, target, effect)
        return
    dice = parse_dice(weapon.fail_rounds)
    unit = weapon.fail_unit
    length = dice.modifier
    if dice.sides:
        what = f"the {unit} of {effect}"
        length += yield Roll(
            "lasts", attempt.attacker, dice, what, modifier=length, cosmetic=True
        )
    length = max(1, length)
    lasts = in_words(str(length), unit)
    if unit not in ROUNDS_IN:
        yield from give_effect(scene, target, effect)
        yield say(f"It lasts {lasts}: clear it then.", gm=True, joins=True)
        return
    yield from give_effect(scene, target, effect, rounds=length * ROUNDS_IN[unit])
    if unit != "rounds":
        yield say(f"That is {lasts}.", gm=True, joins=True)


def ride(
    scene: Scene[UmericaSheet], attempt: Attempt, *, burned_luck: bool
) -> Rule[None]:
    weapon = attempt.weapon
    attacker = attempt.attacker
    target = attempt.target
    if not weapon.save or weapon.dc is None or scene[target].beyond_reach:
        return
    has_luck = burned_luck or bool(scene.sheet(attacker).max_luck)
    save = yield from make_save(
        scene, target, weapon.save, weapon.dc, by_name=has_luck, forced_by=attacker
    )
    if save.passed:
        return
    if weapon.fail:
        yield from _afflict(scene, attempt, weapon.fail)
    if weapon.fail_damage:
        dice = parse_dice(weapon.fail_damage)
        amount = dice.modifier
        if dice.sides:
            what = "damage for the failed save"
            amount += yield Roll("fail_dmg", attacker, dice, what, modifier=amount)
        taken = yield from scaled(scene, target, max(0, amount), {"type": weapon.type})
        yield from health.damage(scene, target, taken, attacker)
