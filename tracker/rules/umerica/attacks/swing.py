"""The roll to hit."""

from tracker.core.asks import Roll
from tracker.core.combat import on_turn
from tracker.core.commands import Args
from tracker.core.dice import die, parse_dice
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.armor.numbers import armor_class
from tracker.rules.umerica.attacks.blow import Swing
from tracker.rules.umerica.chain import shifted, sides_of
from tracker.rules.umerica.luck import burn_luck
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.weapon import Weapon


def _action_die(scene: Scene[UmericaSheet], who: str, args: Args) -> int:
    dice = scene.sheet(who).action_dice
    made = scene.state.attacks.get(who, 0) if on_turn(scene.state, who) else 0
    sides = sides_of(args["die"]) if args.get("die") else dice[made % len(dice)]
    return shifted(sides, args["shift"]) if args.get("shift") else sides


def roll_to_hit(
    scene: Scene[UmericaSheet], attacker: str, target: str, weapon: Weapon, args: Args
) -> Rule[Swing]:
    sheet = scene.sheet(attacker)
    ac = armor_class(scene.sheet(target))
    sides = _action_die(scene, attacker, args)
    # The deed die comes first, so that a shouted total can be turned back into a face.
    deed = 0
    if sheet.deed:
        deed = yield Roll("deed", attacker, parse_dice(sheet.deed), "the deed die")
    bonuses = (weapon.bonus, args.get("mod") or 0, deed)
    added = sum(bonuses)
    face = yield Roll(
        "hit", attacker, die(sides), "to hit", modifier=added, goal=f"AC {ac}"
    )

    can_crit = sides >= 20
    hit = face != 1 and (face + added >= ac or (can_crit and face == sides))
    threatens = can_crit and face >= sides - (20 - sheet.threat)
    swing = Swing(
        attacker=attacker,
        target=target,
        weapon=weapon,
        face=face,
        bonuses=bonuses,
        ac=ac,
        hit=hit,
        critical=hit and threatens,
        deed=deed,
    )
    if not hit:
        short_by = ac - face - added
        burn = yield from burn_luck(scene, attacker, face=face, short_by=short_by)
        swing.burned = burn.points
        swing.offer = burn.offer
        swing.bonuses += (burn.lift,)
        swing.hit = bool(burn.points) and burn.lift >= short_by
    return swing
