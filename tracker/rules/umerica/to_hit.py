"""The attack roll, with the deed die and fighting with two weapons."""

from tracker.core.asks import Roll
from tracker.core.dice import die, parse_dice
from tracker.core.effect_keys import dice_terms
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.modifiers import Term, bonus, known, terms, total
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.armor import armor_class
from tracker.rules.umerica.blow import Attempt, Criticals, Hand, Swing
from tracker.rules.umerica.dice_chain import shifted, sides_of
from tracker.rules.umerica.items import Weapon
from tracker.rules.umerica.luck import Need, burn_luck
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
