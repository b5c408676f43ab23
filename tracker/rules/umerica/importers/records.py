"""What the cells of a spreadsheet's row or a character sheet mean in Umerica."""

import re
from functools import partial

from tracker.core.dice import parse_dice
from tracker.core.printed.hit_points import default_hit_points
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Record
from tracker.core.printed.rows import (
    LIST_SEPARATOR,
    is_character,
    read_fields,
)
from tracker.core.printed.text import at_line, pattern, split_outside_brackets
from tracker.core.state import PARTY
from tracker.core.values import pick, read_name
from tracker.rules.umerica.dice_chain import read_deed_die, read_die
from tracker.rules.umerica.importers.generators import read_generated_ac
from tracker.rules.umerica.importers.specials import read_specials
from tracker.rules.umerica.importers.spells import (
    guess_caster,
    read_spells,
    without_spell_check,
)
from tracker.rules.umerica.importers.stat_blocks import (
    WHOLE_BLOCK,
    is_armor_die,
    read_numbers,
)
from tracker.rules.umerica.importers.weapons import read_weapon_columns, set_routine

_KINDS = "feeble|impervious"
_PIECE = pattern(
    rf"(?P<name>.+?) \(?(?P<rating>[1-3]|ablative|shield)"
    rf"(?:[,;]? (?P<kind>{_KINDS}))?\)?"
)
_SHIELD = pattern(r"(?:[a-z -]+ )?shield")
_LUCK_DIE = pattern(r"luck.{0,40}?\b1?(d[0-9]++)")
_THREAT_RANGE = re.compile(r"([0-9]++)(?:-20|\+)")
_ONE_DIE = pattern(r"d[0-9]++")
_HIT_DICE = {"warrior": "d12", "dwarf": "d10", "cleric": "d8", "wizard": "d4"}
_OTHER_HIT_DIE = "d6"
_CASTERS = {"wizard": "wizard", "elf": "wizard", "cleric": "cleric"}
_CLASS = pattern(r"\b(?:warrior|dwarf|cleric|wizard|elf|thief|halfling)\b")
_LEVEL = re.compile(r"\b([0-9]{1,2})(?:st|nd|rd|th)?\b")
_VEHICLE = pattern(r"vehicle|car|truck|van|bus|motorcycle|bike|buggy")
_DEFAULTS = {
    "init_mod": "Init +0",
    "fort": "Fort +0",
    "ref": "Ref +0",
    "will": "Will +0",
}
_LEVELLED_DEFAULTS = {"act": "Act 1d20", "crit_die": "crit die d4"}
_AS_IN_A_BLOCK = ("hd", "saves", "crit_die")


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
    for key in _AS_IN_A_BLOCK:
        label = key.replace("_", " ")
        record.take(key, partial(read_numbers, key, label, reading=reading))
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


def class_in(text: str) -> str:
    found = _CLASS.search(text)
    return found[0].lower() if found else ""


def _level_in(text: str) -> int | None:
    """The 3 of `Wizard 3` or `3rd level wizard`."""
    found = _LEVEL.search(text)
    return int(found[1]) if found else None


def _warrior_threat(level: int) -> int:
    if level <= 4:
        return 19
    return 18 if level <= 8 else 17


def _apply_class(calling: str, reading: Reading) -> None:
    """`calling` is as printed, such as `Neutral Warrior`. Printed numbers stay."""
    fields = reading.fields
    name = class_in(calling)
    level = fields.get("level")
    if name == "halfling":
        fields.setdefault("halfling", True)
    if level == 0:
        return
    if level is None:
        reading.remarks.append("has a class but no level, so dies at 0 hp: set level=")
    fields.setdefault("hit_die", _HIT_DICE.get(name, _OTHER_HIT_DIE))
    if name in _CASTERS:
        fields.setdefault("caster", _CASTERS[name])
        if "spell_check" not in fields:
            reading.defaults.append("spell check +0")
    if name == "warrior" and level and "threat" not in fields:
        fields["threat"] = _warrior_threat(level)
        reading.defaults.append(
            f"threat range {fields['threat']}-20, a warrior's at level {level}"
        )
    if name == "thief" and "luck_die" not in fields:
        reading.defaults.append("no Luck die")


def _read_class(record: Record) -> None:
    reading = record.reading
    calling = record.text("class")
    if any(_VEHICLE.fullmatch(record.text(key)) for key in ("class", "type")):
        reading.fields["vehicle"] = True
        return
    if calling and "level" not in reading.fields:
        reading.set("level", _level_in(calling))
    race = class_in(record.text("race"))
    occupation = record.text("occupation").casefold()
    if race == "halfling" or occupation.startswith("halfling"):
        reading.fields.setdefault("halfling", True)
    if not calling and reading.fields.get("level"):
        calling = race
    if class_in(calling):
        reading.fields.setdefault("side", "party")
    if calling and (is_character(record) or class_in(calling)):
        _apply_class(calling, reading)
        record.note("class", reported=False)


def read_record(record: Record, *, classic: bool) -> None:
    reading = record.reading
    fields = reading.fields
    is_generated = read_generated_ac(record, classic=classic)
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
    read_specials(record, attacks)
    guess_caster(record.text("class"), reading)
    with at_line(reading.line):
        default_hit_points(reading, fields.get("hit_dice"))
    if classic and "armor" in fields:
        reading.remarks.append("its Armor Die does nothing under armor=classic")
    if "ac" in fields:
        # The sheet adds each shield to its AC, and the typed one holds them already.
        pieces = fields.get("pieces", [])
        fields["ac"] -= sum(piece["rating"] == "shield" for piece in pieces)
    elif not is_generated:
        reading.defaults.append("AC 10 + Ref")
    defaults = {"weapons": "unarmed (+0, 1d3)"} | _DEFAULTS
    defaults |= {"luck": "no Luck score"} if fields.get("side") == PARTY else {}
    if fields.get("level") or record.text(WHOLE_BLOCK):
        defaults |= _LEVELLED_DEFAULTS
    reading.defaults += [text for key, text in defaults.items() if key not in fields]
