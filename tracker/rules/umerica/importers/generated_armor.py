"""The AC that Purple Sorcerer's generators print, which includes worn armor."""

from typing import NamedTuple

from tracker.core.printed.numbers import leading_number
from tracker.core.printed.record import Record
from tracker.core.printed.text import pattern
from tracker.core.text import plural
from tracker.core.values import read_name, read_number
from tracker.rules.umerica.dice_chain import read_die
from tracker.rules.umerica.items import MOST_WORN_STEPS
from tracker.rules.umerica.sheet import ability_modifier

_BEST_ARMOR = 26  # half of it is the whole dice chain
_WORN = pattern(r"\( ?(?P<name>[^()]++)\((?P<bonus>[+-]?[0-9]++)\)")
_CHECK_PENALTY = pattern(r"check penalty:? ?\(([^()]++)\)")
_FUMBLE_DIE = pattern(r"fumble die:? ?\(([^()]++)\)")
_SHIELD = pattern(r"(?:(?:\+|&|\band) ?)?\bshield\b")
_SUIT = pattern(r"\b(?:armou?r|\w*mail)\b")
_LUCKY_AC = pattern(r"\(armou?r class\) ?\(([+-]?[0-9])\)")


class _Worn(NamedTuple):
    suit: str
    bonus: int  # the suit's alone
    shield: bool


def keep_ac(record: Record, text: str) -> int:
    """For plain DCC."""
    reading = record.reading
    printed = leading_number(text)
    penalty = _CHECK_PENALTY.search(text)
    fumble = _FUMBLE_DIE.search(text)
    reading.set("ac", printed)
    reading.set(
        "check_penalty", penalty and read_number(penalty[1]), default="check penalty 0"
    )
    reading.set("fumble_die", fumble and read_die(fumble[1]), default="Fumble Die d4")
    worn = _WORN.search(text)
    if worn and read_number(worn["bonus"]):
        reading.note(f"Armor: {worn['name'].strip()} ({worn['bonus']})", "Armor")
    return printed


def _worn(record: Record, text: str, surplus: int) -> _Worn:
    """At level 0 armor is among the goods, and shows only as a surplus in the AC."""
    if printed := _WORN.search(text):
        suit, shields = _SHIELD.subn("", printed["name"])
        has_shield = shields > 0
        bonus = read_number(printed["bonus"], -_BEST_ARMOR, _BEST_ARMOR) - has_shield
        return _Worn(suit=suit.strip(" +") or "armor", bonus=bonus, shield=has_shield)
    goods = [record.text(key).partition(" (")[0] for key in ("trade_good", "equipment")]
    has_shield = surplus > 0 and any(map(_SHIELD.search, goods))
    suit = next(filter(_SUIT.search, goods), "")
    bonus = min(surplus - has_shield, _BEST_ARMOR) if suit else 0
    return _Worn(suit=suit, bonus=bonus, shield=has_shield)


def _pieces(worn: _Worn, record: Record) -> list[dict[str, object]]:
    steps = max(0, (worn.bonus + 1) // 2)
    pieces: list[dict[str, object]] = []
    for steps_left in range(steps, 0, -MOST_WORN_STEPS):
        name = f"{worn.suit} {len(pieces) + 1}" if pieces else worn.suit
        rating = min(MOST_WORN_STEPS, steps_left)
        pieces.append({"name": read_name(name), "rating": rating})
    if pieces:
        record.reading.remarks.append(
            f"{worn.suit} ({worn.bonus:+} AC) becomes {plural(steps, 'step')} of armor "
            f"in {plural(len(pieces), 'piece')}: "
            "half its bonus, rounded up, is our ruling"
        )
    if worn.shield:
        pieces.append({"name": "Shield", "rating": "shield"})
    return pieces


def convert_ac(record: Record, text: str) -> int:
    """Turns the suit into pieces, and leaves the AC to be worked out."""
    fields = record.reading.fields
    printed = leading_number(text)
    sign = _LUCKY_AC.search(record.text("lucky_sign"))
    lucky = int(sign[1]) if sign else 0
    reflex = fields.get("ref", 0)
    agile = ability_modifier(fields["agility"]) if "agility" in fields else reflex
    worn = _worn(record, text, surplus=printed - 10 - agile - lucky)
    pieces = _pieces(worn, record)
    parts = ["10", "Ref"]
    if pieces:
        fields["pieces"] = pieces
    if worn.shield:
        parts.append("shield")
    if lucky:
        fields["ac_bonus"] = lucky
        parts.append("lucky sign")
    ac = 10 + reflex + worn.shield + lucky
    if ac != printed or pieces or lucky:
        record.reading.remarks.append(
            f"the printed AC {printed} is recomputed as {ac} ({' + '.join(parts)})"
        )
    return printed
