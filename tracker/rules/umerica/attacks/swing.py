"""The roll to hit."""

from tracker.core.asks import Roll
from tracker.core.dice import die
from tracker.core.modifiers import Term, bonus, known, terms, total
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.actions import action_die
from tracker.rules.umerica.armor.numbers import armor_class
from tracker.rules.umerica.attacks.blow import Attempt, Criticals, Swing
from tracker.rules.umerica.attacks.deed import roll_deed
from tracker.rules.umerica.chain import shifted, sides_of
from tracker.rules.umerica.luck import Need, burn_luck
from tracker.rules.umerica.sheet import UmericaSheet


def _sides(
    scene: Scene[UmericaSheet], attempt: Attempt, attacker: Combatant, target: Combatant
) -> int:
    own_die = attempt.args.get("die") or attempt.weapon.die
    sides = sides_of(own_die) if own_die else action_die(scene, attempt.attacker)
    steps = (attempt.args.get("shift") or 0) + attempt.hand.steps
    if attacker.conditions or target.conditions:
        steps += bonus(attacker, "shift") + bonus(target, "against_shift")
    return shifted(sides, steps) if steps else sides


def _named_terms(
    attempt: Attempt, sheet: UmericaSheet, attacker: Combatant, target: Combatant
) -> tuple[Term, ...]:
    """All that is added beside the weapon's bonus and the deed die."""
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
    """Given that the roll hits."""
    if criticals == "usual":
        return sides >= 20 and face >= sides - (20 - threat)
    return criticals != "none" and face == sides


def roll_to_hit(scene: Scene[UmericaSheet], attempt: Attempt) -> Rule[Swing]:
    who = attempt.attacker
    weapon = attempt.weapon
    sheet = scene.sheet(who)
    attacker = scene[who]
    target = scene[attempt.target]
    ac = armor_class(scene.sheet(attempt.target)) + bonus(target, "ac")
    sides = _sides(scene, attempt, attacker, target)
    # The deed die comes first, so that a shouted total can be turned back into a face.
    deed = 0
    if sheet.deed:
        deed = yield from roll_deed(scene, who, sheet.deed)

    bonuses: tuple[int | Term, ...] = (weapon.bonus, deed)
    added = shouted = weapon.bonus + deed
    if named := _named_terms(attempt, sheet, attacker, target):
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
