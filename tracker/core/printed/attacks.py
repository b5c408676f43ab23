"""Reads a list of attacks, such as `2 claws +1 (1d3) and bite +3 melee (1d6 fire)`.

The result is what was printed. Which of them are weapons is for the game to say.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import Any

from tracker.core.dice import Dice
from tracker.core.errors import Refusal, quoted
from tracker.core.limits import MAX_NAME
from tracker.core.printed.damage import DISTANCE, FIRST_FEW, TYPES, Damage, damage_in
from tracker.core.printed.numbers import COUNTS, DICE, DIE, TERM, printed_bonus
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import (
    BRACKETED,
    LETTER,
    PUNCTUATION,
    masked,
    pattern,
    split_outside_brackets,
)

MISSILE = pattern(
    r"\b(?:missile(?: fire)?|ranged|range(?!:? ?[0-9])|thrown(?! [a-z]))\b"
)
# The name of an attack that takes no roll to hit.
NO_ROLL = pattern(r"(?:.* )?(?:special|spells?|magic|breath|gaze|song|wail|roar)|")
_MODE = rf"(?:melee\b|{MISSILE.pattern})"

# The parts of one attack.
_BONUS = pattern(
    rf"(?<!/)(?P<sum>(?:(?:\+|(?<![a-z0-9])-|-(?=[0-9]{{1,2}} {_MODE})) ?"
    r"|(?<!\w)(?=d[0-9]))"
    rf"{TERM}(?:(?:[+-]| [+-] |(?<=d[0-9]) [+-]){TERM}){{0,9}})"
    rf"(?! per )(?P<mode> ?{_MODE})?"
)
_BONUS_IN_BRACKETS = pattern(r"([+-][0-9]++)(?: to hit)?[,;] ?")
_DAMAGE_LABEL = r"\b(?:dmg|damage)\b[:.]? ?(?=d?[0-9])"
# A die with no sign is damage, unless it is a generator's bonus: `d7+1 (dmg 1d4)`.
_BARE_DAMAGE = pattern(
    rf"{_DAMAGE_LABEL}|(?<![\w+-])(?<![+-] )(?!d[0-9+-]++ ?(?:\(|{_MODE}))"
    rf"(?={DIE}|[0-9]{{1,2}}-[0-9]{{1,2}}(?![\w']))"
)
_TIMES = pattern(
    rf"^([0-9]{{1,2}}|{'|'.join(COUNTS)})(?: ?x)?"
    r"(?: (?!hand)(?=[a-z]|\+[0-9] [a-z])|$)"
    r"|\bx ?([0-9]{1,2})\b|\b([0-9]{1,2})x\b|\b(twice)\b"
)
_TIMES_IN_BRACKETS = pattern(r"(?:x ?)?([0-9]{1,2})(?: ?x| attacks)?")
_RIDER = pattern(r" \+ |\+(?=[a-z]{3})")  # as in "bite + hug"
_STANDS_IN = pattern(r"as (?!.*weapon)[a-z -]{1,30}+")  # as in "Wrench (as club)"
_NOT_THE_NAME = pattern(rf"^atk\b:?|\b{_MODE}|\bto hit\b|\beach\b|{BRACKETED.pattern}")

# The ways in which attacks are listed.
_JOINER = pattern(
    r"((?:[;,] ?|(?<= )(?=and\b|or\b|&))(?:and/or\b|or\b|and\b|&)? ?|(?<=\)) ?/ ?"
    rf"|(?: ?/ ?| \+ )(?=[0-9] ?x? (?!{_MODE}|per\b)[a-z]{{3}}))"
)
# The end of an attack that has no comma before the next, as in a list of bullets.
_UNMARKED_END = pattern(
    r"(\)(?=\n)|d[0-9]++(?:[+-][0-9]++)?\))\s(?:plus )?(?!or\b|and\b)"
    r"(?=[a-z][a-z '-]{0,40} [+-][0-9]++[a-z ]*+\()"
)
_ONLY_A_BONUS = pattern(r"[+-][0-9]{1,2}(?: to hit| melee| missile| ?\(|$)")
_ONLY_A_KIND = pattern(  # as in "sword, two-handed"
    r"(?:(?:two|2|one)[- ]?handed|light|heavy|short|long|hand|great|battle|bastard)"
    r"(?: (?:melee|missile|ranged)\b| ?[(+]| -?d?[0-9]|$)"
)
_NAME = re.compile(rf"(?=.*{LETTER.pattern}).{{1,{MAX_NAME}}}|")
_NOTHING = pattern(r"none|n/a|nil|-|0|see below|")
_VARYING_TIMES = pattern(
    r"(?<![\w(+-])([0-9]{1,2})(?:d(?=[0-9]++ ?x )| to | or |-)[0-9]{1,2}(?= ?x? [a-z])"
)
_DICE_AS_A_COUNT = pattern(
    r"(?:^|(?<=[a-z)], )(?<!hit, )(?<!melee, )|(?<= or )|(?<= and ))"
    r"([0-9]{1,2})d[0-9]++"
    rf"(?= (?!(?:{TYPES})(?! [a-z])|(?:\w++ )?(?:damage|dmg))[a-z]{{3}})"
)
_SLASHED = pattern(
    r"(?P<names>[a-z ]{1,30}+(?:/[a-z]{1,30}+){1,8}+)"
    r"(?: (?P<bonuses>[+-][0-9]{1,2}(?:/[+-][0-9]{1,2}){0,8}+))?(?P<mode>[a-z ]{0,14})"
    rf"(?: \(|; dmg )(?P<amounts>{DICE}(?:/{DICE}){{0,8}}+)(?:\)|$)"
)
_GROUPED = pattern(
    r"\[(?=[^\]]*[(x])([^\]]*+)\]|^[0-9] \(((?!see )(?:[0-9] )?[a-z]{3}[^()]*+)\)$"
)

# Damage that is printed apart from its attacks.
_DAMAGE_APART = pattern(rf"[;,.] ?{_DAMAGE_LABEL}(?!.* [+-][0-9]++ (?:\(|{_MODE}))")
_BETWEEN_AMOUNTS = pattern(r"[,;]|/(?! ?(?:round|rd|turn|hd))| or ")
_NO_COMMA = pattern(rf"({DIE} (?!plus|and|then)[a-z]{{3,}}+) ?(?={DIE} [a-z])")
_NO_SPACE = pattern(
    r"(?<=\b[0-9])(?=[a-z]{3})|(?<=[a-z]{3})(?=or [0-9])|(?<= or)(?=[0-9]|by )"
)
_OR_BY_WEAPON = pattern(r",? ?\bor ((?:by )?weapon[^,;/]*?)(?= or |[,;/]|$)")
_NAMED_AMOUNT = pattern(rf"{DICE} (?!.*\b(?:per|each|if|or)\b)([a-z ]{{3,24}})")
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
        return _stems(self.name), self.bonus, self.damage and self.damage.dice

    def add_details(self, details: str) -> None:
        self.details = "; ".join(filter(None, [self.details, details]))

    def read_damage(self, text: str) -> None:
        self.damage = damage_in(text)
        self.add_details(self.damage.rest if self.damage else text)


def _stems(text: str) -> str:
    """The words without their endings, so that `Hooves` and `hoof` are alike."""
    stems = re.sub(r"(?:ves|f|e?s|e)?(?:\W++|$)", " ", text.casefold())
    return f" {stems.strip()} "


def is_named(name: str, text: str) -> bool:
    """Whether `text` holds `name` as whole words, in the singular or the plural."""
    return bool(LETTER.search(name)) and _stems(name) in _stems(text)


def words_named(name: str, text: str) -> int:
    """How many words of `name` are in `text`, apart from such as `of` and `by`."""
    return sum(len(word) > 2 and is_named(word, text) for word in name.split())


def _words(part: str) -> str:
    return " ".join(_NOT_THE_NAME.sub(" ", part).split()).strip(PUNCTUATION)


def read_attack(text: str, joiner: str = "") -> Attack:
    attack = Attack(text, joiner=joiner)
    mask = masked(text)
    bare = _BARE_DAMAGE.search(mask)
    head = mask[: bare.start()] if bare else mask
    # In `+1 sword +4 melee` and `sword +1 +4`, the +1 is part of the name.
    bonuses = list(islice(_BONUS.finditer(head), FIRST_FEW))
    bonus = max(reversed(bonuses), key=lambda found: bool(found["mode"]), default=None)
    start, end = bonus.span() if bonus else (len(head.partition("(")[0]),) * 2
    attack.bonus = printed_bonus(bonus["sum"]) if bonus else None
    before = _words(head[:start])
    after = _words(head[end:])
    if times := _TIMES.search(f"{before} {after}".strip()):
        number = times[times.lastindex or 0].lower()
        attack.times = COUNTS.get(number) or int(number)
    name, *riders = _RIDER.split(_TIMES.sub("", before or after))
    attack.name = " ".join(DISTANCE.sub("", name).split()).strip(PUNCTUATION + "-(")
    for details in (*riders, *DISTANCE.findall(name), before and _TIMES.sub("", after)):
        attack.add_details(details)
    if bare:
        attack.read_damage(text[bare.end() :])
    for found in islice(BRACKETED.finditer(head), FIRST_FEW):
        inside = text[found.start() + 1 : found.end() - 1].strip()
        _read_brackets(attack, inside, is_early=found.start() < start)
    return attack


def _read_brackets(attack: Attack, inside: str, *, is_early: bool) -> None:
    """A bare number is a count before the bonus, and damage after it."""
    times = _TIMES_IN_BRACKETS.fullmatch(inside)
    if times and (is_early or not inside.isdecimal()):
        attack.times = int(times[1])
    elif _STANDS_IN.fullmatch(inside):
        attack.name += f" ({inside})"
    elif attack.damage or (is_early and not re.search("[dD][0-9]", inside)):
        attack.add_details(inside)
    elif not attack.bonus and (bonus := _BONUS_IN_BRACKETS.match(inside)):
        attack.bonus = printed_bonus(bonus[1])
        attack.read_damage(inside[bonus.end() :])
    else:
        attack.read_damage(inside)


def _spelled_out(found: re.Match[str]) -> str:
    """`claw/claw/bite +1 (1d3/1d3/1d6)` as three attacks."""
    names = found["names"].split("/")
    bonuses = (found["bonuses"] or "").split("/")
    amounts = found["amounts"].split("/")
    if len(amounts) != len(names) or len(bonuses) not in (1, len(names)):
        return found[0]
    parts = zip(names, bonuses * len(names), amounts, strict=False)
    return " and ".join(f"{n} {bonus}{found['mode']} ({d})" for n, bonus, d in parts)


def _goes_on(earlier: Attack, part: Attack) -> bool:
    """Whether `part` is more of the attack before it."""
    is_only_a_name = not (earlier.bonus or earlier.damage or earlier.details)
    if part.joiner in ("and", "&", "or"):  # ball and chain; 1 x talons or beak (1d6)
        is_one = part.damage if earlier.times else part.joiner != "or"
        return is_only_a_name and not part.times and bool(is_one)
    if part.joiner not in (",", ";"):
        return False
    if _BARE_DAMAGE.match(part.text) or _ONLY_A_BONUS.match(part.text):
        return not earlier.damage
    is_a_kind = is_only_a_name and _ONLY_A_KIND.match(part.text)
    is_a_remark = part.text.startswith(("(", "each "))
    return bool(is_a_kind or is_a_remark or DISTANCE.match(part.text))


def _split(text: str) -> list[Attack]:
    pieces = _JOINER.split(masked(text))
    if len(pieces) > 2 * _MOST_ATTACKS:
        raise Refusal(f"a stat block is limited to {_MOST_ATTACKS} attacks")
    attacks: list[Attack] = []
    start = end = 0
    for joiner, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        end += len(joiner) + len(piece)
        part = read_attack(text[end - len(piece) : end].strip(), joiner.strip().lower())
        if attacks and _goes_on(attacks[-1], part):
            attacks[-1] = read_attack(text[start:end].strip(), attacks[-1].joiner)
        elif not _NOTHING.fullmatch(part.text):
            attacks.append(part)
            start = end - len(piece)
    return attacks


def _entry_naming(attack: Attack, entries: list[str], text: str) -> str:
    """The entry with most words of the attack's name. One with damage comes first."""
    scores = {e: words_named(attack.name, _RIDER.split(e)[0]) for e in entries}
    named = filter(scores.get, entries)
    best = max(named, key=lambda e: (bool(damage_in(e)), scores[e]), default="")
    is_shared = best == attack.name and f" or {best}" in text  # 1d8 tail or trample
    if best not in ("", "weapon") and is_shared and not NO_ROLL.fullmatch(best):
        return entries[entries.index(best) - 1]
    return best


