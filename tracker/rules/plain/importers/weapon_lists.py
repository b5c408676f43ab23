"""Attacks as a list: `2 x claw (1d4), bite +3 (1d6 + poison) or sling (d6)`."""

import re
from typing import NamedTuple

from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.printed.numbers import DICE, DIE, printed_dice, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import PUNCTUATION, pattern, split_outside_brackets

_TYPES = (
    "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic"
    "|radiant|slashing|thunder"
)
# "7 (1d8 + 3) fire damage", "1d6+1", "1-6" or "1 piercing".
_DAMAGE = pattern(
    rf"(?:[0-9]++ ?\( ?(?P<beside>(?={DIE}){DICE})[^()]{{0,40}}\)"
    rf"|\(?(?P<alone>{DICE})(?![\w'/%]| ?(?:ft|feet|rounds?|turns?|x)\b)\)?)"
    rf"(?: ?(?P<type>{_TYPES})\b)?(?: ?(?:damage|dmg)\b)?"
)
_SEVERAL_DICE = pattern(r"1?d[0-9]++(?: ?\+ ?1?d[0-9]++)++")
_ALTERNATIVES = pattern(r",? or ")
_TOGETHER = pattern(
    r"[,;/](?! ?(?:[+-][0-9]|[0-9]*+d[0-9])) ?|,? (?:and|&) | \+ (?=\D)"
)
_ATTACK = pattern(
    r"(?:(?P<times>[0-9]{1,2})(?: ?x ?| |$))?(?P<name>[^()]*?)"
    r"(?: x ?(?P<times_after>[0-9]{1,2}))?"
    r"(?:[,:]? ?(?P<bonus>[+-][0-9]++)(?: to hit)?)?"
    rf"(?:,? ?\((?P<inside>.*)\)(?P<after>[^()]*+)|[,:]? (?P<bare>{DIE}.*+))?"
)
_BONUS_INSIDE = pattern(r"([+-][0-9]++)(?: to hit)?[,;] ?")
_VARYING_NUMBER = pattern(r"\b([0-9]{1,2})(?:d| to | or |-)[0-9]{1,2}(?= ?x )")
_SAYS_BY_WEAPON = pattern(r"\bby weapon|\( ?weapon")
_BY_WEAPON = "1d6"
_LONGEST_ATTACK = 300


class Damage(NamedTuple):
    dice: str | None = None
    type: str | None = None
    rest: str = ""  # what follows it


class Attack(NamedTuple):
    name: str
    printed: str
    times: int | None = None
    bonus: int | None = None
    damage: Damage = Damage()


def damage_in(text: str) -> Damage:
    """The damage that `text` starts with."""
    found = _DAMAGE.match(text)
    if not found:
        return Damage(rest=text)
    return Damage(
        dice=str(printed_dice(found["beside"] or found["alone"])),
        type=found["type"] and found["type"].lower(),
        rest=text[found.end() :].strip(PUNCTUATION),
    )


def highest_die_in(text: str, reading: Reading) -> Damage:
    """As `damage_in`, where `d6+d6` means the higher of the two."""
    several = _SEVERAL_DICE.match(text)
    if not several:
        return damage_in(text)
    sizes = [int(size) for size in re.findall("[dD]([0-9]+)", several[0])]
    largest = max(sizes)
    if len(set(sizes)) > 1:
        reading.remarks.append(
            f"dice of different sizes cannot keep their highest, so {several[0]} is "
            f"only its d{largest}: roll both yourself, and use strike"
        )
    dice = printed_dice(f"{sizes.count(largest)}d{largest}kh1")
    return Damage(str(dice), rest=text[several.end() :].strip(PUNCTUATION))


def _attack(printed: str, reading: Reading, *, keeps_highest: bool) -> Attack:
    found = _ATTACK.fullmatch(printed) if len(printed) < _LONGEST_ATTACK else None
    if not found:
        return Attack(name="", printed=printed)
    inside = (found["inside"] or found["bare"] or "").strip()
    bonus = found["bonus"]
    if bonus_inside := _BONUS_INSIDE.match(inside):
        bonus = bonus_inside[1]
        inside = inside[bonus_inside.end() :]
    damage = highest_die_in(inside, reading) if keeps_highest else damage_in(inside)
    times = found["times"] or found["times_after"]
    return Attack(
        name=found["name"].strip(PUNCTUATION)[:MAX_NAME] or "attack",
        printed=printed,
        times=int(times) if times else None,
        bonus=printed_number(bonus) if bonus else None,
        damage=damage._replace(rest=damage.rest or (found["after"] or "").strip(" .")),
    )


def read_attacks(
    text: str, reading: Reading, *, keeps_highest: bool = False
) -> list[list[Attack]]:
    """Each choice that the creature has, as the attacks that it then makes."""
    text = " ".join(re.sub(r"[\[\]]", "", text).split()).strip(PUNCTUATION)
    if varying := _VARYING_NUMBER.search(text):
        reading.remarks.append(f"{varying[0]} attacks are taken as {varying[1]}")
        text = _VARYING_NUMBER.sub(r"\1", text)
    return [
        [
            _attack(printed, reading, keeps_highest=keeps_highest)
            for printed in split_outside_brackets(choice, _TOGETHER)
        ]
        for choice in split_outside_brackets(text, _ALTERNATIVES)
    ]


def arm(reading: Reading, attack: Attack) -> str:
    """Gives the weapon's name on the sheet. One that is printed twice is kept once."""
    numbers = {
        "bonus": attack.bonus,
        "damage": attack.damage.dice,
        "type": attack.damage.type,
    }
    given = {key: value for key, value in numbers.items() if value is not None}
    if {"name": attack.name, **given} in reading.fields.get("weapons", ()):
        return attack.name
    return str(reading.arm(attack.name, **numbers)["name"])


def set_routine(reading: Reading, routine: list[str]) -> None:
    """The weapons of one turn. All with the first weapon needs only their number."""
    if not 1 < len(routine) <= MAX_ITEMS:
        return
    reading.set("attacks", len(routine))
    if set(routine) != {reading.fields["weapons"][0]["name"]}:
        reading.set("routine", routine)


def _with_usual_damage(attack: Attack, reading: Reading) -> Attack:
    if attack.damage.dice or not _SAYS_BY_WEAPON.search(attack.printed):
        return attack
    reading.remarks.append(f"damage by weapon is taken as {_BY_WEAPON}")
    return attack._replace(damage=attack.damage._replace(dice=_BY_WEAPON))


def arm_with_all(reading: Reading, choices: list[list[Attack]]) -> list[list[str]]:
    """Gives the weapons of each choice, one for each blow. The rest become notes."""
    turns = []
    for choice in choices:
        turn = []
        for listed in choice:
            attack = _with_usual_damage(listed, reading)
            is_a_weapon = attack.damage.dice or attack.times or attack.bonus is not None
            if is_a_weapon:
                turn += [arm(reading, attack)] * (attack.times or 1)
            if attack.damage.rest or not attack.damage.dice:
                reading.note(attack.printed)
        turns.append(turn)
    return turns
