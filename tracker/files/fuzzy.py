"""How well a few typed letters fit a name."""

import re
import unicodedata
from enum import IntEnum

_SHORTEST_TYPO = 4


class Fit(IntEnum):
    """The best comes first."""

    EXACT = 0
    PREFIX = 1
    WORD_PREFIXES = 2
    INSIDE = 3
    TYPO = 4
    TYPO_IN_A_LATER_WORD = 5
    SCATTERED = 6


def folded(text: str) -> str:
    """Lower-case words without accents or punctuation. A name that is all symbols stays as it is."""
    letters = "".join(
        c
        for c in unicodedata.normalize("NFKD", text.casefold())
        if not unicodedata.combining(c)
    )
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", letters))) or text.strip()


def _starts_with_a_slip(name: str, query: str) -> bool:
    """Whether `name` starts with `query`, but for one letter that is wrong, missing, extra or swapped."""
    at = next(
        (i for i, (a, b) in enumerate(zip(name, query, strict=False)) if a != b),
        min(len(name), len(query)),
    )
    name, query = name[at:], query[at:]
    swapped = query[1:2] + query[:1] + query[2:]
    return name[1:].startswith((query[1:], query)) or name.startswith(
        (query[1:], swapped)
    )


def fit(query: str, name: str) -> Fit | None:
    """Both are `folded`."""
    if name.startswith(query):
        return Fit.EXACT if name == query else Fit.PREFIX
    words = name.split()
    if all(any(word.startswith(part) for word in words) for part in query.split()):
        return Fit.WORD_PREFIXES
    if query in name:
        return Fit.INSIDE
    for start in range(len(words) if len(query) >= _SHORTEST_TYPO else 0):
        if _starts_with_a_slip(" ".join(words[start:]), query):
            return Fit.TYPO_IN_A_LATER_WORD if start else Fit.TYPO
    letters = iter(name)
    return (
        Fit.SCATTERED
        if all(letter in letters for letter in query.replace(" ", ""))
        else None
    )
