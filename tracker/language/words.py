"""Splits a line into words, and quotes them again."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from tracker.core.errors import Refusal
from tracker.core.limits import MAX_COMMAND
from tracker.core.text import clean

_WORD = re.compile(r'(?:[^\s"]|"[^"]*(?:"|$))+')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"?')
_KEY = re.compile(r'([^"=]+)=|"([^"]+)"(\.[^"=]+)=')
_NEEDS_NO_QUOTES = re.compile(r'[^\s"=#][^\s"=]*')


class Word(NamedTuple):
    """One word of a line: `Meg`, `"Cave Rat"` or `hp=9`. `value` has no quotes."""

    key: str  # empty unless the word is `key=value`
    value: str
    raw: str  # as typed
    start: int  # the index of its first character in the line

    @property
    def unclosed(self) -> bool:
        return self.raw.count('"') % 2 == 1


def unquote(text: str) -> str:
    """Removes double quotes. Inside quotes, `""` stands for one `"`."""
    return _QUOTED.sub(lambda match: match[1].replace('""', '"'), text)


def quote(text: str) -> str:
    """`text` as one word, in double quotes if it needs them."""
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    return '"' + text.replace('"', '""') + '"'


def _length_besides(labels: Collection[str], text: str) -> int:
    listed = (part for word in text.split() for part in word.strip('"').split(","))
    known = {part for part in listed if part in labels}
    return len(text) - sum(len(label) + 1 for label in known)


def tidy(text: str, labels: Collection[str] = ()) -> str:
    """Cleans and normalizes a line for parsing, and refuses one that is too long.

    The screen spells out every label of a large group, so one mention of each of
    `labels` does not count towards the length.
    """
    if len(text) > MAX_COMMAND and _length_besides(labels, text) > MAX_COMMAND:
        raise Refusal(f"a command is limited to {MAX_COMMAND:,} characters")
    return unicodedata.normalize("NFC", clean(text)).strip()


def _word(raw: str, start: int) -> Word:
    keyed = _KEY.match(raw)
    if not keyed:
        return Word(key="", value=unquote(raw), raw=raw, start=start)
    key = keyed[1] or keyed[2] + keyed[3]
    value = unquote(raw[keyed.end() :])
    return Word(key=key.casefold(), value=value, raw=raw, start=start)


def split(text: str) -> list[Word]:
    return [_word(match[0], match.start()) for match in _WORD.finditer(text)]


def is_blank(text: str) -> bool:
    """Whether a line is empty or a `#` comment."""
    return not text.strip() or text.lstrip().startswith("#")
