"""An attack from start to end, with its criticals, fumbles and riders.

The attacker rolls to hit, with one weapon or two. A critical damages the target's armor
first. Then damage is rolled, and meets the Armor Die (`blow.py`). A rider such as
poison comes last, unless the armor soaked all of the damage.
"""

from dataclasses import replace
from typing import Any

from tracker.core.amounts import ask_amount
from tracker.core.asks import Amount, Merge, Occurrence, Roll
from tracker.core.commands import Args, Param, flag
from tracker.core.dice import die, parse_dice
from tracker.core.effect_keys import ATTACK_BONUSES, dice_terms
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Fact
from tracker.core.items import find
from tracker.core.modifiers import Term, bonus, known, terms, total
from tracker.core.resistance import deal, scaled
from tracker.core.routines import PICK_ANSWER, pick_at_random, pick_param
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant
from tracker.core.text import Span, about, say, summed
from tracker.core.views import Way
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.arming import (
    must_be_loaded,
    spend_ammunition,
    tell_if_empty,
    weapon_for,
)
from tracker.rules.umerica.armor import (
    CRIT_LOSE_ANSWER,
    armor_class,
    burden,
    damage_armor,
)
from tracker.rules.umerica.blow import (
    DEED_SUCCEEDS,
    SOAK_ANSWERS,
    Attempt,
    Blow,
    Criticals,
    Hand,
    Swing,
    land_blow,
    swing_sentence,
)
from tracker.rules.umerica.checks import make_save
from tracker.rules.umerica.dice_chain import read_die, shifted, sides_of
from tracker.rules.umerica.health import damage_past_armor
from tracker.rules.umerica.items import ROUNDS_IN, Weapon, in_words
from tracker.rules.umerica.luck import (
    DAMAGE_LUCK_ANSWERS,
    LUCK_ANSWERS,
    Need,
    burn_luck,
    burn_on_damage,
    tell_offer,
)
from tracker.rules.umerica.options import MOD, SHIFT, count_param
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.turns import action_die


def roll_to_hit(scene: Scene[UmericaSheet], attempt: Attempt) -> Rule[Swing]:
    """Rolls the action die plus bonuses against AC, and offers Luck on a miss.

    Meeting the AC hits. A natural 1 misses, whatever Luck is burned. The top face of a
    d20 or a larger die always hits.
    """
    who = attempt.attacker
    weapon = attempt.weapon
    sheet = scene.sheet(who)
    attacker = scene[who]
    target = scene[attempt.target]
    ac = armor_class(scene.sheet(attempt.target)) + bonus(target, "ac")
    sides = _attack_die(scene, attempt, attacker, target)
    # The deed die comes first, so that a shouted total can be turned back into a face.
    deed = 0
    if sheet.deed:
        deed = yield from _roll_deed(scene, who, sheet.deed)

    bonuses: tuple[int | Term, ...] = (weapon.bonus, deed)
    added = shouted = weapon.bonus + deed
    named = _named_terms(attempt, sheet, attacker, target)
    if attacker.conditions:
        unless = "attack_missile" if weapon.missile else ""
        named += yield from dice_terms(attacker, "attack", unless)
    if named:
        bonuses += named
        added = total(*bonuses)
        shouted = known(*bonuses)
    face = yield Roll(
        "hit",
        who,
        die(sides),
        "to hit",
        modifier=shouted,
        goal=f"AC {ac}",
        terms=bonuses,
    )

    criticals = attempt.hand.criticals
    sure_hit = face == sides and (sides >= 20 or criticals == "top")
    short_by = ac - face - added
    hit = face != 1 and (short_by <= 0 or sure_hit)
    swing = Swing(
        attempt=attempt,
        sides=sides,
        face=face,
        bonuses=bonuses,
        ac=ac,
        hit=hit,
        critical=hit and _is_critical(criticals, face, sides, sheet.threat),
        deed=deed,
    )
    if not hit:
        barred = "Luck does not change a natural 1" if face == 1 else ""
        swing.need = Need(who, short_by, "hit", barred)
        swing.burn = burn = yield from burn_luck(scene, swing.need)
        if burn.points:
            swing.bonuses += (burn.term,)
            swing.hit = burn.lift >= short_by
    return swing


