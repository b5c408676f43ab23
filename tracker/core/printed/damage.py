"""Finds an attack's damage among ranges, durations and the prices of failed saves."""

import re
from itertools import islice
from typing import NamedTuple

from tracker.core.dice import Dice
from tracker.core.errors import Refusal
from tracker.core.printed.numbers import DICE, DIE, TERM, is_range, printed_dice
from tracker.core.printed.text import PUNCTUATION, pattern

FIRST_FEW = 4  # damage is printed early, and looking no further keeps any file quick
DISTANCE = pattern(
    r"\brange:? ?[0-9][0-9/'-]*+(?: ?ft\b)?|(?<![\w/])[0-9][0-9/]*+ ?(?:'|ft\b)"
)
TYPES = (
    "acid|bludgeoning|cold|electric(?:al|ity)?|fire|force|lightning|necrotic|piercing"
    "|poison|psychic|radiant|radiation|slashing|sonic|thunder"
)
# What may follow a number, as in `2 points of Agility`, `1d4 rounds` and `1d6/round`.
OF_AN_ABILITY = (
    r" ?(?:(?:points?|pts?\.?) (?:of )?)?(?:temp\w*+ |perm\w*+ )?"
    r"(?:str(?:ength)?|agi(?:lity)?|agl|sta(?:m(?:ina)?)?|pers(?:onality)?"
    r"|per(?! [a-z])|int(?:elligence)?|luck|con(?:stitution)?"
    r"|dex(?:terity)?|wis(?:dom)?|wil|cha)\b"
)
_OF_A_MEASURE = (
    r" ?(?:['\"%]|/[0-9]++(?!d)|x ?[0-9]{2}|(?:rounds?|rds?|turns?|minutes?|hours?"
    r"|days?|ft|feet|yards?|targets?|times|shots?|levels?|hull|xp|x"
    r"|(?:per |/)(?:hd|hit die|level))\b)"
)
EACH_ROUND = r" ?(?:(?:hp|points?|damage) ?)?(?:/ ?|per |each |a )(?:round|rd|turn)"

# The 7 of `7 (2d6)`, which is only the average.
_AVERAGE = pattern(rf"(?<![\w+-])[0-9]++ ?\( ?((?={DIE}){DICE}) ?\)|^\(({DICE})\)")
_AMOUNT = pattern(rf"(?<![\w/+-])(?:[0-9]++ to [0-9]++|{DICE})(?![0-9]|d[0-9])")
# A last term that is not part of every hit: `+ 1 Stamina`, `+ 1d6/round`, `+ 2d6 hug`.
_RIDER = pattern(
    rf" ?\+ ?{TERM}{OF_AN_ABILITY}"
    rf"|(?: \+ ?{TERM}|\+ {TERM}|\+{DIE})(?:{_OF_A_MEASURE}|{EACH_ROUND})"
    rf"| \+ {DIE} (?!(?:{TYPES}|plus|and|or|each|points?|hp|dmg|damage)\b)[a-z]"
)
_NOT_DAMAGE = pattern(f"{OF_AN_ABILITY}|{_OF_A_MEASURE}")
_UNIT_AND_TYPE = pattern(
    r"(?P<unit> ?(?:points?|pts?|hp|dmg|damage)\b)?"
    rf"(?: (?:of )?(?P<type>{TYPES})\b(?: damage| dmg)?)?"
)
_ENDS_THE_CLAUSE = pattern(r"[ .]*+(?:$|[,;+&]|plus|and|each|or )")
_SAVING_THROW = pattern(r"\b(?:dc ?[0-9]|save\b)")
_LABEL_AT_END = pattern(r"\b(?:dmg|damage)[:.]? ?$")


class Damage(NamedTuple):
    dice: Dice
    type: str | None = None
    rest: str = ""  # the text around it
    was_a_range: bool = False


def _damage_at(text: str, start: int, end: int) -> Damage | None:
    head = _LABEL_AT_END.sub("", text[:start])
    clause = re.split("[,;]", head)[-1]
    opens_its_clause = not DISTANCE.sub("", clause).strip()
    rider = _RIDER.search(text, start, end + 40)
    if rider and rider.start() < end and opens_its_clause:
        end = rider.start()
    printed = text[start:end]
    if _SAVING_THROW.search(clause + printed) or _NOT_DAMAGE.match(text, end):
        return None
    kind = _UNIT_AND_TYPE.match(text, end)
    assert kind
    tail = text[kind.end() :]
    is_plain = kind["type"] or is_range(printed) or _ENDS_THE_CLAUSE.match(tail)
    if not ("d" in printed.lower() or kind["unit"] or (opens_its_clause and is_plain)):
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
        type=kind["type"] and kind["type"].lower(),
        rest=(head + tail).strip(PUNCTUATION),
        was_a_range=is_range(printed),
    )


def damage_in(text: str, *, leading: bool = False) -> Damage | None:
    """The first damage in `1d6 plus poison`, `range 60', 2-8` or `7 (2d6) fire`.

    Damage that must be `leading` counts only at the start of the text.
    """
    text = _AVERAGE.sub(r"\1\2", text)
    amounts = islice(_AMOUNT.finditer(text), FIRST_FEW)
    found = (
        _damage_at(text, *amount.span())
        for amount in amounts
        if not (leading and amount.start())
    )
    return next(filter(None, found), None)
