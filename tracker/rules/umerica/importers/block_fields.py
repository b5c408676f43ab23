"""A stat block's numbers. A reader takes what it can, and returns the rest."""

import re
from collections.abc import Callable

from tracker.core.dice import parse_dice
from tracker.core.errors import quoted
from tracker.core.printed.numbers import DIE, SIGNED, ascending_ac, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import PUNCTUATION, SENTENCE_END, masked, pattern
from tracker.rules.umerica.dice_chain import CHAIN
from tracker.rules.umerica.importers.hit_points import (
    read_hd,
    read_hp,
    read_number_then_hp,
)
from tracker.rules.umerica.importers.labels import CRIT_TABLE
from tracker.rules.umerica.importers.saves import read_saves

_MODIFIER = pattern(rf"({SIGNED})(?!d[0-9])")
_ARMOR_DIE = pattern(
    r"[(\[]? ?1?d(?P<sides>[0-9]{1,2})(?![0-9])(?: ?[)\]])?"
    r"(?P<natural>,? \(?natural\)?)?"
)
_NO_ARMOR = pattern(r"[(\[]?(?:n/?a\b|none\b|nil\b|no\b|0\b|-++)[)\]]?|(?=[;,.]|$)")
_AC = re.compile("-?[0-9]*")
_ARMOR_IN_AC = pattern(r"[(\[]armou?r die:? ?([^()]{1,30})[)\]]")
_CRIT_PART = pattern(
    r"[ /,]{0,3}(?:on )?(?:table )?"
    rf"(?:(?P<crit_die>{DIE}(?:[+-][0-9]{{1,2}})?)|(?P<crit_table>{CRIT_TABLE}))"
)
_THREAT = pattern(r"(?P<low>[12][0-9])-(?P<high>[23][0-9])")
_ACTION_DICE = pattern(rf"{DIE}(?: ?\+ ?{DIE}){{0,20}}")


def _read_init(text: str, reading: Reading) -> str:
    found = _MODIFIER.match(text)
    if not found:
        return text
    reading.fields["init_mod"] = printed_number(found[1])
    return text[found.end() :]


def is_armor_die(text: str) -> bool:
    return bool(_ARMOR_DIE.match(text) or _NO_ARMOR.fullmatch(text))


def _read_armor(text: str, reading: Reading) -> str:
    found = _ARMOR_DIE.match(text)
    if found and int(found["sides"]) in CHAIN:
        reading.fields["armor"] = f"d{int(found['sides'])}"
        if found["natural"]:
            reading.fields["natural"] = True
        return text[found.end() :]
    if none := _NO_ARMOR.match(text):
        return text[none.end() :]
    printed = quoted(text.strip(PUNCTUATION))
    reading.remarks.append(f"has no Armor Die: {printed} is not one die of the chain")
    return text


def _read_ac(text: str, reading: Reading) -> str:
    if both := ascending_ac(text):
        reading.fields["ac"] = both.ascending
        reading.remarks.append(f"AC {both.printed} is taken as {both.ascending}")
        return text.removeprefix(both.printed)
    rest = _AC.sub("", text, count=1)
    reading.fields["ac"] = printed_number(text.removesuffix(rest))
    if armor := _ARMOR_IN_AC.search(rest):
        return rest.replace(armor[0], _read_armor(armor[1], reading), 1)
    return rest


def _read_crit(text: str, reading: Reading) -> str:
    position = 0
    if threat := _THREAT.match(text):
        # The sheet holds the range as it would be on a d20.
        width = max(0, int(threat["high"]) - int(threat["low"]))
        reading.fields["threat"] = 20 - width
        position = threat.end()
    while part := _CRIT_PART.match(text, position):
        if part.lastgroup in reading.fields:
            break
        if part["crit_die"]:
            reading.fields["crit_die"] = str(parse_dice(part["crit_die"]))
        else:
            reading.fields["crit_table"] = part["crit_table"].upper()
        position = part.end()
    return text[position:]


def read_act(text: str, reading: Reading) -> str:
    found = _ACTION_DICE.match(text)
    if not found:
        return text
    dice = parse_dice(found[0])
    if not set(dice.sides) <= set(CHAIN):
        return text
    reading.fields["act"] = str(dice)
    return text[found.end() :]


READERS: dict[str, Callable[[str, Reading], str]] = {
    "init": _read_init,
    "ac": _read_ac,
    "armor": _read_armor,
    "hp": read_hp,
    "hd": read_hd,
    "sv": read_saves,
    "crit": _read_crit,
    "act": read_act,
}


def split_prose(text: str) -> tuple[str, str]:
    """The first sentence, and the others."""
    stop = SENTENCE_END.search(masked(text))
    return (text[: stop.start()], text[stop.end() :]) if stop else (text, "")


def read_numbers(key: str, label: str, text: str, reading: Reading) -> None:
    """Whatever the field's reader leaves becomes a note."""
    rest = read_number_then_hp(READERS[key](text, reading), reading)
    qualifier, prose = split_prose(rest)
    if qualifier.strip(PUNCTUATION) and qualifier[0] not in ";,":
        # "HD 1d6 per 5' square" makes sense only whole.
        reading.note(f"{label} {text.removesuffix(prose)}")
        rest = prose
    reading.note(rest)
