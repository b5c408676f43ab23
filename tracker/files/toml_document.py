"""Reads TOML as people type and paste it, and finds the line of a key or an error.

Keys may be in any letter case, and a title may stand on top. tomllib gives no key's
line, so the lines are found by parsing a copy in which each key carries its own.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tracker.core.errors import BadLine, quoted
from tracker.core.text import clean

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
_MARKDOWN_FENCE = re.compile(r"^[ \t]*+```\w*+[ \t]*+$", re.MULTILINE)
# The keys and list indexes that lead to a value.
Place = tuple[str | int, ...]

_SECTION_HEADER = re.compile(
    r"""^[ \t]*+\[\[?+[\w .'"-]++\]\]?+(?=[ \t]*+(?:#.*+)?$)""", re.MULTILINE
)
_STAMP = "--line-"
_END_OF_KEY = re.compile(r"""(?<=[^\s\[{,="'\\])(?=["']?[ \t]*+=)""")
_BARE_TEXT = re.compile(r"= *+(?!true|false)(?:[a-z]|[0-9]++d[0-9])", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"(?<![0-9_])[0-9_]{100}")
_DEEPEST = 12
_TOO_DEEP = f"keys and brackets are nested more than {_DEEPEST} deep"
# tomllib takes quadratic time over a long dotted key, and recurses into brackets.
_KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_NESTING = rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{_DEEPEST}}}|(?:\[\s*+){{{_DEEPEST}}}"
_STRING = r""""(?:[^"\\\n]++|\\.)*+\"|'[^'\n]*+'"""  # where dots and brackets are text
_NESTING_OR_STRING = re.compile(f"(?P<deep>{_NESTING})|{_STRING}")
_TITLE_LINE = r"[^\n=\[]*+\n"
_COMMENT_OR_UNDERLINE = r"[ \t]*+(?:#[^\n]*+|=++[^\n=]*+=*+[ \t]*+)\n"
_ABOVE_THE_KEYS = re.compile(rf"(?:{_TITLE_LINE}|{_COMMENT_OR_UNDERLINE})*+")
_HARD_SPACE = re.compile(r"[^\S\n\t ]")
_TRUTH_VALUE = re.compile(r"=[ \t]*+(?:true|false)\b", re.IGNORECASE)


def unwrapped(text: str) -> str:
    """Strips what a paste picks up: a byte order mark, colours and Markdown fences.

    Line ends become LF, since a terminal pastes them as CR. Every line keeps its
    number.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _MARKDOWN_FENCE.sub("", _COLOUR_CODE.sub("", text))


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _stamped(text: str) -> str:
    """Adds its line number to each key and section: `hp` becomes `hp--line-3`."""
    rows = []
    for number, row in enumerate(text.split("\n"), 1):
        stamp = f"{_STAMP}{number}"
        if _SECTION_HEADER.match(row):
            rows += [row, f"{stamp} = 0"]
        else:
            rows.append(_END_OF_KEY.sub(stamp, row))
    return "\n".join(rows)


def _stamps(value: Any, place: Place = ()) -> Iterator[tuple[Place, int]]:
    """Yields the place and line of each key in a parsed, stamped copy."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _stamps(item, (*place, index))
    elif isinstance(value, dict):
        for stamped_key, item in value.items():
            key, _, number = stamped_key.lower().partition(_STAMP)
            inner = (*place, key) if key else place
            if number.isdecimal():
                yield inner, int(number)
            yield from _stamps(item, inner)


def _likely_cause(row: str) -> str:
    if _LONG_NUMBER.search(row):
        return "a number is too long"
    if re.search("[“”‘’]", row) and '"' not in row:
        fix = 'use straight quotes, as in name = "Meg"'
    elif _BARE_TEXT.search(row):
        fix = 'text and dice need quotes, as in hp = "2d6"'
    else:
        fix = "check the quotes, commas and brackets, here and just above"
    return f"{quoted(clean(row))} is not valid TOML: {fix}"


def _syntax_refusal(text: str, error: ValueError) -> BadLine:
    """Explains, with a line number, why tomllib rejects `text`."""
    seen: set[Place] = set()
    for place, number in _stamps(_parsed(_stamped(text))):
        if place in seen:
            return BadLine(number, f"{clean(str(place[-1]))} is given twice")
        seen.add(place)
    rows = [row.strip() for row in text.rstrip().split("\n")]
    # tomllib names the line, unless the file ends early or a number is too long.
    told = re.search("at line ([0-9]+)", str(error))
    long = (at for at, row in enumerate(rows, 1) if _LONG_NUMBER.search(row))
    number = min(int(told[1]), len(rows)) if told else next(long, len(rows))
    row = rows[number - 1]
    if not _SECTION_HEADER.match(row) or _parsed("\n".join(rows[: number - 1])) is None:
        return BadLine(number, _likely_cause(row))
    if row in rows[: number - 1]:
        return BadLine(number, f"the table {clean(row)} is given twice")
    return BadLine(number, "this is not valid TOML: a key and a table have one name")


@dataclass
class TomlDocument:
    """A parsed file that can name the line of any of its keys."""

    values: dict[str, Any]  # with every key in lower case
    title: str  # the text above the first key, which is not TOML and was skipped
    text: str

    @cached_property
    def _lines(self) -> dict[Place, int]:
        """The line of each key and section. A repeated key gets its last line."""
        lines: dict[Place, int] = {}
        for place, number in _stamps(_parsed(_stamped(self.text))):
            lines[place] = number
            for length in range(1, len(place)):
                lines.setdefault(place[:length], number)
        return lines

    def line(self, place: Place) -> int:
        """Returns the line of a key, or else of the nearest section that holds it."""
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place, 1)

    def refusal(self, place: Place, cause: object) -> BadLine:
        return BadLine(self.line(place), cause)