def _entries(attacks: list[Attack], text: str) -> list[str]:
    """The parts of a Damage field. Beside `bite + hug`, `1d8 + 2d8` is two of them."""
    if any(attack.joiner == "+" for attack in attacks):
        text = re.sub(rf" \+ (?={DIE})", "/", text)
    elif any(_RIDER.search(attack.text) for attack in attacks):
        text = re.sub(rf" \+ (?={DIE}(?:$|[,/]\d| or ))", "/", text)
    listed = _OR_BY_WEAPON.sub("", _NO_COMMA.sub(r"\1, ", text))
    return split_outside_brackets(listed, _BETWEEN_AMOUNTS)[:_MOST_ATTACKS]


def _pairs(attacks: list[Attack], text: str) -> list[tuple[Attack | None, str]]:
    """Each entry of a Damage field, with the attack that it names or is next for."""
    entries = _entries(attacks, text)
    named = [(a, _entry_naming(a, entries, text)) for a in attacks if not a.damage]
    taken = {words for attack, entry in named for words in (attack.name, entry)}
    spare = [entry for entry in entries if entry not in taken]
    waiting = [attack for attack, entry in named if not entry]
    blows = [attack for attack in waiting for _ in range(attack.times or 1)]
    listed = blows if "/" in text else waiting
    rolled = [attack for attack in listed if not NO_ROLL.fullmatch(attack.name)]
    served = " ".join(attack.name for attack in rolled[: len(spare)])
    if len(spare) < len(rolled) and not is_named("weapon", served):
        # `1d4 or by weapon` is for two attacks, such as a punch and a weapon.
        spare += _OR_BY_WEAPON.findall(text)[:1]
    orders = (waiting, [attack for attack in waiting if attack.times], rolled)
    order = next((each for each in orders if len(each) == len(spare)), waiting)
    order = blows if len(spare) >= len(blows) else order
    return [pair for pair in (*named, *zip_longest(order, spare)) if pair[1]]


