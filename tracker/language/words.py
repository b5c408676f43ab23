"""Splitting a line into words, and quoting them again."""

import re
import unicodedata
from typing import NamedTuple

from tracker.core.errors import MAX_COMMAND, Refusal
from tracker.core.text import clean

_WORD = re.compile(r'(?:[^\s"]|"[^"]*(?:"|$))+')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"?')
_KEY = re.compile(r'([^"=]+)=|"([^"]+)"(\.[^"=]+)=')


class Word(NamedTuple):
    """`key` is empty unless the word is `key=value`. `raw` is as typed, and starts at `start`."""

    key: str
    value: str
    raw: str
    start: int

    @property
    def unclosed(self) -> bool:
        return self.raw.count('"') % 2 == 1


def unquote(text: str) -> str:
    """Inside quotes, two of them stand for one."""
    return _QUOTED.sub(lambda match: match[1].replace('""', '"'), text)


def quote(text: str) -> str:
    return (
        text
        if re.fullmatch(r'[^\s"=#][^\s"=]*', text)
        else '"' + text.replace('"', '""') + '"'
    )


def tidy(text: str) -> str:
    if len(text) > MAX_COMMAND:
        raise Refusal(f"a command is limited to {MAX_COMMAND:,} characters")
    return unicodedata.normalize("NFC", clean(text)).strip()


def split(text: str) -> list[Word]:
    words = []
    for match in _WORD.finditer(text):
        keyed = _KEY.match(match[0])
        key = (keyed[1] or keyed[2] + keyed[3]).casefold() if keyed else ""
        words.append(
            Word(
                key,
                unquote(match[0][keyed.end() if keyed else 0 :]),
                match[0],
                match.start(),
            )
        )
    return words


def is_blank(text: str) -> bool:
    return not text.strip() or text.lstrip().startswith("#")
