"""The attacks of a fifth-edition stat block, and its Multiattack."""

import re
from itertools import islice
from typing import NamedTuple

from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.printed.numbers import DIE, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import masked, pattern
from tracker.rules.plain.importers.weapon_lists import (
    Attack,
    Damage,
    arm,
    damage_in,
    set_routine,
)

_BONUS = r"[+-]\s?[0-9]++"
_ATTACK = pattern(
    r"(?:(?:melee|ranged)(?:\sor\sranged)?\s)(?:(?:weapon|spell)\s)?attack(?:\sroll)?"
    rf"[:.\s]{{0,4}}+(?P<bonus>{_BONUS}|[0-9]++(?=\sto\shit))?"
    r"(?(bonus)|(?<=:\s))"
    rf"|(?:(?:weapon\s)?attack:\s)?(?P<bare>{_BONUS})\sto\shit\b(?!\swith)"
)
# "Bite (Wolf Form Only).", "Crossbow, Light." or "Sting:", up to the attack.
_NAME = re.compile(
    r"(?: ?(?i:actions) )?+((?:\b[A-Z][a-z]++, )?[^\n.:;,]{1,120}?)"
    r"(?:\s?\(\0*+\))?[.:,\s-]*+\Z"
)
_HIT = pattern(r"(?<!to )\bhit ?[:.] ?|(?<=[.,;] )hit (?=[0-9])")
_FIRST_DICE = pattern(rf"(?:[0-9]++ ?\(|\()?{DIE}")
_MORE_DAMAGE = pattern(r"(?:plus|and|\+) (?:an extra )?(.*)")
# An attack that is read whole needs no note.
_USUAL_REACH = pattern(
    r"(?:to hit)?[,. ]*+(?:reach 5 ?(?:ft|feet))?[,. ]*+"
    r"(?:one (?:target|creature))?[,. ]*+"
)
_ENTRY_END = re.compile(r"\n\n(?!\W*+Hit)|(?<=\.)\n(?=[A-Z])(?!Hit\b)|\Z")
_MULTIATTACK = pattern(r"multi-?\s?attack[^.:]{0,60}+[.:]")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_COUNT = rf"\b(?:{'|'.join(_COUNTS)}|once|twice|[1-9])\b"
_MAKES = pattern(rf"\b(?:makes?|attacks)\s(?:up\sto\s|either\s)?(?={_COUNT})")
_FIRST_CHOICE_ENDS = pattern(rf"\.|\bor\s(?:it\s|makes\s|{_COUNT})|\breplace\b|\Z")
_NAME_ROOM = 160
_ENTRY_ROOM = 1_500


class _Opening(NamedTuple):
    """An attack's entry, from its name to its bonus."""

    start: int
    end: int
    name: str
    bonus: str


def _count(word: str) -> int:
    word = {"once": "one", "twice": "two"}.get(word.lower(), word.lower())
    return int(word) if word.isdecimal() else _COUNTS.index(word) + 1


def _weapon_in(text: str, weapons: list[str]) -> str | None:
    """The first that it names, in the singular or the plural."""
    places = {}
    for name in weapons:
        stem = re.escape(name.casefold().removesuffix("s"))
        if found := re.search(rf"\b{stem}(?:e?s)?\b", text.casefold()):
            places[name] = (found.start(), -len(name))
    return min(places, key=places.__getitem__, default=None)


def _routine(sentence: str, weapons: list[str]) -> list[str]:
    """From `two Claw attacks`, or `three attacks: one with its bite and two with…`."""
    _, *parts = re.split(f"({_COUNT})", sentence, flags=re.IGNORECASE)
    counts = [_count(word) for word in parts[::2]]
    named = [_weapon_in(text, weapons) for text in parts[1::2]]
    routine = [
        name
        for count, name in zip(counts, named, strict=True)
        for _ in range(count)
        if name
    ]
    if named[0] or len(routine) == counts[0]:
        return routine
    return (routine + weapons[:1] * counts[0])[: counts[0]]


def _read_multiattack(body: str, reading: Reading) -> None:
    weapons = [weapon["name"] for weapon in reading.fields.get("weapons", ())]
    heading = _MULTIATTACK.search(body)
    if not heading or not weapons:
        return
    text = " ".join(body[heading.end() : heading.end() + _NAME_ROOM * 2].split())
    makes = _MAKES.search(text, 0, _NAME_ROOM)
    if not makes:
        reading.remarks.append("its Multiattack gives no number: set attacks=")
        return
    sentence = _FIRST_CHOICE_ENDS.split(text[makes.end() :], maxsplit=1)[0]
    routine = _routine(sentence, weapons)
    set_routine(reading, routine)
    reading.remarks.append(f"Multiattack is taken as {', '.join(routine)}")


def _damage(entry: str) -> tuple[Damage, bool]:
    """The first damage after the bonus, and whether the entry holds anything else."""
    hit = _HIT.search(entry)
    if hit:
        reach = entry[: hit.start()]
        damage = damage_in(entry[hit.end() :])
    elif dice := _FIRST_DICE.search(entry):
        reach = entry[: dice.start()]
        damage = damage_in(entry[dice.start() :])
    else:
        return Damage(), True
    return damage, bool(damage.rest) or not _USUAL_REACH.fullmatch(reach.strip())


def _remark_on(attack: Attack, reading: Reading) -> None:
    more = _MORE_DAMAGE.match(attack.damage.rest)
    extra = damage_in(more[1]) if more else Damage()
    if extra.dice:
        amount = f"{extra.dice} {extra.type or ''}".strip()
        reading.remarks.append(f"{attack.name} also does {amount}: add it with damage")
    if not attack.damage.dice:
        reading.remarks.append(f"{attack.name} has no damage of its own")
    if attack.bonus is None:
        reading.defaults.append(f"{attack.name} +0 to hit")


def _openings(body: str) -> list[_Opening]:
    hidden = masked(body)
    openings = []
    for found in islice(_ATTACK.finditer(hidden), MAX_ITEMS + 1):
        start = found.start()
        name = ""
        if named := _NAME.search(hidden, max(0, start - _NAME_ROOM), start):
            start = named.start()
            name = body[named.start(1) : named.end(1)].strip()[:MAX_NAME]
        bonus = found["bonus"] or found["bare"] or ""
        openings.append(_Opening(start, found.end(), name, "".join(bonus.split())))
    return openings


def _end_of_entry(body: str, opening: _Opening, next_start: int) -> int:
    limit = min(next_start, opening.end + _ENTRY_ROOM)
    limit = max(limit, opening.end)
    ending = _ENTRY_END.search(body, opening.end, limit)
    return ending.start() if ending else limit


def read_actions(body: str, reading: Reading) -> str:
    """Gives the text without the attacks that it read whole."""
    openings = _openings(body)
    next_starts = [*(opening.start for opening in openings[1:]), len(body)]
    unread = []
    read_to = 0
    for opening, next_start in zip(openings, next_starts, strict=False):
        end = _end_of_entry(body, opening, next_start)
        damage, has_more = _damage(" ".join(body[opening.end : end].split()))
        bonus = printed_number(opening.bonus) if opening.bonus else None
        attack = Attack(
            name=opening.name or "attack",
            printed=body[opening.start : end],
            bonus=bonus,
            damage=damage,
        )
        arm(reading, attack)
        _remark_on(attack, reading)
        if not has_more:
            unread.append(body[read_to : opening.start])
            read_to = end
    _read_multiattack(body, reading)
    return "\n".join([*unread, body[read_to:]])
