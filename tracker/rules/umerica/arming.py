"""Weapons: the command that gives one, and ammunition."""

import re
from dataclasses import replace

from tracker.core.commands import OWN_WHO, Args, CommandSpec, Param, flag, word
from tracker.core.counters import counters_of
from tracker.core.errors import NeedsFirst, Refusal
from tracker.core.events import Changed, Edited
from tracker.core.items import ITEM_NAME, find, need, put, weapon_command
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Span, say
from tracker.core.values import between, or_none, read_dice, read_name, read_number
from tracker.core.views import Menu, Move
from tracker.rules.umerica.dice_chain import read_die
from tracker.rules.umerica.items import TIME_UNITS, Weapon
from tracker.rules.umerica.options import PRESETS, SAVE_KIND, labelled
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of


def _read_bonus(text: str) -> int:
    """Reads a to-hit bonus. Refuses a warrior's `d4+2`, which includes the deed die."""
    if re.search(r"(?i)d[0-9]", text):
        raise Refusal("give only the number: a deed die goes on the sheet, as Deed die")
    return read_number(text)


WEAPON = weapon_command(
    Weapon,
    ITEM_NAME,
    Param("bonus", "added to the attack roll", _read_bonus, label="To hit", first=True),
    Param("damage", "dice, such as 1d6+1", or_none(read_dice), first=True),
    flag(
        "two_handed",
        "needs both hands, so initiative is rolled on a d16",
        label="Two-handed",
    ),
    flag("missile", "is shot or thrown", first=True),
    Param("ammo", "how many shots it holds", or_none(between(0)), first=True),
    labelled(
        "max_ammo",
        "Holds",
        or_none(between(1)),
        "the most shots that it holds, if it is not full now",
    ),
    labelled(
        "uses",
        "Loaded from",
        or_none(read_name),
        "the counter that it is loaded from, such as bullets",
        hints=counters_of,
    ),
    Param("shots", "how many shots each attack uses", between(1)),
    labelled(
        "die",
        "Action die",
        or_none(read_die),
        "a die that it uses in place of the action die",
    ),
    flag("free", "attacking with it costs no action"),
    flag("off_hand", "the second weapon, when fighting with two", label="Off hand"),
    DAMAGE_TYPE,
    replace(
        SAVE_KIND, help="the save that a wounded target must make, as against poison"
    ),
    labelled("dc", "Save DC", or_none(read_number), "the DC of that save"),
    labelled(
        "fail",
        "On a failure",
        or_none(read_name),
        "the condition that a failed save gives",
        hints=lambda *_: ("poisoned", *PRESETS),
    ),
    labelled(
        "fail_rounds",
        "Lasts",
        or_none(read_dice),
        "how long that condition lasts: a number or dice",
    ),
    Param(
        "fail_unit",
        "the unit of that time; rounds if left out",
        choices=TIME_UNITS,
        label="Lasts in",
    ),
    labelled(
        "fail_damage",
        "Failure damage",
        or_none(read_dice),
        "damage on a failed save, which ignores armor",
    ),
    example="weapon Meg pipe bonus=+1 damage=1d6",
)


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
        is_foe = scene[who].side != PARTY
        left = Span(f", with {stock.value} {stock.name} left", gm=is_foe)
    yield say(scene.name(who), f" reloads {weapon.name}", change, left, ".")


def _reloads(who: Combatant) -> list[Move]:
    return [
        Move(gun.name, "reload", {"who": who.label, "weapon": gun.name}, gun.load)
        for gun in sheet_of(who).weapons
        if gun.ammo != gun.max_ammo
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
