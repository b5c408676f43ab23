"""Weapons and armor."""

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, word
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.five_by_five.fields import RANK, rank_param
from tracker.rules.five_by_five.sheet import UNARMED, FiveSheet, Ranked


def arm(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"]) or UNARMED
        weapon = Ranked(name=args["name"], rank=args.get("rank", old.rank))
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        has = f" has {weapon.name} ({weapon.rank}W)."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "a known name is changed"),
        rank_param("rank", "Un to Le"),
    ),
    rule=arm,
    example='weapon Meg "billy club" rank=Ap',
)


def set_armor(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        yield Changed(who=scene[who].label, fields={"armor": args["rank"]})
        wears = f" wears {args.get('name', 'armor')} ({args['rank']}A)."
        yield say(scene.name(who), wears, gm=scene[who].side != "party", joins=True)


ARMOR = CommandSpec(
    "armor",
    "Change the armor's rank",
    params=(TARGETS, RANK, Param("name", "what it is")),
    rule=set_armor,
    example="armor Meg Jo",
)
