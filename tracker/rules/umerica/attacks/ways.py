"""The ways in which someone can attack, as the target prompt offers them."""

from tracker.core.items import find
from tracker.core.views import Way
from tracker.rules.umerica.attacks.two_weapons import find_off_hand
from tracker.rules.umerica.sheet import UmericaSheet


def _with_ammunition(sheet: UmericaSheet, way: Way) -> Way:
    weapon = find(sheet.weapons, way.name)
    if weapon is None or weapon.ammo is None:
        return way
    return way._replace(name=f"{way.name} {weapon.ammo}/{weapon.max_ammo}")


def ways_to_attack(sheet: UmericaSheet, one_handed: list[Way]) -> list[Way]:
    """Both weapons at once come second, one key away."""
    ways = [_with_ammunition(sheet, way) for way in one_handed]
    first = sheet.default_weapon
    second = find_off_hand(sheet, first)
    if second and not first.two_handed and not second.two_handed:
        ways.insert(1, Way(f"{first.name} and {second.name}", {"both": True}))
    return ways
