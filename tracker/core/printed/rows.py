"""Reads a `Record` into a combatant, whatever kind of file the record is from.

`read_row` takes what every game has, such as a name and a side. The game then reads the
cells that it has meanings for, and its declared fields read the rest.
"""

import re
from functools import partial
from typing import Any

from tracker.core.commands import Param
from tracker.core.errors import BadLine, Refusal, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.attacks import read_attacks
from tracker.core.printed.numbers import (
    DICE,
    SIGNED,
    ascending_ac,
    is_range,
    printed_dice,
)
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import at_line, pattern, split_outside_brackets
from tracker.core.recruits import read_arrival
from tracker.core.state import FOES, PARTY, State
from tracker.core.system import RuleSystem
from tracker.core.values import between, pick, read_flag, read_name
from tracker.core.views import Parsed

# One weapon's cells: `name`, and any of the `weapon` command's parameters.
WeaponCells = dict[str, Cell]

LIST_SEPARATOR = re.compile("[;,]")
_TICKS = dict.fromkeys("xy✓✔☑✅", "yes") | dict.fromkeys("n☐", "no")
_PARTY_WORDS = ("party", "pc", "pcs", "player", "players", "hero", "ally", "character")
_FOE_WORDS = ("foes", "foe", "enemy", "enemies", "monster", "monsters", "hostile")
_SIDES = dict.fromkeys(_PARTY_WORDS, PARTY) | dict.fromkeys(_FOE_WORDS, FOES)
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[, ][0-9]{3})++")
_WITH_THE_D20 = pattern(r"1?d20 ?(?=[+-])")
_THEN_A_REMARK = pattern(rf"([+-]? ?{DICE})(?: ?(?=[(\[*])| (?=[a-z])|(?=hp$))(.*)")
_ONLY_A_MODIFIER = pattern(r"[(\[][+-]?[0-9][)\]]|each|ea\.?|hp|\*")
# Where a number comes from, as in `17 (natural armor)` or `22 (4d8 + 4)`.
_ITS_SOURCE = pattern(r"\((?:[a-z ,]*armou?r[a-z ,]*|[0-9]+d[0-9 +-]+)\)")
_OF_A_FULL_VALUE = pattern(r"([0-9]++) ?(?:/|of) ?([0-9]++)")
_LIKE_A_ROLL = re.compile("[1-3][0-9]")
_NUMBER_LIST = re.compile(r"[0-9]++(?:(?: ?[,;/] ?| )[0-9]++)++")
_ATTACK = "att|atk"
_ONLY_A_BONUS = pattern(rf"{SIGNED}|\+{DICE}")


def columns_of(system: RuleSystem[Any]) -> Columns:
    weapon = system.commands.get("weapon")
    is_armed = weapon and "weapons" in system.sheet_type.model_fields
    return Columns(
        fields=system.fields,
        weapon_params=weapon.params if weapon and is_armed else (),
        own=system.column_names,
        of_characters=system.character_columns,
    )


def read_row(system: RuleSystem[Any], state: State, record: Record) -> Parsed:
    reading = record.reading
    read_identity(record)
    _guess_side(record)
    system.read_record(record, state)
    read_fields(record, system.per_copy)
    _read_weapons(record)
    if "name" not in reading.fields:
        stand_in = record.take("occupation", read_name) or record.text("race")
        if not stand_in:
            raise BadLine(reading.line, "this row has no name")
        reading.fields["name"] = read_name(stand_in)
        reading.nameless = True
    record.note_the_rest()
    return reading.finished()


def _read_side(text: str) -> str:
    word = "-".join(text.casefold().split())
    return FOES if word in ("npc", "npcs") else _SIDES.get(word, word)


_OF_EVERY_GAME = (
    Param("side", "", _read_side),
    *(Param(key, "", read_name) for key in ("name", "group", "player", "label")),
    Param("count", "", between(1, MAX_COMBATANTS)),
    Param("hidden", "", read_flag),
    Param("arrives", "", read_arrival),
    Param("init", "", between(-1_000)),
)


def read_identity(record: Record) -> None:
    reading = record.reading
    if record.text("type").casefold() in _SIDES:
        reading.set("side", record.take("type", _read_side))
    for param in _OF_EVERY_GAME:
        reader = partial(_read_cell, param, reading)
        reading.set(param.name, record.take(param.name, reader))
    if reading.fields.get("count") == 1:
        del reading.fields["count"]
    if conditions := record.take("conditions", str):
        names = split_outside_brackets(conditions, LIST_SEPARATOR)
        reading.set("conditions", [name for name in names if name.lower() != "none"])
    for cell in record.take_all("notes"):
        reading.note(cell.text, reported=False)


def is_character(record: Record) -> bool:
    marks = map(record.text, record.columns.of_characters)
    return any(mark not in ("", "0") for mark in marks)


def _guess_side(record: Record) -> None:
    """A row with a race is a character's, unless it has a CR or a morale too."""
    reading = record.reading
    if "side" in reading.fields or not is_character(record):
        return
    marks = record.cells("cr") + record.cells("morale")
    if marks and not record.text("player"):
        reading.set("side", FOES)
        reading.remarks.append(f"joins the foes, because of its {marks[0].label}")
    else:
        reading.set("side", PARTY)
        reading.remarks.append("joins the party, as a character")