def _give_damage(attacks: list[Attack], text: str, reading: Reading) -> None:
    if len(attacks) < 2 and not any(attack.name for attack in attacks):
        # `3` over `1d3/1d3/1d6` is three attacks with no names.
        blank = attacks[0] if attacks else Attack("")
        blows = text.count("/") + 1
        is_by_blow = blows > 1 and blows == (blank.times or blows)
        blanks = [replace(blank, times=1) for _ in range(blows)]
        attacks[:] = blanks if is_by_blow else [blank]
    names = " ".join(attack.name for attack in attacks)
    for attack, entry in _pairs(attacks, text):
        first, *others = entry.split()
        if attack and not attack.damage and entry != attack.name:
            others = [word for word in others if not is_named(word, names)]
            attack.read_damage(" ".join([first, *others]).removesuffix(" per"))
            attack.text = f"{attack.text} ({entry})".strip()
        elif attack and entry in attack.text:
            continue
        elif (named := _NAMED_AMOUNT.fullmatch(entry)) and (damage := damage_in(entry)):
            attacks.append(Attack(entry, named[1], damage=damage, joiner="or"))
            reading.remarks.append(f"{quoted(entry)} is a weapon outside its routine")
        else:
            reading.note(f"Damage {entry}")
    for attack in attacks:  # one that is listed again has the same damage
        first_of_its_name = next(a for a in attacks if a.name == attack.name)
        attack.damage = attack.damage or first_of_its_name.damage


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


