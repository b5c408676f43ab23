"""`5 HP, 1 Armor, 11 STR, 9 DEX, 7 WIL, spear (d8)`."""

import re

from tracker.core.printed.numbers import printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import masked, pattern
from tracker.rules.plain.importers.weapon_lists import arm_with_all, read_attacks

SCORES = ("STR", "DEX", "WIL")
_NAME = r"hp|hit ?points|armou?r|str|dex|wil"
_NUMBER_FIRST = pattern(rf"(?<![\w+-])(?P<value>[0-9]++) ?(?P<name>{_NAME})\b")
_NAME_FIRST = pattern(rf"\b(?P<name>{_NAME}):? ?(?P<value>[0-9]++)")
# A line break ends the line of numbers, unless it has only wrapped.
_END = re.compile(
    r"\n\n|\. |(?<![,;])(?<! or)(?<! and)\n"
    rf"(?![a-z][\w' -]{{0,30}}\(|\(|(?i:[0-9]* ?(?:{_NAME})\b|or |detachment))"
)


def set_scores(reading: Reading, scores: dict[str, int]) -> None:
    counters = [
        {"name": name, "value": scores[name], "max": scores[name]}
        for name in SCORES
        if name in scores
    ]
    reading.set("counters", counters or None)


def read_cairn(body: str, reading: Reading) -> str:
    """Gives the text that it did not read."""
    end = _END.search(masked(body))
    cut = end.start() if end else len(body)
    line = " ".join(body[:cut].split())
    stat = _NUMBER_FIRST if line[0].isdigit() else _NAME_FIRST
    numbers: dict[str, int] = {}
    gear = []
    read_to = 0
    for found in stat.finditer(masked(line)):
        name = found["name"].upper().replace("OUR", "OR")
        name = "HP" if name.startswith("H") else name
        if name not in numbers:
            numbers[name] = printed_number(found["value"])
            gear.append(line[read_to : found.start()])
            read_to = found.end()
    gear.append(line[read_to:])
    reading.set("hp", numbers.get("HP"))
    if numbers.get("HP") == 0:
        reading.set("hp", 1)
        reading.remarks.append("anyone at 0 HP is out here, so it starts with 1")
    reading.set("armor", numbers.get("ARMOR"))
    set_scores(reading, numbers)
    choices = read_attacks(",".join(gear), reading, keeps_highest=True)
    # A number here counts gear, as in "3 torches", and makes nothing an attack.
    carried = [each._replace(times=None) for choice in choices for each in choice]
    arm_with_all(reading, [carried])
    if "weapons" not in reading.fields:
        reading.defaults.append("unarmed (d4)")
    return body[cut:].removeprefix(". ")
