"""The labels of DCC and Umerica stat blocks, and what their fields mean.

A field's reader takes what it can, and returns the rest, which becomes a note.
"""

import re
from collections.abc import Callable
from itertools import cycle

from tracker.core.dice import parse_dice
from tracker.core.errors import quoted
from tracker.core.printed.blocks import OTHER, Block, Label, Layout, everyday
from tracker.core.printed.hit_points import (
    HD_LABEL,
    HP_LABEL,
    read_hit_dice,
    read_hp,
    read_number_then_hp,
)
from tracker.core.printed.numbers import DICE, DIE, SIGNED, ascending_ac, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import PUNCTUATION, at_line, masked, pattern
from tracker.rules.umerica.dice_chain import CHAIN

_SAVES = ("fort", "ref", "will")
SAVE_NAME = r"fort(?:itude)?|ref(?:lex)?|will(?:power)?"

_ANY_SAVE = rf"(?:{SAVE_NAME}|[frw])"
_GAP = r"[\s,;/]{0,3}(?:and\s)?"
_REMARK = r"(?:\s?\([^()]{1,80}+\))?"
# The forms of the saves: `Fort +1, Ref N/A`, `+1 Fort` and `Fort/Ref/Will +1/+0/+2`.
_NAME_FIRST = (
    rf"(?:{_GAP}(?:{SAVE_NAME}|[frw](?=\s?[+-]))[\s:.,=]{{0,3}}"
    rf"(?:{SIGNED}(?!d[0-9])|n/a|-(?=[,;])){_REMARK}){{1,3}}"
)
_BONUS_FIRST = rf"(?:{_GAP}{SIGNED}\s?(?:to\s)?{_ANY_SAVE}\b{_REMARK})"
_IN_A_ROW = rf"(?:(?:{_ANY_SAVE}/?){{3}}:?\s?)?{SIGNED}(?:\s?[/,]\s?{SIGNED}){{2}}"
_ALL_ALIKE = r"(?:all\s)?[+-][0-9]{1,2}(?:\s(?:to\s)?all)?(?=[;.\n]|$|,\s?al\b)"
_ALL_SAVES = pattern(rf"{_IN_A_ROW}|{_NAME_FIRST}|{_BONUS_FIRST}{{1,3}}|{_ALL_ALIKE}")
_SAVES_LABEL = r"sv|saves?|saving\sthrows"
_CRIT_TABLE = r"(?:IV|V|I{1,3}|M|DR|DN|EL|G|U)(?![a-z])"
_THREAT = r"[12][0-9]-[23][0-9]"
_ALIGNMENT = r"(?:[LNC]|law(?:ful)?|neutral|chaos|chaotic)(?![a-z])"
_LABELS = (
    Label("init_mod", r"init|initiative(?=[\s:]{0,3}[-+0-9(])", rf"(?:{SIGNED})?"),
    Label("ranged", r"(?<![^\n])(?:ranged|missile) atks?"),
    Label("weapon", rf"(?:(?<![^\n])melee )?atks?|{everyday('attacks?|att')}"),
    Label("weapon", r"attacks?(?=[a-z ]{1,20}[+-][0-9]{1,2}\s(?:melee|missile))"),
    Label("weapon_damage", r"(?<![,(]\s)(?<!melee\s)(?:dmg|damage)", DICE),
    Label("crit_die", r"crit(?:\s(?:die|table))?", rf"{DIE}|{_CRIT_TABLE}|{_THREAT}"),
    Label("armor", r"armou?r\s?di(?:ce|e)", f"(?:{DIE})?"),
    Label("ac", r"ac|armou?r\sclass", r"(?:-(?=[0-9]\s?[(/]))?[0-9]++"),
    Label("hd", HD_LABEL, rf"(?:[½¼]|1/[24])\s?(?:{DIE})?|{DICE}"),
    Label("hp", HP_LABEL, DICE),
    Label("mv", rf"mv|{everyday('move|movement|speed|spd')}"),
    Label("act", r"act|action\sdi(?:ce|e)|actions?", rf"(?={DIE}){DICE}|special"),
    Label("special", rf"sp|{everyday('special(?: abilities)?')}"),
    Label("saves", _SAVES_LABEL, rf"{_IN_A_ROW}|{_NAME_FIRST}|{_BONUS_FIRST}{{2,3}}"),
    # One bonus alone counts only after SV, since "all saves +2" may be an ability.
    Label("saves", "sv", f"{_BONUS_FIRST}|{_ALL_ALIKE}"),
    Label("saves", "", rf"(?={SAVE_NAME})(?:{_NAME_FIRST}|{_IN_A_ROW})"),
    Label("saves", "", rf"(?=[+-]){_BONUS_FIRST}{{3}}"),
    Label("al", "al|alignment", _ALIGNMENT),
    Label("thac0", "thac0", "[0-9]++"),
    Label(OTHER, "ml|morale|xp|na", "[0-9]++"),
)

