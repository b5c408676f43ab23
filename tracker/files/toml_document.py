"""TOML as people type it: keys in any letter case, and maybe a title on top."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tracker.core.errors import BadLine
from tracker.core.text import clean
from tracker.files.pasted import unwrapped
from tracker.files.toml_lines import TABLE_HEADER, Place, key_lines, syntax_refusal

_DEEPEST = 12
_TOO_DEEP = f"keys and brackets are nested more than {_DEEPEST} deep"
# tomllib takes quadratic time over a long dotted key, and recurses into brackets.
_KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_NESTING = rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{_DEEPEST}}}|(?:\[\s*+){{{_DEEPEST}}}"
_STRING = r""""(?:[^"\\\n]|\\.)*+\"|'[^'\n]*+'"""  # where dots and brackets are text
_NESTING_OR_STRING = re.compile(f"(?P<deep>{_NESTING})|{_STRING}")
_TITLE_LINE = r"[^\n=\[]*+\n"
_COMMENT_OR_UNDERLINE = r"[ \t]*+(?:#[^\n]*+|=++[^\n=]*+=*+[ \t]*+)\n"
_ABOVE_THE_KEYS = re.compile(rf"(?:{_TITLE_LINE}|{_COMMENT_OR_UNDERLINE})*+")
_HARD_SPACE = re.compile(r"[^\S\n\t ]")
_TRUTH_VALUE = re.compile(r"=[ \t]*+(?:true|false)\b", re.IGNORECASE)


@dataclass
class TomlDocument:
    tables: dict[str, Any]  # with every key in lower case
    title: str  # the text above the first key, which is not TOML and was skipped
    text: str

    @cached_property
    def _lines(self) -> dict[Place, int]:
        return key_lines(self.text)

    def line(self, place: Place) -> int:
        """The line of a key or a table, or else of the nearest thing that holds it."""
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place, 1)

    def refusal(self, place: Place, cause: object) -> BadLine:
        return BadLine(self.line(place), cause)


def _split_title(text: str) -> tuple[str, str]:
    """The title, and the text with empty lines in its place."""
    above = _ABOVE_THE_KEYS.match(text)
    if not above or "=" not in text[above.end() :]:
        return "", text
    rows = [row.strip() for row in above[0].split("\n")]
    title = " ".join(row for row in rows if row and not row.startswith("#"))
    return clean(title), "\n" * above[0].count("\n") + text[above.end() :]


def _lowered(match: re.Match[str]) -> str:
    return match[0].lower()


def _parse(text: str) -> tuple[dict[str, Any], str]:
    """The tables, and the text that gave them."""
    # These slips are mended only if need be, since a string may hold them on purpose.
    mended = _TRUTH_VALUE.sub(_lowered, _HARD_SPACE.sub(" ", text))
    for attempt in dict.fromkeys([text, mended]):
        try:
            return tomllib.loads(attempt), attempt
        except RecursionError:
            raise BadLine(1, _TOO_DEEP) from None
        except ValueError:
            continue
    raise syntax_refusal(mended)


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
    table = {}
    for typed, item in value.items():
        key = typed.lower()
        if key in table:
            raise document.refusal((*place, key), f"{clean(key)} is given twice")
        table[key] = _with_lower_keys(item, (*place, key), document)
    return table


def read_document(text: str) -> TomlDocument:
    """Raises `BadLine`."""
    title, text = _split_title(unwrapped(text))
    for found in _NESTING_OR_STRING.finditer(text):
        if found["deep"]:
            raise BadLine(text.count("\n", 0, found.start()) + 1, _TOO_DEEP)
    # [[Combatant]] and [[combatant]] must go into one list, in the file's order.
    tables, text = _parse(TABLE_HEADER.sub(_lowered, text))
    document = TomlDocument(tables=tables, title=title, text=text)
    document.tables = _with_lower_keys(tables, (), document)
    return document
