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
    default_hit_points,
    read_hit_dice,
    read_hp,
    read_number_then_hp,
)
from tracker.core.printed.names import read_title
from tracker.core.printed.numbers import DICE, DIE, SIGNED, ascending_ac, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell
from tracker.core.printed.text import PUNCTUATION, at_line, pattern
from tracker.core.views import Parsed
from tracker.rules.umerica.dice_chain import CHAIN
from tracker.rules.umerica.importers.saves import (
    LABELLED_SAVES,
    SAVES,
    UNLABELLED_SAVES,
    read_saves,
)
from tracker.rules.umerica.importers.specials import read_specials
from tracker.rules.umerica.importers.weapons import read_weapons, set_routine

_CRIT_TABLE = r"(?:IV|V|I{1,3}|M|DR|DN|EL|G|U)(?![a-z])"
_ATTACK_IN_PROSE = r"attacks?(?=[a-z ]{1,20}[+-][0-9]{1,2}\s(?:melee|missile))"
_ALIGNMENT = r"(?:[LNC]|law(?:ful)?|neutral|chaos|chaotic)(?![a-z])"
LAYOUT = Layout(
    labels=(
        Label("init", r"init|initiative(?=[\s:]{0,3}[-+0-9(])", rf"(?:{SIGNED})?"),
        Label("ranged", r"(?<![^\n])(?:ranged|missile) atks?"),
        Label(
            "atk",
            r"(?:(?<![^\n])melee )?atks?"
            rf"|{everyday('attacks?|att')}|{_ATTACK_IN_PROSE}",
        ),
        Label("dmg", r"(?<![,(]\s)(?<!melee\s)(?:dmg|damage)", DICE),
        Label(
            "crit", r"crit(?:\s(?:die|table))?", rf"{DIE}|{_CRIT_TABLE}|[12]\d-[23]\d"
        ),
        Label("armor", r"armou?r\s?di(?:ce|e)", f"(?:{DIE})?"),
        Label("ac", r"ac|armou?r\sclass", r"(?:-(?=[0-9]\s?[(/]))?[0-9]++"),
        Label("hd", HD_LABEL, rf"(?:[½¼]|1/[24])\s?(?:{DIE})?|{DICE}"),
        Label("hp", HP_LABEL, DICE),
        Label("mv", rf"mv|{everyday('move|movement|speed|spd')}"),
        Label("act", r"act|action\sdi(?:ce|e)|actions?", rf"(?={DIE}){DICE}|special"),
        Label("sp", rf"sp|{everyday('special(?: abilities)?')}"),
        Label("sv", r"sv|saves?|saving\sthrows", LABELLED_SAVES),
        Label("sv", "", UNLABELLED_SAVES),
        Label("al", "al|alignment", _ALIGNMENT),
        Label("thac0", "thac0", "[0-9]++"),
        Label(OTHER, "ml|morale|xp|na", "[0-9]++"),
    ),
    vital=("init", "hp", "hd", "atk"),
    free=("sp",),
    closing=("sv", "al"),
    fewest=2,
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
_DEFAULTS = {
    "init_mod": "Init +0",
    "weapons": "unarmed (+0, 1d3)",
    "ac": "AC 10 + Ref",
    "act": "Act 1d20",
    "crit_die": "crit die d4",
    **{save: f"{save.title()} +0" for save in SAVES},
}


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
    "init": _read_init,
    "ac": _read_ac,
    "armor": _read_armor,
    "hp": read_hp,
    "hd": _read_hd,
    "sv": read_saves,
    "crit": _read_crit,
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
    label = field.label if field.key == OTHER else field.key.upper()
    if text.strip(PUNCTUATION):
        reading.note(f"{label} {text}", label, reported=field.key == "sp")


def read_block(block: Block, *, classic: bool) -> Parsed:
    reading = Reading(block.line)
    read_title(block.title, reading)
    texts = {field.key: field.text for field in block.fields}
    thac0 = re.search(r"[(\[]([+-]?[0-9]{1,2})[)\]]", texts.get("thac0", ""))
    attacks = []
    for field in block.fields:
        with at_line(field.line, field.label):
            if field.key in ("atk", "ranged"):
                damage = texts.pop("dmg", "")
                found = read_weapons(
                    field.text, reading, damage, thac0[1] if thac0 else ""
                )
                attacks += found
                for attack in found if field.key == "ranged" else ():
                    attack.weapon["missile"] = True
            elif field.key != "dmg":
                _read_field(field, reading)
            elif "atk" not in texts:
                attacks += read_weapons("", reading, field.text)
    default_hit_points(reading, reading.fields.get("hit_dice"))
    set_routine(attacks, reading)
    whole = "; ".join([*texts.values(), block.prose])
    read_specials(texts.get("sp", ""), whole, attacks, reading)
    for paragraph in block.prose.split("\n\n"):
        reading.note(paragraph, reported=bool(re.search("[0-9]", paragraph)))
    if classic and "armor" in reading.fields:
        reading.remarks.append("its Armor Die does nothing under armor=classic")
    reading.defaults += [
        text for key, text in _DEFAULTS.items() if key not in reading.fields
    ]
    return reading.finished()
