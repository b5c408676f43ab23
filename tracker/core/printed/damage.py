"""Finds an attack's damage among ranges, durations and the prices of failed saves."""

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
    r"|per(?! [a-z])|int(?:elligence)?|luck|con(?:stitution)?"
    r"|dex(?:terity)?|wis(?:dom)?|wil|cha)\b"
)
TYPES = (
    "acid|bludgeoning|cold|electric(?:al|ity)?|fire|force|lightning|necrotic|piercing"
    "|poison|psychic|radiant|radiation|slashing|sonic|thunder"
)
# The 7 of `7 (2d6)`, which is only the average.
_AVERAGE = pattern(rf"(?<![\w+-])[0-9]++ ?\( ?((?={DIE}){DICE}) ?\)|^\(({DICE})\)")
_AMOUNT = pattern(
    rf"(?<![\w/+-])(?P<dice>[0-9]++ to [0-9]++|{DICE})(?![0-9]|d[0-9])"
    r"(?P<unit> ?(?:points?|pts?|hp|dmg|damage)\b)?"
)
_OF_AN_ABILITY = pattern(
    rf" ?(?:(?:points?|pts?\.?) (?:of )?)?(?:temp\w*+ |perm\w*+ )?{ABILITY}"
)
_OF_SOMETHING_ELSE = pattern(
    r" ?(?:['\"%]|/[0-9]++(?!d)|(?:rounds?|rds?|turns?|minutes?|hours?|days?|ft|feet"
    r"|yards?|targets?|times|shots?|levels?|xp|x)\b)"
)
_EACH_ROUND = pattern(r" ?(?:(?:hp|points?) ?)?(?:/ ?|per |each |a )(?:round|rd|turn)")
# The 2d6 of `1d6 + 2d6 hug` is not part of every hit.
_LAST_DIE = pattern(rf" \+ {DIE}$")
_NAMES_A_RIDER = pattern(
    rf" (?!(?:{TYPES}|plus|and|or|each|points?|hp|dmg|damage)\b)[a-z]"
)
_LAST_TERM = pattern(rf"(?P<damage>.+?)(?P<plus> ?\+ ?)(?P<term>{DIE}|[0-9]++)")
_SAVING_THROW = pattern(r"\b(?:dc ?[0-9]|save\b)")
_LABEL_AT_END = pattern(r"\b(?:dmg|damage)[:.]? ?$")
_CLAUSE_END = re.compile("[,;]")
_TYPE = pattern(rf" (?:points? of |of )?({TYPES})\b(?: damage| dmg)?")


class Damage(NamedTuple):
    dice: Dice
    type: str | None = None
    rest: str = ""  # the text around it
    leads: bool = True  # no other words come before it
    was_a_range: bool = False


def _before_a_rider(printed: str, tail: str) -> str:
    """The `1d6` of `1d6 + 1 Stamina`, where the last term counts something else."""
    terms = _LAST_TERM.fullmatch(printed)
    if not terms:
        return ""
    is_set_apart = terms["plus"] != "+" or "d" in terms["term"].lower()
    return terms["damage"] if is_set_apart or _OF_AN_ABILITY.match(tail) else ""


def _damage_at(amount: re.Match[str], text: str) -> Damage | None:
    head = _LABEL_AT_END.sub("", text[: amount.start()])
    printed = amount["dice"]
    tail = text[amount.end("dice") :]
    clause = _CLAUSE_END.split(head)[-1]
    if _SAVING_THROW.search(clause + printed):
        return None
    leads = not DISTANCE.sub("", clause).strip()
    is_for_something = _EACH_ROUND.match(tail) or (
        _LAST_DIE.search(printed) and _NAMES_A_RIDER.match(tail)
    )
    has_a_rider = is_for_something and _before_a_rider(printed, tail)
    if has_a_rider or _OF_AN_ABILITY.match(tail) or _OF_SOMETHING_ELSE.match(tail):
        printed = _before_a_rider(printed, tail)
        if not (leads and printed):
            return None
        tail = text[amount.start() + len(printed) :]
    else:
        tail = text[amount.end() :]
    kind = _TYPE.match(tail)
    tail = tail[kind.end() :] if kind else tail
    after = _CLAUSE_END.split(tail, 1)[0].strip(" .").casefold()
    goes_on = after.startswith(("plus", "+", "and", "&", "each", "or "))
    stands_alone = leads and (kind or not after or goes_on or is_range(printed))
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
        rest=(head + tail).strip(PUNCTUATION),
        leads=not head.strip(),
        was_a_range=is_range(printed),
    )


def damage_in(text: str) -> Damage | None:
    """The first damage in `1d6 plus poison`, `range 60', 2-8` or `7 (2d6) fire`."""
    text = _AVERAGE.sub(r"\1\2", text)
    for amount in islice(_AMOUNT.finditer(text), FIRST_FEW):
        if damage := _damage_at(amount, text):
            return damage
    return None
