"""The ASCII stand-in for each mark that the screens draw. Each is one cell wide, like its mark."""

import unicodedata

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
    "◆●": "o",
    "…": "~",
    "±": "+",
    "’‘": "'",
    "“”": '"',
    "▁▂": "_",
    "▃▄": "-",
    "▅▆": "=",
}
_TABLE = {ord(mark): stand_in for marks, stand_in in _MARKS.items() for mark in marks}


def to_ascii(text: str) -> str:
    if (text := text.translate(_TABLE)).isascii():
        return text
    letters = (
        letter
        for letter in unicodedata.normalize("NFD", text)
        if not unicodedata.combining(letter)
    )
    return "".join(
        c if c.isascii() else "??" if unicodedata.east_asian_width(c) in "WF" else "?"
        for c in letters
    )
