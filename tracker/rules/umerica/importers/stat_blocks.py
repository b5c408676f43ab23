"""The labels of DCC and Umerica stat blocks, and what their fields mean.

A field's reader takes what it can, and returns the rest, which becomes a note.
"""

import re
from collections.abc import Callable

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
from tracker.core.printed.text import PUNCTUATION, at_line, pattern
from tracker.rules.umerica.dice_chain import CHAIN

_SAVES = ("fort", "ref", "will")
SAVE_NAME = r"fort(?:itude)?|ref(?:lex)?|will(?:power)?"

_GAP = r"[\s,;/]{0,3}(?:and\s)?"
_REMARK = r"\s?\([^()]{1,80}+\)"
# The groups of these two are the name, the bonus unless it is N/A, and any remark.
_NAME_FIRST = (
    rf"{_GAP}({SAVE_NAME}|[frw](?=\s?[+-]))[\s:.,=]{{0,3}}"
    rf"(?:({SIGNED})(?!d[0-9])|n/a|-(?=[,;]))({_REMARK})?"
)
_BONUS_FIRST = (
    rf"{_GAP}(?={SIGNED}\s?(?:to\s)?({SAVE_NAME}|[frw])\b)"
    rf"({SIGNED})\s?(?:to\s)?[a-z]++({_REMARK})?"
)
_ANY_NAME = rf"(?:{SAVE_NAME}|[frw])"
_NAMES_IN_A_ROW = rf"({_ANY_NAME})/({_ANY_NAME})/({_ANY_NAME}):?\s?"
_BONUSES_IN_A_ROW = rf"({SIGNED})\s?[/,]\s?({SIGNED})\s?[/,]\s?({SIGNED})"
_IN_A_ROW = rf"(?:{_NAMES_IN_A_ROW})?{_BONUSES_IN_A_ROW}"
_ALL_ALIKE = r"(?:all\s)?([+-][0-9]{1,2})(?:\s(?:to\s)?all)?(?=[;.\n]|$|,\s?al\b)"

_UNLABELLED_SAVES = (
    rf"(?={SAVE_NAME})(?:(?:{_NAME_FIRST}){{1,3}}|{_IN_A_ROW})"
    rf"|(?=[+-])(?:{_BONUS_FIRST}){{3}}"
)
# One bonus alone counts only after SV, since "all saves +2" may be a special ability.
_LABELLED_SAVES = (
    rf"{_IN_A_ROW}|(?:{_NAME_FIRST}){{1,3}}|(?:{_BONUS_FIRST}){{2,3}}"
    rf"|(?:(?<=sv\s)|(?<=sv:\s))(?:{_BONUS_FIRST}|{_ALL_ALIKE})"
)

_ONE_BY_ONE = (pattern(_NAME_FIRST), pattern(_BONUS_FIRST))
_ROW = pattern(_IN_A_ROW)
_ALIKE = pattern(_ALL_ALIKE)

_CRIT_TABLE = r"(?:IV|V|I{1,3}|M|DR|DN|EL|G|U)(?![a-z])"
_ATTACK_IN_PROSE = r"attacks?(?=[a-z ]{1,20}[+-][0-9]{1,2}\s(?:melee|missile))"
_ALIGNMENT = r"(?:[LNC]|law(?:ful)?|neutral|chaos|chaotic)(?![a-z])"
_LABELS = (
    Label("init_mod", r"init|initiative(?=[\s:]{0,3}[-+0-9(])", rf"(?:{SIGNED})?"),
    Label("ranged", r"(?<![^\n])(?:ranged|missile) atks?"),
    Label(
        "weapon",
        r"(?:(?<![^\n])melee )?atks?"
        rf"|{everyday('attacks?|att')}|{_ATTACK_IN_PROSE}",
    ),
    Label("weapon_damage", r"(?<![,(]\s)(?<!melee\s)(?:dmg|damage)", DICE),
    Label(
        "crit_die", r"crit(?:\s(?:die|table))?", rf"{DIE}|{_CRIT_TABLE}|[12]\d-[23]\d"
    ),
    Label("armor", r"armou?r\s?di(?:ce|e)", f"(?:{DIE})?"),
    Label("ac", r"ac|armou?r\sclass", r"(?:-(?=[0-9]\s?[(/]))?[0-9]++"),
    Label("hd", HD_LABEL, rf"(?:[½¼]|1/[24])\s?(?:{DIE})?|{DICE}"),
    Label("hp", HP_LABEL, DICE),
    Label("mv", rf"mv|{everyday('move|movement|speed|spd')}"),
    Label("act", r"act|action\sdi(?:ce|e)|actions?", rf"(?={DIE}){DICE}|special"),
    Label("special", rf"sp|{everyday('special(?: abilities)?')}"),
    Label("saves", r"sv|saves?|saving\sthrows", _LABELLED_SAVES),
    Label("saves", "", _UNLABELLED_SAVES),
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
_CRIT_PART = pattern(
    r"[ /,]{0,3}(?:on )?(?:table )?"
    rf"(?:(?P<crit_die>{DIE}(?:[+-][0-9]{{1,2}})?)|(?P<crit_table>{_CRIT_TABLE}))"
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


def _read_row(found: re.Match[str], reading: Reading) -> None:
    names = found.groups()[:3] if found[1] else _SAVES
    for name, bonus in zip(names, found.groups()[3:], strict=True):
        reading.fields[save_named(name)] = printed_number(bonus)
    if not found[1]:
        reading.remarks.append(f"{quoted(found[0])} is taken as Fort, Ref and Will")


def _read_one_by_one(text: str, form: re.Pattern[str], reading: Reading) -> str:
    position = 0
    says_more = False
    while found := form.match(text, position):
        name, bonus, remark = found.groups()
        if save_named(name) in reading.fields:
            break
        if bonus:
            reading.fields[save_named(name)] = printed_number(bonus)
        position = found.end()
        says_more = says_more or bool(remark or not bonus)
    if says_more:
        reading.note(f"SV {text[:position]}")
    return text[position:]


def _read_saves(text: str, reading: Reading) -> str:
    if row := _ROW.match(text):
        _read_row(row, reading)
        return text[row.end() :]
    for form in _ONE_BY_ONE:
        if form.match(text):
            return _read_one_by_one(text, form, reading)
    if alike := _ALIKE.match(text):
        reading.fields |= dict.fromkeys(_SAVES, printed_number(alike[1]))
        reading.remarks.append(f"SV {alike[1]} is taken for all three saves")
        return text[alike.end() :]
    return text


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
    position = 0
    if threat := re.match("([12][0-9])-([23][0-9])", text):
        # The sheet holds the range as it would be on a d20.
        reading.fields["threat"] = 20 - max(0, int(threat[2]) - int(threat[1]))
        position = threat.end()
    while part := _CRIT_PART.match(text, position):
        if part.lastgroup in reading.fields:
            break
        if part["crit_die"]:
            reading.fields["crit_die"] = str(parse_dice(part["crit_die"]))
        else:
            reading.fields["crit_table"] = part["crit_table"].upper()
        position = part.end()
    return text[position:]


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
        printed = quoted(act[1].strip())
        reading.remarks.append(
            f"{printed} has no label and is taken as the action dice"
        )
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
