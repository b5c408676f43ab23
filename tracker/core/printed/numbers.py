"""Dice, ranges, bonuses and armor classes as they are printed. Text is `tidy`."""

import re
from decimal import Decimal
from typing import NamedTuple

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import Refusal, quoted
from tracker.core.limits import MAX_NUMBER
from tracker.core.printed.text import pattern
from tracker.core.values import read_number

# Pieces for patterns. `DICE` also matches a plain number, and a range such as 2-8.
DIE = r"[0-9]{0,9}d[0-9]{1,9}"
TERM = rf"(?:{DIE}|[0-9]++)"
DICE = rf"{TERM}(?:\s?[+-]\s?{TERM}(?!['/%])){{0,20}}"
SIGNED = r"[+-]?\s?[0-9]++"
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {word: n for n, word in enumerate(_WORDS, 1)} | {"once": 1, "twice": 2}

_RANGE = pattern(r"([0-9]{1,6}) ?(?:-|to) ?([0-9]{1,6})(?: ?([+-]) ?([0-9]{1,6}))?")
_TERM = pattern(rf"([+-]?) ?({TERM})")
_LEADING_NUMBER = re.compile(rf"\(?({SIGNED})\)?(?![\w/-]|[.,][0-9])")
# Three places would pass for thousands, unless an exponent follows.
_FORMATTED = pattern(
    r"[+-]?[0-9]{1,15}(?:[.,]00?|(?:[.,][0-9]{1,15})?e[+-]?[0-9]{1,2})"
)
_TWO_ACS = pattern(
    r"(-?[0-9]{1,2}) ?(?P<mark>[\[(/]) ?(?:[ad]ac:? ?|asc\w* )?(-?[0-9]{1,2})"
    r"(?: ?[\])]|(?=[;,.]|$))"
)
# What a descending AC and its ascending twin add up to.
_AC_SUMS = (19, 20)


class ArmorClass(NamedTuple):
    ascending: int
    printed: str  # the part of the text that gave it


def unformatted(text: str) -> str:
    """The 20 that a spreadsheet shows as `20.00` or `2E+01`. Other text is kept."""
    if not _FORMATTED.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    if number != int(number):
        return text
    return f"{int(number):+}" if text.startswith("+") else str(int(number))


def printed_dice(text: str) -> Dice:
    """Damage or hit points: a number, dice, or a range, as the dice that span it."""
    span = _RANGE.fullmatch(text.strip())
    if not span:
        return parse_dice(text)
    low, high, sign, added = span.groups()
    if int(low) >= int(high):
        raise Refusal(f"{quoted(text)} is neither dice nor a range such as 2-8")
    dice = parse_dice(f"{low}-{high}")
    if added:
        dice = dice._replace(modifier=dice.modifier + int(sign + added))
    return dice


def is_range(text: str) -> bool:
    return bool(_RANGE.fullmatch(text.strip()))


def printed_bonus(text: str) -> Dice:
    """A sum such as `+2`, `+1-2` or `d7+1+1`, in which a dash is always a minus."""
    # A leading 0 keeps `1-2` from being read as a range.
    terms = (f"{sign or '+'}{term}" for sign, term in _TERM.findall(text))
    return parse_dice("0+0" + "".join(terms))


def printed_number(text: str, least: int = -MAX_NUMBER) -> int:
    """A space may follow its sign."""
    return read_number(re.sub("(?<=[+-]) ", "", text), least)


def leading_number(text: str, least: int = -MAX_NUMBER) -> int:
    """The 14 of `14 (+1)`."""
    found = _LEADING_NUMBER.match(text)
    return printed_number(found[1] if found else text, least)


def ascending_ac(text: str) -> ArmorClass | None:
    """The 13 of `6 [13]` or `13 (6)`, where the text starts with both kinds of AC."""
    found = _TWO_ACS.match(text)
    if not found:
        return None
    first = int(found[1])
    second = int(found[3])
    # Round brackets as often hold the AC without a shield.
    if first + second in _AC_SUMS or (found["mark"] == "[" and first < 10 <= second):
        return ArmorClass(max(first, second), found[0])
    return None