def _attack_die(
    scene: Scene[UmericaSheet], attempt: Attempt, attacker: Combatant, target: Combatant
) -> int:
    """The sides of the attack die, after `shift=`, effects and a second weapon."""
    own_die = attempt.args.get("die") or attempt.weapon.die
    sides = sides_of(own_die) if own_die else action_die(scene, attempt.attacker)
    steps = (attempt.args.get("shift") or 0) + attempt.hand.steps
    if attacker.conditions or target.conditions:
        steps += bonus(attacker, "shift") + bonus(target, "against_shift")
    return shifted(sides, steps) if steps else sides


def _named_terms(
    attempt: Attempt, sheet: UmericaSheet, attacker: Combatant, target: Combatant
) -> tuple[Term, ...]:
    """The bonuses that the log names: lowered abilities, effects and `mod=`."""
    missile = attempt.weapon.missile
    named = drain_terms(sheet, "agility" if missile else "strength")
    if missile:
        named += terms(attacker, "attack_missile", instead_of="attack")
        named += terms(target, "against_missile", instead_of="against")
    elif attacker.conditions or target.conditions:
        named += terms(attacker, "attack") + terms(target, "against")
    if mod := attempt.args.get("mod"):
        named += (Term(mod, "mod"),)
    return named


def _is_critical(criticals: Criticals, face: int, sides: int, threat: int) -> bool:
    """Whether a roll that hits is also a critical.

    A warrior with `threat=19` crits on 19–20 with a d20, and on 23–24 with a d24. A die
    below d20 scores none, except for some who fight with two weapons.
    """
    if criticals == "usual":
        return sides >= 20 and face >= sides - (20 - threat)
    return criticals != "none" and face == sides


def _roll_deed(scene: Scene[UmericaSheet], who: str, deed_die: str) -> Rule[int]:
    """Rolls the deed die, which is added to both the attack and its damage.

    Under the house rule `deed=round`, the first roll of a round serves for all of it.
    """
    sheet = scene.sheet(who)
    dice = parse_dice(deed_die)
    now = scene.state.round
    lasts = now and scene.rule("deed") == "round"
    if lasts and sheet.deed_round == now:
        return sheet.deed_face + dice.modifier
    face: int = yield Roll("deed", who, dice, "the deed die", modifier=dice.modifier)
    if lasts:
        yield Changed(who=who, fields={"deed_round": now, "deed_face": face})
    return face + dice.modifier


_ORDINARY_AGILITY = 10
_BEST_AGILITY = 18
# The first and the second hand, by the lowest Agility that earns them.
_HANDS = {
    _BEST_AGILITY: (Hand(0, "usual"), Hand(-1, "none")),
    16: (Hand(-1, "top if it hits"), Hand(-1, "none")),
    12: (Hand(-1, "none"), Hand(-2, "none")),
    9: (Hand(-2, "none"), Hand(-3, "none")),
    0: (Hand(-3, "none"), Hand(-4, "none")),
}
_HALFLING_HAND = Hand(-1, "top", fumbles=False)


def two_weapon_hands(sheet: UmericaSheet) -> tuple[Hand, Hand]:
    """How well each hand does with two weapons, by Agility.

    At Agility 12 to 15 the first hand rolls a d16 and the second a d14, and neither can
    crit. A halfling below 18 rolls a d16 for both, and crits on a 16.
    """
    agility = sheet.agility if sheet.full_score("agility") else _ORDINARY_AGILITY
    if sheet.halfling and agility < _BEST_AGILITY:
        return _HALFLING_HAND, _HALFLING_HAND
    return next(pair for least, pair in _HANDS.items() if agility >= least)


def second_hand_of(hand: Hand, first_face: int) -> Hand:
    """Lets the second hand fumble if the first rolled a 1: a halfling needs two 1s."""
    return hand._replace(fumbles=True) if first_face == 1 else hand


