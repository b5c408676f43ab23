"""How well a few typed letters fit a name. Commands and searches share this matcher."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from enum import IntEnum
from typing import TypeVar

from tracker.core.limits import MAX_NAME

T = TypeVar("T")
_SHORTEST_TYPO = 4
_WORD = re.compile(r"[^\W_]+")


class Fit(IntEnum):
    """The kinds of fit, best first. Commands accept up to `WORD_START`, searches all.

    The examples are for the name `giant cave rat`.
    """

    EXACT = 0
    PREFIX = 1  # gia
    WORD = 2  # cave
    WORD_START = 3  # cav
    WORD_PREFIXES = 4  # gi ra
    INSIDE = 5  # ant
    TYPO = 6  # gaint
    TYPO_IN_A_LATER_WORD = 7  # cvae
    SCATTERED = 8  # gcr


def folded(text: str) -> str:
    """Lower-case words without accents or punctuation. Text of only symbols is kept."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    if not letters.isascii():
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    words = _WORD.findall(letters.replace("'", "").replace("’", ""))
    return " ".join(words) or text.strip()


def one_slip_apart(typed: str, name: str) -> bool:
    """Whether just one letter is wrong, missing, extra, or swapped with the next."""
    if typed == name:
        return False
    while typed[:1] == name[:1]:
        typed = typed[1:]
        name = name[1:]
    swapped = typed[1:2] + typed[:1] + typed[2:]
    return name[1:] in (typed[1:], typed) or name in (typed[1:], swapped)


def _starts_with_a_slip(query: str, name: str) -> bool:
    if query[0] not in name[:2] and query[1] not in name[:2]:
        return False
    lengths = (len(query) - 1, len(query), len(query) + 1)
    return any(one_slip_apart(query, name[:length]) for length in lengths)


def _close_fit(query: str, name: str) -> Fit | None:
    if name == query:
        return Fit.EXACT
    if name.startswith(query):
        return Fit.PREFIX
    if f" {query} " in f"{name} ":
        return Fit.WORD
    if f" {query}" in name:
        return Fit.WORD_START
    return None


def _loose_fit(query: str, name: str) -> Fit | None:
    words = name.split()
    if all(any(word.startswith(part) for word in words) for part in query.split()):
        return Fit.WORD_PREFIXES
    if query in name:
        return Fit.INSIDE
    if len(query) >= _SHORTEST_TYPO:
        if _starts_with_a_slip(query, name):
            return Fit.TYPO
        tails = (" ".join(words[start:]) for start in range(1, len(words)))
        if any(_starts_with_a_slip(query, tail) for tail in tails):
            return Fit.TYPO_IN_A_LATER_WORD
    letters = iter(name)
    if all(letter in letters for letter in query.replace(" ", "")):
        return Fit.SCATTERED
    return None


def fit(query: str, name: str) -> Fit | None:
    """How well a search fits a name, or None. Both must be `folded`.

    Unlike a command, a search ranks a whole later word and the start of one alike.
    """
    close = _close_fit(query, name)
    if close in (Fit.EXACT, Fit.PREFIX):
        return close
    return _loose_fit(query, name)


def best_fits(
    typed: str, items: Iterable[T], names_of: Callable[[T], Iterable[str]]
) -> list[T]:
    """The items that a word of a command could mean: those that share the best fit.

    Letter case is ignored. A typo fits nothing, since a wrong guess is a wrong number.
    """
    query = typed.casefold()
    found: dict[Fit, list[T]] = {}
    for item in items:
        fits = [_close_fit(query, name.casefold()) for name in names_of(item)]
        best = min((each for each in fits if each is not None), default=None)
        if best is not None and (query or best is Fit.EXACT):
            found.setdefault(best, []).append(item)
    return found[min(found)] if found else []


def nearest(word: str, known: Iterable[str], cutoff: float = 0.55) -> str | None:
    """The name that a mistyped `word` was likely meant to be, or None."""
    spellings = {name.casefold(): name for name in known}
    word = word.casefold()[:MAX_NAME]
    # Swapped letters are the commonest slip, and difflib rates them low.
    close = [name for name in spellings if sorted(name) == sorted(word)]
    close = close or get_close_matches(word, spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None
