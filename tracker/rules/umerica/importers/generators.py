"""The characters that Purple Sorcerer's generators make, as text or as JSON.

Their printed AC includes worn armor, which Umerica turns into pieces.
"""

from functools import partial
from typing import NamedTuple

from tracker.core.errors import BadLine
from tracker.core.printed.data import DataReader, Entry, text_of
from tracker.core.printed.numbers import leading_number
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import pattern, tidy
from tracker.core.state import PARTY
from tracker.core.text import plural
from tracker.core.values import read_name, read_number
from tracker.rules.umerica.dice_chain import read_die
from tracker.rules.umerica.items import MOST_WORN_STEPS
from tracker.rules.umerica.sheet import ability_modifier

_ABILITIES = ("Strength", "Agility", "Stamina", "Personality", "Intelligence", "Luck")
# The JSON's keys, and what the text calls the same things, in the text's order.
_LABELS = {
    "name": "Name",
    "occtitle": "Occupation",
    **{f"{ability.lower()}score": ability for ability in _ABILITIES},
    "armorclass": "AC",
    "hitpoints": "HP",
    "weapon": "Weapon",
    "attackmod": "Attack mod",
    "attackdamage": "Damage",
    "speed": "Speed",
    "initiative": "Init",
    "savereflex": "Ref",
    "savefort": "Fort",
    "savewill": "Will",
    **dict.fromkeys(("equipment", "equipment2", "equipment3"), "Equipment"),
    "tradegood": "Trade good",
    "startingfunds": "Starting Funds",
    "luckysign": "Lucky sign",
    "languages": "Languages",
    "racialtraits": "Racial Traits",
}
_ONLY_GENERATED = {"occtitle", "luckscore", "savereflex", "luckysign"}
# Keys whose values follow from the scores.
_DERIVED = pattern(
    rf"(?:{'|'.join(_ABILITIES)})mod|attack(?:mod|damage)(?:mod|melee|ranged)"
)
_GENERATED_AC = "generated_ac"
_BEST_ARMOR = 26  # half of it is the whole dice chain
_WORN = pattern(r"\( ?(?P<name>[^()]++)\((?P<bonus>[+-]?[0-9]++)\)")
_CHECK_PENALTY = pattern(r"check penalty:? ?\(([^()]++)\)")
_FUMBLE_DIE = pattern(r"fumble die:? ?\(([^()]++)\)")
_SHIELD = pattern(r"(?:(?:\+|&|\band) ?)?\bshield\b")
_SUIT = pattern(r"\b(?:armou?r|\w*mail)\b")
_LUCKY_AC = pattern(r"\(armou?r class\) ?\(([+-]?[0-9])\)")


class GeneratedJson(DataReader):
    """Reads the level-0 generator's keys, and any other JSON's as columns."""

    def is_creature(self, entry: Entry) -> bool:
        return _is_generated(entry) or super().is_creature(entry)

    def record(self, entry: Entry) -> Record:
        if not _is_generated(entry):
            return super().record(entry)
        cells = {}
        for key, value in entry.items():
            bare = key.replace("_", "")
            if bare in _LABELS and isinstance(value, dict | list):
                raise BadLine(entry.lines[key], f"{bare} must be text or a number")
            is_unused = bare.startswith("attack") and not text_of(entry.get("weapon"))
            if not (is_unused or _DERIVED.fullmatch(bare)):
                label = _LABELS.get(bare, tidy(bare))
                cells[bare] = Cell(entry.lines[key], label, text_of(value))
        ordered = [cells.pop(key) for key in _LABELS if key in cells]
        return generated_record(entry.line, [*ordered, *cells.values()], self.columns)


def _is_generated(entry: Entry) -> bool:
    return any(key.replace("_", "") in _ONLY_GENERATED for key in entry)


def generated_record(line: int, cells: list[Cell], columns: Columns) -> Record:
    """Reads the name, side and hit points. `read_generated_ac` reads the AC later."""
    cells = [
        cell._replace(key=_GENERATED_AC) if columns.key_of(cell.label) == "ac" else cell
        for cell in cells
    ]
    record = Record(line, cells, columns)
    reading = record.reading
    name = record.text("name")
    if not name:
        stand_in = record.take("occupation", read_name) or record.text("class")
        name = stand_in or "Character"
        reading.nameless = True
    hp = record.take("hp", leading_number)
    if hp is None:
        raise BadLine(line, f"{name} has no HP")
    if hp < 1:
        least = "the least that a character starts with"
        reading.remarks.append(f"HP {hp} is raised to 1, {least}")
    reading.fields |= {"name": name, "side": PARTY, "hp": max(1, hp)}
    for key in ("ref", "agility"):
        reading.set(key, record.take(key, leading_number))
    return record