def _read_cell(param: Param, reading: Reading, text: str) -> object:
    """Reads a value as a command does, and also `1,200`, `14 (+1)` and a tick."""
    if param.choices:
        return pick(param.name, text, param.choices)
    if param.read is read_flag:
        return read_flag(_TICKS.get(text.casefold(), text))
    try:
        return param.read(text)
    except Refusal:
        return param.read(_number_in(text, param.name, reading))


def _number_in(text: str, key: str, reading: Reading) -> str:
    """Returns the bare number in a field's `text`, or else all of the text."""
    if _THOUSANDS.fullmatch(text):
        return re.sub("[, ]", "", text)
    if die := _WITH_THE_D20.match(text):
        return text[die.end() :].replace(" ", "")
    if key == "ac" and (both := ascending_ac(text)):
        reading.remarks.append(f"AC {both.printed} is taken as {both.ascending}")
        return str(both.ascending)
    if remarked := _THEN_A_REMARK.fullmatch(text):
        if not _ONLY_A_MODIFIER.fullmatch(remarked[2]):
            reading.note(
                f"{key} {text}", reported=not _ITS_SOURCE.fullmatch(remarked[2])
            )
        return remarked[1].replace(" ", "")
    return text


def _one_for_each(text: str, reading: Reading) -> list[int] | None:
    """Reads `7, 2, 5`. With no count, `5/8` is 5 left of 8, and `1,200` one number."""
    if not _NUMBER_LIST.fullmatch(text):
        return None
    values = [between(0)(value) for value in re.findall("[0-9]+", text)]
    if len(values) == reading.fields.get("count"):
        return values
    if _OF_A_FULL_VALUE.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return None
    if "count" in reading.fields or ", " not in text:
        raise Refusal(f"{quoted(text)} is not one value, nor one for each of a count")
    reading.fields["count"] = len(values)
    reading.remarks.append(f"{len(values)} of them, one for each of {quoted(text)}")
    return values


def _read_field(param: Param, record: Record, per_copy: bool, text: str) -> object:
    reading = record.reading
    if per_copy and (values := _one_for_each(text, reading)):
        return values
    full = record.columns.fields.get(f"max_{param.name}")
    if full and (both := _OF_A_FULL_VALUE.fullmatch(text)):
        reading.fields[full.name] = full.read(both[2])
        text = both[1]
    if param.name == "hp" and is_range(text):
        dice = printed_dice(text)
        reading.remarks.append(f"hp {text} is rolled as {dice}")
        return str(dice)
    if param.name == "init_mod" and _LIKE_A_ROLL.fullmatch(text):
        fix = f"if it is the roll, set init={text} init_mod=0"
        reading.remarks.append(f"Init {text} is taken as the bonus: {fix}")
    value = _read_cell(param, reading, text)
    # A field that also takes dice gives a number back as text.
    if isinstance(value, str) and value.isdecimal() and param.name == "hp":
        return int(value)
    return value


def read_fields(record: Record, per_copy: tuple[str, ...] = ()) -> None:
    """Reads the cells that are left under the game's declared fields."""
    reading = record.reading
    for key, param in record.columns.fields.items():
        reader = partial(_read_field, param, record, key in per_copy)
        reading.set(key, record.take(key, reader))
    if record.text("current_hp"):
        # Beside a column of current hit points, plain HP are the full ones.
        full = reading.fields.get("hp")
        if isinstance(full, int) and "max_hp" in record.columns.fields:
            reading.fields.setdefault("max_hp", full)
        reading.set("hp", record.take("current_hp", between(0)))
    if "max_hp" in reading.fields:
        reading.fields.setdefault("hp", reading.fields["max_hp"])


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
    """Reads each cell as the `weapon` command would. Those it lacks become notes."""
    numbers: dict[str, object] = {}
    for key, cell in cells.items():
        if key == "damage" and is_range(cell.text):
            numbers[key] = str(cell.read(printed_dice))
        elif param := record.columns.weapon_params.get(key):
            numbers[key] = cell.read(partial(_read_cell, param, record.reading))
        else:
            record.reading.note(f"{cell.label}: {cell.text}", cell.label)
    return numbers


def _read_weapons(record: Record) -> None:
    """Reads `axe +1 (1d6)` as three columns, in a game that has not read it itself."""
    reading = record.reading
    params = record.columns.weapon_params
    for cells in take_weapon_cells(record):
        listed = cells.pop("name", Cell(reading.line, "", "attack"))
        for attack in listed.read(partial(read_attacks, reading=reading)):
            bonus = attack.bonus and str(attack.bonus)
            damage = attack.damage and str(attack.damage.dice)
            parts = {"bonus": bonus, "damage": damage}
            if "damage" not in params:  # what is in brackets is its first parameter
                parts = {"bonus": bonus} if "bonus" in params else {}
                parts[next(iter(params))] = damage or attack.details or bonus
            elif attack.details:
                reading.note(attack.text)
            own = {key: listed._replace(text=t) for key, t in parts.items() if t}
            with at_line(listed.line, listed.label):
                reading.arm(
                    attack.name or "attack", **weapon_numbers(record, own | cells)
                )
            cells = {}  # the other columns describe the first weapon only
