"""Weapons whose name, bonus and damage stand under labels of their own."""

from tracker.core.printed.numbers import DICE, printed_number
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.record_weapons import (
    WeaponCells,
    take_weapon_cells,
    weapon_numbers,
)
from tracker.core.printed.text import at_line, pattern
from tracker.rules.umerica.importers.attack import Attack, read_attack
from tracker.rules.umerica.importers.attacks import read_attacks

_BONUS = pattern(rf"[+-]? ?{DICE}")
_FLAT_BONUS = pattern(r"[+-]?[0-9]{1,2}")
_YES = pattern("x|y|yes|true")
_NO = pattern("n|no|false")


def _read_weapon(record: Record, cells: WeaponCells) -> list[Attack]:
    """Its cells are put together as a stat block would print them."""
    first = next(iter(cells.values()))
    text = cells.pop("name").text if "name" in cells else ""
    bonus = ""
    if "bonus" in cells and _BONUS.fullmatch(cells["bonus"].text):
        bonus = cells.pop("bonus").text
    if "damage" in cells and not read_attack(text).damage:
        text += f"; Dmg {cells.pop('damage').text}"
    with at_line(first.line, first.label):
        attacks = read_attacks(text, record.reading, bonus)
    if attacks:
        attacks[0].weapon.update(weapon_numbers(record, cells))
        attacks[0].joiner = "or"
    return attacks


def _read_by_mode(
    record: Record, cell: Cell, others: list[Attack], *, missile: bool
) -> list[Attack]:
    """A cell headed Melee or Missile holds a weapon, its bonus, or a tick."""
    if _FLAT_BONUS.fullmatch(cell.text):
        for weapon in (attack.weapon for attack in others):
            if weapon.get("missile", False) == missile and not weapon["bonus"]:
                weapon["bonus"] = printed_number(cell.text)
        record.reading.note(f"{cell.label}: {cell.text}", reported=False)
        return []
    if _NO.fullmatch(cell.text):
        return []
    if _YES.fullmatch(cell.text):
        attacks: list[Attack] = []
        meant = others[:1]
    else:
        attacks = meant = _read_weapon(record, {"name": cell})
    for attack in meant:
        attack.weapon["missile"] = missile
    return attacks


def read_weapon_columns(record: Record) -> list[Attack]:
    attacks: list[Attack] = []
    for cells in take_weapon_cells(record):
        attacks += _read_weapon(record, cells)
    for key in ("melee", "ranged"):
        for cell in record.take_numbered(key).values():
            attacks += _read_by_mode(record, cell, attacks, missile=key == "ranged")
    return attacks
