"""Weapons and armor: the commands that give them, and the notation `club (ApW)`."""

from typing import Any

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.five_by_five.ranks import read_sure_rank, split_notation
from tracker.rules.five_by_five.sheet import (
    RANK,
    UNARMED,
    FiveSheet,
    Weapon,
    rank_param,
)


def _with_rank_read(fields: Any) -> Any:
    """Moves a rank out of a name: `billy club (ApW)` is `billy club` at rank Ap.

    A weapon or trait that already has a `rank` field is left as it is.
    """
    if isinstance(fields, str):
        fields = {"name": fields}
    if not isinstance(fields, dict) or "rank" in fields:
        return fields
    name, rank = split_notation(str(fields.get("name")))
    return fields | {"name": name, "rank": rank} if name and rank else fields


def new_sheet(given: Args) -> FiveSheet:
    fields = dict(given)
    for kind in ("weapons", "traits"):
        if isinstance(fields.get(kind), list | tuple):
            fields[kind] = [_with_rank_read(each) for each in fields[kind]]
    return FiveSheet.model_validate(fields)


def _arm(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    if "ranked" in given:
        if "rank" in given:
            raise Refusal("rank is given twice")
        given["rank"] = given.pop("ranked")
    given = _with_rank_read(given)
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, given["name"]) or UNARMED
        weapon = Weapon.model_validate(dict(old) | given)
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        has = f" has {weapon.name} ({weapon.rank}W)."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "such as club, or club (ApW); a known name is changed"),
        rank_param("rank", "Un to Le", first=True),
        DAMAGE_TYPE,
        word(
            "ranked",
            "the rank as a sheet writes it, such as ApW",
            read_sure_rank,
            required=False,
            label="Rank as written",
        ),
    ),
    rule=_arm,
    edits=True,
    example='weapon Meg "billy club (ApW)"',
)


def _set_armor(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_fight(who)
        yield Changed(who=who, fields={"armor": args["rank"]})
        wears = f" wears {args.get('name', 'armor')} ({args['rank']}A)."
        yield say(scene.name(who), wears, gm=scene[who].side != "party", joins=True)


ARMOR = CommandSpec(
    "armor",
    "Change the armor's rank",
    params=(TARGETS, RANK, Param("name", "the armor's name")),
    rule=_set_armor,
    edits=True,
    example="armor Meg Jo",
)
