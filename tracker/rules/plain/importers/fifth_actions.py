"""The attacks of a fifth-edition stat block, and its Multiattack."""

import re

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


def read_actions(body: str, reading: Reading) -> str:
    """Gives the text without the attacks that it read whole."""
    hidden = masked(body)
    attacks = list(_ATTACK.finditer(hidden))[: MAX_ITEMS + 1]
    names = [
        _NAME.search(hidden, max(0, found.start() - _NAME_ROOM), found.start())
        for found in attacks
    ]
    starts = [
        (name or found).start() for name, found in zip(names, attacks, strict=True)
    ]
    unread = []
    read_to = 0
    for found, name, start, limit in zip(
        attacks, names, starts, [*starts[1:], len(body)], strict=False
    ):
        limit = max(found.end(), min(limit, found.end() + _ENTRY_ROOM))
        ending = _ENTRY_END.search(body, found.end(), limit)
        end = ending.start() if ending else limit
        damage, has_more = _damage(" ".join(body[found.end() : end].split()))
        bonus = found["bonus"] or found["bare"]
        attack = Attack(
            name=body[slice(*name.span(1))].strip()[:MAX_NAME] if name else "attack",
            printed=body[start:end],
            bonus=printed_number("".join(bonus.split())) if bonus else None,
            damage=damage,
        )
        arm(reading, attack._replace(name=attack.name or "attack"))
        _remark_on(attack, reading)
        if not has_more:
            unread.append(body[read_to:start])
            read_to = end
    _read_multiattack(body, reading)
    return "\n".join([*unread, body[read_to:]])
