"""Labels: the short names that match miniatures, unique for the whole fight."""

import re
from collections.abc import Collection, Iterator
from itertools import count

from tracker.core.state import State

_LONGEST = 24
_NUMBERED = re.compile(r"(?P<prefix>.*[^0-9])(?P<number>[0-9]{1,6})")


def _words(name: str) -> list[str]:
    stripped = ("".join(filter(str.isalnum, word)) for word in name.lower().split())
    first, *rest = [word for word in stripped if word] or [""]
    # A label of digits alone would read as an entry number.
    if not first or first.isdigit():
        first = f"x{first}"
    return [first, *rest]


def _lengthened(name: str) -> Iterator[str]:
    words = _words(name)
    first = words[0][:_LONGEST]
    whole = "".join(words)[:_LONGEST]
    yield from (whole[:end] for end in range(len(first), len(whole) + 1))
    yield from (f"{first}{number}" for number in count(2))


def is_free(label: str, taken: Collection[str]) -> bool:
    """Labels are typed in any letter case, in which `straße` is `strasse`."""
    return label not in taken and label.casefold() not in taken


def single_label(name: str, taken: Collection[str]) -> str:
    return next(label for label in _lengthened(name) if is_free(label, taken))


def copy_number(label: str) -> str:
    return label[len(label.rstrip("0123456789")) :]


def copy_prefix(label: str) -> str:
    return label.removesuffix(copy_number(label))


def series_prefix(name: str, state: State) -> str | None:
    """The letters of the labels that earlier copies of `name` got."""
    kind = name.casefold()
    for who in map(state.anyone, state.order):
        if who.copy_of and who.copy_of.casefold() == kind:
            return copy_prefix(who.label)
    return None


def _prefixes(name: str) -> Iterator[str]:
    """The starts of the name, and after those the name with letters added."""
    letters = re.sub("[0-9]", "", "".join(_words(name)))[:_LONGEST] or "x"
    yield from (letters[:end] for end in range(1, len(letters) + 1))
    as_letters = str.maketrans("0123456789", "abcdefghij")
    yield from (letters + str(number).translate(as_letters) for number in count())


def copy_labels(
    name: str, copies: int, prefix: str | None, taken: Collection[str]
) -> list[str]:
    highest: dict[str, int] = {}
    for label in taken:
        if match := _NUMBERED.fullmatch(label):
            so_far = highest.get(match["prefix"], 0)
            highest[match["prefix"]] = max(so_far, int(match["number"]))
    prefix = prefix or next(free for free in _prefixes(name) if is_free(free, highest))
    first = highest.get(prefix, 0) + 1
    return [f"{prefix}{number}" for number in range(first, first + copies)]
