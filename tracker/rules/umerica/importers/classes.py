"""What follows from a character's class and level, though no sheet prints it."""

import re

from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern

_HIT_DICE = {"warrior": "d12", "dwarf": "d10", "cleric": "d8", "wizard": "d4"}
_OTHER_HIT_DIE = "d6"
_CASTERS = {"wizard": "wizard", "elf": "wizard", "cleric": "cleric"}
_CLASS = pattern(r"\b(?:warrior|dwarf|cleric|wizard|elf|thief|halfling)\b")
_LEVEL = re.compile(r"\b([0-9]{1,2})(?:st|nd|rd|th)?\b")
VEHICLE = pattern(r"vehicle|car|truck|van|bus|motorcycle|bike|buggy")


def class_in(text: str) -> str:
    found = _CLASS.search(text)
    return found[0].lower() if found else ""


def level_in(text: str) -> int | None:
    """The 3 of `Wizard 3` or `3rd level wizard`."""
    found = _LEVEL.search(text)
    return int(found[1]) if found else None


def _warrior_threat(level: int) -> int:
    if level <= 4:
        return 19
    return 18 if level <= 8 else 17


def apply_class(calling: str, reading: Reading) -> None:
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
