"""A record's weapons, by the parameters of the game's `weapon` command."""

from functools import partial

from tracker.core.printed.numbers import DICE, DIE, SIGNED, is_range, printed_dice
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.record_fields import read_cell
from tracker.core.printed.text import at_line, pattern, split_outside_brackets

# One weapon's cells: `name`, and any of the `weapon` command's parameters.
WeaponCells = dict[str, Cell]

_BETWEEN_WEAPONS = pattern(r"; ?|, (?![+-]?[0-9]|d[0-9])| or ")
_ATTACK = "att|atk"
_ONLY_A_BONUS = pattern(rf"{SIGNED}|\+{DICE}")
_WEAPON = pattern(
    r"(?P<name>.+?)(?:,? ?(?P<bonus>[+-][0-9]++)(?: to hit)?)??"
    rf"(?: ?\((?P<bracketed>[^()]++)\)|,? (?P<dice>(?={DIE}){DICE}))?"
)
_LEADING_DICE = pattern(DICE)


def take_weapon_cells(record: Record) -> list[WeaponCells]:
    """`Weapon 2` goes with `Damage 2`, or with the second column called `Damage`."""
    weapons: dict[int, WeaponCells] = {}
    for number, cell in record.take_numbered("weapon", f"(?!{_ATTACK})").items():
        weapons[number] = {"name": cell}
    # A column called Attack as often holds the bonus as the weapon.
    unmatched = []
    for number, cell in record.take_numbered("weapon", _ATTACK).items():
        if _ONLY_A_BONUS.fullmatch(cell.text):
            weapons.setdefault(number, {})["bonus"] = cell
        elif number in weapons:
            unmatched.append({"name": cell})
        else:
            weapons[number] = {"name": cell}
    for key in record.columns.weapon_params:
        for number, cell in record.take_numbered(f"weapon_{key}").items():
            weapons.setdefault(number, {})[key] = cell
    return [weapons[number] for number in sorted(weapons)] + unmatched


def weapon_numbers(record: Record, cells: WeaponCells) -> dict[str, object]:
    """Each cell but the name, as the `weapon` command reads it."""
    numbers: dict[str, object] = {}
    for key, cell in cells.items():
        param = record.columns.weapon_params.get(key)
        if key == "damage" and is_range(cell.text):
            numbers[key] = str(cell.read(printed_dice))
        elif param:
            numbers[key] = cell.read(partial(read_cell, param, reading=record.reading))
        elif key != "name":
            record.reading.note(f"{cell.label}: {cell.text}", cell.label)
    return numbers


def _parts_of(record: Record, cell: Cell) -> WeaponCells:
    """`axe +1 (1d6)` as if it were three columns."""
    found = _WEAPON.fullmatch(cell.text)
    params = record.columns.weapon_params
    if not found:
        return {"name": cell}
    parts = {"name": found["name"], "bonus": found["bonus"]}
    inside = found["bracketed"] or found["dice"]
    if "damage" not in params:
        parts[next(iter(params))] = inside or parts["bonus"]
        parts["bonus"] = parts["bonus"] if "bonus" in params else None
    elif inside and _LEADING_DICE.match(inside):
        parts["damage"] = inside
    elif inside:
        record.reading.note(cell.text)
    return {key: cell._replace(text=text) for key, text in parts.items() if text}


def read_weapons(record: Record) -> None:
    for cells in take_weapon_cells(record):
        listed = cells.pop("name", Cell(record.reading.line, "", "attack"))
        for text in split_outside_brackets(listed.text, _BETWEEN_WEAPONS):
            parts = _parts_of(record, listed._replace(text=text)) | cells
            numbers = weapon_numbers(record, parts)
            with at_line(listed.line, listed.label):
                record.reading.arm(parts["name"].text, **numbers)
            cells = {}  # the other columns describe the first weapon only
