"""Giving someone a weapon."""

import re
from dataclasses import replace
from typing import Any

from tracker.core.commands import TARGETS, Args, CommandSpec, Param, flag, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.core.values import between, or_none, read_dice, read_name, read_number
from tracker.rules.umerica.chain import read_die
from tracker.rules.umerica.params import SAVE_KIND
from tracker.rules.umerica.presets import PRESETS
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.time_units import TIME_UNITS
from tracker.rules.umerica.weapon import Weapon

_NO_RIDER = {"dc": None, "fail": None, "fail_rounds": None, "fail_damage": None}


def _changed(old: Weapon, given: Args) -> dict[str, Any]:
    fields = old.__dict__ | dict(given)
    if "ammo" in given and "max_ammo" not in given:
        fields["max_ammo"] = given["ammo"]
    elif "max_ammo" in given and "ammo" not in given:
        holds = given["max_ammo"]
        if holds is None or holds < (old.ammo or 0):
            fields["ammo"] = holds
    if "save" in given and given["save"] is None:
        fields |= _NO_RIDER
    if "fail" in given and given["fail"] is None:
        fields["fail_rounds"] = None
    if not fields["fail_rounds"]:
        fields["fail_unit"] = "rounds"
    return fields


def arm(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"])
        weapon = Weapon.model_validate(_changed(old, given) if old else given)
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        numbers = ", ".join([weapon.damage or "no damage", *weapon.traits()])
        has = f" has {weapon.name} {weapon.bonus:+} ({numbers})."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


def _read_bonus(text: str) -> int:
    """A warrior's sheet prints `d4+2`, of which only the 2 is the weapon's."""
    if re.search(r"(?i)d[0-9]", text):
        raise Refusal("give only the number: a deed die goes on the sheet, as Deed die")
    return read_number(text)


_BLOW = (
    Param("bonus", "added to the attack roll", _read_bonus, label="To hit", first=True),
    Param("damage", "dice, such as 1d6+1", or_none(read_dice), first=True),
    replace(flag("two_handed", "initiative on a d16"), label="Two-handed"),
    replace(flag("missile", "is shot or thrown"), first=True),
    Param("ammo", "how many shots it holds", or_none(between(0)), first=True),
    Param("max_ammo", "if it is not full", or_none(between(1)), label="Holds"),
    Param("shots", "spent by each attack", between(1)),
    Param("die", "its own action die", or_none(read_die), label="Action die"),
    flag("free", "spends no action"),
    replace(flag("off_hand", "the second weapon of both"), label="Off hand"),
    DAMAGE_TYPE,
)
_RIDER = (
    replace(SAVE_KIND, help="rider: the save that a wound calls for"),
    Param("dc", "rider: the number to reach", or_none(read_number), label="Save DC"),
    Param(
        "fail",
        "rider: the effect or label on a failure",
        or_none(read_name),
        hints=lambda *_: ("poisoned", *PRESETS),
        label="On a failure",
    ),
    Param(
        "fail_rounds",
        "rider: how long that lasts, a number or dice",
        or_none(read_dice),
        label="Lasts",
    ),
    Param(
        "fail_unit",
        "rider: the unit of that; rounds if left out",
        choices=TIME_UNITS,
        label="Lasts in",
    ),
    Param(
        "fail_damage",
        "rider: damage on a failure, past armor",
        or_none(read_dice),
        label="Failure damage",
    ),
)
WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(TARGETS, word("name", "a known name is changed"), *_BLOW, *_RIDER),
    rule=arm,
    example="weapon Meg pipe bonus=+1 damage=1d6",
)
