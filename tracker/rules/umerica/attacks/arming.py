"""Giving someone a weapon."""

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, flag, number, word
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.core.values import or_none, read_dice
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.weapon import Weapon


def arm(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"])
        weapon = Weapon.model_validate(old.__dict__ | given if old else given)
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        has = f" has {weapon.name} {weapon.bonus:+} ({weapon.damage or 'no damage'})."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "a known name is changed"),
        number("bonus", "added to the attack roll"),
        Param("damage", "dice, such as 1d6+1", or_none(read_dice)),
        flag("two_handed", "initiative on a d16"),
    ),
    rule=arm,
    example="weapon Meg pipe bonus=+1 damage=1d6",
)
