"""TOML with its keys in lower case and the line of each, which tomllib does not tell."""

import re
import tomllib
from typing import Any, NamedTuple

from tracker.core.errors import Refusal, quoted
from tracker.core.text import clean
from tracker.files.pasted import unwrapped

Place = tuple[str | int, ...]

# tomllib takes quadratic time over a long dotted key, and recurses into brackets.
_DEEPEST = 12
# More than 1 MB of sheets can hold, and few enough to read in a second or two.
_MOST_TOKENS, _MOST_PLACES = 400_000, 120_000
_TOKEN = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\[^\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+|\n\s*+|[\w-]++|[][{}=,]|[^\S\n\t ]",
    re.DOTALL,
)
_HEADING = re.compile(r"(?:[^\n=\[]*+\n|[ \t]*+(?:#[^\n]*+|=++[^\n=]*+=*+[ \t]*+)\n)*+")
_POSITION = re.compile(r" \(at (?:line ([0-9]+), column [0-9]+|end of document)\)$")


class Located(NamedTuple):
    tables: dict[str, Any]
    lines: dict[Place, int]
    heading: str  # a title above the first key, which is not TOML and was skipped

    def line(self, place: Place) -> int:
        """The line of a key or a list's item, or else of the nearest thing that holds it."""
        return next(
            (
                self.lines[place[:end]]
                for end in range(len(place), 0, -1)
                if place[:end] in self.lines
            ),
            1,
        )

    def refusal(self, place: Place, cause: object) -> Refusal:
        return Refusal(f"line {self.line(place)}: {cause}")


class _Scanner:
    """Follows just enough of the syntax to tell keys from values. Finding faults is left to tomllib."""

    def __init__(self) -> None:
        self.lines: dict[Place, int] = {}
        self._line = 1
        self._tokens = 0
        self._table: Place = ()
        self._place: Place = ()
        self._open: list[
            tuple[str, Place]
        ] = []  # brackets around the present value, and where each opened
        self._lengths: dict[Place, int] = {}
        self._header = ""
        self._in_key = True

    def lowered(self, match: re.Match[str]) -> str:
        token = match[0]
        if token[0].isspace():
            # Hard spaces come with text that is copied from a web page.
            token = "\n" * token.count("\n") or " "
            if token != " " and not self._open:
                self._place, self._header, self._in_key = self._table, "", True
        elif token[0] != "#":
            token = self._key(token) if self._in_key else self._value(token)
        self._line += token.count("\n")
        if len(self._place) + len(self._open) > _DEEPEST:
            raise Refusal(
                f"line {self._line}: keys and brackets are nested more than {_DEEPEST} deep"
            )
        self._tokens += 1
        if self._tokens > _MOST_TOKENS or len(self.lines) > _MOST_PLACES:
            raise Refusal(
                f"line {self._line}: a file is limited to about {_MOST_PLACES:,} values: split it"
            )
        return token

    def _enter(self, part: str | int) -> None:
        self._place += (part,)
        self.lines.setdefault(self._place, self._line)

    def _key(self, token: str) -> str:
        if token == "[" and not self._open:
            self._header = "[[" if self._header else "["
            self._place = ()
        elif token == "]" and self._header:
            if self._header == "[[":
                self._lengths[self._place] = self._lengths.get(self._place, 0) + 1
                self._enter(self._lengths[self._place] - 1)
            self._table, self._header, self._in_key = self._place, "", False
        elif token in ("=", "}"):
            self._in_key = False
            return self._value(token)
        else:
            if self._header and self._place in self._lengths:
                self._enter(self._lengths[self._place] - 1)
            token = token.lower()
            self._enter(token.strip("\"'"))
        return token

    def _value(self, token: str) -> str:
        if token in ("]", "}"):
            self._place = self._open.pop()[1] if self._open else self._place
        elif token == "," and self._open:
            bracket, place = self._open[-1]
            if bracket == "{":
                self._place, self._in_key = place, True
            elif isinstance(index := self._place[-1] if self._place else "", int):
                self._place = (*place, index + 1)
        elif token != "=":
            self.lines.setdefault(self._place, self._line)
            if token in ("[", "{"):
                self._open.append((token, self._place))
                self._place += (0,) if token == "[" else ()
                self._in_key = token == "{"
        return token.lower() if token.lower() in ("true", "false") else token


def _syntax_fault(error: ValueError, text: str) -> Refusal:
    rows, position = text.rstrip().split("\n"), _POSITION.search(str(error))
    if not position:
        number = next(
            (
                n
                for n, row in enumerate(rows, 1)
                if re.search(r"(?<![0-9_])[0-9_]{100}", row)
            ),
            1,
        )
        return Refusal(f"line {number}: a number is too long")
    number = min(int(position[1] or len(rows)), len(rows))
    row, cause = rows[number - 1].strip(), str(error)[: position.start()]
    if re.search("[“”‘’]", row) and '"' not in row:
        cause = 'use straight quotes, as in name = "Meg"'
    elif (
        re.search(r"(?i)= *+(?!true|false)(?:[a-z]|[0-9]++d[0-9])", row)
        and "overwrite" not in cause
    ):
        cause = 'text and dice need quotes, as in hp = "2d6"'
    elif "overwrite" in cause or "twice" in cause or "Duplicate" in cause:
        cause = "this key or table is given twice"
    return Refusal(
        f"line {number}: {quoted(clean(row))} is not valid TOML: {clean(cause[0].lower() + cause[1:120])}"
    )


def read_located(text: str) -> Located:
    """A refusal starts with `line N: `."""
    text = unwrapped(text)
    above = _HEADING.match(text)
    top = above[0] if above and "=" in text[above.end() :] else ""
    heading = " ".join(
        row.strip() for row in top.split("\n") if row.strip() and row.strip()[0] != "#"
    )
    text = "\n" * top.count("\n") + text[len(top) :]
    scanner = _Scanner()
    try:
        tables = tomllib.loads(_TOKEN.sub(scanner.lowered, text))
    except ValueError as error:
        raise _syntax_fault(error, text) from None
    return Located(tables, scanner.lines, clean(heading))
