"""One printed attack, such as `claw x2 +1 melee (1d3 plus poison)`, in its parts."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from tracker.core.dice import Dice
from tracker.core.printed.numbers import DICE, DIE, printed_bonus
from tracker.core.printed.text import BRACKETED, PUNCTUATION, masked, pattern
from tracker.rules.umerica.importers.damage import (
    DISTANCE,
    FIRST_FEW,
    Damage,
    damage_in,
)

DAMAGE_LABEL = pattern(r"\b(?:dmg|damage)\b[:.]? ?(?=d?[0-9])")

_MISSILE = r"(?:missile(?: fire)?|ranged|range(?!:? ?[0-9])|thrown(?! [a-z]))\b"
_MODE = rf"(?:melee\b|{_MISSILE})"
_SIGN = (
    rf"\+|(?<![a-z0-9])-|-(?=[0-9]{{1,2}} {_MODE})"
    r"|(?<![a-z0-9])(?=d[0-9]{1,2}[+ -])"  # the generator gives a deed die no sign
)
_BONUS = pattern(rf"(?P<sum>(?:{_SIGN}) ?{DICE})(?P<mode> ?{_MODE})?")
_ENCHANTMENT = pattern(rf"[+-][0-9] (?=[+-](?:[0-9]++(?!d)|{DIE} ?[+-]))")
_ENDS_IN_A_DIE = pattern(r"d[0-9]{1,3}$")
_BARE_DICE = pattern(rf"(?<![\w+-])(?:{DIE}|(?<= )[0-9]{{1,2}}-[0-9]{{1,2}}(?![\w']))")
_NUMBER_WORDS = {"two": 2, "twice": 2, "three": 3, "four": 4, "six": 6, "eight": 8}
_REPEATS = pattern(
    r"^(?P<lead>[0-9]{1,2}|two|three|four|six|eight)(?: ?x)? (?!hand)(?=[a-z])"
    r"|\bx ?(?P<after>[0-9]{1,2})\b|\b(?P<before>[0-9]{1,2})x\b|\b(?P<word>twice)\b"
)
_REPEATS_IN_BRACKETS = pattern(r"\((?:x ?)?([0-9]{1,2})(?: ?x| attacks)?\)")
_TIMES_IN_BRACKETS = pattern(r"\((?=x|[0-9]++ ?x)x? ?([0-9]{1,2}) ?x?\)")
_STANDS_IN = pattern(r"\(as [a-z -]{1,30}+\)")  # the generator's "(as club)"
_NOT_THE_NAME = pattern(rf"^atk\b:?|\b{_MODE}|\bto hit\b|{BRACKETED.pattern}")
_SAYS_MELEE = pattern(r"\bmelee\b")
_SAYS_MISSILE = pattern(rf"\b{_MISSILE}")
_SHOOTS = pattern(
    r"(?<!el)bow\b|\b(?:sling(?:shot)?|pistol|revolver|rifle|\w*gun|musket|blaster"
    r"|darts?|javelin|grenade|thrown|throwing)s?\b"
)


@dataclass
class Attack:
    text: str
    name: str = ""
    bonus: Dice | None = None
    damage: Damage | None = None
    repeats: int = 1
    details: str = ""  # what it says beyond these
    joiner: str = ""  # the word or mark between it and the attack before
    weapon: dict[str, Any] = field(default_factory=dict)  # once it is on the sheet

    @property
    def names_a_mode(self) -> bool:
        return bool(_SAYS_MELEE.search(self.text) or _SAYS_MISSILE.search(self.text))

    @property
    def is_missile(self) -> bool:
        if _SAYS_MELEE.search(self.text):
            return False
        return bool(_SAYS_MISSILE.search(self.text) or _SHOOTS.search(self.name))


def _is_part_of_dice(found: re.Match[str], head: str) -> bool:
    """As `+1` is in `club 1d4+1`, and all of `d4+1` is when no damage follows."""
    if _ENDS_IN_A_DIE.search(head[max(0, found.start() - 4) : found.start()]):
        return True
    is_last = not head[found.end() :].strip()
    return found[0][0] in "dD" and is_last and not found["mode"]


def _find_bonus(head: str) -> re.Match[str] | None:
    """In `+1 sword +4 melee` and `sword +1 +4 melee`, the +1 is part of the name."""
    signed = list(islice(_BONUS.finditer(head), FIRST_FEW))
    signed = [found for found in signed if not _is_part_of_dice(found, head)]
    # The -47 of AK-47 or the -8 of 2-8 is a bonus only if nothing else is.
    apart = [found for found in signed if not head[: found.start()][-1:].isdigit()]
    candidates = apart or [found for found in signed if found[0][0] == "+"]
    if not candidates:
        return None
    bonus = candidates[0]
    later = candidates[1:]
    if later and not bonus["mode"]:
        follows_a_slash = head[bonus.end() : later[0].start()].strip() == "/"
        if not bonus.start() or (later[0]["mode"] and not follows_a_slash):
            bonus = later[0]
    if enchantment := _ENCHANTMENT.match(head, bonus.start()):
        return _BONUS.match(head, enchantment.end())
    return bonus


def _places_of_damage(text: str, mask: str, bonus_end: int) -> list[str]:
    places = []
    for brackets in islice(BRACKETED.finditer(mask), FIRST_FEW):
        printed = text[brackets.start() : brackets.end()]
        # A bare number before the bonus, as in "claws (2) +1", counts the attacks.
        is_early = brackets.start() < bonus_end and not re.search("d[0-9]", printed)
        if not is_early and not _STANDS_IN.fullmatch(printed):
            places.append(printed[1:-1])
    return places


def _repeats(words: str, text: str, bonus_start: int) -> int:
    """After the bonus, a bare number in brackets is damage."""
    early = _REPEATS_IN_BRACKETS.search(text, 0, bonus_start)
    if bracketed := early or _TIMES_IN_BRACKETS.search(text):
        return int(bracketed[1])
    found = _REPEATS.search(words)
    if not found:
        return 1
    number = found[found.lastgroup or 0].lower()
    return _NUMBER_WORDS.get(number) or int(number)


def _words(part: str) -> str:
    return " ".join(_NOT_THE_NAME.sub(" ", part).split()).strip(PUNCTUATION)


def _bare(words: str) -> str:
    words = DISTANCE.sub("", _REPEATS.sub("", words))
    return " ".join(words.split()).strip(PUNCTUATION + "-(")


def read_attack(text: str) -> Attack:
    attack = Attack(text)
    mask = masked(text)
    labelled = DAMAGE_LABEL.search(mask)
    head = mask[: labelled.start()] if labelled else mask
    bonus = _find_bonus(head)
    start, end = bonus.span() if bonus else (0, 0)
    if bonus:
        attack.bonus = printed_bonus(bonus["sum"])

    places = _places_of_damage(text, mask, end)
    if labelled:
        places.insert(0, text[labelled.end() :])
    elif bare_dice := _BARE_DICE.search(head, end):
        places.append(text[bare_dice.start() :])
        head = head[: bare_dice.start()]
    for index, place in enumerate(places):
        attack.damage = damage_in(place)
        if attack.damage:
            places[index] = attack.damage.rest
            break

    if not bonus:
        start = end = len(head.partition("(")[0])
    before = _words(head[:start])
    after = _words(head[end:])
    attack.repeats = _repeats(f"{before} {after}".strip(), text, start)
    attack.name = _bare(before or after)
    if stands_in := _STANDS_IN.search(text):
        attack.name = f"{attack.name} {stands_in[0]}"
    early = [text[b.start() : b.end()] for b in BRACKETED.finditer(mask, 0, start)]
    early = [part for part in early if not _STANDS_IN.fullmatch(part)]
    distances = DISTANCE.findall(before or after)
    details = [*early, *distances, after if before else "", *places]
    attack.details = "; ".join(filter(None, details))
    return attack