def find_off_hand(sheet: UmericaSheet, first: Weapon) -> Weapon | None:
    others = (weapon for weapon in sheet.weapons if weapon.name != first.name)
    return next((weapon for weapon in others if weapon.off_hand), None)


def need_off_hand(sheet: UmericaSheet, first: Weapon, owner: str) -> Weapon:
    """The weapon marked `off_hand`. Refuses if there is none, or one is two-handed."""
    second = find_off_hand(sheet, first)
    if second is None:
        raise Refusal(
            f"{owner} has no second weapon to go with {first.name}: "
            "mark another one off_hand with the weapon command"
        )
    for weapon in (first, second):
        if weapon.two_handed:
            raise Refusal(f"{weapon.name} takes both hands: wield another weapon")
    return second


_RIDER_ANSWERS = {
    "save": "the save against a rider",
    "fail_dmg": "a rider's damage dice",
    "lasts": "the dice for how long a rider's effect lasts",
}


_PICK = pick_param("lowest-luck")

ATTACK_PARAMS = (
    replace(MOD, nudge="]["),
    replace(SHIFT, nudge="+-"),
    Param(
        "die", "a die to roll in place of the action die", read_die, label="Action die"
    ),
    count_param("dealt", "your own figure for the damage taken", label="Damage dealt"),
    flag("both", "attack with two weapons, as one action", seat="any"),
    _PICK,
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
    **ATTACK_BONUSES,
    **DAMAGE_LUCK_ANSWERS,
    **SOAK_ANSWERS,
    **_RIDER_ANSWERS,
    **PICK_ANSWER,
}


def spends_action(scene: Scene[UmericaSheet], attacker: str, args: Args) -> bool:
    """Whether an attack costs an action. Only a `free` weapon used alone does not."""
    return bool(args.get("both")) or not weapon_for(scene, attacker, args).free


def why_no_attack(scene: Scene[UmericaSheet], attacker: str, args: Args) -> str:
    """Why the attacker cannot attack now, such as "0 Strength", or "" if they can."""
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
    return _attack_with_weapon(scene, attempt)


def _with_both_hands(scene: Scene[UmericaSheet], first: Attempt) -> Rule[None]:
    """Strikes with the first weapon and then the off hand, for one action.

    The second blow is left out if the first fells the target, or a fumble fells the
    attacker.
    """
    attacker = first.attacker
    target = first.target
    sheet = scene.sheet(attacker)
    other = need_off_hand(sheet, first.weapon, scene[attacker].short_name)
    must_be_loaded(scene, attacker, other)
    first_hand, second_hand = two_weapon_hands(sheet)
    # The two hands number their answers: the second attack's are `hit#3` and `hit#4`.
    given = 2 * first.args.get("nth", 1)
    received = 2 * first.args.get("nth_received", 1)
    status_before = scene[target].status

    yield Occurrence(attacker, given - 1)
    yield Occurrence(target, received - 1)
    swing = yield from _attack_with_weapon(
        scene, replace(first, hand=first_hand, stage="first")
    )
    if scene[target].status != status_before or scene[attacker].status != "ok":
        return

    victim = scene.sheet(target)
    so_far = (victim.hp, victim.temp_hp, victim.pieces, scene[target].conditions)
    stage = (so_far, scene.sheet(attacker).deed_face)
    hand = second_hand_of(second_hand, swing.face)
    yield Merge(("second hand", stage))
    yield Fact(kind="attack", who=target, by=attacker, what=other.name)
    yield Occurrence(attacker, given)
    yield Occurrence(target, received)
    yield from _attack_with_weapon(
        scene, replace(first, weapon=other, hand=hand, stage=stage)
    )


