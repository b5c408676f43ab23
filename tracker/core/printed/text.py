"""Pasted text without its typography and markup, and what is in its brackets."""

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tracker.core.errors import BadLine, Refusal
from tracker.core.text import clean

PUNCTUATION = " \n;,.:/|"
MOST_ROWS = 100_000
LETTER = re.compile(r"[^\W\d_]")
HIDDEN = "\0"
BRACKETED = re.compile(rf"\({HIDDEN}*+\)")  # in `masked` text


def pattern(source: str) -> re.Pattern[str]:
    """Printed text comes in any letter case."""
    return re.compile(source, re.IGNORECASE)


_ABBREVIATIONS = "dr|mr|mrs|ms|st|sgt|lt|capt|col|prof|mk|no|ft|lbs|vs"
FULL_STOP = r"[.!?]" + "".join(
    rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split("|")
)

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚′´", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys("‐‑‒–—―−﹣－", "-")
    | dict.fromkeys("\u200b\u200c\u2060\ufeff`", "")
    | dict.fromkeys("\v\f\x85", " ")
    | {"×": "x", "＋": "+", "⁄": "/"}
    | {wide: str(digit) for digit, wide in enumerate("０１２３４５６７８９")}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
# Composed a few letters at a time, since a long run of accents takes quadratic time.
_ACCENTED = re.compile(r".?[^\0-\x7f]{1,32}")

ROW_BREAK = "\x1e"  # ends a row without ending the line of the source
_BLOCK_TAGS = (
    "br|hr|p|div|h[1-6]|li|ul|ol|d[ldt]|tr|table|thead|tbody|blockquote|pre|body|html"
)
_INLINE_TAGS = "b|i|u|s|a|em|strong|span|font|small|big|sup|sub|td|th|code|img|center"
_FORUM_TAGS = "b|i|u|s|url|color|size|font|quote|spoiler|code|center|list|ooc|dice"
_BLOCK_TAG = pattern(rf"</?(?:{_BLOCK_TAGS})(?: [^<>\n]{{0,500}}+)?/?>|\[\*\]")
_INLINE_TAG = pattern(
    rf"</?(?:{_INLINE_TAGS})(?: [^<>\n]{{0,500}}+)?>"
    rf"|\[/?(?:{_FORUM_TAGS})(?:=[^\[\]\n]{{0,200}}+)?\]"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_LINK = re.compile(r"\[([^\[\]\n]{1,200}+)\]\((?![0-9]|d[0-9])[^()\s]{1,500}+\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{0,200}+\|)?([^\[\]\n]{1,200}+)\]\]")
# Obsidian's Dice Roller: `dice:2d8+4|text(13)`, or `dice: d20+6` (+6 to hit).
# Without its backticks it must not be taken for the label in `hit dice: 2d8`.
_ROLLER = re.compile(
    r"(?:`|\b(?=dice: ?d20[+-]|dice:[^|\n]{1,40}+\|\w))"
    r"dice: ?(?P<dice>(?:[0-9d]| ?[+-] ?){1,40}+)"
    r"(?:\|text\((?P<shown>[^()\n]{0,40}+)\)|\|\w++){0,9}+`?"
    r"(?(shown)|(?: \(`?(?P<again>[0-9+-][^()`\n]{0,40}+)`?\))?)"
)
_ESCAPE = re.compile(r"\\(?=[-+*_.()\[\]#|])")
_BOLD_BETWEEN_WORDS = re.compile(r"(?<=\w)(?:\*\*)++(?=\w)")
_EMPHASIS = re.compile(r"\*++|(?<!\w)_++|(?<!_)_++(?!\w)|'{3,}+")
_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]{0,200}+[)\]]){0,400}+[)\]]")


class Row(NamedTuple):
    number: int
    text: str
    style: str = ""  # how its line began, such as `###`


def tidy(text: str) -> str:
    """One line with plain punctuation and single spaces, which patterns rely on."""
    if not text.isascii():
        text = _ACCENTED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
    if not (text.isascii() and text.isprintable()) or "`" in text:
        text = clean(text.translate(_PLAIN))
    return " ".join(text.split())


def without_markup(text: str) -> str:
    """Drops the HTML, BBCode and Markdown that only style the text."""
    text = text.replace("\xa0", " ")
    text = _ROLLER.sub(
        lambda roll: roll["shown"] or roll["again"] or roll["dice"], text
    )
    text = _WIKI_LINK.sub(r"\1", text)
    text = _INLINE_TAG.sub("**", _BLOCK_TAG.sub(ROW_BREAK, text))
    text = _ESCAPE.sub("", _LINK.sub(r"\1", text))
    text = _EMPHASIS.sub("", _BOLD_BETWEEN_WORDS.sub(" ", text))
    return _ENTITY.sub(lambda entity: clean(html.unescape(entity[0])), text)


def masked(text: str) -> str:
    """The same length, with what is in brackets hidden, so that it is no structure."""
    return _BRACKETS.sub(lambda inside: f"({HIDDEN * (len(inside[0]) - 2)})", text)


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    """Empty parts are left out."""
    parts = []
    start = 0
    for found in separator.finditer(masked(text)):
        parts.append(text[start : found.start()].strip())
        start = found.end()
    return [part for part in (*parts, text[start:].strip()) if part]


@contextmanager
def at_line(number: int, label: str = "") -> Iterator[None]:
    """Gives any refusal that lacks one its line, and the label of the value."""
    try:
        yield
    except BadLine:
        raise
    except Refusal as refusal:
        raise BadLine(number, f"{label}: {refusal}" if label else refusal) from None