def read_generated_ac(record: Record, *, classic: bool) -> bool:
    """Returns whether the record has a generator's AC."""
    record.take(_GENERATED_AC, partial(_keep_ac if classic else _convert_ac, record))
    return bool(record.text(_GENERATED_AC))


def _keep_ac(record: Record, text: str) -> None:
    """Keeps what is printed, as plain DCC does."""
    reading = record.reading
    penalty = _CHECK_PENALTY.search(text)
    fumble = _FUMBLE_DIE.search(text)
    reading.set("ac", leading_number(text))
    reading.set(
        "check_penalty", penalty and read_number(penalty[1]), default="check penalty 0"
    )
    reading.set("fumble_die", fumble and read_die(fumble[1]), default="Fumble Die d4")
    worn = _WORN.search(text)
    if worn and read_number(worn["bonus"]):
        reading.note(f"Armor: {worn['name'].strip()} ({worn['bonus']})", "Armor")


class _Worn(NamedTuple):
    suit: str
    bonus: int  # the suit's alone
    shield: bool


def _worn(record: Record, text: str, surplus: int) -> _Worn:
    """At level 0 armor is among the goods, and shows only as a surplus in the AC."""
    if printed := _WORN.search(text):
        suit, shields = _SHIELD.subn("", printed["name"])
        has_shield = shields > 0
        bonus = read_number(printed["bonus"], -_BEST_ARMOR, _BEST_ARMOR) - has_shield
        return _Worn(suit=suit.strip(" +") or "armor", bonus=bonus, shield=has_shield)
    goods = [record.text(key).partition(" (")[0] for key in ("trade_good", "equipment")]
    has_shield = surplus > 0 and any(map(_SHIELD.search, goods))
    suit = next(filter(_SUIT.search, goods), "")
    bonus = min(surplus - has_shield, _BEST_ARMOR) if suit else 0
    return _Worn(suit=suit, bonus=bonus, shield=has_shield)


def _pieces(worn: _Worn, record: Record) -> list[dict[str, object]]:
    steps = max(0, (worn.bonus + 1) // 2)
    pieces: list[dict[str, object]] = []
    for steps_left in range(steps, 0, -MOST_WORN_STEPS):
        name = f"{worn.suit} {len(pieces) + 1}" if pieces else worn.suit
        rating = min(MOST_WORN_STEPS, steps_left)
        pieces.append({"name": read_name(name), "rating": rating})
    if pieces:
        record.reading.remarks.append(
            f"{worn.suit} ({worn.bonus:+} AC) becomes {plural(steps, 'step')} of armor "
            f"in {plural(len(pieces), 'piece')}: "
            "half its bonus, rounded up, is our ruling"
        )
    if worn.shield:
        pieces.append({"name": "Shield", "rating": "shield"})
    return pieces


def _convert_ac(record: Record, text: str) -> None:
    """Turns the suit into pieces, and leaves the AC to be worked out."""
    reading = record.reading
    fields = reading.fields
    printed = leading_number(text)
    sign = _LUCKY_AC.search(record.text("lucky_sign"))
    lucky = int(sign[1]) if sign else 0
    reflex = fields.get("ref", 0)
    agile = ability_modifier(fields["agility"]) if "agility" in fields else reflex
    worn = _worn(record, text, surplus=printed - 10 - agile - lucky)
    pieces = _pieces(worn, record)
    reading.set("pieces", pieces or None)
    reading.set("ac_bonus", lucky or None)
    ac = 10 + reflex + worn.shield + lucky
    if ac != printed or pieces or lucky:
        parts = {"10 + Ref": True, "shield": worn.shield, "lucky sign": lucky}
        added = " + ".join(name for name, counts in parts.items() if counts)
        reading.remarks.append(
            f"the printed AC {printed} is recomputed as {ac} ({added})"
        )
