"""The JSON that Purple Sorcerer's level-0 generator writes."""

import json
import re
from typing import Any

from tracker.core.errors import MAX_COMBATANTS, Refusal, quoted
from tracker.core.values import read_number
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.character import Character, Entry
from tracker.rules.umerica.importers.rows import at_line, tidy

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
    rf"(?:{'|'.join(_ABILITIES).lower()})mod|attack(?:mod|damage)(?:mod|melee|ranged)?"
)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*+:)?', re.DOTALL)


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def _load(text: str, start: int) -> Any:
    """Objects come back as dicts from each key to its line and its value."""
    lines: list[int] = []
    line, position = text.count("\n", 0, start) + 1, start

    def numbered(string: re.Match[str]) -> str:
        nonlocal line, position
        if not string[1]:
            return string[0]
        line, position = (
            line + text.count("\n", position, start + string.start()),
            start + string.start(),
        )
        lines.append(line)
        return f'"{len(lines) - 1} {string[0][1:]}'

    def table(pairs: list[tuple[str, Any]]) -> dict[str, tuple[int, Any]]:
        entries: dict[str, tuple[int, Any]] = {}
        for marked, value in pairs:
            index, _, key = marked.partition(" ")
            if entries.setdefault(_plain(key), (lines[int(index)], value))[1] != value:
                raise Refusal(
                    f"line {lines[int(index)]}: {quoted(tidy(key))} is given twice"
                )
        return entries

    first = line
    try:
        json.loads(text[start:], strict=False)
        # The json module tells no positions, so each key is marked with its own before a second reading.
        return json.loads(
            _STRING.sub(numbered, text[start:]), object_pairs_hook=table, strict=False
        )
    except json.JSONDecodeError as error:
        raise Refusal(
            f"line {first + error.lineno - 1}: this is not valid JSON: {error.msg.lower()}"
        ) from None
    except (ValueError, RecursionError):
        raise Refusal(
            f"line {first}: this JSON is nested too deeply or has too long a number"
        ) from None


def _character(table: dict[str, tuple[int, Any]], *, classic: bool) -> Parsed:
    line = min(number for number, _ in table.values())
    given: dict[str, Entry] = {}
    for key, (number, value) in table.items():
        if isinstance(value, dict | list):
            if key in _LABELS or _DERIVED.fullmatch(key):
                raise Refusal(f"line {number}: {key} must be text or a number")
            value = "(a list or an object)"
        whole = int(value) if isinstance(value, float) and value.is_integer() else value
        given[key] = Entry(
            number,
            _LABELS.get(key, tidy(key)),
            "" if value is None else tidy(str(whole)),
        )
    if "hitpoints" not in given:
        raise Refusal(
            f'line {line}: no "hitPoints" here: this JSON is not from the level-0 generator'
        )
    if (weapon := given.get("weapon")) and weapon.text:
        bonus, damage = (
            given.get(key, weapon._replace(text=""))
            for key in ("attackmod", "attackdamage")
        )
        with at_line(bonus.line, "attackMod"):
            given["weapon"] = weapon._replace(
                text=f"{weapon.text} {read_number(bonus.text or '0'):+} ({damage.text})"
            )
    # In the generator's order whatever the file's, so that the notes are the same.
    keys = [
        *(key for key in _LABELS if key in given),
        *(key for key in given if key not in _LABELS),
    ]
    entries = [given[key] for key in keys if not _DERIVED.fullmatch(key)]
    return Character(line, entries).read(0, "", classic=classic)


def read_json(text: str, start: int, *, classic: bool) -> list[Parsed]:
    """The JSON begins at `start`, under a title if that is not 0."""
    line, document = text.count("\n", 0, start) + 1, _load(text, start)
    if isinstance(document, dict):
        line, document = document.get("characters", (line, document))
    tables = document if isinstance(document, list) else [document]
    if not tables or not all(isinstance(table, dict) and table for table in tables):
        raise Refusal(
            f'line {line}: expected one character, or "characters" with a list of them'
        )
    if len(tables) > MAX_COMBATANTS:
        raise Refusal(
            f"line {line}: a fight is limited to {MAX_COMBATANTS:,} combatants"
        )
    first, *others = (_character(table, classic=classic) for table in tables)
    if title := tidy(text[:start]):
        first = first._replace(
            remarks=(
                f"skipped the text above the JSON, {quoted(title)}",
                *first.remarks,
            )
        )
    return [first, *others]