_ARMOR_DIE = pattern(
    r"[(\[]? ?1?d(?P<sides>[0-9]{1,2})(?![0-9])(?: ?[)\]])?"
    r"(?P<natural>,? \(?natural\)?)?"
)
_NO_ARMOR = pattern(r"[(\[]?(?:n/?a\b|none\b|nil\b|no\b|0\b|-++)[)\]]?|(?=[;,.]|$)")
_ARMOR_IN_AC = pattern(r"[(\[]armou?r die:? ?([^()]{1,30})[)\]]")
_CRIT = pattern(
    rf"(?P<threat>{_THREAT})?(?:[ /,]{{0,3}}(?:on )?(?:table )?"
    rf"(?:(?P<die>{DIE}(?:[+-][0-9]{{1,2}})?)|(?P<table>{_CRIT_TABLE}))){{0,2}}"
)
_ACTION_DICE = pattern(rf"{DIE}(?: ?\+ ?{DIE}){{0,20}}")
_UNLABELLED_ACT = pattern(
    r"(?:[;,]|(?<=')) ?((?:[0-9]?d(?:14|16|20|24|30) ?\+? ?){1,9})(?=[;,.]|$)"
)
WHOLE_BLOCK = "whole block"  # the key of a cell with all of a block's text
_LONGEST = 2_000  # characters that are searched for special abilities
_OF_WEAPONS = ("weapon", "weapon_damage", "ranged")
_THAC0_BONUS = re.compile(r"[(\[]([+-]?[0-9]{1,2})[)\]]")


def save_named(name: str) -> str:
    return next(save for save in _SAVES if save[0] == name[0].casefold())


def _read_saves(text: str, reading: Reading) -> str:
    found = _ALL_SAVES.match(text)
    if not found:
        return text
    bare = masked(found[0]).lower()
    names = re.findall(rf"(?<![a-z]){_ANY_SAVE}(?![a-z])", bare)
    bonuses = re.findall(rf"{SIGNED}|n/a|-", bare)
    if not names:
        reading.remarks.append(f"{quoted(found[0])} is taken as Fort, Ref and Will")
    for name, bonus in zip(names or _SAVES, cycle(bonuses)):
        if bonus[-1].isdecimal():
            reading.fields.setdefault(save_named(name), printed_number(bonus.strip()))
    if re.search(r"\(|n/a|-(?! ?[0-9])", bare):
        reading.note(f"SV {found[0]}")
    return text[found.end() :]


def _read_init(text: str, reading: Reading) -> str:
    found = re.match(rf"({SIGNED})(?![dD][0-9])", text)
    if not found:
        return text
    reading.fields["init_mod"] = printed_number(found[1])
    return text[found.end() :]


def is_armor_die(text: str) -> bool:
    return bool(_ARMOR_DIE.match(text) or _NO_ARMOR.fullmatch(text))


def _read_armor(text: str, reading: Reading) -> str:
    found = _ARMOR_DIE.match(text)
    if found and int(found["sides"]) in CHAIN:
        reading.fields["armor"] = f"d{int(found['sides'])}"
        if found["natural"]:
            reading.fields["natural"] = True
        return text[found.end() :]
    if none := _NO_ARMOR.match(text):
        return text[none.end() :]
    printed = quoted(text.strip(PUNCTUATION))
    reading.remarks.append(f"has no Armor Die: {printed} is not one die of the chain")
    return text


