"""A stat block's paragraphs: attacks, Multiattack, powers and traits."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tracker.core.errors import quoted
from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.printed.abilities import (
    add_power,
    limit_in,
    read_regeneration,
    save_in,
)
from tracker.core.printed.attacks import Attack, arm, is_named, words_named
from tracker.core.printed.damage import EACH_ROUND, TYPES, damage_in
from tracker.core.printed.numbers import COUNTS, DIE, printed_bonus
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import ENTRIES, Cell, Record
from tracker.core.printed.text import BRACKETED, masked, pattern
from tracker.rules.plain.importers.weapons import second_damage, set_routine
from tracker.rules.plain.options import FIFTH_PRESETS, LABELS

_BONUS = r"[+-]\s?[0-9]++"
_KIND_OF_ATTACK = r"(?:melee|ranged)(?:\sor\sranged)?\s(?:(?:weapon|spell)\s)?attack"
_ATTACK = pattern(
    rf"{_KIND_OF_ATTACK}(?:\sroll)?"
    rf"(?:[:.\s]{{0,4}}+(?:1?d20\s?)?(?P<bonus>{_BONUS}|[0-9]++(?=\sto\shit))|:)"
    rf"|(?P<bare>{_BONUS})\sto\shit\b(?!\swith)"
)
SECTION = r"(?:traits|(?:(?:legendary|bonus|lair|mythic) |re)?actions)"
_BRACKETS = r"(?:\s?\(\0*+\))?"
_NOT_A_NAME = (
    r"(?!(?i:(?:hit|miss|(?:\w+ )?failures?|success|trigger|response|melee|ranged)\b"
    r"|(?:(?:weapon |spell )?attack(?: roll)?|roll|(?:\w+ )?(?:saving\s)?throw):))"
)
# An entry starts with a capitalised name after a full stop, or a name before an attack.
_ENTRY_START = re.compile(
    rf"(?<![^\n])(?i:{SECTION}):?(?![^\n])\n*+"
    r"|(?:(?<![^\n])|(?<=\. ))Actions (?=[A-Z])"
    rf"|(?:(?<=[.):0-9]\n)|(?<=\n\n)){_NOT_A_NAME}(?=[A-Z][\w'-]*+"
    rf"(?: (?:[A-Z][\w'-]*+|of|the|and|from|in)){{0,5}}{_BRACKETS}[.:](?:\s|$))"
    rf"|(?:(?<=\n)|(?<=\. ))(?=Multiattack|{_NOT_A_NAME}"
    r"(?:[A-Z+]|(?<=[.\n]\n)[a-z])[^\n.:;]{1,60}[.:]\s*+"
    rf"(?i:{_KIND_OF_ATTACK}|{_BONUS}\sto\shit))"
    rf"|(?<=\n\n){_NOT_A_NAME}(?=[A-Z])"
)
_NAME = re.compile(rf"({_NOT_A_NAME}[^.:;(]{{1,{MAX_NAME}}}?){_BRACKETS}(?:[.:]|$| - )")
_AMOUNT = rf"(?:[0-9]++ ?\( ?|\()?{DIE}|[0-9]++ (?:{TYPES}) damage"
_HIT = pattern(rf"(?<!to )\bhit ?[:.] ?|(?<![\w/])(?!1?d20\b)(?={_AMOUNT})")
_ABILITY = r"(?:str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?"
_PRICE = pattern(
    rf".{{0,250}}?(?<!\w)(?={_AMOUNT})(?=(?:\S++ ){{1,6}}?damage"
    rf"(?! at the (?:start|end)|{EACH_ROUND}))"
)
# The condition in "or be knocked prone", or "Failure: …has the Prone condition".
_FAILURE = pattern(
    r"(?:^,? (?:or|is) |(?:fail(?:ed save|ure)[,:]|fails(?: the save)?,) )"
    r"(?:(?!\b(?:if|unless|success\w*+|not|isn't|or)\b)[^.])*?"
    rf"\b({'|'.join([*FIFTH_PRESETS, *LABELS])})\b"
)
_CHANGES_NUMBERS = pattern(
    rf"\b{DIE}|\bdc [0-9]|advantage|immun|resistan|(?:half|double|extra) damage|\bregen"
    r"|(?<!\w)[+-][0-9]|only (?:be )?(?:damaged|harmed|hurt)|\bplus\b"
    rf"|^or (?:{TYPES})\b"
)
_SOME_TYPES = rf"(?:(?:{TYPES})(?:,? and |, )?)++"
_IMMUNITY = pattern(rf"[.:] (?:{_SOME_TYPES} immune|immune to {_SOME_TYPES})(?:\.|$)")
_LEGENDARY_USES = pattern(r"([1-9]) legendary action|action uses: ([1-9])")
_COUNT = rf"\b(?:{'|'.join(COUNTS)}|[1-9])\b"
_MAKES = pattern(rf"\b(?:makes?|attacks)\s(?:up to |either )?(?={_COUNT})")
_BETWEEN_CHOICES = pattern(rf"\bor\s(?:it\s|makes\s|(?={_COUNT}))|\breplace\b")
_HAS_CHOICES = pattern(r"\b(?:or|if|also|any|uses?|makes|replace)\b")
_NEARBY = 30  # characters between a bare bonus and its damage
# A line break in a spreadsheet's cell arrives as a semicolon.
_LINE_IN_A_CELL = re.compile(r"\.; |; (?=[A-Z][^.;]{1,60}\. )")
_USUAL_LEGENDARY_ACTIONS = 3
_MOST_ENTRIES = MAX_ITEMS // 2  # leaves room for the other notes
_LONGEST_ENTRY = 2_000  # characters that are searched


def split_entries(prose: str) -> Iterator[tuple[str, str]]:
    """Each paragraph on one line, with the key of its section."""
    key = "trait"
    starts = list(_ENTRY_START.finditer(masked(prose)))[: 4 * _MOST_ENTRIES]
    bounds = [(0, 0), *(start.span() for start in starts), (len(prose), 0)]
    for (heading, start), (end, _) in pairwise(bounds):
        if section := prose[heading:start].strip(" :\n").lower():
            key = section.removesuffix("s").replace(" ", "_")
            key = key if key in ENTRIES else "trait"
        text = prose[start:end].strip()
        is_a_list = not _name_of(text.partition("\n")[0])
        for part in re.split(r"(?<=\.)\n(?=[A-Z])", text) if is_a_list else [text]:
            yield key, " ".join(part.split())


def _name_of(text: str) -> str:
    found = _NAME.match(masked(text[:_LONGEST_ENTRY]))
    return found[1].strip() if found and len(found[1].split()) <= 6 else ""


def _read_attack(text: str, reading: Reading) -> bool | None:
    """Adds an attack. True if every number was read; None if the entry is no attack."""
    found = _ATTACK.search(masked(text), 0, 2 * MAX_NAME)
    if not found:
        return None
    hit = _HIT.search(text, found.end())
    is_set_out = hit and (hit[0] or hit.start() - found.end() < _NEARBY)
    if found["bare"] and not is_set_out:  # "Rage. +2 to hit in melee"
        return None
    before = masked(text[: found.start()]).strip(" ,-").rpartition(". ")[2]
    name = _name_of(BRACKETED.sub("", before).replace(" .", "."))
    bonus = found["bonus"] or found["bare"]
    result = text[hit.end() :] if hit else ""
    damage = damage_in(result, leading=True)
    more, rest = second_damage(damage.rest) if damage else ({}, result)
    arm(Attack(text, name, printed_bonus(bonus or "0"), damage), reading, **more)
    if not bonus:
        reading.defaults.append(f"{name} +0")
    return not _CHANGES_NUMBERS.search(rest)


def _read_power(
    name: str, text: str, limit: dict[str, int], reading: Reading
) -> bool | None:
    """Adds a power. True if every number was read; None if the entry is no power."""
    save = save_in(text, _ABILITY)
    if not (save and name):
        return None
    price = _PRICE.match(save.after)
    damage = damage_in(save.after[price.end() :], leading=True) if price else None
    failure = _FAILURE.search(". ".join(save.after.split(". ")[:2]))
    if not (damage or failure):
        return None
    fail = failure and failure[1].lower()
    add_power(
        name, save._replace(kind=save.kind[:3]), damage, reading, fail=fail, **limit
    )
    rest = (damage.rest if damage else save.after).lower().replace("half damage", "")
    return not (_CHANGES_NUMBERS.search(rest) or failure or "condition" in rest)


def _weapon_in(text: str, weapons: list[str]) -> str | None:
    """The first weapon that `text` names, in full or else by one word of its name."""
    for part in re.split(" or | and |, ", text):
        whole = [name for name in weapons if is_named(name, part)]
        by_word = (name for name in weapons if words_named(name, part))
        if name := max(whole, key=len, default=None) or next(by_word, None):
            return name
    return None


def _routine(sentence: str, weapons: list[str]) -> tuple[list[str], bool]:
    """Reads `two Claw attacks`, or `three attacks: one with its bite and two with…`.

    Also tells whether the sentence names the weapon of each attack.
    """
    _, *parts = re.split(f"({_COUNT})", sentence.lower())
    counts = [COUNTS.get(word) or int(word) for word in parts[::2]]
    named = [_weapon_in(text, weapons) for text in parts[1::2]]
    pairs = zip(counts, named, strict=True)
    routine = [name for count, name in pairs for _ in range(count) if name]
    if named[0] or (routine and sum(counts[1:]) == counts[0]):
        return routine, all(named[1:])
    # The others of "two attacks, only one of which is a bite" are with something else.
    other = next((name for name in weapons if name not in routine), weapons[0])
    return (routine + [other] * counts[0])[: counts[0]], len(weapons) == 1


def _read_multiattack(text: str, reading: Reading) -> None:
    weapons = [weapon["name"] for weapon in reading.fields.get("weapons", ())]
    text = re.sub(r"(?<! be )(?<! is )\ban? (?=\w+ attack\b)", "one ", text)
    makes = _MAKES.search(text)
    if not (makes and weapons):
        reading.remarks.append("its Multiattack is only a note: set attacks=")
        return
    # Of "two attacks: two with its spear, or one with…", take a choice it is armed for.
    total, colon, listed = text[makes.end() :].partition(".")[0].rpartition(":")
    choices = _BETWEEN_CHOICES.split(listed)[: None if colon else 1]
    routines = [_routine(total + colon + choice, weapons) for choice in choices]
    routine, is_sure = max(routines, key=lambda each: each[1])
    set_routine(routine, reading)
    if not is_sure or _HAS_CHOICES.search(text, makes.end()):
        reading.remarks.append(f"Multiattack is taken as {', '.join(routine)}")


def _count(name: str, most: int, refill: str, reading: Reading) -> None:
    counters = reading.fields.setdefault("counters", [])
    if all(counter["name"] != name for counter in counters):
        counters.append({"name": name, "value": most, "max": most, "refill": refill})


def _read_legendary_actions(record: Record, texts: list[tuple[str, str]]) -> None:
    actions = [text for key, text in texts if key == "legendary_action"]
    uses = _LEGENDARY_USES.search(" ".join(actions[:2]))
    if uses or any(map(_name_of, actions)) or record.text("legendary"):
        given = record.take("legendary", str) or (uses and (uses[1] or uses[2])) or ""
        most = int(given[0]) if given[:1].isdecimal() else _USUAL_LEGENDARY_ACTIONS
        if most:
            _count("legendary actions", most, "turn", record.reading)


def _entries_in(cell: Cell) -> Iterable[tuple[str, str]]:
    """A spreadsheet's cell, such as one under Actions, may hold a whole section."""
    if cell.key:
        return [(cell.key, cell.text)]
    if ". " not in cell.text:
        return [("trait", f"{cell.label}: {cell.text}")]
    entries = split_entries(f"{cell.label}\n" + _LINE_IN_A_CELL.sub(".\n", cell.text))
    return [(key, text) for key, text in entries if text]


