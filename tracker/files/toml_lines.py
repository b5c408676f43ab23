"""The line of a TOML key or of a syntax fault, neither of which tomllib tells."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from tracker.core.errors import BadLine, quoted
from tracker.core.text import clean

# The keys and list indexes that lead to a value.
Place = tuple[str | int, ...]

TABLE_HEADER = re.compile(
    r"""^[ \t]*+\[\[?+[\w .'"-]++\]\]?+(?=[ \t]*+(?:#.*+)?$)""", re.MULTILINE
)
_STAMP = "--line-"
_END_OF_KEY = re.compile(r"""(?<=[^\s\[{,="'\\])(?=["']?[ \t]*+=)""")
_BARE_TEXT = re.compile(r"= *+(?!true|false)(?:[a-z]|[0-9]++d[0-9])", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"(?<![0-9_])[0-9_]{100}")


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _stamped(text: str) -> str:
    """A copy in which each key ends in its line's number, and each table has one."""
    rows = []
    for number, row in enumerate(text.split("\n"), 1):
        stamp = f"{_STAMP}{number}"
        if TABLE_HEADER.match(row):
            rows += [row, f"{stamp} = 0"]
        else:
            rows.append(_END_OF_KEY.sub(stamp, row))
    return "\n".join(rows)


def _stamps(value: Any, place: Place = ()) -> Iterator[tuple[Place, int]]:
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


def key_lines(text: str) -> dict[Place, int]:
    """The line of each key and table. A key that is given twice has its last."""
    lines: dict[Place, int] = {}
    for place, number in _stamps(_parsed(_stamped(text))):
        lines[place] = number
        for length in range(1, len(place)):
            lines.setdefault(place[:length], number)
    return lines


def _repeated_key(text: str) -> BadLine | None:
    seen: set[Place] = set()
    for place, number in _stamps(_parsed(_stamped(text))):
        if place in seen:
            return BadLine(number, f"{clean(str(place[-1]))} is given twice")
        seen.add(place)
    return None


def _sections(text: str) -> Iterator[tuple[int, str]]:
    """Each table's text, and the number of its first line."""
    starts = [0, *(header.start() for header in TABLE_HEADER.finditer(text))]
    number = 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield number, text[start:end]
        number += text.count("\n", start, end)


def _faulty_row(section: str) -> int:
    """Counted from 0. tomlkit tells it, but is too slow to be given a whole file."""
    import tomlkit

    try:
        tomlkit.parse(section)
    except tomlkit.exceptions.ParseError as error:
        return min(error.line - 1, section.rstrip().count("\n"))
    except (tomlkit.exceptions.TOMLKitError, ValueError, RecursionError):
        pass
    return 0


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


def syntax_refusal(text: str) -> BadLine:
    """Why tomllib does not accept `text`."""
    if repeated := _repeated_key(text):
        return repeated
    headers: set[str] = set()
    for number, section in _sections(text):
        rows = [row.strip() for row in section.split("\n")]
        if _parsed(section) is None:
            faulty = _faulty_row(section)
            return BadLine(number + faulty, _likely_cause(rows[faulty]))
        if rows[0] in headers and not rows[0].startswith("[["):
            return BadLine(number, f"the table {clean(rows[0])} is given twice")
        headers.add(rows[0])
    return BadLine(1, "this is not valid TOML: a key and a table have the same name")
