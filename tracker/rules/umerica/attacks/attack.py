"""An attack, from the action die to the hit points."""

from dataclasses import replace
from typing import Any

from tracker.core.asks import Merge, Occurrence, Roll
from tracker.core.commands import Args, Param, flag
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import fact
from tracker.core.modifiers import Term, known, terms, total
from tracker.core.routines import PICK_ANSWER
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.armor.breakage import CRIT_LOSE_ANSWER, damage_armor
from tracker.rules.umerica.attacks import ammunition, two_weapons, wording
from tracker.rules.umerica.attacks.blow import DEED_SUCCEEDS, Attempt, Blow, Swing
from tracker.rules.umerica.attacks.criticals import critical, fumble
from tracker.rules.umerica.attacks.picking import PICK
from tracker.rules.umerica.attacks.riders import RIDER_ANSWERS, ride
from tracker.rules.umerica.attacks.routines import weapon_for
from tracker.rules.umerica.attacks.soak import SOAK_ANSWERS, land
from tracker.rules.umerica.attacks.swing import roll_to_hit
from tracker.rules.umerica.chain import read_die
from tracker.rules.umerica.luck import (
    DAMAGE_LUCK_ANSWERS,
    LUCK_ANSWERS,
    burn_on_damage,
    tell_offer,
)
from tracker.rules.umerica.params import MOD, SHIFT, count
from tracker.rules.umerica.sheet import UmericaSheet

ATTACK_PARAMS = (
    replace(MOD, nudge="]["),
    replace(SHIFT, nudge="+-"),
    Param("die", "another action die", read_die, label="Action die"),
    count("dealt", "overrules the damage taken", label="Damage dealt"),
    flag("both", "two weapons for one action", seat="any"),
    PICK,
)
ATTACK_ANSWERS = {
    "hit": "the action die",
    "deed": "the deed die",
    **LUCK_ANSWERS,
    "fumble": "the Fumble Die",
    "fumble_dmg": "damage from the fumble table",
    "fumble_dmg_roll": "its dice, when that is dice",
    **CRIT_LOSE_ANSWER,
    "crit": "the crit die",
    "extra": "damage from the crit table",
    "extra_roll": "its dice, when that is dice",
    "dmg": "the damage dice",
    **DAMAGE_LUCK_ANSWERS,
    **SOAK_ANSWERS,
    **RIDER_ANSWERS,
    **PICK_ANSWER,
}


def spends_action(scene: Scene[UmericaSheet], attacker: str, args: Args) -> bool:
    return bool(args.get("both")) or not weapon_for(scene, attacker, args).free


def why_no_attack(scene: Scene[UmericaSheet], attacker: str, args: Args) -> str:
    if weakness := scene.sheet(attacker).too_weak_to_attack:
        return weakness
    weapon = weapon_for(scene, attacker, args)
    return "" if weapon.can_fire else f"{weapon.name} needs reloading"


def attack(
    scene: Scene[UmericaSheet], attacker: str, target: str, args: Args
) -> Rule[Any]:
    if weakness := scene.sheet(attacker).too_weak_to_attack:
        raise Refusal(f"{scene[attacker].short_name} cannot attack: {weakness}")
    weapon = weapon_for(scene, attacker, args)
    attempt = Attempt(attacker, target, weapon, args)
    if args.get("both"):
        return _with_both_hands(scene, attempt)
    return _strike(scene, attempt)


