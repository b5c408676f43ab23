"""An attack, from the action die to the hit points."""

from tracker.core.asks import Merge, Roll
from tracker.core.commands import Args, Param
from tracker.core.dice import parse_dice
from tracker.core.events import Fact
from tracker.core.items import need
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica.armor.breakage import CRIT_LOSE_ANSWER, damage_armor
from tracker.rules.umerica.attacks import wording
from tracker.rules.umerica.attacks.blow import DEED_SUCCEEDS, Blow, Swing
from tracker.rules.umerica.attacks.criticals import critical, fumble
from tracker.rules.umerica.attacks.soak import SOAK_ANSWERS, land
from tracker.rules.umerica.attacks.swing import roll_to_hit
from tracker.rules.umerica.chain import read_die
from tracker.rules.umerica.params import MOD, SHIFT, count
from tracker.rules.umerica.sheet import UmericaSheet

ATTACK_PARAMS = (
    MOD,
    SHIFT,
    Param("die", "another action die", read_die),
    count("dealt", "overrules the damage taken"),
)
ATTACK_ANSWERS = {
    "hit": "the action die",
    "deed": "the deed die",
    "luck": "Luck burned after a miss",
    "luck_roll": "a thief's Luck dice",
    "fumble": "the Fumble Die",
    **CRIT_LOSE_ANSWER,
    "crit": "the crit die",
    "extra": "damage from the crit table",
    "dmg": "the damage dice",
    **SOAK_ANSWERS,
}


def attack(
    scene: Scene[UmericaSheet], attacker: str, target: str, args: Args
) -> Rule[None]:
    sheet = scene.sheet(attacker)
    weapon = sheet.default_weapon
    if args.get("with"):
        weapon = need(sheet.weapons, args["with"], scene[attacker].short_name)
    swing = yield from roll_to_hit(scene, attacker, target, weapon, args)
    yield Merge(("swing", swing.hit, swing.critical, swing.hit and swing.deed))
    if swing.hit:
        yield from _hit(scene, swing, dealt=args.get("dealt"))
    else:
        yield from _miss(scene, swing)


def _miss(scene: Scene[UmericaSheet], swing: Swing) -> Rule[None]:
    yield lambda: wording.swung(scene, swing)
    if swing.fumbled:
        yield from fumble(scene, swing.attacker)
    elif swing.offer:
        would = "could" if scene.sheet(swing.attacker).luck_die else "would"
        offer = f"{swing.offer} Luck {would} hit."
        yield lambda: say(Span(offer, "offer"), gm=True, joins=True)


def _hit(scene: Scene[UmericaSheet], swing: Swing, dealt: int | None) -> Rule[None]:
    attacker = swing.attacker
    target = swing.target
    damage = swing.weapon.damage
    # One sentence tells a plain hit and its damage. The players lose any sentence
    # that names a hidden attacker, and must still learn what was done to them.
    told_apart = swing.critical or damage is None or scene[attacker].hidden
    if told_apart:
        yield lambda: wording.swung(scene, swing)
    yield Fact(kind="hit", who=target, by=attacker)

    extra = 0
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
        yield from damage_armor(scene, target, "crit_lose", attacker)
        extra = yield from critical(scene, attacker, target)
    if damage is not None:
        terms = yield from _roll_damage(swing, damage)
        blow = Blow(
            amount=max(1, sum(terms)) + extra,
            terms=terms,
            extra=extra,
            by=attacker,
            swing=None if told_apart else swing,
            dealt=dealt,
        )
        yield from land(scene, target, blow)
    elif extra:
        yield from land(scene, target, Blow(extra, by=attacker, dealt=dealt))
    if swing.deed >= DEED_SUCCEEDS:
        yield lambda: say(scene.name(attacker), "'s deed succeeds.", joins=True)


def _roll_damage(swing: Swing, damage: str) -> Rule[tuple[int, ...]]:
    dice = parse_dice(damage)
    shown = 0
    if dice.sides:
        added = dice.modifier + swing.deed
        shown = yield Roll("dmg", swing.attacker, dice, "damage", modifier=added)
    return shown, dice.modifier, swing.deed
