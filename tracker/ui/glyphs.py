"""The ASCII stand-in for each mark that the screens draw, as wide as the mark."""

import locale
import os
import sys
import unicodedata

from tracker.operating_system.terminals import stream_encoding

_MARKS = {
    "╭╮╰╯├┤": "+",
    "─–—−": "-",
    "│": "|",
    "\xa0": " ",
    "▶→»": ">",
    "←": "<",
    "↑▲": "^",
    "↓▼": "v",
    "✓": "*",
    "✗×": "x",
    "█▇■": "#",
    "░□·": ".",
    "◆●◇": "o",
    "…": "~",
    "±": "+",
    "’‘": "'",
    "“”": '"',
    "▁▂": "_",
    "▃▄": "-",
    "▅▆": "=",
}
_TABLE = {ord(mark): stand_in for marks, stand_in in _MARKS.items() for mark in marks}


def locale_lacks_unicode() -> bool:
    # Python swaps the C locale for C.UTF-8, and only its UTF-8 mode shows that it did.
    if sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX"):
        return True
    return (stream_encoding() or locale.getencoding()).upper() != "UTF-8"


def _stand_in(letter: str) -> str:
    if letter.isascii():
        return letter
    if unicodedata.combining(letter) or letter == "\u200b":
        return ""
    is_wide = unicodedata.east_asian_width(letter) in "WF"
    return "??" if is_wide else "?"


def to_ascii(text: str) -> str:
    text = text.translate(_TABLE)
    if text.isascii():
        return text
    return "".join(map(_stand_in, unicodedata.normalize("NFD", text)))
