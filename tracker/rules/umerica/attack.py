"""An attack from start to end, with its criticals, fumbles and riders.

The attacker rolls to hit, with one weapon or two. A critical damages the target's armor
first. Then damage is rolled, and meets the Armor Die (`blow.py`). A rider such as
poison comes last, unless the armor soaked all of the damage.
"""

from dataclasses import replace

from tracker.core.amounts import ask_amount, roll_dice
from tracker.core.asks import Amount, Merge, Occurrence, Roll
from tracker.core.commands import Args, Param, flag
from tracker.core.dice import die, parse_dice
from tracker.core.effect_keys import ATTACK_BONUSES, all_terms, dice_terms
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Fact
from tracker.core.modifiers import Term, bonus, known, terms, total
from tracker.core.resistance import deal, scaled
from tracker.core.routines import PICK_ANSWER, pick_at_random, pick_param, weapon_for
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant
from tracker.core.text import Span, about, say, summed
from tracker.core.views import Way
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.arming import must_be_loaded, spend_ammunition, tell_if_empty
from tracker.rules.umerica.armor import (
    CRIT_LOSE_ANSWER,
    armor_class,
    burden,
    damage_armor,
)
from tracker.rules.umerica.blow import (
    DEED_SUCCEEDS,
    SOAK_ANSWERS,
    Blow,
    Criticals,
    Hand,
    Swing,
    land_blow,
    swing_words,
)
from tracker.rules.umerica.checks import NATURAL_ONE, make_save, tell_table_result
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

# The attack roll


