"""Ammunition: spending it, and reloading."""

from tracker.core.commands import OWN_WHO, Args, CommandSpec, word
from tracker.core.errors import NeedsFirst, Refusal
from tracker.core.events import Changed
from tracker.core.items import need, put
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Span, say
from tracker.core.views import Menu, Move
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.weapon import Weapon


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


def fire(scene: Scene[UmericaSheet], who: str, weapon: Weapon) -> Changed:
    must_be_loaded(scene, who, weapon)
    fired = weapon.but(ammo=(weapon.ammo or 0) - weapon.shots)
    return Changed(who=who, fields={"weapons": put(scene.sheet(who).weapons, fired)})


def tell_if_dry(scene: Scene[UmericaSheet], who: str, name: str) -> Rule[None]:
    if not need(scene.sheet(who).weapons, name, who).can_fire:
        dry = Span(f"'s {name} needs reloading.", "warn")
        yield lambda: say(scene.name(who), dry, gm=scene.is_secret(who), joins=True)


def _holders(state: State, args: Args) -> list[str]:
    weapons = sheet_of(state.combatants[args["who"]]).weapons
    return [weapon.name for weapon in weapons if weapon.max_ammo is not None]


def _to_reload(sheet: UmericaSheet, owner: str, name: str | None) -> Weapon:
    """Unless named, it is one that cannot fire, or else the first that is not full."""
    named = [need(sheet.weapons, name, owner)] if name else sheet.weapons
    holders = [weapon for weapon in named if weapon.max_ammo is not None]
    if not holders:
        raise Refusal(f"{owner} has nothing to reload: give a weapon ammo=6")
    used = [weapon for weapon in holders if weapon.ammo != weapon.max_ammo]
    if not used:
        raise Refusal(f"{owner}'s {holders[0].name} is already full")
    return min(used, key=lambda weapon: weapon.can_fire)


def reload(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    scene.must_fight(who)
    sheet = scene.sheet(who)
    weapon = _to_reload(sheet, scene[who].short_name, args.get("weapon"))
    yield Changed(who=who, fields={"weapons": put(sheet.weapons, weapon.reloaded())})
    change = scene.secret(f": {weapon.ammo}→{weapon.max_ammo}", who)
    yield say(scene.name(who), f" reloads {weapon.name}", change, ".")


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
            options=_holders,
            noun="weapon with ammunition",
            seat="any",
        ),
    ),
    rule=reload,
    example="reload Meg",
    key="L",
    key_help="reload",
    menu=Menu("Reload", _reloads, lacking="has nothing to reload", at_once=True),
    seat="turn",
)