def _attack_with_weapon(scene: Scene[UmericaSheet], attempt: Attempt) -> Rule[Swing]:
    """Makes one attack roll, and carries out the hit, the miss or the fumble."""
    weapon = attempt.weapon
    if weapon.ammo is not None:
        yield spend_ammunition(scene, attempt.attacker, weapon)
    swing = yield from roll_to_hit(scene, attempt)
    if attempt.stage:
        # Under `deed=round` this deed die also counts for the next blow.
        attempt.stage = (attempt.stage, scene.sheet(attempt.attacker).deed_face)
    deed = swing.hit and swing.deed
    yield Merge(("swing", attempt.stage, swing.hit, swing.critical, deed))
    if swing.hit:
        yield from _resolve_hit(scene, swing)
    else:
        yield lambda: swing_sentence(scene, swing)
        if swing.fumbled:
            yield from _roll_fumble(scene, attempt.attacker)
        elif swing.need and swing.burn:
            yield from tell_offer(scene, swing.need, swing.burn)
    if weapon.ammo is not None:
        yield from tell_if_empty(scene, attempt.attacker, weapon.name)
    return swing


def _resolve_hit(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    """Carries out a hit. The weapon's damage is at least 1 before the soak."""
    attempt = swing.attempt
    attacker = attempt.attacker
    target = attempt.target
    weapon = attempt.weapon
    # A plain hit and its damage share one sentence. Players never see a sentence that
    # names a hidden attacker, so that attacker's damage gets a sentence of its own.
    told_apart = swing.critical or weapon.damage is None or scene[attacker].hidden
    if told_apart:
        yield lambda: swing_sentence(scene, swing)
    yield Fact(kind="hit", who=target, by=attacker)

    blow = Blow(
        amount=0,
        how={"type": weapon.type} if weapon.type else {},
        by=attacker,
        swing=None if told_apart else swing,
        dealt=attempt.args.get("dealt"),
        stage=attempt.stage,
    )
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
        yield from damage_armor(scene, target, "crit_lose", attacker)
        blow.amount = yield from _roll_critical(scene, attacker, target)
    if weapon.damage is not None:
        blow.terms = yield from _roll_damage(scene, swing, weapon.damage)
        blow.extra = blow.amount
        blow.amount += max(1, total(*blow.terms))

    all_soaked = False
    if blow.amount:
        all_soaked = not (yield from land_blow(scene, target, blow))
    if swing.deed >= DEED_SUCCEEDS:
        yield lambda: say(scene.name(attacker), "'s deed succeeds.", joins=True)
    if weapon.save and not all_soaked:
        yield from _apply_rider(scene, attempt, burned_luck=swing.burn is not None)


def _roll_damage(
    scene: Scene[UmericaSheet], swing: Swing, damage: str
) -> Rule[tuple[int | Term, ...]]:
    """Rolls damage, and returns its parts: the dice, and all that is added."""
    attacker = swing.attempt.attacker
    dice = parse_dice(damage)
    added: tuple[int | Term, ...] = (dice.modifier, swing.deed)
    if scene[attacker].conditions:
        added += terms(scene[attacker], "damage")
        added += yield from dice_terms(scene[attacker], "damage")
    if not swing.attempt.weapon.missile:
        added += drain_terms(scene.sheet(attacker), "strength")
    shown = 0
    if dice.sides:
        shown = yield Roll("dmg", attacker, dice, "damage", known(*added), terms=added)
    luck = yield from burn_on_damage(scene, attacker)
    return shown, *added, luck


def _roll_fumble(scene: Scene[UmericaSheet], who: str) -> Rule[None]:
    """Rolls the Fumble Die minus the Luck modifier. A high result is bad.

    The GM's roll table `fumble`, if there is one, supplies the text.
    """
    sheet = scene.sheet(who)
    sides = burden(scene.state, sheet).fumble_die
    luck = -sheet.luck_modifier
    face = yield Roll(
        "fumble", who, die(sides), "the Fumble Die", modifier=luck, cosmetic=True
    )
    yield lambda: say(
        scene.name(who),
        Span(" fumbles", "bad"),
        scene.secret(f": d{sides} {summed(face, luck)}", who),
        ".",
        joins=True,
    )
    has_text = yield from _tell_table_result(scene, "fumble", face + luck)
    what = f"damage to themselves from fumble {face + luck}"
    # Without a roll table the GM is not asked, but a typed answer still counts.
    offer = None if has_text else 0
    ask = Amount("fumble_dmg", who, what, offer=offer, dice=True, insist=has_text)
    if hurt := (yield from ask_amount(ask)):
        yield from deal(scene, who, hurt)


def _roll_critical(scene: Scene[UmericaSheet], attacker: str, target: str) -> Rule[int]:
    """Rolls on a crit table, and returns the extra damage that the GM reads there.

    A character adds their Luck modifier, and uses crit table I unless the sheet names
    another. A monster subtracts its victim's Luck modifier, and uses M.
    """
    sheet = scene.sheet(attacker)
    is_monster = scene[attacker].side != "party" and not sheet.max_luck
    if is_monster:
        table = sheet.crit_table or "M"
        luck = -scene.sheet(target).luck_modifier
    else:
        table = sheet.crit_table or "I"
        luck = sheet.luck_modifier

    dice = parse_dice(sheet.crit_die)
    added = dice.modifier + luck
    face = 0
    if dice.sides:
        what = f"on crit table {table}"
        face = yield Roll("crit", attacker, dice, what, modifier=added, cosmetic=True)
    result = face + added
    arithmetic = summed(face, dice.modifier, luck)
    yield lambda: say(
        f"Crit table {table}: {arithmetic}.",
        *about(attacker, target),
        gm=scene.is_secret(attacker),
        joins=True,
    )
    has_text = yield from _tell_table_result(scene, table, result)

    what = f"extra damage from table {table}, result {result}"
    ask = Amount("extra", attacker, what, dice=True, insist=has_text)
    return (yield from ask_amount(ask))


def _tell_table_result(
    scene: Scene[UmericaSheet], table: str, result: int
) -> Rule[bool]:
    """Logs a result from one of the GM's roll tables. Returns whether it has one."""
    text = scene.look_up(table, result)
    if text:
        yield say(Span(text, "note"), gm=True, joins=True)
    return bool(text)


def _apply_rider(
    scene: Scene[UmericaSheet], attempt: Attempt, *, burned_luck: bool
) -> Rule[None]:
    """Makes the target save against the weapon's rider, and suffer it on a failure.

    A rider's damage ignores armor.
    """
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
        yield from _give_rider_effect(scene, attempt, weapon.fail)
    if weapon.fail_damage:
        dice = parse_dice(weapon.fail_damage)
        amount = dice.modifier
        if dice.sides:
            what = "damage for the failed save"
            amount += yield Roll("fail_dmg", attacker, dice, what, modifier=amount)
        taken = yield from scaled(scene, target, max(0, amount), {"type": weapon.type})
        yield from damage_past_armor(scene, target, taken, attacker)


def _give_rider_effect(
    scene: Scene[UmericaSheet], attempt: Attempt, effect: str
) -> Rule[None]:
    """Gives a rider's effect. The GM must clear one that outlasts a fight."""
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


def _unluckiest_first(sheet: UmericaSheet) -> tuple[bool, int]:
    return not sheet.max_luck, sheet.luck


def pick_target(
    scene: Scene[UmericaSheet], attacker: str, candidates: list[str], how: str
) -> Rule[str]:
    """Picks a target at random, or the one with the lowest Luck.

    Under `lowest-luck`, combatants with no Luck score come last.
    """
    if how == "lowest-luck":
        return min(candidates, key=lambda who: _unluckiest_first(scene.sheet(who)))
    return (yield from pick_at_random(attacker, candidates))


def _with_ammunition(sheet: UmericaSheet, way: Way) -> Way:
    weapon = find(sheet.weapons, way.name)
    if weapon is None or weapon.ammo is None:
        return way
    return way._replace(name=f"{way.name} {weapon.ammo}/{weapon.max_ammo}")


def ways_to_attack(sheet: UmericaSheet, one_handed: list[Way]) -> list[Way]:
    """The target prompt's weapons, with their ammunition.

    Fighting with both hands is listed second, so that it is one key away.
    """
    ways = [_with_ammunition(sheet, way) for way in one_handed]
    first = sheet.default_weapon
    second = find_off_hand(sheet, first)
    if second and not first.two_handed and not second.two_handed:
        ways.insert(
            1, Way(f"{first.name} and {second.name}", {"both": True}, kept=True)
        )
    return ways
