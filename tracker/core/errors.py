"""Refusals, and the limits that cause some of them."""

from collections.abc import Iterable

from pydantic import ValidationError

MAX_COMBATANTS = 1_000
MAX_EVER_ADDED = 5_000
MAX_NAME = 80
MAX_COMMAND = 4_096
MAX_DICE = 100
MAX_SIDES = 1_000
MAX_NUMBER = 1_000_000
MAX_ITEMS = 100
MAX_IMPORT_BYTES = 1024 * 1024
MAX_SAVE_BYTES = 256 * 1024 * 1024


class Refusal(Exception):
    """Something was not done and nothing changed. The message is one line for the user."""


class BadAnswer(Refusal):
    """A typed roll or choice does not fit what was asked."""


class Damaged(Refusal):
    """Part of a save fails its checks. What comes before it can be recovered."""


def nearest(word: str, known: Iterable[str], cutoff: float = 0.55) -> str | None:
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    word = word.casefold()[:MAX_NAME]
    # Swapped letters are the commonest slip, and difflib rates them low.
    close = [name for name in spellings if sorted(name) == sorted(word)]
    close = close or get_close_matches(word, spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(word: object) -> str:
    text = str(word)
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def unknown(what: str, word: str, known: Iterable[str]) -> Refusal:
    """The refusal for a word that names nothing, with the likely fix."""
    known = list(known)
    if close := nearest(word, known):
        fix = f"did you mean {close}?"
    else:
        fix = f"try {listing(known)}" if known else "there is none"
    return Refusal(f"no {what} {quoted(word)}: {fix}")


def explain(error: ValidationError) -> str:
    """The first fault that pydantic found, as one line."""
    fault = error.errors(include_url=False)[0]
    where = ".".join(str(part) for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    return f"{where}: {message}" if where else message
