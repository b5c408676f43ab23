"""Reads a list of attacks, such as `2 claws +1 (1d3) and bite +3 melee (1d6 fire)`.

The result is what was printed. Which of them are weapons is for the game to say.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from tracker.core.dice import Dice
from tracker.core.errors import Refusal, quoted
from tracker.core.limits import MAX_NAME
from tracker.core.printed.damage import DISTANCE, FIRST_FEW, Damage, damage_in
from tracker.core.printed.numbers import DICE, DIE, printed_bonus
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import (
    BRACKETED,
    PUNCTUATION,
    masked,
    pattern,
    split_outside_brackets,
)

MISSILE = r"(?:missile(?: fire)?|ranged|range(?!:? ?[0-9])|thrown(?! [a-z]))\b"
_MODE = rf"(?:melee\b|{MISSILE})"
_TERM = rf"(?:{DIE}|[0-9]++)"
_BONUS = pattern(
    rf"(?<!/)(?P<sum>(?:(?:\+|(?<![a-z0-9])-|-(?=[0-9]{{1,2}} {_MODE})) ?"
    r"|(?<!\w)(?=d[0-9]))"
    rf"{_TERM}(?:(?:[+-]| [+-] |(?<=d[0-9]) [+-]){_TERM}){{0,9}})(?P<mode> ?{_MODE})?"
)
_BONUS_IN_BRACKETS = pattern(r"([+-][0-9]++)(?: to hit)?[,;] ?")
_DAMAGE_LABEL = r"\b(?:dmg|damage)\b[:.]? ?(?=d?[0-9])"
# A die with no sign is damage, unless it is a generator's bonus: `d7+1 (dmg 1d4)`.
_BARE_DAMAGE = pattern(
    rf"{_DAMAGE_LABEL}|(?<![\w+-])(?<![+-] )(?!d[0-9+-]++ ?(?:\(|{_MODE}))"
    rf"(?={DIE}|[0-9]{{1,2}}-[0-9]{{1,2}}(?![\w']))"
)
_NUMBER_WORDS = {"two": 2, "twice": 2, "three": 3, "four": 4, "six": 6, "eight": 8}
_TIMES = pattern(
    r"^(?P<lead>[0-9]{1,2}|two|three|four|six|eight)(?: ?x)?(?: (?!hand)"
    r"(?=[a-z]|\+[0-9] [a-z])|$)"
    r"|\bx ?(?P<after>[0-9]{1,2})\b|\b(?P<before>[0-9]{1,2})x\b|\b(?P<word>twice)\b"
)
_TIMES_IN_BRACKETS = pattern(r"(?:x ?)?([0-9]{1,2})(?: ?x| attacks)?")
_VARYING_TIMES = pattern(
    r"(?<![\w(+-])([0-9]{1,2})(?:d(?=[0-9]++ ?x )| to | or |-)[0-9]{1,2}(?= ?x? [a-z])"
)
_STANDS_IN = pattern(r"as [a-z -]{1,30}+")  # a generator's "Wrench (as club)"
_NOT_THE_NAME = pattern(rf"^atk\b:?|\b{_MODE}|\bto hit\b|{BRACKETED.pattern}")
_JOINER = pattern(
    r"((?:[;,] ?|(?<= )(?=and\b|or\b|&))(?:and/or\b|or\b|and\b|&)? ?|(?<=\)) ?/ ?"
    rf"|(?: ?/ ?| \+ )(?=[0-9] ?x? (?!{_MODE})[a-z]{{3}}))"
)
# The end of an attack that has no comma before the next, as in a list of bullets.
_UNMARKED_END = pattern(
    r"(\)(?=\n)|d[0-9]++(?:[+-][0-9]++)?\))\s(?:plus )?(?!or\b|and\b)"
    r"(?=[a-z][a-z '-]{0,40} [+-][0-9]++[a-z ]*+\()"
)
# What goes on with the attack before it, after a comma.
_ONLY_A_BONUS = pattern(r"[+-][0-9]{1,2}(?: to hit| melee| missile| ?\(|$)")
_ONLY_A_KIND = pattern(
    r"(?:(?:two|2|one)[- ]?handed|light|heavy|short|long|hand|great|battle|bastard)"
    r"(?: (?:melee|missile|ranged)\b| ?[(+]| -?d?[0-9]|$)"
)
_DAMAGE_APART = pattern(rf"[;,.] ?{_DAMAGE_LABEL}(?!.* [+-][0-9]++ (?:\(|{_MODE}))")
_SLASHED = pattern(
    r"(?P<names>[a-z ]{1,30}+(?:/[a-z]{1,30}+){1,8}+)"
    r"(?: (?P<bonuses>[+-][0-9]{1,2}(?:/[+-][0-9]{1,2}){0,8}+))?(?P<mode>[a-z ]{0,14})"
    rf"(?: \(|; dmg )(?P<amounts>{DICE}(?:/{DICE}){{0,8}}+)(?:\)|$)"
)
_GROUPED = pattern(
    r"\[(?=[^\]]*[(x])([^\]]*+)\]|^[0-9] \(((?!see )(?:[0-9] )?[a-z]{3}[^()]*+)\)$"
)
_BETWEEN_AMOUNTS = pattern(r"[,;]|/(?! ?(?:round|rd|turn))| or ")
_NO_COMMA = pattern(rf"({DIE} (?!plus|and|then)[a-z]{{3,}}+) ?(?={DIE} [a-z])")
_OR_BY_WEAPON = pattern(r" or (?:by )?weapon(?: ?[+-] ?[0-9])?")
_LONGEST = 2_000
_MOST_ATTACKS = 24


@dataclass
class Attack:
    text: str
    name: str = ""
    bonus: Dice | None = None
    damage: Damage | None = None
    times: int | None = None
    details: str = ""  # what it says beyond these
    joiner: str = ""  # the word or mark between it and the attack before
    weapon: dict[str, Any] = field(default_factory=dict)  # once it is on the sheet

    @property
    def numbers(self) -> tuple[object, ...]:
        return self.name.casefold(), self.bonus, self.damage and self.damage.dice

    def add_details(self, details: str) -> None:
        self.details = "; ".join(filter(None, [self.details, details]))


def _bonus_in(head: str) -> re.Match[str] | None:
    """In `+1 sword +4 melee` and `sword +1 +4`, the +1 is part of the name."""
    found = list(islice(_BONUS.finditer(head), FIRST_FEW))
    return next(
        (bonus for bonus in found if bonus["mode"]), found[-1] if found else None
    )


def _words(part: str) -> str:
    return " ".join(_NOT_THE_NAME.sub(" ", part).split()).strip(PUNCTUATION)


def read_attack(text: str) -> Attack:
    attack = Attack(text)
    mask = masked(text)
    bare = _BARE_DAMAGE.search(mask)
    head = mask[: bare.start()] if bare else mask
    bonus = _bonus_in(head)
    start, end = bonus.span() if bonus else (len(head.partition("(")[0]),) * 2
    attack.bonus = printed_bonus(bonus["sum"]) if bonus else None
    before = _words(head[:start])
    after = _words(head[end:])
    if times := _TIMES.search(f"{before} {after}".strip()):
        number = times[times.lastgroup or 0].lower()
        attack.times = _NUMBER_WORDS.get(number) or int(number)
    name, _, rider = _TIMES.sub("", before or after).partition(" + ")
    attack.name = " ".join(DISTANCE.sub("", name).split()).strip(PUNCTUATION + "-(")
    for details in (rider, *DISTANCE.findall(name), before and _TIMES.sub("", after)):
        attack.add_details(details)
    places = [
        (text[found.start() + 1 : found.end() - 1].strip(), found.start() < start)
        for found in islice(BRACKETED.finditer(head), FIRST_FEW)
    ]
    if bare:
        places.insert(0, (text[bare.end() :], False))
    for inside, is_early in places:
        _read_brackets(attack, inside, is_early=is_early)
    return attack


def _read_brackets(attack: Attack, inside: str, *, is_early: bool) -> None:
    """A bare number is a count before the bonus, and damage after it."""
    times = _TIMES_IN_BRACKETS.fullmatch(inside)
    if times and (is_early or not inside.isdecimal()):
        attack.times = int(times[1])
    elif _STANDS_IN.fullmatch(inside) and "weapon" not in inside:
        attack.name += f" ({inside})"
    elif attack.damage or (is_early and not re.search("[dD][0-9]", inside)):
        attack.add_details(inside)
    else:
        if not attack.bonus and (bonus := _BONUS_IN_BRACKETS.match(inside)):
            attack.bonus = printed_bonus(bonus[1])
            inside = inside[bonus.end() :]
        attack.damage = damage_in(inside)
        attack.add_details(attack.damage.rest if attack.damage else inside)


def _spelled_out(found: re.Match[str]) -> str:
    """`claw/claw/bite +1 (1d3/1d3/1d6)` as three attacks."""
    names = found["names"].split("/")
    bonuses = (found["bonuses"] or "").split("/")
    amounts = found["amounts"].split("/")
    if len(amounts) != len(names) or len(bonuses) not in (1, len(names)):
        return found[0]
    parts = zip(names, bonuses * len(names), amounts, strict=False)
    return " and ".join(f"{n} {bonus}{found['mode']} ({d})" for n, bonus, d in parts)


def _goes_on(earlier: str, joiner: str, part: str) -> bool:
    """Whether `part` is more of the attack before it."""
    has_no_numbers = not re.search(r"[0-9(]", earlier)
    if joiner in ("and", "&"):
        return has_no_numbers  # ball and chain
    if joiner not in (",", ";"):
        return False
    if _BARE_DAMAGE.match(part) or _ONLY_A_BONUS.match(part):
        return not read_attack(earlier).damage
    is_a_kind = has_no_numbers and _ONLY_A_KIND.match(part)
    return bool(is_a_kind or DISTANCE.match(part) or part.startswith("("))


def _parts(text: str) -> list[tuple[str, str]]:
    """Each attack, after the word or mark that joins it to the one before."""
    pieces = _JOINER.split(masked(text))
    if len(pieces) > 2 * _MOST_ATTACKS:
        raise Refusal(f"a stat block is limited to {_MOST_ATTACKS} attacks")
    parts: list[tuple[str, str]] = []
    end = 0
    for printed_joiner, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        end += len(printed_joiner) + len(piece)
        part = text[end - len(piece) : end].strip()
        joiner = printed_joiner.strip().casefold()
        if parts and _goes_on(parts[-1][1], joiner, part):
            first_joiner, earlier = parts.pop()
            between = f" {joiner} " if joiner in ("and", "&") else ", "
            parts.append((first_joiner, earlier + between + part))
        elif part and part.casefold() not in (
            "none",
            "n/a",
            "nil",
            "-",
            "0",
            "see below",
        ):
            parts.append((joiner, part))
    return parts


def is_named(name: str, text: str) -> bool:
    """Whether `text` holds `name` as a word, in the singular or the plural."""
    stem = re.escape(re.sub("(?:ves|f|e?s|e)$", "", name.casefold()))
    ending = r"(?:ves|f|e?s|e)?\b"
    return bool(stem and re.search(rf"\b{stem}{ending}", text.casefold()))


def _amounts(attacks: list[Attack], text: str) -> list[str]:
    """In `1d6 or by weapon`, the weapon is an entry only if an attack needs one."""
    entries = split_outside_brackets(text, _BETWEEN_AMOUNTS)
    blows = sum(attack.times or 1 for attack in attacks)
    are_named = any(re.search(r"[0-9] [a-z]", entry) for entry in entries)
    if len(entries) < len(attacks):
        entries = split_outside_brackets(_NO_COMMA.sub(r"\1, ", text), _BETWEEN_AMOUNTS)
    elif len(entries) > (len(attacks) if are_named or len(attacks) == 1 else blows):
        entries = split_outside_brackets(_OR_BY_WEAPON.sub("", text), _BETWEEN_AMOUNTS)
    return entries[:_MOST_ATTACKS]


def _give_damage(attacks: list[Attack], text: str, reading: Reading) -> None:
    """Damage names its attacks, or has an entry for each blow or each attack."""
    entries = _amounts(attacks, text)
    if len(attacks) < 2 and not any(attack.name for attack in attacks):
        blank = attacks[0] if attacks else Attack("")
        is_by_blow = len(entries) == (blank.times or len(entries)) and "/" in text
        attacks[:] = (
            [replace(blank, times=1) for _ in entries] if is_by_blow else [blank]
        )
    pairs = []
    waiting = []
    for attack in (attack for attack in attacks if not attack.damage):
        last_word = attack.name.rpartition(" ")[2]
        named = (e for e in entries if is_named(last_word, e.partition(" + ")[0]))
        if entry := next(named, ""):
            entries.remove(entry)
            pairs.append((attack, entry))
        else:
            waiting.append(attack)
    if len(entries) == sum(attack.times or 1 for attack in waiting):
        for attack in waiting:
            pairs.append((attack, entries[0]))
            same = [e for e in entries[1 : attack.times or 1] if e != entries[0]]
            entries = entries[attack.times or 1 :] + same
    else:
        if len(entries) != len(waiting):
            waiting = [attack for attack in waiting if attack.times] or waiting
        pairs += zip(waiting, entries, strict=False)
        entries = entries[len(waiting) :]
    for attack, entry in pairs:
        own = [*attack.name.split(), "per"]
        first, *others = entry.split()
        text = " ".join([first, *(w for w in others if not is_named(w, " ".join(own)))])
        attack.damage = damage_in(text)
        if text != attack.name:
            attack.add_details(attack.damage.rest if attack.damage else text)
            attack.text = f"{attack.text} ({entry})".strip()
    for entry in entries:
        reading.note(f"Damage {entry}")


def _add_other_mode(attack: Attack, attacks: list[Attack], reading: Reading) -> None:
    """`axe +3 melee or missile fire (1d6)` is one weapon, unless its numbers differ."""
    first = attacks[-1]
    first.damage = first.damage or attack.damage
    first.bonus = first.bonus or attack.bonus
    attack.name = first.name
    attack.bonus = attack.bonus or first.bonus
    attack.damage = attack.damage or first.damage
    if attack.numbers != first.numbers:
        attacks.append(attack)
        return
    first.add_details(attack.details)
    first.text += f" {attack.joiner} {attack.text}"
    reading.note(first.text, f"that {quoted(first.name)} is melee or missile")


def read_attacks(text: str, reading: Reading, damage: str = "") -> list[Attack]:
    """`damage` is a field that is printed apart. What is no attack becomes a note."""
    if len(text) + len(damage) > _LONGEST:
        fix = "end them with a full stop"
        raise Refusal(f"the attacks run past {_LONGEST:,} characters: {fix}")
    text = " ".join(_UNMARKED_END.sub(r"\1, ", text).split()).strip(PUNCTUATION)
    text = text.removeprefix("- ").removesuffix(" -")
    text = _SLASHED.sub(_spelled_out, _GROUPED.sub(r"\1\2", text))
    if not damage and (apart := _DAMAGE_APART.search(masked(text))):
        text, damage = text[: apart.start()], text[apart.end() :]
    if "/" in damage and not re.search("[+(]", text):
        text = text.replace("/", ", and ")
    if damage:
        text = re.sub(rf"^({DIE}) (?=[a-z]{{3}})", r"\1 x ", text)  # 1d4 bites
    if varying := _VARYING_TIMES.search(masked(text)):
        reading.remarks.append(f"{varying[0]} attacks are taken as {varying[1]}")
        text = text[: varying.start()] + varying[1] + text[varying.end() :]
    attacks: list[Attack] = []
    for joiner, part in _parts(text):
        attack = read_attack(part)
        attack.joiner = joiner
        has_numbers = attack.bonus or attack.damage or attack.times
        if attacks and not attack.name and re.search(rf"(?i)\b{_MODE}", part):
            _add_other_mode(attack, attacks, reading)
        elif len(attack.name) > MAX_NAME or (joiner == ";" and not has_numbers):
            reading.note(part)
        else:
            attacks.append(attack)
    if damage := " ".join(damage.split()).strip(PUNCTUATION):
        _give_damage(attacks, damage, reading)
    return attacks


def choices_among(attacks: list[Attack]) -> list[list[Attack]]:
    """The runs of attacks that `or` divides. In `a, b, or c` the commas divide too."""
    is_a_list = any(re.match("[,;] ?or", attack.joiner) for attack in attacks)
    choices: list[list[Attack]] = []
    for attack in attacks:
        is_listed = is_a_list and attack.joiner in (",", ";") and not attack.times
        if not choices or is_listed or "or" in attack.joiner:
            choices.append([])
        choices[-1].append(attack)
    return choices


def arm(attack: Attack, reading: Reading, **more: object) -> None:
    """Puts the attack on the sheet as a weapon, and reports what had to be assumed."""
    name = attack.name or "attack"
    damage = attack.damage
    numbers = {
        "bonus": attack.bonus.modifier if attack.bonus else 0,
        "damage": damage and str(damage.dice),
        "type": damage and damage.type,
    }
    attack.weapon = reading.arm(name, **numbers | more)
    if not damage:
        reading.defaults.append(f"no damage for {name}")
    elif damage.was_a_range:
        reading.remarks.append(f"{name}'s range of damage is {damage.dice}")