def _with_both_hands(scene: Scene[UmericaSheet], first: Attempt) -> Rule[None]:
    attacker = first.attacker
    target = first.target
    sheet = scene.sheet(attacker)
    other = two_weapons.off_hand(sheet, first.weapon, scene[attacker].short_name)
    ammunition.must_be_loaded(scene, attacker, other)
    first_hand, second_hand = two_weapons.hands(sheet)
    # Each attack of a volley takes two numbers, as in `hit#3` and `hit#4`.
    given = 2 * first.args.get("nth", 1)
    received = 2 * first.args.get("nth_received", 1)
    status_before = scene[target].status

    yield Occurrence(attacker, given - 1)
    yield Occurrence(target, received - 1)
    swing = yield from _strike(scene, replace(first, hand=first_hand, stage="first"))
    if scene[target].status != status_before or scene[attacker].status != "ok":
        return

    victim = scene.sheet(target)
    so_far = (victim.hp, victim.temp_hp, victim.pieces, scene[target].conditions)
    stage = (so_far, scene.sheet(attacker).deed_face)
    hand = two_weapons.second_hand(second_hand, swing.face)
    yield Merge(("second hand", stage))
    yield fact(kind="attack", who=target, by=attacker, what=other.name)
    yield Occurrence(attacker, given)
    yield Occurrence(target, received)
    yield from _strike(scene, replace(first, weapon=other, hand=hand, stage=stage))


def _strike(scene: Scene[UmericaSheet], attempt: Attempt) -> Rule[Swing]:
    weapon = attempt.weapon
    if weapon.ammo is not None:
        yield ammunition.fire(scene, attempt.attacker, weapon)
    swing = yield from roll_to_hit(scene, attempt)
    if attempt.stage:
        # A deed die that lasts the round bears on the next blow, hit or miss.
        attempt.stage = (attempt.stage, scene.sheet(attempt.attacker).deed_face)
    deed = swing.hit and swing.deed
    yield Merge(("swing", attempt.stage, swing.hit, swing.critical, deed))
    if swing.hit:
        yield from _hit(scene, swing)
    else:
        yield lambda: wording.swung(scene, swing)
        if swing.fumbled:
            yield from fumble(scene, attempt.attacker)
        elif swing.need and swing.burn:
            yield from tell_offer(scene, swing.need, swing.burn)
    if weapon.ammo is not None:
        yield from ammunition.tell_if_dry(scene, attempt.attacker, weapon.name)
    return swing


def _hit(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    attempt = swing.attempt
    attacker = attempt.attacker
    target = attempt.target
    weapon = attempt.weapon
    # One sentence tells a plain hit and its damage. The players lose any sentence
    # that names a hidden attacker, and must still learn what was done to them.
    told_apart = swing.critical or weapon.damage is None or scene[attacker].hidden
    if told_apart:
        yield lambda: wording.swung(scene, swing)
    yield fact(kind="hit", who=target, by=attacker)

    blow = Blow(
        amount=0,
        how={"type": weapon.type} if weapon.type else {},
        by=attacker,
        swing=None if told_apart else swing,
        dealt=attempt.args.get("dealt"),
        stage=attempt.stage,
    )
    if swing.critical:
        yield fact(kind="critical", who=target, by=attacker)
        yield from damage_armor(scene, target, "crit_lose", attacker)
        blow.amount = yield from critical(scene, attacker, target)
    if weapon.damage is not None:
        blow.terms = yield from _roll_damage(scene, swing, weapon.damage)
        blow.extra = blow.amount
        blow.amount += max(1, total(*blow.terms))

    all_soaked = False
    if blow.amount:
        all_soaked = not (yield from land(scene, target, blow))
    if swing.deed >= DEED_SUCCEEDS:
        yield lambda: say(scene.name(attacker), "'s deed succeeds.", joins=True)
    if weapon.save and not all_soaked:
        yield from ride(scene, attempt, burned_luck=swing.burn is not None)


def _roll_damage(
    scene: Scene[UmericaSheet], swing: Swing, damage: str
) -> Rule[tuple[int | Term, ...]]:
    attacker = swing.attempt.attacker
    dice = parse_dice(damage)
    added: tuple[int | Term, ...] = (dice.modifier, swing.deed)
    added += terms(scene[attacker], "damage")
    if not swing.attempt.weapon.missile:
        added += drain_terms(scene.sheet(attacker), "strength")
    shown = 0
    if dice.sides:
        shown = yield Roll("dmg", attacker, dice, "damage", known(*added), terms=added)
    luck = yield from burn_on_damage(scene, attacker)
    return shown, *added, luck
