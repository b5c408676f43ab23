"""A spreadsheet's row or a typed sheet, as Umerica reads it."""

import re
from functools import cache, partial

from tracker.core.dice import parse_dice
from tracker.core.printed.columns import Columns
from tracker.core.printed.hit_points import default_hit_points
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Record
from tracker.core.printed.record_fields import (
    LIST_SEPARATOR,
    is_character,
    read_fields,
)
from tracker.core.printed.text import at_line, pattern, split_outside_brackets
from tracker.core.values import pick, read_name
from tracker.rules.umerica.dice_chain import read_deed_die, read_die
from tracker.rules.umerica.importers import classes
from tracker.rules.umerica.importers.specials import read_specials
from tracker.rules.umerica.importers.spells import (
    guess_caster,
    read_spells,
    without_spell_check,
)
from tracker.rules.umerica.importers.stat_blocks import is_armor_die, read_numbers
from tracker.rules.umerica.importers.weapons import read_weapon_columns, set_routine
from tracker.rules.umerica.sheet_fields import CHARACTER_COLUMNS, COLUMN_NAMES, FIELDS
from tracker.rules.umerica.system import COMMANDS

_KINDS = "feeble|impervious"
_PIECE = pattern(
    rf"(?P<name>.+?) \(?(?P<rating>[1-3]|ablative|shield)"
    rf"(?:[,;]? (?P<kind>{_KINDS}))?\)?"
)
_SHIELD = pattern(r"(?:[a-z -]+ )?shield")
_LUCK_DIE = pattern(r"luck.{0,40}?\b1?(d[0-9]++)")
_THREAT_RANGE = re.compile(r"([0-9]++)(?:-20|\+)")
_ONE_DIE = pattern(r"d[0-9]++")
# The stat-block field that reads each of these as well.
_AS_IN_A_BLOCK = {"hd": "hd", "saves": "sv", "crit_die": "crit"}


@cache
def sheet_columns() -> Columns:
    weapon = next(spec for spec in COMMANDS if spec.verb == "weapon")
    return Columns(FIELDS, weapon.params, COLUMN_NAMES, CHARACTER_COLUMNS)


def _read_pieces(text: str, reading: Reading) -> None:
    """`tire vest (2), hard hat (ablative), shield`."""
    for item in split_outside_brackets(text, LIST_SEPARATOR):
        if rated := _PIECE.fullmatch(item):
            piece = {"name": rated["name"], "rating": rated["rating"].lower()}
            piece |= {rated["kind"].lower(): "yes"} if rated["kind"] else {}
        elif _SHIELD.fullmatch(item):
            piece = {"name": item, "rating": "shield"}
        else:
            reading.note(f"Armor: {item}", reported=False)
            reading.remarks.append(
                f"{item} has no rating, so it soaks nothing: give it with wear"
            )
            continue
        reading.fields.setdefault("pieces", []).append(piece)


def _read_armor(text: str, reading: Reading) -> None:
    if is_armor_die(text):
        read_numbers("armor", "Armor", text, reading)
    elif text.isdecimal():
        reading.fields["armor"] = read_die(f"d{text}")
        reading.remarks.append(f"Armor {text} is taken as an Armor Die of d{text}")
    else:
        _read_pieces(text, reading)


def _read_base_attack(text: str, reading: Reading) -> None:
    """A flat one is already in each weapon's bonus. A die is the deed die."""
    dice = parse_dice(text.removeprefix("+"))
    if dice.sides:
        reading.fields["deed"] = read_deed_die(dice.name)


def _read_printed_numbers(record: Record) -> None:
    reading = record.reading
    if _ONE_DIE.fullmatch(record.text("hd")) and is_character(record):
        reading.set("hit_die", record.take("hd", read_die))
    if record.text("hd").isdecimal() and record.text("hp"):
        reading.set("hd", record.take("hd", int))
    for key, field in _AS_IN_A_BLOCK.items():
        label = key.replace("_", " ")
        record.take(key, partial(read_numbers, field, label, reading=reading))
    record.take("armor", partial(_read_armor, reading=reading))
    record.take("base_attack", partial(_read_base_attack, reading=reading))
    if threat := _THREAT_RANGE.fullmatch(record.text("threat")):
        reading.set("threat", record.take("threat", lambda _: int(threat[1])))
    for cell in record.cells("thief_ability")[:1]:
        if luck_die := _LUCK_DIE.search(cell.text):
            reading.set("luck_die", cell._replace(text=luck_die[1]).read(read_die))


def _read_routine(text: str, reading: Reading) -> list[str]:
    weapons = [weapon["name"] for weapon in reading.fields.get("weapons", [])]
    names = [read_name(name) for name in re.split("[,;/]", text) if name.strip()]
    return [pick("weapon", name, weapons) for name in names]


def _read_class(record: Record) -> None:
    reading = record.reading
    calling = record.text("class")
    if any(classes.VEHICLE.fullmatch(record.text(key)) for key in ("class", "type")):
        reading.fields["vehicle"] = True
        return
    if calling and "level" not in reading.fields:
        reading.set("level", classes.level_in(calling))
    race = classes.class_in(record.text("race"))
    occupation = record.text("occupation").casefold()
    if race == "halfling" or occupation.startswith("halfling"):
        reading.fields.setdefault("halfling", True)
    if not calling and reading.fields.get("level"):
        calling = race
    if classes.class_in(calling):
        reading.fields.setdefault("side", "party")
    if calling and (is_character(record) or classes.class_in(calling)):
        classes.apply_class(calling, reading)
        record.note("class", reported=False)


def read_record(record: Record) -> None:
    reading = record.reading
    fields = reading.fields
    _read_printed_numbers(record)
    read_fields(record, per_copy=("hp",))
    attacks = read_weapon_columns(record)
    set_routine(attacks, reading)
    reading.set(
        "routine", record.take("routine", partial(_read_routine, reading=reading))
    )
    for cell in record.take_numbered("spells").values():
        without_spell_check(cell.label, reading)
        read_spells(cell.text, reading)
    _read_class(record)
    special = record.text("special")
    weapons = "; ".join(cell.text for cell in record.cells("weapon"))
    read_specials(special, f"{special}; {weapons}", attacks, reading)
    guess_caster(record.text("class"), reading)
    with at_line(reading.line):
        default_hit_points(reading, fields.get("hit_dice"))
    if "ac" in fields:
        # The sheet adds each shield to its AC, and the typed one holds them already.
        pieces = fields.get("pieces", [])
        fields["ac"] -= sum(piece["rating"] == "shield" for piece in pieces)
    if "weapons" not in fields:
        reading.defaults.append("unarmed (+0, 1d3)")
