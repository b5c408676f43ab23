"""What the cells of a record mean in the plain game.

A cell with a key is from a stat block or a bestiary. It gives a number only where that
is understood, and the rest of it is a note. A spreadsheet's cell is as a GM typed it,
so most are left to their fields, which refuse what they cannot read.
"""

import re
from contextlib import suppress
from functools import partial

from tracker.core.errors import Refusal
from tracker.core.printed.damage import TYPES
from tracker.core.printed.hit_points import default_hit_points, read_hit_dice, read_hp
from tracker.core.printed.numbers import ascending_ac, leading_number, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Record
from tracker.core.printed.rows import read_fields
from tracker.core.printed.text import BRACKETED, PUNCTUATION, at_line, masked, pattern
from tracker.rules.plain.importers.entries import read_entries
from tracker.rules.plain.importers.weapons import (
    BONUS_AFTER_HIT_DICE,
    BOTH_WAYS,
    is_cairn,
    read_weapons,
)
from tracker.rules.plain.save_kinds import (
    ABILITIES,
    OLD_SCHOOL,
    USUAL_KINDS,
    parse_saves,
)
from tracker.rules.plain.sheet import DEFENSES, NONMAGICAL

_NUMBER = re.compile(r"[+-]? ?[0-9]++")
_MODIFIER = re.compile(r"[+-][0-9]++|[0-7]")  # JSON and spreadsheets drop the plus
_LEAST_LIKELY_AC = 8
_TYPE = pattern(rf"\b(?:{TYPES})\b")
_NONMAGICAL = pattern(
    r"(?:from |that is )?non-?magical(?: attacks| weapons)?|that aren't magical"
)
_BETWEEN_TYPES = pattern(r"\b(?:and|damage|from|attacks|weapons)\b|[ ,.]")
_LIST_OF_WORDS = pattern(r"(?:(?:non-?magical )?[\w-]++(?:[,;] ?|$))++")


def _is_printed(record: Record, key: str) -> bool:
    return any(cell.key for cell in record.cells(key))


def _keep_the_rest(label: str, text: str, rest: str, reading: Reading) -> None:
    """What follows a number is a note, which is reported if it could change it."""
    if rest.strip(PUNCTUATION):
        could_matter = re.search(r"[0-9]|^[^(]*\+|\b(?:plus|times)\b", rest)
        reading.note(f"{label} {text}", reported=bool(could_matter))


def _read_hp(record: Record, text: str) -> None:
    reading = record.reading
    if re.match(r"0(?![0-9])", text):
        reading.set("hp", 0)
        if is_cairn(record):
            reading.fields |= {"max_hp": 1, "at_zero": "ok"}
        return
    rest = read_hp(text, reading)
    full = re.match(" ?/ ?([0-9]++)", rest)
    if full and "/" not in record.text("cr"):
        reading.set("max_hp", printed_number(full[1]))
    elif not re.fullmatch(r" ?\([0-9dD +-]*+\)", rest):
        _keep_the_rest("HP", text, rest, reading)


def _read_hit_points(record: Record) -> None:
    reading = record.reading
    if _is_printed(record, "hp"):
        record.take("hp", partial(_read_hp, record))
    if "hp" in reading.fields or any(map(record.text, ("max_hp", "current_hp"))):
        return
    if record.text("hp") and not _is_printed(record, "hp"):
        return
    text = record.text("hd")
    found = record.take("hd", partial(read_hit_dice, reading=reading))
    dice, rest = found or (None, "")
    with at_line(reading.line):
        default_hit_points(reading, dice)
    rest = BONUS_AFTER_HIT_DICE.sub("", rest)
    reading.note(f"HD {text}", reported=bool(re.search("[0-9]", rest)))


def _read_ac(record: Record, text: str) -> None:
    reading = record.reading
    both = ascending_ac(text)
    number = _NUMBER.match(text)
    if not number:
        reading.note(f"AC {text}")
        return
    ac = both.ascending if both else printed_number(number[0])
    is_old_school = record.text("thac0") or re.match(r"[^dD]++$", record.text("hd")[:4])
    is_ascending = both or record.text("con") or record.cells("ac")[0].label == "AAC"
    if ac < 10 and is_old_school and not is_ascending:
        fix = f"if it is ascending, set ac={ac}"
        ac = BOTH_WAYS - ac
        reading.remarks.append(f"AC {number[0]} is taken as descending, so {ac}: {fix}")
    reading.set("ac", ac)
    rest = text.removeprefix(both.printed if both else number[0])
    _keep_the_rest("AC", text, rest, reading)


def _take_leading(record: Record, key: str, least: int, most: int) -> None:
    """The 8 of `ML 8 (10 with a leader)`."""
    text = record.text(key)
    number = _NUMBER.match(text)
    if number and least <= printed_number(number[0]) <= most:
        record.take(key, str)
        record.reading.set(key, printed_number(number[0]))
        rest = re.sub(r"(?i)^ ?armou?r", "", text[number.end() :])
        if key != "init_mod":
            _keep_the_rest(key.title(), text, rest, record.reading)
    else:
        record.note(key)


def _read_armor(record: Record) -> None:
    reading = record.reading
    if record.text("thac0") or _is_printed(record, "ac"):
        record.take("ac", partial(_read_ac, record))
    armor = _NUMBER.match(record.text("armor"))
    if armor and int(armor[0][:9]) >= _LEAST_LIKELY_AC and not record.text("ac"):
        reading.set("ac", record.take("armor", leading_number))
        reading.remarks.append(
            f"Armor {armor[0]} is taken as the AC: if it comes off each blow, "
            f"set armor={armor[0]} ac=none"
        )
    else:
        _take_leading(record, "armor", 0, 1_000)


