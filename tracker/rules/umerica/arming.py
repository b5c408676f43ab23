"""Weapons: giving one, choosing the one that an action uses, and ammunition."""

import re
from dataclasses import replace
from typing import Any

from tracker.core.commands import OWN_WHO, TARGETS, Args, CommandSpec, Param, flag, word
from tracker.core.counters import counters_of
from tracker.core.errors import NeedsFirst, Refusal
from tracker.core.events import Changed, Edited
from tracker.core.items import find, need, put
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.routines import (
    give_routine,
    read_routine,
    routine_command,
    weapon_due,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Span, say
from tracker.core.values import between, or_none, read_dice, read_name, read_number
from tracker.core.views import Menu, Move
from tracker.rules.umerica.dice_chain import read_die
from tracker.rules.umerica.items import TIME_UNITS, Weapon
from tracker.rules.umerica.options import PRESETS, SAVE_KIND
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of

_NO_RIDER = {"dc": None, "fail": None, "fail_rounds": None, "fail_damage": None}


def _changed_weapon(old: Weapon, given: Args) -> dict[str, Any]:
    """The fields of a weapon after the `weapon` command has changed some.

    `ammo=6` alone also makes the weapon hold 6. `save=none` takes the whole rider off.
    """
    fields = dict(old) | dict(given)
    if "ammo" in given and "max_ammo" not in given:
        fields["max_ammo"] = given["ammo"]
    elif "max_ammo" in given and "ammo" not in given:
        holds = given["max_ammo"]
        if holds is None or holds < (old.ammo or 0):
            fields["ammo"] = holds
    if fields["max_ammo"] is None and "uses" not in given:
        fields["uses"] = None
    if "save" in given and given["save"] is None:
        fields |= _NO_RIDER
    if "fail" in given and given["fail"] is None:
        fields["fail_rounds"] = None
    if not fields["fail_rounds"]:
        fields["fail_unit"] = "rounds"
    return fields


def _arm(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    given = {key: value for key, value in args.items() if key != "targets"}
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"])
        weapon = Weapon.model_validate(_changed_weapon(old, given) if old else given)
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        numbers = ", ".join([weapon.damage or "no damage", *weapon.traits()])
        has = f" has {weapon.name} {weapon.bonus:+} ({numbers})."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


def _read_bonus(text: str) -> int:
    """Reads a to-hit bonus. Refuses a warrior's `d4+2`, which includes the deed die."""
    if re.search(r"(?i)d[0-9]", text):
        raise Refusal("give only the number: a deed die goes on the sheet, as Deed die")
    return read_number(text)


_BLOW = (
    Param("bonus", "added to the attack roll", _read_bonus, label="To hit", first=True),
    Param("damage", "dice, such as 1d6+1", or_none(read_dice), first=True),
    replace(
        flag("two_handed", "needs both hands, so initiative is rolled on a d16"),
        label="Two-handed",
    ),
    replace(flag("missile", "is shot or thrown"), first=True),
    Param("ammo", "how many shots it holds", or_none(between(0)), first=True),
    Param(
        "max_ammo",
        "the most shots that it holds, if it is not full now",
        or_none(between(1)),
        label="Holds",
    ),
    Param(
        "uses",
        "the counter that it is loaded from, such as bullets",
        or_none(read_name),
        hints=counters_of,
        label="Loaded from",
    ),
    Param("shots", "how many shots each attack uses", between(1)),
    Param(
        "die",
        "a die that it uses in place of the action die",
        or_none(read_die),
        label="Action die",
    ),
    flag("free", "attacking with it costs no action"),
    replace(
        flag("off_hand", "the second weapon, when fighting with two"), label="Off hand"
    ),
    DAMAGE_TYPE,
)
_RIDER = (
    replace(
        SAVE_KIND, help="the save that a wounded target must make, as against poison"
    ),
    Param("dc", "the DC of that save", or_none(read_number), label="Save DC"),
    Param(
        "fail",
        "the condition that a failed save gives",
        or_none(read_name),
        hints=lambda *_: ("poisoned", *PRESETS),
        label="On a failure",
    ),
    Param(
        "fail_rounds",
        "how long that condition lasts: a number or dice",
        or_none(read_dice),
        label="Lasts",
    ),
    Param(
        "fail_unit",
        "the unit of that time; rounds if left out",
        choices=TIME_UNITS,
        label="Lasts in",
    ),
    Param(
        "fail_damage",
        "damage on a failed save, which ignores armor",
        or_none(read_dice),
        label="Failure damage",
    ),
)
WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "a new name, or one of theirs to change"),
        *_BLOW,
        *_RIDER,
    ),
    rule=_arm,
    edits=True,
    example="weapon Meg pipe bonus=+1 damage=1d6",
)


def usual_weapon(state: State, who: str, nth: int = 1) -> Weapon:
    """The weapon that the routine gives this action, or else the first weapon.

    With the routine claw, claw, bite, the third action bites. Out of turn, `nth` says
    which of several blows this is.
    """
    sheet = sheet_of(state.combatants[who])
    if not sheet.routine:
        return sheet.default_weapon
    return find(sheet.weapons, weapon_due(state, who, nth)) or sheet.default_weapon


