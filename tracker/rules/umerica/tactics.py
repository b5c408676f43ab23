"""What a combatant does with a turn in the simulator."""

from collections.abc import Callable, Iterator

from tracker.core.commands import Command
from tracker.core.scene import Scene
from tracker.core.state import Combatant
from tracker.rules.umerica.arming import rounds_to_load, usual_weapon
from tracker.rules.umerica.items import Weapon
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.to_hit import find_off_hand

SIMULATED = (
    "with effects, routines, riders, two weapons, one free attack and ammunition, "
    "reloading for an action when no other weapon will serve"
)
UNSIMULATED = (
    "spells, Luck, healing, morale, and the effects of criticals, fumbles and deeds"
)


def _fights_with_both(sheet: UmericaSheet, weapon: Weapon) -> bool:
    second = find_off_hand(sheet, weapon)
    if second is None or sheet.routine:
        return False
    return second.can_fire and not (weapon.two_handed or second.two_handed)


def _action(scene: Scene[UmericaSheet], who: str) -> dict[str, object] | None:
    """The arguments of the next attack, or None if a weapon must be reloaded first."""
    sheet = scene.sheet(who)
    weapon = usual_weapon(scene.state, who)
    if weapon.can_fire and not weapon.free:
        has_two = len(sheet.weapons) > 1 and _fights_with_both(sheet, weapon)
        return {"both": True} if has_two else {}
    for other in sheet.weapons:
        if other.can_fire and other.damage and not other.free:
            return {"with": other.name}
    return {} if weapon.can_fire else None


def _reload(who: Combatant) -> Iterator[Command]:
    """Reloads the first weapon for which there is ammunition enough to fire."""
    for weapon in sheet_of(who).weapons:
        rounds = (weapon.ammo or 0) + rounds_to_load(who, weapon)
        if not weapon.can_fire and rounds >= weapon.shots:
            yield Command("reload", {"who": who.label, "weapon": weapon.name})
            return


def _attack(who: str, target: str, how: dict[str, object]) -> Command:
    return Command("attack", {"attackers": [who], "targets": [target], **how})


def simulated_turn(
    scene: Scene[UmericaSheet], who: str, pick_target: Callable[[], str]
) -> Iterator[Command]:
    """Attacks or reloads with each action, and then makes one free attack if any."""
    sheet = scene.sheet(who)
    if sheet.too_weak_to_attack:
        return
    has_no_choice = len(sheet.weapons) <= 1 and sheet.default_weapon.ammo is None
    for _ in range(scene.state.actions_left(who)):
        how = {} if has_no_choice else _action(scene, who)
        if how is None:
            yield from _reload(scene[who])
        else:
            yield _attack(who, pick_target(), how)
    if has_no_choice:
        return
    for weapon in scene.sheet(who).weapons[1:]:
        if weapon.free and weapon.can_fire:
            yield _attack(who, pick_target(), {"with": weapon.name})
            break
