"""The fifth edition's stat blocks, of 2014 and of 2024."""

import re

from tracker.core.printed.numbers import DICE, DIE, printed_dice, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import HIDDEN, PUNCTUATION, masked, pattern
from tracker.rules.plain.importers.blocks import AC_LABEL, HP_LABEL, THEN
from tracker.rules.plain.importers.fifth_actions import read_actions
from tracker.rules.plain.importers.weapon_lists import arm_with_all, read_attacks

_BRACKETS = rf"\s?\({HIDDEN}*+\)"
_AC = pattern(rf"\b(?:{AC_LABEL}){THEN}(?P<value>[0-9]++)(?P<more>{_BRACKETS})?")
_HP = pattern(
    rf"\b(?:{HP_LABEL}){THEN}(?P<value>(?={DIE}){DICE}|[0-9]{{1,3}},[0-9]{{3}}|[0-9]++)"
    rf"(?: ?/ ?(?P<full>[0-9]++))?(?:{_BRACKETS})?"
)
_HP_AFTER = pattern(rf"\b(?P<value>[0-9]++) ?(?:{HP_LABEL})\b(?P<full>)")
_DEPENDS = pattern(r" ?(?:\+|plus\b|times\b|x |or |in \w++ form|while\b).*+")
_INITIATIVE = pattern(rf"\binit(?:iative)?{THEN}([+-] ?[0-9]++|0)(?:{_BRACKETS})?")
_ABILITY_HEADER = pattern(
    r"\bstr(?:ength)?\W++dex(?:terity)?\W++con[a-z\s]{0,80}+(?P<numbers>[^a-z]{1,200}+)"
)
_ABILITY_IN_LINE = pattern(
    r"(?<![a-z])s ?tr(?:ength)?[^a-z]{1,40}+(?:(?:mod|save)[^a-z]{1,9}+){0,4}+"
    r"d ?ex(?:terity)?[:\s(]{0,6}+([+-]? ?[0-9]++)"
)
_SAVING_THROWS = pattern(r"\b(?:saving throws|saves):?(?:\s[a-z]{3} [+-][0-9]++,?)++")
_LONE_DEXTERITY = pattern(r"^dex(?:terity)?[:\s]{0,3}+([0-9]++)")
_SCORE = re.compile(r"(?<![0-9+-])(?<![+-] )[0-9]++")
_MODIFIER = re.compile(r"[+-] ?[0-9]++|(?<![0-9])0")
_SCALES = {"resistances": "half", "immunities": "none", "vulnerabilities": "double"}
_SCALED = pattern(rf"(?m)^(?:damage )?({'|'.join(_SCALES)})\b")
_HEAD = 400  # characters in which the AC and hit points stand


def dexterity_bonus(printed: str) -> int:
    """From a modifier, which has a sign, or a score."""
    number = printed_number(printed.strip())
    is_modifier = printed.strip().startswith(("+", "-")) or not number
    return number if is_modifier else (number - 10) // 2


def _dexterity(body: str) -> str | None:
    if header := _ABILITY_HEADER.search(body):
        scores = _SCORE.findall(masked(header["numbers"]))
        if len(scores) < 3 or "0" in scores[:2]:
            scores = _MODIFIER.findall(header["numbers"])
        return str(scores[1]) if len(scores) > 1 else None
    if found := _ABILITY_IN_LINE.search(body):
        return found[1]
    lone = (_LONE_DEXTERITY.match(row) for row in body.split("\n"))
    return next((found[1] for found in lone if found), None)


def _without(body: str, found: re.Match[str], instead: str = "") -> str:
    return f"{body[: found.start()]}\n\n{instead}{body[found.end() :]}"


def _take_ac(body: str, reading: Reading) -> str:
    found = _AC.search(masked(body), 0, _HEAD)
    if not found:
        reading.defaults.append("no AC (every attack hits)")
        return body
    reading.set("ac", printed_number(found["value"]))
    has_more = found["more"] or _DEPENDS.match(body, found.end())
    if not has_more:
        return _without(body, found)
    printed = body[found.start("value") : found.end()]
    return _without(body, found, f"Armor Class {printed}")


def _take_hp(body: str, reading: Reading) -> str:
    hidden = masked(body)
    found = _HP.search(hidden, 0, _HEAD) or _HP_AFTER.search(hidden, 0, _HEAD)
    if not found:
        return body
    dice = printed_dice(found["value"].replace(",", ""))
    reading.set("hp", str(dice) if dice.sides else dice.modifier)
    if found["full"]:
        reading.set("max_hp", printed_number(found["full"]))
    if more := _DEPENDS.match(body, found.end()):
        fix = "set hp= to what they come to"
        reading.remarks.append(f"its hit points are {dice}{more[0][:60]}: {fix}")
        return _without(body, found, f"Hit Points {dice}")
    return _without(body, found)


def _take_initiative(body: str, reading: Reading) -> str:
    if found := _INITIATIVE.search(masked(body), 0, _HEAD):
        reading.set("init_mod", printed_number(found[1]))
        return _without(body, found)
    dexterity = _dexterity(_SAVING_THROWS.sub("", body))
    bonus = dexterity_bonus(dexterity) if dexterity else None
    reading.set("init_mod", bonus, default="initiative +0")
    return body


def _take_listed_attacks(body: str, reading: Reading) -> str:
    """A blog's `Goblin: AC 15, HP 7, scimitar +4 (1d6+2)` has them on the same line."""
    line, _, rest = body.strip(PUNCTUATION).partition("\n")
    line = re.sub(r"(?i)\b(?:attacks?|atk|att|weapons?)\b:? ", "", line)
    if len(line) < _HEAD and re.search(rf"[+-][0-9]++ ?\({DIE}", line):
        arm_with_all(reading, read_attacks(line, reading))
        return rest
    reading.defaults.append("unarmed (d4)")
    return body


def read_fifth(body: str, reading: Reading) -> str:
    """Gives the text that it did not read."""
    for take in (_take_initiative, _take_hp, _take_ac, read_actions):
        body = take(body, reading)
    if "weapons" not in reading.fields:
        body = _take_listed_attacks(body, reading)
    for found in _SCALED.finditer(body):
        kind = found[1].lower()
        reading.remarks.append(
            f"its {kind} change no damage until you give it an effect with "
            f"takes={_SCALES[kind]} from=TYPE"
        )
    return body
