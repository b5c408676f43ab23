"""Riders: poison and the like, which a hit carries and a save resists."""

from tracker.core.asks import Roll
from tracker.core.dice import parse_dice
from tracker.core.effects import give_effect
from tracker.core.resistance import scaled
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica import health
from tracker.rules.umerica.attacks.blow import Attempt
from tracker.rules.umerica.saves import make_save
from tracker.rules.umerica.sheet import UmericaSheet

RIDER_ANSWERS = {
    "save": "the save against a rider",
    "fail_dmg": "a rider's damage dice",
    "lasts": "the dice for the rounds of a rider's effect",
}


def _lasting(attempt: Attempt) -> Rule[dict[str, int]]:
    """The `rounds` of the rider's effect, if it has any: at least one."""
    if not attempt.weapon.fail_rounds:
        return {}
    dice = parse_dice(attempt.weapon.fail_rounds)
    rounds = dice.modifier
    if dice.sides:
        what = f"the rounds of {attempt.weapon.fail}"
        rounds += yield Roll(
            "lasts", attempt.attacker, dice, what, modifier=rounds, cosmetic=True
        )
    return {"rounds": max(1, rounds)}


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
        lasting = yield from _lasting(attempt)
        yield from give_effect(scene, target, weapon.fail, **lasting)
    if weapon.fail_damage:
        dice = parse_dice(weapon.fail_damage)
        amount = dice.modifier
        if dice.sides:
            what = "damage for the failed save"
            amount += yield Roll("fail_dmg", attacker, dice, what, modifier=amount)
        taken = yield from scaled(scene, target, max(0, amount), {"type": weapon.type})
        yield from health.damage(scene, target, taken, attacker)