def _read_cairn_scores(record: Record) -> None:
    for key in ("str", "dex", "wil"):
        if number := _NUMBER.match(record.take(key, str) or ""):
            score = printed_number(number[0])
            counter = {"name": key.upper(), "value": score, "max": score}
            record.reading.fields.setdefault("counters", []).append(counter)


def _read_abilities(record: Record) -> dict[str, int]:
    """Gives the saves that follow from `15`, `+2`, `15 (+2)` or 2024's `15 +2 +4`."""
    reading = record.reading
    saves = {}
    printed = []
    texts = {key: text for key in ABILITIES if _NUMBER.match(text := record.text(key))}
    are_modifiers = len(texts) > 2 and all(map(_MODIFIER.fullmatch, texts.values()))
    for key, text in texts.items():
        record.take(key, str)
        first, *others = (printed_number(n.strip()) for n in _NUMBER.findall(text)[:3])
        is_a_score = text[0].isdigit() and first > 0 and not are_modifiers
        modifier = (first - 10) // 2 if is_a_score else first
        has_its_own = len(others) == 2 and others[0] == modifier
        saves[key] = others[1] if has_its_own else modifier
        shown = f"{first} ({modifier:+})" if is_a_score else text
        printed.append(f"{key.upper()} {shown}")
        if key == "dex" and not record.text("init_mod"):
            reading.set("init_mod", modifier)
    reading.note(", ".join(printed), reported=False)
    return saves


def _printed_saves(text: str, reading: Reading) -> dict[str, int]:
    """Bonuses by name, or old-school targets: by letter, all five, or one for all."""
    bare = BRACKETED.sub("", masked(text)).strip(PUNCTUATION)
    if re.fullmatch(r"[0-9]{1,2}(?:(?:[ ,/]++[0-9]{1,2}){4})?", bare):
        targets = [int(number) for number in re.findall("[0-9]+", bare)]
        return dict(zip(OLD_SCHOOL, targets * len(OLD_SCHOOL), strict=False))
    with suppress(Refusal):
        saves = parse_saves(bare)
        # A lone D3 is a dwarf's class and level.
        is_a_class = len(saves) == 1 and saves.keys() <= set(OLD_SCHOOL)
        if saves.keys() <= set(USUAL_KINDS) and not is_a_class:
            return saves
    reading.note(f"Saves: {text}", reported=False)
    reading.remarks.append(f"its saves are only a note, {text[:40]}: set saves=")
    return {}


def _read_scores(record: Record) -> None:
    """Beside a WIL the scores are Cairn's. Otherwise they give saves and initiative."""
    reading = record.reading
    saves: dict[str, int] = {}
    if is_cairn(record):
        _read_cairn_scores(record)
    elif not record.text("thac0"):
        saves = _read_abilities(record)
    for key in ABILITIES:
        if _NUMBER.fullmatch(bonus := record.text(f"{key}_save")):
            record.take(f"{key}_save", str)
            saves[key] = printed_number(bonus)
    saves |= record.take("saves", partial(_printed_saves, reading=reading)) or {}
    reading.set("saves", saves or None)


def _damage_types(text: str, label: str, reading: Reading) -> list[str]:
    """`cold; slashing from nonmagical attacks`. Any other limit is reported."""
    types = []
    for part in text.split(";"):
        found = [name.lower() for name in _TYPE.findall(part)]
        rest, nonmagical = _NONMAGICAL.subn("", _TYPE.sub("", part))
        rest = _BETWEEN_TYPES.sub("", rest)
        if nonmagical:
            # In "cold, fire, slashing from nonmagical attacks" the cold is from any.
            physical = ("bludgeoning", "piercing", "slashing")
            found = [
                f"{NONMAGICAL} {t}" if t in physical else t for t in found or physical
            ]
        is_limited = rest and (nonmagical or not _LIST_OF_WORDS.fullmatch(part.strip()))
        if nonmagical or not is_limited:
            types += found
        if rest:
            reading.note(f"{label}: {part}", reported=bool(is_limited))
    return types


def read_record(record: Record) -> None:
    reading = record.reading
    _read_hit_points(record)
    _read_armor(record)
    _read_scores(record)
    if _is_printed(record, "init_mod"):
        _take_leading(record, "init_mod", -100, 100)
    _take_leading(record, "morale", 2, 12)
    for key in DEFENSES:
        if _is_printed(record, key) or not _LIST_OF_WORDS.fullmatch(record.text(key)):
            read = partial(_damage_types, label=key.title(), reading=reading)
            reading.set(key, record.take(key, read) or None)
    read_weapons(record)
    read_entries(record)
    read_fields(record, per_copy=("hp",))
    is_a_block = _is_printed(record, "hp") or _is_printed(record, "hd")
    is_timed = "init_mod" in reading.fields or record.text("hd") or is_cairn(record)
    if is_a_block and not is_timed:
        reading.defaults.append("initiative +0")
    if "ac" not in reading.fields and not is_cairn(record):
        reading.defaults.append("no AC (every attack hits)")
    if is_a_block and "weapons" not in reading.fields:
        reading.defaults.append("unarmed (d4)")