def _roll_to_hit(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    """Rolls the action die plus bonuses against AC, and offers Luck on a miss.

    Meeting the AC hits. A natural 1 misses, whatever Luck is burned. The top face of a
    d20 or a larger die always hits.
    """
    who = swing.attacker
    sheet = scene.sheet(who)
    attacker = scene[who]
    target = scene[swing.target]
    swing.ac = ac = armor_class(scene.sheet(swing.target)) + bonus(target, "ac")
    swing.sides = sides = _attack_die(scene, swing, attacker, target)
    # The deed die comes first, so that a shouted total can be turned back into a face.
    if sheet.deed:
        swing.deed = yield from _roll_deed(scene, who, sheet.deed)
    named = _named_terms(swing, sheet, attacker, target)
    added: tuple[int | Term, ...] = (swing.weapon.bonus, swing.deed, *named)
    if attacker.conditions:
        unless = "attack_missile" if swing.weapon.missile else ""
        added += yield from dice_terms(attacker, "attack", unless)
    swing.bonuses = added
    swing.face = face = yield Roll(
        "hit", who, die(sides), "to hit", known(*added), f"AC {ac}", terms=added
    )

    criticals = swing.hand.criticals
    sure_hit = face == sides and (sides >= 20 or criticals == "top")
    short_by = ac - total(face, *added)
    if face != 1 and (short_by <= 0 or sure_hit):
        swing.hit = True
        swing.critical = _is_critical(criticals, face, sides, sheet.threat)
        return
    need = Need(who, short_by, "hit", NATURAL_ONE if face == 1 else "")
    swing.burn = burn = yield from burn_luck(scene, need)
    if burn.points:
        swing.bonuses += (burn.term,)
        swing.hit = burn.lift >= short_by


def _attack_die(
    scene: Scene[UmericaSheet], swing: Swing, attacker: Combatant, target: Combatant
) -> int:
    """The sides of the attack die, after `shift=`, effects and a second weapon."""
    own_die = swing.args.get("die") or swing.weapon.die
    sides = sides_of(own_die) if own_die else action_die(scene, swing.attacker)
    steps = (swing.args.get("shift") or 0) + swing.hand.steps
    if attacker.conditions or target.conditions:
        steps += bonus(attacker, "shift") + bonus(target, "against_shift")
    return shifted(sides, steps) if steps else sides


def _named_terms(
    swing: Swing, sheet: UmericaSheet, attacker: Combatant, target: Combatant
) -> tuple[Term, ...]:
    """The bonuses that the log names: lowered abilities, effects and `mod=`."""
    missile = swing.weapon.missile
    named = drain_terms(sheet, "agility" if missile else "strength")
    if missile:
        named += terms(attacker, "attack_missile", instead_of="attack")
        named += terms(target, "against_missile", instead_of="against")
    elif attacker.conditions or target.conditions:
        named += terms(attacker, "attack") + terms(target, "against")
    if mod := swing.args.get("mod"):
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


# Two weapons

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


def _two_weapon_hands(sheet: UmericaSheet) -> tuple[Hand, Hand]:
    """How well each hand does with two weapons, by Agility.

    At Agility 12 to 15 the first hand rolls a d16 and the second a d14, and neither can
    crit. A halfling below 18 rolls a d16 for both, and crits on a 16.
    """
    agility = sheet.agility if sheet.full_score("agility") else _ORDINARY_AGILITY
    if sheet.halfling and agility < _BEST_AGILITY:
        return _HALFLING_HAND, _HALFLING_HAND
    return next(pair for least, pair in _HANDS.items() if agility >= least)


def _off_hand(sheet: UmericaSheet, first: Weapon) -> Weapon | None:
    others = (weapon for weapon in sheet.weapons if weapon.name != first.name)
    return next((weapon for weapon in others if weapon.off_hand), None)


def second_weapon(sheet: UmericaSheet, first: Weapon) -> Weapon | None:
    """The weapon marked `off_hand`, unless it or `first` takes both hands."""
    second = _off_hand(sheet, first)
    return second if second and not (first.two_handed or second.two_handed) else None


# The whole attack

ATTACK_PARAMS = (
    replace(MOD, nudge="]["),
    replace(SHIFT, nudge="+-"),
    Param(
        "die", "a die to roll in place of the action die", read_die, label="Action die"
    ),
    count_param("dealt", "your own figure for the damage taken", label="Damage dealt"),
    flag("both", "attack with two weapons, as one action", seat="any"),
    pick_param("lowest-luck"),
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
    "save": "the save against a rider",
    "fail_dmg": "a rider's damage dice",
    "lasts": "the dice for how long a rider's effect lasts",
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
) -> Rule[None]:
    if weakness := scene.sheet(attacker).too_weak_to_attack:
        raise Refusal(f"{scene[attacker].short_name} cannot attack: {weakness}")
    swing = Swing(attacker, target, weapon_for(scene, attacker, args), args)
    if args.get("both"):
        return _with_both_hands(scene, swing)
    return _attack_with_weapon(scene, swing)


def _with_both_hands(scene: Scene[UmericaSheet], first: Swing) -> Rule[None]:
    """Strikes with the first weapon and then the off hand, for one action.

    The second blow is left out if the first fells the target, or a fumble fells the
    attacker.
    """
    attacker = first.attacker
    target = first.target
    sheet = scene.sheet(attacker)
    other = _off_hand(sheet, first.weapon)
    if other is None:
        raise Refusal(
            f"{scene[attacker].short_name} has no second weapon to go with "
            f"{first.weapon.name}: mark another one off_hand with the weapon command"
        )
    for weapon in (first.weapon, other):
        if weapon.two_handed:
            raise Refusal(f"{weapon.name} takes both hands: wield another weapon")
    must_be_loaded(scene, attacker, other)
    first.hand, hand = _two_weapon_hands(sheet)
    first.stage = "first"
    # The two hands number their answers: the second attack's are `hit#3` and `hit#4`.
    given = 2 * first.args.get("nth", 1)
    received = 2 * first.args.get("nth_received", 1)
    status_before = scene[target].status

    yield Occurrence(attacker, given - 1)
    yield Occurrence(target, received - 1)
    yield from _attack_with_weapon(scene, first)
    if scene[target].status != status_before or scene[attacker].status != "ok":
        return

    victim = scene.sheet(target)
    so_far = (victim.hp, victim.temp_hp, victim.pieces, scene[target].conditions)
    stage = (so_far, scene.sheet(attacker).deed_face)
    if first.face == 1:  # a halfling fumbles only on two 1s
        hand = hand._replace(fumbles=True)
    yield Merge(("second hand", stage))
    yield Fact(kind="attack", who=target, by=attacker, what=other.name)
    yield Occurrence(attacker, given)
    yield Occurrence(target, received)
    second = Swing(attacker, target, other, first.args, hand, stage)
    yield from _attack_with_weapon(scene, second)


def _attack_with_weapon(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    """Makes one attack roll, and carries out the hit, the miss or the fumble."""
    who = swing.attacker
    weapon = swing.weapon
    if weapon.ammo is not None:
        yield spend_ammunition(scene, who, weapon)
    yield from _roll_to_hit(scene, swing)
    if swing.stage:
        # Under `deed=round` this deed die also counts for the next blow.
        swing.stage = (swing.stage, scene.sheet(who).deed_face)
    deed = swing.hit and swing.deed
    yield Merge(("swing", swing.stage, swing.hit, swing.critical, deed))
    if swing.hit:
        yield from _resolve_hit(scene, swing)
    else:
        yield lambda: say(*swing_words(scene, swing), ".")
        if swing.face == 1 and swing.hand.fumbles:
            yield from _roll_fumble(scene, who)
        elif swing.burn:
            yield from tell_offer(scene, swing.burn)
    if weapon.ammo is not None:
        yield from tell_if_empty(scene, who, weapon.name)


def _resolve_hit(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    """Carries out a hit. The weapon's damage is at least 1 before the soak."""
    attacker = swing.attacker
    target = swing.target
    weapon = swing.weapon
    how = {"type": weapon.type} if weapon.type else {}
    blow = Blow(
        target, 0, how, attacker, dealt=swing.args.get("dealt"), stage=swing.stage
    )
    # A plain hit and its damage share one sentence. Players never see a sentence that
    # names a hidden attacker, so that attacker's damage gets a sentence of its own.
    if swing.critical or weapon.damage is None or scene[attacker].hidden:
        yield lambda: say(*swing_words(scene, swing), ".")
    else:
        blow.swing = swing
    yield Fact(kind="hit", who=target, by=attacker)
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
        yield from damage_armor(scene, target, "crit_lose", attacker)
        blow.amount = yield from _roll_critical(scene, attacker, target)
    if weapon.damage is not None:
        blow.terms = yield from _roll_damage(scene, swing, weapon.damage)
        blow.extra = blow.amount
        blow.amount += max(1, total(*blow.terms))

    all_soaked = blow.amount and not (yield from land_blow(scene, blow))
    if swing.deed >= DEED_SUCCEEDS:
        yield lambda: say(scene.name(attacker), "'s deed succeeds.", joins=True)
    if weapon.save and not all_soaked:
        yield from _apply_rider(scene, swing)


def _roll_damage(
    scene: Scene[UmericaSheet], swing: Swing, damage: str
) -> Rule[tuple[int | Term, ...]]:
    """Rolls damage, and returns its parts: the dice, and all that is added."""
    attacker = swing.attacker
    dice = parse_dice(damage)
    added: tuple[int | Term, ...] = (dice.modifier, swing.deed)
    if scene[attacker].conditions:
        added += yield from all_terms(scene[attacker], "damage")
    if not swing.weapon.missile:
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
    face = yield Roll("fumble", who, die(sides), "the Fumble Die", luck, cosmetic=True)
    fumbles = Span(" fumbles", "bad")
    arithmetic = scene.secret(f": d{sides} {summed(face, luck)}", who)
    yield lambda: say(scene.name(who), fumbles, arithmetic, ".", joins=True)
    has_text = yield from tell_table_result(scene, "fumble", face + luck)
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
    is_monster = scene[attacker].side != PARTY and not sheet.max_luck
    table = sheet.crit_table or ("M" if is_monster else "I")
    luck = -scene.sheet(target).luck_modifier if is_monster else sheet.luck_modifier
    dice = parse_dice(sheet.crit_die)
    added = dice.modifier + luck
    face = 0
    if dice.sides:
        what = f"on crit table {table}"
        face = yield Roll("crit", attacker, dice, what, added, cosmetic=True)
    result = face + added
    told = f"Crit table {table}: {summed(face, dice.modifier, luck)}."
    secret = scene.is_secret(attacker)
    yield lambda: say(told, *about(attacker, target), gm=secret, joins=True)
    has_text = yield from tell_table_result(scene, table, result)

    what = f"extra damage from table {table}, result {result}"
    ask = Amount("extra", attacker, what, dice=True, insist=has_text)
    return (yield from ask_amount(ask))


def _apply_rider(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    """Makes the target save against the weapon's rider, and suffer it on a failure.

    A rider's damage ignores armor.
    """
    weapon = swing.weapon
    attacker = swing.attacker
    target = swing.target
    if not weapon.save or scene[target].beyond_reach:
        return
    has_luck = bool(swing.burn or scene.sheet(attacker).max_luck)
    save = yield from make_save(
        scene, target, weapon.save, weapon.dc, attacker, by_name=has_luck
    )
    if save.passed:
        return
    if weapon.fail and weapon.fail_rounds:
        yield from _give_for_a_time(scene, swing, weapon.fail, weapon.fail_rounds)
    elif weapon.fail:
        yield from give_effect(scene, target, weapon.fail)
    if weapon.fail_damage:
        what = "damage for the failed save"
        amount = yield from roll_dice("fail_dmg", attacker, weapon.fail_damage, what)
        taken = yield from scaled(scene, target, max(0, amount), {"type": weapon.type})
        yield from damage_past_armor(scene, target, taken, attacker)


def _give_for_a_time(
    scene: Scene[UmericaSheet], swing: Swing, effect: str, time: str
) -> Rule[None]:
    """Gives a rider's effect. The GM must clear one that outlasts a fight."""
    unit = swing.weapon.fail_unit
    what = f"the {unit} of {effect}"
    rolled = yield from roll_dice("lasts", swing.attacker, time, what, cosmetic=True)
    length = max(1, rolled)
    lasts = in_words(str(length), unit)
    if unit not in ROUNDS_IN:
        yield from give_effect(scene, swing.target, effect)
        yield say(f"It lasts {lasts}: clear it then.", gm=True, joins=True)
        return
    yield from give_effect(scene, swing.target, effect, rounds=length * ROUNDS_IN[unit])
    if unit != "rounds":
        yield say(f"That is {lasts}.", gm=True, joins=True)


def pick_target(
    scene: Scene[UmericaSheet], attacker: str, candidates: list[str], how: str
) -> Rule[str]:
    """Picks a target at random, or the one with the lowest Luck.

    Under `lowest-luck`, combatants with no Luck score come last.
    """
    if how == "lowest-luck":
        lucky = [who for who in candidates if scene.sheet(who).max_luck]
        return min(lucky or candidates, key=lambda who: scene.sheet(who).luck)
    return (yield from pick_at_random(attacker, candidates))


def ways_to_attack(sheet: UmericaSheet, weapons: list[Way]) -> list[Way]:
    """The target prompt's weapons, with their ammunition.

    Fighting with both hands is listed second, so that it is one key away.
    """
    loads = {gun.name: f"{gun.name} {gun.load}" for gun in sheet.weapons if gun.load}
    ways = [way._replace(name=loads.get(way.name, way.name)) for way in weapons]
    first = sheet.default_weapon
    if second := second_weapon(sheet, first):
        both = Way(f"{first.name} and {second.name}", {"both": True}, kept=True)
        ways.insert(1, both)
    return ways
