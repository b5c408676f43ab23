"""Finding an attack's damage among ranges, durations and the prices of failed saves."""

import re
from itertools import islice
from typing import NamedTuple

from tracker.core.dice import Dice
from tracker.core.errors import Refusal
from tracker.core.printed.numbers import DICE, DIE, is_range, printed_dice
from tracker.core.printed.text import PUNCTUATION, pattern

FIRST_FEW = 4  # damage is printed early, and looking no further keeps any file quick
DISTANCE = pattern(
    r"\brange:? ?[0-9][0-9/'-]*+(?: ?ft\b)?|(?<![\w/])[0-9][0-9/]*+ ?(?:'|ft\b)"
)
ABILITY = (
    r"(?:str(?:ength)?|agi(?:lity)?|agl|sta(?:m(?:ina)?)?|pers(?:onality)?"
    r"|per(?! [a-z])|int(?:elligence)?|luck|con|dex|wis|cha)\b"
)

_POINTS = r"(?:points?|pts?\.?) (?:of )?"
_DURATION = r"(?:rounds?|rds?|turns?|minutes?|hours?|days?)\b"
_AMOUNT = pattern(
    rf"(?<![\w/+-])(?P<dice>[0-9]++ to [0-9]++|{DICE})(?![0-9]|d[0-9])"
    r"(?P<unit> ?(?:points?|pts?|hp|dmg|damage)\b)?"
)
_OF_AN_ABILITY = pattern(rf" ?(?:{_POINTS})?(?:temp\w*+ |perm\w*+ )?{ABILITY}")
_OF_SOMETHING_ELSE = pattern(
    rf" ?(?:['\"%]|/[0-9]++(?!d)|{_DURATION}"
    r"|(?:ft|feet|yards?|targets?|times|shots?|levels?|xp)\b)"
)
_LAST_TERM = pattern(rf"(?P<damage>.+?)(?P<plus> ?\+ ?)(?P<term>{DIE}|[0-9]++)")
_SAVING_THROW = pattern(r"\b(?:dc ?[0-9]|save\b)")
_LABEL_AT_END = pattern(r"\b(?:dmg|damage)[:.]? ?$")
_CLAUSE_END = re.compile("[,;]")
_TYPE = pattern(
    r" (?:points? of )?(fire|cold|acid|electric(?:al|ity)?|lightning|sonic|radiation"
    r"|necrotic|psychic|force|piercing|slashing|bludgeoning)\b(?: damage| dmg)?"
)


class Damage(NamedTuple):
    dice: Dice
    type: str | None
    rest: str  # the text around it
    was_a_range: bool


def _before_a_rider(printed: str, tail: str) -> str:
    """The `1d6` of `1d6 + 1 Stamina`, where the last term counts something else."""
    terms = _LAST_TERM.fullmatch(printed)
    if not terms:
        return ""
    is_set_apart = terms["plus"] != "+" or "d" in terms["term"].lower()
    return terms["damage"] if is_set_apart or _OF_AN_ABILITY.match(tail) else ""


def _damage_at(amount: re.Match[str], text: str) -> Damage | None:
    head = text[: amount.start()]
    printed = amount["dice"]
    tail = text[amount.end("dice") :]
    clause = _CLAUSE_END.split(head)[-1]
    if _SAVING_THROW.search(clause + printed):
        return None
    leads = not DISTANCE.sub("", _LABEL_AT_END.sub("", clause)).strip()
    if _OF_AN_ABILITY.match(tail) or _OF_SOMETHING_ELSE.match(tail):
        printed = _before_a_rider(printed, tail)
        if not (leads and printed):
            return None
        tail = text[amount.start() + len(printed) :]
    else:
        tail = text[amount.end() :]
    kind = _TYPE.match(tail)
    tail = tail[kind.end() :] if kind else tail
    after = _CLAUSE_END.split(tail, 1)[0].strip().casefold()
    goes_on = after.startswith(("plus", "+", "and", "&", "each", "or "))
    stands_alone = leads and (not after or goes_on or is_range(printed))
    if not ("d" in printed.lower() or amount["unit"] or stands_alone):
        return None
    try:
        dice = printed_dice(printed)
    except Refusal:
        if is_range(printed):
            return None
        raise
    if not dice.sides and dice.modifier < 0:
        return None
    return Damage(
        dice=dice,
        type=kind[1].lower() if kind else None,
        rest=(_LABEL_AT_END.sub("", head) + tail).strip(PUNCTUATION),
        was_a_range=is_range(printed),
    )


def damage_in(text: str) -> Damage | None:
    for amount in islice(_AMOUNT.finditer(text), FIRST_FEW):
        if damage := _damage_at(amount, text):
            return damage
    return None
