"""The cells of a spreadsheet's row that a field's own reader would get wrong."""

from functools import partial

from tracker.core.errors import BadLine
from tracker.core.printed.numbers import leading_number
from tracker.core.printed.record import Record
from tracker.core.printed.record_weapons import (
    WeaponCells,
    take_weapon_cells,
    weapon_numbers,
)
from tracker.core.printed.text import at_line, pattern
from tracker.rules.plain.importers.cairn import SCORES, set_scores
from tracker.rules.plain.importers.fifth import dexterity_bonus
from tracker.rules.plain.importers.old_school import (
    bonus_of_thac0,
    read_armor_class,
    read_hit_dice,
    with_bonus,
)
from tracker.rules.plain.importers.weapon_lists import (
    Attack,
    arm_with_all,
    damage_in,
    highest_die_in,
    read_attacks,
    set_routine,
)

_A_SCORE = pattern(r"[+-]?[0-9]++")
_LEAST_LIKELY_AC = 8


def _read_scores(record: Record) -> None:
    """Beside a WIL the three scores are counters. Else DEX may give initiative."""
    reading = record.reading
    if record.text("wil"):
        taken = {name: record.take(name.lower(), leading_number) for name in SCORES}
        set_scores(reading, {name: n for name, n in taken.items() if n is not None})
        return
    dexterity = _A_SCORE.match(record.text("dex"))
    if dexterity and not record.text("init_mod") and not record.text("thac0"):
        reading.set("init_mod", dexterity_bonus(dexterity[0]))
        reading.remarks.append("the initiative bonus is taken from DEX")


def _read_defenses(record: Record) -> None:
    reading = record.reading
    if record.text("thac0"):
        record.take("ac", partial(read_armor_class, reading=reading, may_descend=True))
    armor = _A_SCORE.match(record.text("armor"))
    if not armor:
        record.note("armor")
    elif int(armor[0][:9]) >= _LEAST_LIKELY_AC and not record.text("ac"):
        reading.set("ac", record.take("armor", leading_number))
        reading.remarks.append(
            f"Armor {armor[0]} is taken as the AC: if it comes off each blow, "
            f"set armor={armor[0]} ac=none"
        )


def _read_hit_points(record: Record) -> None:
    if any(map(record.text, ("hp", "max_hp", "current_hp"))):
        return
    record.take("hd", partial(read_hit_dice, reading=record.reading))
    if "hp" not in record.reading.fields:
        who = record.reading.fields.get("name", "this row")
        cause = f"{who} has no hit points: give them in a column called HP"
        raise BadLine(record.reading.line, cause)


def _with_columns(attack: Attack, record: Record, cells: WeaponCells) -> Attack:
    """To hit, Damage and Damage type describe the first weapon beside them."""
    damage = attack.damage
    if cell := cells.pop("damage", None):
        if record.text("wil"):
            damage = cell.read(partial(highest_die_in, reading=record.reading))
        else:
            damage = cell.read(damage_in)
        attack = attack._replace(printed=f"{attack.printed} ({cell.text})")
    numbers = weapon_numbers(record, cells)
    if "type" in numbers:
        damage = damage._replace(type=str(numbers["type"]))
    bonus = numbers.get("bonus")
    if isinstance(bonus, int):
        attack = attack._replace(bonus=bonus)
    return attack._replace(damage=damage)


def _read_weapons(record: Record) -> None:
    reading = record.reading
    all_cells = take_weapon_cells(record)
    # Attacks is their number, or else a list of them.
    listed = record.cells("attacks")
    if listed and not listed[0].text.isdecimal():
        record.take("attacks", str)
        if all_cells and "name" not in all_cells[0]:
            all_cells[0]["name"] = listed[0]
        else:
            all_cells.append({"name": listed[0]})
    thac0_bonus = record.take("thac0", bonus_of_thac0)
    for cells in all_cells:
        name = cells.pop("name", None)
        with at_line(reading.line, name.label if name else ""):
            text = name.text if name else "attack"
            choices = read_attacks(
                text, reading, keeps_highest=bool(record.text("wil"))
            )
            if not any(choices):
                continue
            choices[0][0] = _with_columns(choices[0][0], record, cells)
            turns = arm_with_all(reading, with_bonus(choices, thac0_bonus))
        if any(attack.times for attack in choices[0]):
            set_routine(reading, turns[0])


def read_record(record: Record) -> None:
    if record.text("class"):
        record.reading.fields.setdefault("side", "party")
    _read_hit_points(record)
    _read_defenses(record)
    _read_scores(record)
    _read_weapons(record)
