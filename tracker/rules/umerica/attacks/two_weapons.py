"""Fighting with a weapon in each hand."""

from tracker.core.errors import Refusal
from tracker.rules.umerica.attacks.blow import Hand
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.weapon import Weapon

_ORDINARY_AGILITY = 10
_BEST_AGILITY = 18
# The first and second hand, from each lowest Agility.
_HANDS = {
    _BEST_AGILITY: (Hand(0, "usual"), Hand(-1, "none")),
    16: (Hand(-1, "top if it hits"), Hand(-1, "none")),
    12: (Hand(-1, "none"), Hand(-2, "none")),
    9: (Hand(-2, "none"), Hand(-3, "none")),
    0: (Hand(-3, "none"), Hand(-4, "none")),
}
_HALFLING_HAND = Hand(-1, "top", fumbles=False)


def hands(sheet: UmericaSheet) -> tuple[Hand, Hand]:
    agility = sheet.agility if sheet.full_score("agility") else _ORDINARY_AGILITY
    if sheet.halfling and agility < _BEST_AGILITY:
        return _HALFLING_HAND, _HALFLING_HAND
    return next(pair for least, pair in _HANDS.items() if agility >= least)


def second_hand(hand: Hand, first_face: int) -> Hand:
    """One who fumbles only on two 1s can do so once the first has come."""
    return hand._replace(fumbles=True) if first_face == 1 else hand


def find_off_hand(sheet: UmericaSheet, first: Weapon) -> Weapon | None:
    others = (weapon for weapon in sheet.weapons if weapon.name != first.name)
    return next((weapon for weapon in others if weapon.off_hand), None)


def off_hand(sheet: UmericaSheet, first: Weapon, owner: str) -> Weapon:
    second = find_off_hand(sheet, first)
    if second is None:
        raise Refusal(
            f"{owner} has no second weapon to go with {first.name}: "
            "mark another one off_hand with the weapon command"
        )
    for weapon in (first, second):
        if weapon.two_handed:
            raise Refusal(f"{weapon.name} takes both hands: wield another weapon")
    return second
