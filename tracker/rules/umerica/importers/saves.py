"""The three saves, in each order and form that they are printed in."""

import re

from tracker.core.errors import quoted
from tracker.core.printed.numbers import SIGNED, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern

SAVES = ("fort", "ref", "will")
SAVE_NAME = r"fort(?:itude)?|ref(?:lex)?|will(?:power)?"

_GAP = r"[\s,;/]{0,3}(?:and\s)?"
_REMARK = r"\s?\([^()]{1,80}+\)"
# The groups of these two are the name, the bonus unless it is N/A, and any remark.
_NAME_FIRST = (
    rf"{_GAP}({SAVE_NAME}|[frw](?=\s?[+-]))[\s:.,=]{{0,3}}"
    rf"(?:({SIGNED})(?!d[0-9])|n/a|-(?=[,;]))({_REMARK})?"
)
_BONUS_FIRST = (
    rf"{_GAP}(?={SIGNED}\s?(?:to\s)?({SAVE_NAME}|[frw])\b)"
    rf"({SIGNED})\s?(?:to\s)?[a-z]++({_REMARK})?"
)
_ANY_NAME = rf"(?:{SAVE_NAME}|[frw])"
_NAMES_IN_A_ROW = rf"({_ANY_NAME})/({_ANY_NAME})/({_ANY_NAME}):?\s?"
_BONUSES_IN_A_ROW = rf"({SIGNED})\s?[/,]\s?({SIGNED})\s?[/,]\s?({SIGNED})"
_IN_A_ROW = rf"(?:{_NAMES_IN_A_ROW})?{_BONUSES_IN_A_ROW}"
_ALL_ALIKE = r"(?:all\s)?([+-][0-9]{1,2})(?:\s(?:to\s)?all)?(?=[;.\n]|$|,\s?al\b)"

UNLABELLED_SAVES = (
    rf"(?={SAVE_NAME})(?:(?:{_NAME_FIRST}){{1,3}}|{_IN_A_ROW})"
    rf"|(?=[+-])(?:{_BONUS_FIRST}){{3}}"
)
# One bonus alone counts only after SV, since "all saves +2" may be a special ability.
LABELLED_SAVES = (
    rf"{_IN_A_ROW}|(?:{_NAME_FIRST}){{1,3}}|(?:{_BONUS_FIRST}){{2,3}}"
    rf"|(?:(?<=sv\s)|(?<=sv:\s))(?:{_BONUS_FIRST}|{_ALL_ALIKE})"
)

_ONE_BY_ONE = (pattern(_NAME_FIRST), pattern(_BONUS_FIRST))
_ROW = pattern(_IN_A_ROW)
_ALIKE = pattern(_ALL_ALIKE)


def save_named(name: str) -> str:
    return next(save for save in SAVES if save[0] == name[0].casefold())


def _read_row(found: re.Match[str], reading: Reading) -> None:
    names = found.groups()[:3] if found[1] else SAVES
    for name, bonus in zip(names, found.groups()[3:], strict=True):
        reading.fields[save_named(name)] = printed_number(bonus)
    if not found[1]:
        reading.remarks.append(f"{quoted(found[0])} is taken as Fort, Ref and Will")


def _read_one_by_one(text: str, form: re.Pattern[str], reading: Reading) -> str:
    position = 0
    says_more = False
    while found := form.match(text, position):
        name, bonus, remark = found.groups()
        if save_named(name) in reading.fields:
            break
        if bonus:
            reading.fields[save_named(name)] = printed_number(bonus)
        position = found.end()
        says_more = says_more or bool(remark or not bonus)
    if says_more:
        reading.note(f"SV {text[:position]}")
    return text[position:]


def read_saves(text: str, reading: Reading) -> str:
    """Takes the saves from the start of the text, and returns the rest."""
    if row := _ROW.match(text):
        _read_row(row, reading)
        return text[row.end() :]
    for form in _ONE_BY_ONE:
        if form.match(text):
            return _read_one_by_one(text, form, reading)
    if alike := _ALIKE.match(text):
        reading.fields |= dict.fromkeys(SAVES, printed_number(alike[1]))
        reading.remarks.append(f"SV {alike[1]} is taken for all three saves")
        return text[alike.end() :]
    return text
