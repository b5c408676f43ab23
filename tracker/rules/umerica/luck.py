"""Burning Luck after seeing a roll."""

from math import ceil
from typing import NamedTuple

from tracker.core.asks import Amount, Roll
from tracker.core.dice import Dice
from tracker.core.errors import MAX_DICE
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.chain import sides_of
from tracker.rules.umerica.sheet import UmericaSheet


class Burn(NamedTuple):
    points: int = 0
    lift: int = 0  # what they add to the roll
    offer: int = 0  # if none was burned, the points that would have turned it


def _barred(who: str, why: str) -> Amount:
    return Amount("luck", who, "Luck", most=0, why_not=why, offer=0)


def _ask(who: str, sheet: UmericaSheet, short_by: int) -> Amount:
    if not sheet.luck:
        return _barred(who, "there is no Luck to burn")
    most_per_point = sides_of(sheet.luck_die) if sheet.luck_die else 1
    mean_per_point = (most_per_point + 1) / 2
    least = ceil(short_by / most_per_point)
    most = min(sheet.luck, MAX_DICE) if sheet.luck_die else sheet.luck
    likely = min(most, ceil(short_by / mean_per_point))
    return Amount(
        "luck",
        who,
        "Luck",
        least=least,
        most=most,
        why_not=f"it takes {least} Luck to hit, and there is {sheet.luck}",
        offer=likely if least <= most else 0,
    )


def burn_luck(
    scene: Scene[UmericaSheet], who: str, *, face: int, short_by: int
) -> Rule[Burn]:
    sheet = scene.sheet(who)
    if face == 1:
        ask = _barred(who, "Luck does not change a natural 1")
    else:
        ask = _ask(who, sheet, short_by)
    points = yield ask
    if not points:
        return Burn(offer=ask.offer or 0)
    lift = points
    if sheet.luck_die:
        dice = Dice((sides_of(sheet.luck_die),) * points)
        lift = yield Roll("luck_roll", who, dice, "the Luck dice")
    yield Changed(who=who, fields={"luck": sheet.luck - points})
    return Burn(points=points, lift=lift)
