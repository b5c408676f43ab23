"""The kinds of saving throw, and a sheet's number for each: `dex+4,con+7`."""

import re
from collections.abc import Mapping

from tracker.core.errors import Refusal, quoted
from tracker.core.values import read_name, read_number

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
# A sheet has a target number for each of these, and a bonus for any other kind.
OLD_SCHOOL = ("death", "wands", "paralysis", "breath", "spells")
SCORES = (*ABILITIES, "wil")
USUAL_KINDS = (*SCORES, *OLD_SCHOOL, "fort", "ref", "will")
_SPELLINGS = {
    **{name: key for key, name in ABILITIES.items()},
    "willpower": "wil",
    "fortitude": "fort",
    "reflex": "ref",
    "poison": "death",
    "wand": "wands",
    "petrify": "paralysis",
    "spell": "spells",
    **{kind[0]: kind for kind in OLD_SCHOOL},
}
_SAVE = re.compile(r"([^\W\d_]+)[ :=]*([-+−–]?) ?([0-9]+)[\s,;]*")


def read_kind(text: str) -> str:
    """A kind of save in its usual spelling: `Dexterity` is `dex`."""
    word = read_name(text).casefold()
    if not word.isalpha():
        raise Refusal(f"{quoted(text)} is no kind of save: give a word, such as dex")
    return _SPELLINGS.get(word, word)


def parse_saves(text: str) -> dict[str, int]:
    """Reads `dex+4,con+7`, `D12 W13 P14 B15 S16` or `none`."""
    text = text.strip()
    if text.casefold() != "none" and _SAVE.sub("", text):
        raise Refusal("write them like dex+4,con+7, or like death12,breath15")
    saves = {}
    for word, sign, size in _SAVE.findall(text):
        kind = read_kind(word)
        if sign and kind in OLD_SCHOOL:
            raise Refusal(f"{word} takes a target number, with no sign: {word}12")
        saves[kind] = read_number(sign + size)
    return saves


def spell_saves(saves: Mapping[str, int], between: str = ",") -> str:
    return between.join(
        f"{kind}{number}" if kind in OLD_SCHOOL else f"{kind}{number:+}"
        for kind, number in saves.items()
    )


def read_saves(text: str) -> str:
    return spell_saves(parse_saves(text)) or "none"
