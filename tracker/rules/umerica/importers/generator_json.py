"""The JSON that Purple Sorcerer's level-0 generator writes."""

import json
import re
from typing import NamedTuple

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.reading import with_remarks
from tracker.core.printed.record import Cell
from tracker.core.printed.text import at_line, tidy
from tracker.core.values import read_number
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.character import read_character

_ABILITIES = ("Strength", "Agility", "Stamina", "Personality", "Intelligence", "Luck")
# The generator's keys, and what its text layout calls the same things.
_LABELS = {
    "name": "Name",
    "occtitle": "Occupation",
    **{f"{ability.lower()}score": ability for ability in _ABILITIES},
    "armorclass": "AC",
    "hitpoints": "HP",
    "weapon": "Weapon",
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
# These follow from the scores, or are part of the weapon.
_DERIVED = re.compile(
    rf"(?:{'|'.join(_ABILITIES).lower()})mod"
    r"|attack(?:mod|damage)(?:mod|melee|ranged)?"
)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(?P<colon>\s*+:)?', re.DOTALL)


class _Value(NamedTuple):
    line: int  # of its key
    value: object


_Table = dict[str, _Value]


def _stamped(text: str) -> str:
    """Each key starts with its line's number, since the json module tells none."""
    line = 1
    counted = 0

    def stamp(string: re.Match[str]) -> str:
        nonlocal line, counted
        if not string["colon"]:
            return string[0]
        line += text.count("\n", counted, string.start())
        counted = string.start()
        return f'"{line} {string[0][1:]}'

    return _STRING.sub(stamp, text)


def _table(pairs: list[tuple[str, object]]) -> _Table:
    table: _Table = {}
    for stamped_key, value in pairs:
        line, _, key = stamped_key.partition(" ")
        plain_key = re.sub(r"[\s_-]", "", key).casefold()
        if table.setdefault(plain_key, _Value(int(line), value)).value != value:
            raise BadLine(int(line), f"{quoted(tidy(key))} is given twice")
    return table


def _syntax_refusal(error: json.JSONDecodeError) -> BadLine:
    before = error.doc[: error.pos].rstrip()
    ahead = error.doc[error.pos :].lstrip(", \t\n")[:1]
    line = error.lineno
    # Pythons differ in whether they stop at such a comma or after it.
    at_comma = before.endswith(",") or error.doc.startswith(",", error.pos)
    if at_comma and ahead in ("]", "}"):
        line = before.count("\n") + 1
        cause = f"take out the comma before the closing {ahead}"
    elif not ahead:
        cause = "it stops before its last closing bracket: copy all of it"
    elif ahead in "“”‘’'":
        cause = 'use straight double quotes, as in "hitPoints"'
    elif ahead in '"{' and not before.endswith((",", ":", "[", "{")):
        cause = "a comma is missing before this"
    else:
        rest = error.doc[error.pos :].partition("\n")[0]
        cause = f"{quoted(tidy(rest))} does not belong here"
    return BadLine(line, f"this is not valid JSON: {cause}")


def _load(text: str) -> object:
    """Each object comes back as a `_Table`."""
    try:
        json.loads(text, strict=False)
        return json.loads(_stamped(text), object_pairs_hook=_table, strict=False)
    except json.JSONDecodeError as error:
        raise _syntax_refusal(error) from None
    except (ValueError, RecursionError):
        cause = "this JSON is nested too deeply or has too long a number"
        raise BadLine(1, cause) from None


def _cell(key: str, line: int, value: object) -> Cell:
    if isinstance(value, dict | list):
        if key in _LABELS or _DERIVED.fullmatch(key):
            raise BadLine(line, f"{key} must be text or a number")
        value = "(a list or an object)"
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else tidy(str(value))
    return Cell(line, _LABELS.get(key, tidy(key)), text)


def _with_its_numbers(weapon: Cell, cells: dict[str, Cell]) -> Cell:
    """The weapon as the generator's text prints it."""
    missing = weapon._replace(text="")
    bonus = cells.get("attackmod", missing)
    damage = cells.get("attackdamage", missing)
    with at_line(bonus.line, "attackMod"):
        signed = f"{read_number(bonus.text or '0'):+}"
    return weapon._replace(text=f"{weapon.text} {signed} ({damage.text})")


def _character(table: _Table, *, classic: bool) -> Parsed:
    line = min(entry.line for entry in table.values())
    cells = {key: _cell(key, entry.line, entry.value) for key, entry in table.items()}
    if "hitpoints" not in cells:
        cause = 'no "hitPoints" here: this JSON is not from the level-0 generator'
        raise BadLine(line, cause)
    if "weapon" in cells and cells["weapon"].text:
        cells["weapon"] = _with_its_numbers(cells["weapon"], cells)
    # In the generator's order whatever the file's, so that the notes are the same.
    keys = [key for key in dict.fromkeys([*_LABELS, *cells]) if key in cells]
    ordered = [cells[key] for key in keys if not _DERIVED.fullmatch(key)]
    return read_character(line, ordered, classic=classic)


def read_json(text: str, start: int, *, classic: bool) -> list[Parsed]:
    """The JSON begins at `start`, under a title if that is not 0."""
    lines_above = text.count("\n", 0, start)
    found = _Value(lines_above + 1, _load("\n" * lines_above + text[start:]))
    if isinstance(found.value, dict):
        found = found.value.get("characters", found)
    items = found.value if isinstance(found.value, list) else [found.value]
    tables = [item for item in items if isinstance(item, dict) and item]
    if not items or len(tables) < len(items):
        cause = 'expected one character, or "characters" with a list of them'
        raise BadLine(found.line, cause)
    if len(tables) > MAX_COMBATANTS:
        cause = f"a fight is limited to {MAX_COMBATANTS:,} combatants"
        raise BadLine(found.line, cause)
    characters = [_character(table, classic=classic) for table in tables]
    title = tidy(text[:start])
    skipped = [f"skipped the text above the JSON, {quoted(title)}"] if title else []
    return with_remarks(characters, skipped)