def _read_trait(name: str, text: str, reading: Reading) -> bool:
    """Whether the entry holds no number that was left out."""
    name = name.lower()
    if name == "legendary resistance" and (uses := limit_in(text).get("uses")):
        _count(name, uses, "rest", reading)
        return True
    if name.startswith("regenerat") and read_regeneration(text, reading):
        return True
    if immunity := _IMMUNITY.match(text.lower(), len(name)):
        reading.fields.setdefault("immune", []).extend(re.findall(TYPES, immunity[0]))
        return immunity.end() == len(text)
    return not _CHANGES_NUMBERS.search(text)


def read_entries(record: Record) -> None:
    """Every entry is kept as a note. The report names those with unread numbers."""
    reading = record.reading
    cells = [cell for key in ENTRIES for cell in record.take_all(key)]
    texts = [entry for cell in cells for entry in _entries_in(cell)]
    _read_legendary_actions(record, texts)
    listed = masked(record.text("attacks"))
    limit: dict[str, int] = {}
    multiattack = ""
    for key, whole in texts[:_MOST_ENTRIES]:
        name = _name_of(whole)
        text = whole[:_LONGEST_ENTRY]
        own_limit = limit_in(text[: len(name) + MAX_NAME].partition(")")[0])
        # "Breath Weapons (Recharge 5-6)" holds for the breaths that follow it.
        limit = own_limit or (limit if name.endswith("Breath") else {})
        is_usable = key in ("action", "bonus_action") or "recharge" in limit
        is_read = _read_attack(text, reading)
        if is_read is None and (is_usable or is_named(name, listed)):
            is_read = _read_power(name, text, limit, reading)
        called = name or quoted(whole)
        if is_read is False:
            called = f"the rest of {called}"
        if name.casefold().replace("-", "") == "multiattack":
            multiattack = multiattack or text
        elif is_read is None:
            is_read = _read_trait(name, text, reading)
        if key == "legendary_action" and name:
            whole = f"Legendary: {whole}"
        reading.note(whole, called, reported=is_read is False)
    reading.note(" ".join(text for _, text in texts[_MOST_ENTRIES:]))
    if any(re.search("attacks are magical", text) for _, text in texts):
        for weapon in reading.fields.get("weapons", ()):
            weapon["magic"] = True
    if multiattack:
        _read_multiattack(multiattack, reading)
