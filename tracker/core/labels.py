"""Labels: the short names that match miniatures, unique for the whole fight."""

import re
from collections.abc import Collection, Iterator
from itertools import count

from tracker.core.state import State

_LONGEST = 24


def _words(name: str) -> list[str]:
    words = [
        bare
        for word in name.lower().split()
        if (bare := "".join(filter(str.isalnum, word)))
    ]
    # A label of digits alone would read as an entry number.
    return (
        words
        if words and not words[0].isdigit()
        else ["x" + "".join(words[:1]), *words[1:]]
    )


def _lengthened(name: str) -> Iterator[str]:
    words = _words(name)
    first, whole = words[0][:_LONGEST], "".join(words)[:_LONGEST]
    yield from (whole[:end] for end in range(len(first), len(whole) + 1))
    yield from (f"{first}{number}" for number in count(2))


def single_label(name: str, taken: Collection[str]) -> str:
    return next(label for label in _lengthened(name) if label not in taken)


def series_prefix(name: str, state: State) -> str | None:
    """The letters of the labels that earlier copies of `name` got."""
    copy = re.compile(rf"{re.escape(name.casefold())} ([0-9]+)")
    for label in state.order:
        if (
            match := copy.fullmatch(state.anyone(label).name.casefold())
        ) and label.endswith(match[1]):
            return label.removesuffix(match[1])
    return None


def copy_labels(
    name: str, copies: int, prefix: str | None, taken: Collection[str]
) -> list[str]:
    highest: dict[str, int] = {}
    for label in taken:
        if match := re.fullmatch(r"(.*[^0-9])([0-9]{1,6})", label):
            highest[match[1]] = max(highest.get(match[1], 0), int(match[2]))
    if not prefix:
        letters = re.sub("[0-9]", "", "".join(_words(name)))[:_LONGEST] or "x"
        spare = (
            letters + "".join(chr(ord("a") + int(digit)) for digit in str(number))
            for number in count()
        )
        short = (letters[:end] for end in range(1, len(letters) + 1))
        prefix = next(
            p for candidates in (short, spare) for p in candidates if p not in highest
        )
    first = highest.get(prefix, 0) + 1
    return [f"{prefix}{number}" for number in range(first, first + copies)]


def copy_number(label: str) -> str:
    return label[len(label.rstrip("0123456789")) :]
