"""The words that may open a field of a stat block, if they stand in the right place."""

import re
from itertools import islice
from typing import NamedTuple

from tracker.core.printed.numbers import DICE, DIE, SIGNED
from tracker.core.printed.text import pattern
from tracker.rules.umerica.importers.saves import LABELLED_SAVES, UNLABELLED_SAVES

CRIT_TABLE = r"(?:IV|V|I{1,3}|M|DR|DN|EL|G|U)(?![a-z])"
CLOSING_FIELDS = ("sv", "save", "al")  # whose values end by themselves

_AFTER_FIELD = r"(?:(?<=[;,]\s)|(?<=[;,]))"
_ATTACK_IN_PROSE = r"attacks?(?=[a-z ]{1,20}[+-][0-9]{1,2}\s(?:melee|missile))"
_ALIGNMENT = r"(?:[LNC]|law(?:ful)?|neutral|chaos|chaotic)(?![a-z])"


def _everyday(words: str) -> str:
    """Words common in names and prose count only after a field, or before a colon."""
    return rf"{_AFTER_FIELD}(?:{words})|(?:{words})(?=\s?:)"


def _field(key: str, spelling: str, value: str = "") -> str:
    """`value` is how the field's value begins."""
    return rf"(?:{spelling})(?![a-z])[.]?+(?:\s?[:=])?+\s*+(?P<{key}>{value})"


_FIELDS = (
    _field("init", r"init|initiative(?=[\s:]{0,3}[-+0-9(])", rf"(?:{SIGNED})?"),
    _field("atk", rf"atks?|{_everyday('attacks?|att')}|{_ATTACK_IN_PROSE}"),
    _field("dmg", "dmg|damage", DICE),
    _field(
        "crit", r"crit(?:\s(?:die|table))?", rf"{DIE}|{CRIT_TABLE}|[12][0-9]-[23][0-9]"
    ),
    _field("armor", r"armou?r\s?di(?:ce|e)", f"(?:{DIE})?"),
    _field("ac", r"ac|armou?r\sclass", r"(?:-(?=[0-9]\s?[(/]))?[0-9]++"),
    _field("hd", r"hd|hit\sdi(?:ce|e)", rf"(?:[½¼]|1/[24])\s?(?:{DIE})?|{DICE}"),
    _field("hp", r"hps?|hit\s?points?", DICE),
    _field("mv", rf"mv|{_everyday('move|movement|speed|spd')}"),
    _field("act", r"act|action\sdi(?:ce|e)|actions?", rf"(?={DIE}){DICE}|special"),
    _field("sp", rf"sp|{_everyday('special(?: abilities)?')}"),
    _field("sv", r"sv|saves?|saving\sthrows", LABELLED_SAVES),
    rf"(?P<save>{UNLABELLED_SAVES})",
    _field("al", "al|alignment", _ALIGNMENT),
)
# Looking at the first letter alone keeps a long page quick.
_LABEL = pattern(rf"(?<![a-z0-9'])(?=[-+acdfhimrsw])(?:{'|'.join(_FIELDS)})")
_VALUE_ENDS = pattern(r" ?(?:[;,.(\n]|$|each\b)")
_LEADS_ON = pattern(
    r"\b(?:a|an|the|its|their|has|have|had|is|are|with|of|at|to|by|for|and|or"
    r"|gains?|gets?|gives?|grants?)$"
)
_LOOK_BACK = 10  # characters


class Label(NamedTuple):
    key: str
    start: int
    value: int  # where the value starts
    end: int  # where the part of the value that has a fixed shape ends
    mark: str  # what sets it off: punctuation, a line break, or nothing
    whole: bool  # the value stops there, as "AC 18 when curled up" does not
    in_sentence: bool  # it follows a word such as "has"


def _mark(before: str) -> str:
    last = before.rstrip()[-1:]
    if last in ("", ";", "|"):
        return ";"
    if last in ",.:":
        return last
    return "\n" if before.endswith("\n") else ""


def _label(match: re.Match[str], starts: set[int]) -> Label:
    key = match.lastgroup or ""
    start, end = match.span()
    before = match.string[max(0, start - _LOOK_BACK) : start]
    stops = end + 1 in starts or _VALUE_ENDS.match(match.string, end)
    return Label(
        key=key,
        start=start,
        value=match.start(key),
        end=end,
        mark=_mark(before),
        whole=bool(stops or not match[key]),
        in_sentence=bool(_LEADS_ON.search(before.rstrip())),
    )


def find_labels(mask: str, most: int) -> list[Label]:
    matches = list(islice(_LABEL.finditer(mask), most))
    starts = {match.start() for match in matches}
    return [_label(match, starts) for match in matches]