def weapon_for(scene: Scene[UmericaSheet], who: str, args: Args) -> Weapon:
    """The weapon of an attack: the one named by `with=`, or else the usual one."""
    if args.get("with"):
        return need(scene.sheet(who).weapons, args["with"], scene[who].short_name)
    if args.get("both"):
        return scene.sheet(who).default_weapon
    return usual_weapon(scene.state, who, args.get("nth", 1))


def _routine(sheet: UmericaSheet, typed: str) -> tuple[str, ...]:
    names = read_routine(sheet, typed)
    for weapon in sheet.weapons:
        if weapon.free and weapon.name in names:
            raise Refusal(f"{weapon.name} spends no action: leave it out of a routine")
    return names


def _set_routine(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        routine = _routine(scene.sheet(who), args["weapons"])
        yield from give_routine(scene, who, routine, for_more=f"act={len(routine)}d20")


ROUTINE = routine_command(_set_routine)


def must_be_loaded(scene: Scene[UmericaSheet], who: str, weapon: Weapon) -> None:
    if weapon.can_fire:
        return
    state = "is empty"
    if weapon.ammo:
        state = f"has {weapon.ammo} left and needs {weapon.shots}"
    raise NeedsFirst(
        reason=f"{scene[who].short_name}'s {weapon.name} {state}",
        verb="reload",
        typed_fix=f"reload {who} fills it, or with= picks another weapon",
    )


def spend_ammunition(scene: Scene[UmericaSheet], who: str, weapon: Weapon) -> Changed:
    """The event that takes one attack's shots. Refuses a weapon with too few."""
    must_be_loaded(scene, who, weapon)
    fired = weapon.but(ammo=(weapon.ammo or 0) - weapon.shots)
    return Changed(who=who, fields={"weapons": put(scene.sheet(who).weapons, fired)})


def tell_if_empty(scene: Scene[UmericaSheet], who: str, name: str) -> Rule[None]:
    if not need(scene.sheet(who).weapons, name, who).can_fire:
        dry = Span(f"'s {name} needs reloading.", "warn")
        yield lambda: say(scene.name(who), dry, gm=scene.is_secret(who), joins=True)


def _weapons_with_ammunition(state: State, args: Args) -> list[str]:
    weapons = sheet_of(state.combatants[args["who"]]).weapons
    return [weapon.name for weapon in weapons if weapon.max_ammo is not None]


def rounds_to_load(who: Combatant, weapon: Weapon) -> int:
    """What `reload` would put in a weapon: all it has room for, or all there is."""
    room = (weapon.max_ammo or 0) - (weapon.ammo or 0)
    if not weapon.uses:
        return room
    stock = find(who.counters, weapon.uses)
    return min(room, stock.value) if stock else 0


def _to_reload(who: Combatant, name: str | None) -> Weapon:
    """The weapon named, or else an empty one, or else the first that is not full."""
    owner = who.short_name
    weapons = sheet_of(who).weapons
    named = [need(weapons, name, owner)] if name else weapons
    holders = [weapon for weapon in named if weapon.max_ammo is not None]
    if not holders:
        raise Refusal(f"{owner} has nothing to reload: give a weapon ammo=6")
    used = [weapon for weapon in holders if weapon.ammo != weapon.max_ammo]
    if not used:
        raise Refusal(f"{owner}'s {holders[0].name} is already full")
    supplied = [weapon for weapon in used if rounds_to_load(who, weapon)]
    if not supplied:
        raise Refusal(f"{owner} has no {used[0].uses} left for {used[0].name}")
    return min(supplied, key=lambda weapon: weapon.can_fire)


def _reload(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    sheet = scene.sheet(who)
    weapon = _to_reload(scene[who], args.get("weapon"))
    rounds = rounds_to_load(scene[who], weapon)
    loaded = weapon.but(ammo=(weapon.ammo or 0) + rounds)
    yield Changed(who=who, fields={"weapons": put(sheet.weapons, loaded)})
    change = scene.secret(f": {weapon.ammo}→{loaded.ammo}", who)
    left = Span("")
    if weapon.uses:
        counters = scene[who].counters
        stock = need(counters, weapon.uses, who)
        stock = stock.but(value=stock.value - rounds)
        yield Edited(who=who, fields={"counters": put(counters, stock)})
        left = Span(
            f", with {stock.value} {stock.name} left", gm=scene[who].side != PARTY
        )
    yield say(scene.name(who), f" reloads {weapon.name}", change, left, ".")


def _reloads(who: Combatant) -> list[Move]:
    return [
        Move(
            name=weapon.name,
            verb="reload",
            args={"who": who.label, "weapon": weapon.name},
            detail=f"{weapon.ammo}/{weapon.max_ammo}",
        )
        for weapon in sheet_of(who).weapons
        if weapon.ammo != weapon.max_ammo
    ]


RELOAD = CommandSpec(
    "reload",
    "Fill a weapon with ammunition",
    params=(
        OWN_WHO,
        word(
            "weapon",
            "the one that needs it, if left out",
            required=False,
            options=_weapons_with_ammunition,
            noun="weapon with ammunition",
            seat="any",
        ),
    ),
    rule=_reload,
    example="reload Meg",
    key="L",
    key_help="reload",
    menu=Menu("Reload", _reloads, lacking="has nothing to reload", at_once=True),
    seat="turn",
)
