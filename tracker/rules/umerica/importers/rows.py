"""Pasted text without its typography, as rows that remember their line."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tracker.core.errors import Refusal
from tracker.core.text import clean

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚′´", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys("‐‑‒–—―−﹣－", "-")
    | dict.fromkeys("\u200b\u200c\u2060\ufeff`", "")
    | dict.fromkeys("\v\f\x85", " ")
    | {
        "×": "x",
        "＋": "+",
        "⁄": "/",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
    }
)
# Composed a few letters at a time, since a long run of accents takes quadratic time.
_ACCENTED = re.compile(r".?[^\0-\x7f]{1,32}")
_SOFT_HYPHEN = re.compile("\xad(\n)?")
_BOLD_BETWEEN_WORDS = re.compile(r"(?<=\w)\*\*(?=\w)")
_EMPHASIS = re.compile(r"\*++|(?<!\w)_++|(?<!_)_++(?!\w)")
_LINE_MARKS = re.compile(r"(?:[#>•] ?|- (?![0-9]++(?!d)))++|[-=]{3,}+$")
_NOT_A_LABEL = r"(?!(?i:init|atk|ac|hd|hp|mv|act|sp|sv|al|or|and)\b)"
_SPLIT_WORD = re.compile(
    rf"(?<=[a-z])- (?=[a-z]){_NOT_A_LABEL}|(?<=[A-Z]{{2}})- (?=[A-Z]{{2}}){_NOT_A_LABEL}"
)
_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]{0,200}+[)\]]){0,400}+[)\]]")

_MOST_ROWS = 100_000

HIDDEN = "\0"
BRACKETED = re.compile(rf"\({HIDDEN}*+\)")


class Row(NamedTuple):
    number: int
    text: str


def tidy(text: str) -> str:
    """One line with plain punctuation and single spaces. The patterns rely on white space never running long."""
    if not text.isascii():
        text = _ACCENTED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
    return " ".join(clean(text.translate(_PLAIN)).split())


def tidy_rows(text: str) -> list[Row]:
    """Split words are joined, and blank lines between two rows become one empty row."""
    text = _SOFT_HYPHEN.sub(lambda hyphen: "-\n" if hyphen[1] else "", text)
    text = _EMPHASIS.sub("", _BOLD_BETWEEN_WORDS.sub(" ", text))
    rows: list[tuple[int, list[str]]] = []
    last = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw and tidy(raw)
        if line and (marks := _LINE_MARKS.match(line)):
            line = line[marks.end() :]
        if last.endswith("-") and _SPLIT_WORD.search(f"{last[-3:]} {line[:5]}"):
            rows[-1][1].append(line)
        elif line or last:
            rows.append((number, [line]))
        last = line
        if len(rows) > _MOST_ROWS:
            raise Refusal(
                f"line {number}: an import is limited to {_MOST_ROWS:,} lines: split it"
            )
    return [Row(number, _SPLIT_WORD.sub("", " ".join(parts))) for number, parts in rows]


def masked(text: str) -> str:
    """`text` at the same length with whatever is in brackets hidden, so that it is not taken for structure."""
    return _BRACKETS.sub(lambda inside: f"({HIDDEN * (len(inside[0]) - 2)})", text)


@contextmanager
def at_line(number: int, what: str = "") -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(
            f"line {number}: {what}: {refusal}" if what else f"line {number}: {refusal}"
        ) from None