def read_attacks(
    text: str, reading: Reading, damage: str = "", *, counted: bool = False
) -> list[Attack]:
    """Reads a list, and the `damage` printed apart. What is no attack becomes a note.

    `1d4 bites` is a count where the list is `counted`, or has its damage elsewhere.
    """
    if len(text) + len(damage) > _LONGEST:
        fix = "end them with a full stop"
        raise Refusal(f"the attacks run past {_LONGEST:,} characters: {fix}")
    text = text or ("" if damage else "attack")  # a bonus may be in a field of its own
    text = " ".join(_UNMARKED_END.sub(r"\1, ", text).split()).strip(PUNCTUATION)
    text = text.removeprefix("- ").removesuffix(" -")  # for several columns
    text = _SLASHED.sub(_spelled_out, _GROUPED.sub(r"\1\2", text))
    if not damage and (apart := _DAMAGE_APART.search(masked(text))):
        text, damage = text[: apart.start()], text[apart.end() :]
    if damage := _NO_SPACE.sub(" ", " ".join(damage.split())).strip(PUNCTUATION):
        text = _NO_SPACE.sub(" ", text)
    if "/" in damage and not re.search("[+(]", text):
        text = text.replace("/", ", and ")
    counted = counted or bool(damage or re.search(rf"\({DIE}", text))
    for form in (_VARYING_TIMES, _DICE_AS_A_COUNT) if counted else (_VARYING_TIMES,):
        while varying := form.search(masked(text)):
            reading.remarks.append(f"{varying[0]} attacks are taken as {varying[1]}")
            text = text[: varying.start()] + varying[1] + text[varying.end() :]
    attacks: list[Attack] = []
    for attack in _split(text):
        has_numbers = attack.bonus or attack.damage or attack.times
        is_a_name = _NAME.fullmatch(attack.name)
        if attacks and not attack.name and re.search(rf"(?i)\b{_MODE}", attack.text):
            _add_other_mode(attack, attacks, reading)
        elif not is_a_name or (attack.joiner == ";" and not has_numbers):
            reading.note(attack.text)
        else:
            attacks.append(attack)
    if damage:
        _give_damage(attacks, damage, reading)
    return attacks


def choices_among(attacks: list[Attack]) -> list[list[Attack]]:
    """The runs of attacks that `or` divides. In `a, b, or c` the commas divide too."""
    is_a_list = any(re.match("[,;] ?or", attack.joiner) for attack in attacks)
    choices: list[list[Attack]] = [[]]
    for attack in attacks:
        is_listed = is_a_list and attack.joiner in (",", ";") and not attack.times
        if choices[-1] and (is_listed or "or" in attack.joiner):
            choices.append([])
        choices[-1].append(attack)
    return choices


def arm_each(attacks: list[Attack], arm_one: Callable[[Attack], None]) -> None:
    """An attack that is printed twice is armed once, and both share the weapon."""
    armed: dict[tuple[object, ...], Attack] = {}
    for attack in attacks:
        is_missile = bool(MISSILE.search(attack.text))
        twin = armed.setdefault((*attack.numbers, is_missile), attack)
        if twin is attack:
            arm_one(attack)
        attack.weapon = twin.weapon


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
