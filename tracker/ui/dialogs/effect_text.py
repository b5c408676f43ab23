"""What a GM types after `c`: `prone`, `prone 2`, `bless +2 10`, `acid hurt=1d4 3`."""

import re
from dataclasses import dataclass, field

from tracker.language.words import Word, split

_SIGNED = re.compile(r"[-+][0-9]+")
_FLAGS = ("hidden", "skip")


@dataclass
class TypedEffect:
    name: str = ""
    bonus: str = ""  # a signed number
    rounds: str = ""
    keys: dict[str, str] = field(default_factory=dict)


def _is_figure(word: Word) -> bool:
    return bool(word.key or word.value.isdecimal() or _SIGNED.fullmatch(word.value))


def read_effect(text: str) -> TypedEffect:
    """Figures are read from the end, so that a name may hold any words."""
    words = list(split(text))
    typed = TypedEffect()
    while len(words) > 1:
        word = words[-1]
        if word.key:
            typed.keys[word.key.casefold()] = word.value
        elif word.value.isdecimal() and not typed.rounds:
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
