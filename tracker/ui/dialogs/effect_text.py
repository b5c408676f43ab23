"""What a GM types after `c`: `prone`, `prone 2`, `bless +2 10`, `acid hurt=1d4 3`."""

import re
from dataclasses import dataclass, field

from tracker.language.words import Word, split

_SIGNED = re.compile(r"[-+][0-9]+")
_DICE = re.compile(r"[0-9]*d[0-9]+(?:[-+][0-9]+)?", re.IGNORECASE)
# Among the figures at the end, "for 2 rounds" and "2r" are 2.
_ROUNDS_IN_WORDS = re.compile(
    r"(?: for)? ([0-9]+|[0-9]*d[0-9+-]+) ?(?:r|rds?|rnds?|rounds?)"
    r"(?=(?: [-+][0-9]+| \w+=\S*| hidden| skip)* *$)",
    re.IGNORECASE,
)
_FLAGS = ("hidden", "skip")


@dataclass
class TypedEffect:
    name: str = ""
    bonus: str = ""  # a signed number
    rounds: str = ""
    keys: dict[str, str] = field(default_factory=dict)


def _is_amount(word: Word) -> bool:
    return word.value.isdecimal() or bool(_DICE.fullmatch(word.value))


def _is_figure(word: Word) -> bool:
    return bool(word.key or _is_amount(word) or _SIGNED.fullmatch(word.value))


def read_effect(text: str) -> TypedEffect:
    """Figures are read from the end, so that a name may hold any words."""
    words = list(split(_ROUNDS_IN_WORDS.sub(r" \1", text)))
    typed = TypedEffect()
    while len(words) > 1:
        word = words[-1]
        if word.key:
            typed.keys[word.key.casefold()] = word.value
        elif _is_amount(word) and not typed.rounds:
            typed.rounds = word.value
        elif _SIGNED.fullmatch(word.value) and not typed.bonus:
            typed.bonus = word.value
        elif word.value.casefold() in _FLAGS and _is_figure(words[-2]):
            typed.keys[word.value.casefold()] = "yes"
        else:
            break
        words.pop()
    typed.name = " ".join(word.raw if word.key else word.value for word in words)
    return typed