def _split_title(text: str) -> tuple[str, str]:
    """Returns the title, and the text with empty lines in the title's place."""
    above = _ABOVE_THE_KEYS.match(text)
    if not above or "=" not in text[above.end() :]:
        return "", text
    rows = [row.strip() for row in above[0].split("\n")]
    title = " ".join(row for row in rows if row and not row.startswith("#"))
    return clean(title), "\n" * above[0].count("\n") + text[above.end() :]


def _lowered(match: re.Match[str]) -> str:
    return match[0].lower()


def _parse(text: str) -> tuple[dict[str, Any], str]:
    """Returns the parsed values, and the text that gave them, which may be mended."""
    # Mend hard spaces and `True` only if parsing fails: a string may hold them.
    if (values := _parsed(text)) is not None:
        return values, text
    mended = _TRUTH_VALUE.sub(_lowered, _HARD_SPACE.sub(" ", text))
    try:
        return tomllib.loads(mended), mended
    except RecursionError:
        raise BadLine(1, _TOO_DEEP) from None
    except ValueError as error:
        raise _syntax_refusal(mended, error) from None


def _with_lower_keys(value: Any, place: Place, document: TomlDocument) -> Any:
    if len(place) > _DEEPEST:
        raise BadLine(1, _TOO_DEEP)
    if isinstance(value, list):
        return [
            _with_lower_keys(item, (*place, index), document)
            for index, item in enumerate(value)
        ]
    if not isinstance(value, dict):
        return value
    lowered = {}
    for typed, item in value.items():
        key = typed.lower()
        if key in lowered:
            raise document.refusal((*place, key), f"{clean(key)} is given twice")
        lowered[key] = _with_lower_keys(item, (*place, key), document)
    return lowered


def read_document(text: str) -> TomlDocument:
    """Parses `text`. Raises `BadLine` with the line and the likely cause."""
    title, text = _split_title(unwrapped(text))
    for found in _NESTING_OR_STRING.finditer(text):
        if found["deep"]:
            raise BadLine(text.count("\n", 0, found.start()) + 1, _TOO_DEEP)
    # [[Combatant]] and [[combatant]] must go into one list, in the file's order.
    values, text = _parse(_SECTION_HEADER.sub(_lowered, text))
    document = TomlDocument(values=values, title=title, text=text)
    document.values = _with_lower_keys(values, (), document)
    return document