def _read_ac(text: str, reading: Reading) -> str:
    if both := ascending_ac(text):
        reading.fields["ac"] = both.ascending
        reading.remarks.append(f"AC {both.printed} is taken as {both.ascending}")
        return text.removeprefix(both.printed)
    rest = re.sub("^-?[0-9]*", "", text)
    reading.fields["ac"] = printed_number(text.removesuffix(rest))
    if armor := _ARMOR_IN_AC.search(rest):
        return rest.replace(armor[0], _read_armor(armor[1], reading), 1)
    return rest


def _read_hd(text: str, reading: Reading) -> str:
    dice, rest = read_hit_dice(text, reading)
    if dice:
        reading.fields |= {"hd": len(dice.sides), "hit_dice": str(dice)}
        if not re.match(f"(?i){DIE}", text):
            reading.remarks.append(f"HD {text.split()[0]} is taken as {dice}")
    return rest


def _read_crit(text: str, reading: Reading) -> str:
    found = _CRIT.match(text)
    assert found
    if found["threat"]:  # the sheet holds the range as it would be on a d20
        least, most = map(int, found["threat"].split("-"))
        reading.set("threat", 20 - max(0, most - least))
    reading.set("crit_die", found["die"] and str(parse_dice(found["die"])))
    reading.set("crit_table", found["table"] and found["table"].upper())
    return text[found.end() :]


def _read_act(text: str, reading: Reading) -> str:
    found = _ACTION_DICE.match(text)
    if not found or not set(parse_dice(found[0]).sides) <= set(CHAIN):
        return text
    reading.fields["act"] = str(parse_dice(found[0]))
    return text[found.end() :]


_READERS: dict[str, Callable[[str, Reading], str]] = {
    "init_mod": _read_init,
    "ac": _read_ac,
    "armor": _read_armor,
    "hp": read_hp,
    "hd": _read_hd,
    "saves": _read_saves,
    "crit_die": _read_crit,
    "act": _read_act,
}


def read_numbers(key: str, label: str, text: str, reading: Reading) -> None:
    rest = read_number_then_hp(_READERS[key](text, reading), reading)
    if rest.strip(PUNCTUATION) and rest[0] not in ";,":
        rest = f"{label} {text}"  # "HD 1d6 per 5' square" makes sense only whole
    reading.note(rest)


def _read_field(field: Cell, reading: Reading) -> None:
    text = " ".join(field.text.split())
    if field.key in _READERS:
        read_numbers(field.key, field.label, text, reading)
        return
    if field.key == "mv" and (act := _UNLABELLED_ACT.search(text)):
        guess = "has no label and is taken as the action dice"
        reading.remarks.append(f"{quoted(act[1].strip())} {guess}")
        text = text.replace(act[0], _read_act(act[1], reading), 1)
    label = {OTHER: field.label, "special": "SP"}.get(field.key, field.key.upper())
    if text.strip(PUNCTUATION):
        reading.note(f"{label} {text}", label, reported=field.key == "special")


def _record(block: Block, columns: Columns) -> Record:
    """Reads the numbers. Attacks and special abilities are left to `read_record`."""
    texts = {field.key: field.text for field in block.fields}
    texts[WHOLE_BLOCK] = "; ".join([*texts.values(), block.prose])
    cells = [field for field in block.fields if field.key in _OF_WEAPONS]
    if "weapon" in texts and (bonus := _THAC0_BONUS.search(texts.get("thac0", ""))):
        cells.append(Cell(block.line, "THAC0", bonus[1], "weapon_bonus"))
    for key in ("special", WHOLE_BLOCK):
        cells.append(Cell(block.line, "", texts.get(key, "")[:_LONGEST], key))
    record = block.record(cells, columns)
    record.take("special", str)
    record.take(WHOLE_BLOCK, str)
    for field in block.fields:
        if field.key not in _OF_WEAPONS:
            with at_line(field.line, field.label):
                _read_field(field, record.reading)
    for paragraph in block.prose.split("\n\n"):
        record.reading.note(paragraph, reported=bool(re.search("[0-9]", paragraph)))
    return record


LAYOUT = Layout(
    _record,
    _LABELS,
    vital=("init_mod", "hp", "hd", "weapon"),
    free=("special",),
    closing=("saves", "al"),
    fewest=2,
)
