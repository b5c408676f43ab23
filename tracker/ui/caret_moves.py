"""Where a caret goes in a line of text. It never stops inside a letter as drawn."""

import re
import unicodedata
from collections.abc import Callable

from rich.cells import cell_len

Move = Callable[[str, int], int]

_JOINER = "\u200d"
_FLAG_HALVES = re.compile("[\U0001f1e6-\U0001f1ff]*$")


def cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _continues(text: str, at: int) -> bool:
    """Whether this character is drawn as part of the one before: an accent, say."""
    character = text[at]
    if character.isascii():
        return False
    if _FLAG_HALVES.fullmatch(character):
        halves = _FLAG_HALVES.search(text[max(0, at - 64) : at])
        return bool(halves and len(halves[0]) % 2)
    is_skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    return is_skin_tone or text[at - 1] == _JOINER or not cell_len(character)


def _in_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")


def letter_back(text: str, at: int) -> int:
    at = max(0, at - 1)
    while at and _continues(text, at):
        at -= 1
    return at


def letter_on(text: str, at: int) -> int:
    at = min(len(text), at + 1)
    while at < len(text) and _continues(text, at):
        at += 1
    return at


def word_back(text: str, at: int) -> int:
    while at and not _in_word(text[letter_back(text, at)]):
        at = letter_back(text, at)
    while at and _in_word(text[letter_back(text, at)]):
        at = letter_back(text, at)
    return at


def word_on(text: str, at: int) -> int:
    while at < len(text) and not _in_word(text[at]):
        at = letter_on(text, at)
    while at < len(text) and _in_word(text[at]):
        at = letter_on(text, at)
    return at


def argument_back(text: str, at: int) -> int:
    """Back to a space, so over all of `hp=7`, which is two words."""
    return text[:at].rstrip().rfind(" ") + 1


def line_start(text: str, at: int) -> int:
    return 0


def line_end(text: str, at: int) -> int:
    return len(text)
