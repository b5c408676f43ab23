"""The words that may open a field of a stat block. Whether one does depends on where it stands."""

import re
from itertools import islice
from typing import NamedTuple

DIE = r"[0-9]{0,9}d[0-9]{1,9}"
DICE = rf"(?:{DIE}|[0-9]++)(?:\s?[+-]\s?(?:{DIE}|[0-9]++)(?!['/%])){{0,20}}"
SIGNED = r"[+-]?\s?[0-9]++"
# Its groups are the name, the modifier unless that is "N/A", and any remark in brackets.
SAVE = (
    r"(fort(?:itude)?|ref(?:lex)?|will(?:power)?|[frw](?=\s?[+-]))[\s:.,=]{0,3}"
    rf"(?:({SIGNED})(?!d[0-9])|n/a|-(?=[,;]))(\s?\([^()]{{1,80}}+\))?"
)
CRIT_TABLE = r"(?:IV|V|I{1,3}|M|DR|DN|EL|G|U)(?![a-z])"

_AFTER_FIELD = r"(?:(?<=[;,]\s)|(?<=[;,]))"


def _everyday(words: str) -> str:
    """Words that are common in names and prose count only after another field or before a colon."""
    return rf"{_AFTER_FIELD}(?:{words})|(?:{words})(?=\s?:)"


# For each field, how its label is spelled and how its value begins.
_FIELDS = {
    "init": (r"init|initiative(?=[\s:]{0,3}[-+0-9(])", rf"(?:{SIGNED})?"),
    "atk": (
        rf"atks?|{_everyday('attacks?')}|attacks?(?=[a-z ]{{1,20}}[+-][0-9]{{1,2}}\s(?:melee|missile))",
        "",
    ),
    "dmg": ("dmg|damage", DICE),
    "crit": (r"crit(?:\s(?:die|table))?", rf"{DIE}|{CRIT_TABLE}|[12][0-9]-[23][0-9]"),
    "armor": (r"armou?r\s?di(?:ce|e)", f"(?:{DIE})?"),
    "ac": (r"ac|armou?r\sclass", "[0-9]++"),
    "hd": (r"hd|hit\sdi(?:ce|e)", rf"(?:[½¼]|1/[24])\s?(?:{DIE})?|{DICE}"),
    "hp": (r"hps?|hit\s?points?", DICE),
    "mv": (rf"mv|{_everyday('move|movement|speed')}", ""),
    "act": (r"act|action\sdi(?:ce|e)|actions?", rf"(?={DIE}){DICE}|special"),
    "sp": (rf"sp|{_everyday('special(?: abilities)?')}", ""),
    "sv": (r"sv|saves?|saving\sthrows", rf"(?:[\s,;/]{{0,3}}(?:and\s)?{SAVE}){{1,3}}"),
    "save": (r"(?=fort|ref|will)", rf"(?:[\s,;/]{{0,3}}(?:and\s)?{SAVE}){{1,3}}"),
    "al": ("al|alignment", r"(?:[LNC]|law(?:ful)?|neutral|chaos|chaotic)(?![a-z])"),
}
_LABEL = re.compile(
    r"(?<![a-z0-9'])(?=[acdfhimrsw])(?:"
    + "|".join(
        rf"(?:{spelling}){'' if key == 'save' else '(?![a-z])[.]?+'}(?:\s?[:=])?+\s*+(?P<{key}>{value})"
        for key, (spelling, value) in _FIELDS.items()
    )
    + ")",
    re.IGNORECASE,
)
_VALUE_ENDS = re.compile(r" ?(?:[;,.(\n]|$|each\b)", re.IGNORECASE)
_LEADS_ON = re.compile(
    r"\b(?:a|an|the|its|their|has|have|had|is|are|with|of|at|to|by|for|and|or|gains?|gets?|gives?|grants?)$",
    re.IGNORECASE,
)


class Label(NamedTuple):
    key: str
    start: int
    value: int  # where the value starts
    end: int  # where the part of the value that has a fixed shape ends
    mark: str  # what sets it off: punctuation, a line break, or nothing
    whole: bool  # the value stops there, as "AC 18 when curled up" does not
    in_sentence: bool  # it follows a word such as "has"


def _mark(before: str) -> str:
    bare = before.rstrip()
    if not bare or bare[-1] in ";|":
        return ";"
    return bare[-1] if bare[-1] in ",.:" else "\n" if before.endswith("\n") else ""


def find_labels(mask: str, most: int) -> list[Label]:
    matches = list(islice(_LABEL.finditer(mask), most))
    starts = {match.start() for match in matches}
    labels = []
    for match in matches:
        key, (start, end) = match.lastgroup or "", match.span()
        before = mask[max(0, start - 10) : start]
        whole = (
            not match[key] or end + 1 in starts or bool(_VALUE_ENDS.match(mask, end))
        )
        in_sentence = bool(_LEADS_ON.search(before.rstrip()))
        labels.append(
            Label(key, start, match.start(key), end, _mark(before), whole, in_sentence)
        )
    return labels
