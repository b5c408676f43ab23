"""Pasted text without the furniture of the site, wiki or typesetter that it is from."""

import re
from bisect import bisect_right
from itertools import accumulate

from tracker.core.printed.text import Row, masked, pattern, tidy_rows

_FRONT_MATTER = re.compile(r"^--- *\n((?:[\w -]{1,40}+(?::.*+)?\n){1,30}?)--- *$", re.M)
_SITE_KEY = re.compile(r"^(?:layout|parent|tags|nav_\w++|aliases|permalink):", re.M)
_TITLE_KEY = re.compile(r"""^title: *["']?([^\n"']++)""", re.M)
_IMAGE = re.compile(r"!\[[^\]\n]{0,200}+\]\([^)\n]{0,500}+\)")
_LINK = re.compile(r"\[([^\[\]\n]{1,200}+)\]\((?![0-9])[^()\s]{1,500}+\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{0,200}+\|)?([^\[\]\n]{1,200}+)\]\]")
_HEADING = pattern(r"[>\s]*+(?:#|==|<h[1-6])")
# Homebrewery's and GM Binder's marks, a wiki's, and the borders of tables.
_MARKS = pattern(
    r"''|\{\{[\w,-]*+|\}\}|\\(?:page|column)\w*+|::|\||={2,}+|\[!\w++\][+-]?"
)
_BULLET = re.compile(r"(?:[>#•▶►▸◆●■·◦] ?|[-+] (?=\D|[0-9]++ ?(?i:hp)))++")
_ONLY_PUNCTUATION = re.compile(r"[-:=_~ ]*+")
_LABELS_OVER_VALUES = pattern(
    r"(?m)^(?P<labels>[>| \t*]*+(?:armou?r class|ac)[* ]*+[|\t][^0-9\n]{1,200}+)\n"
    r"(?:[->|: ]++\n)?(?P<values>[>| \t*]*+-?[0-9].{1,400}+)"
)


def _cells(row: str) -> list[str]:
    return re.split(r"[|\t]", row.strip(">| \t"))


def _labels_beside_values(found: re.Match[str]) -> str:
    pairs = zip(_cells(found["labels"]), _cells(found["values"]), strict=False)
    row = ", ".join(f"{label} {value.strip()}" for label, value in pairs)
    return row + "\n" * found[0].count("\n")


def _without_front_matter(found: re.Match[str]) -> str:
    """A title stays, and so does the number of lines."""
    if not _SITE_KEY.search(found[1]):
        return found[0]
    title = _TITLE_KEY.search(found[1])
    kept = title[1] if title else ""
    return kept + "\n" * found[0].count("\n")


def _bare(row: Row) -> Row:
    text = " ".join(_MARKS.sub(" ", row.text).split())
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    if _ONLY_PUNCTUATION.fullmatch(text):
        text = ""
    return Row(row.number, text)


class Page:
    """`text` has a line for each row, and `masked` is that with brackets hidden."""

    def __init__(self, source: str) -> None:
        source = _FRONT_MATTER.sub(_without_front_matter, source)
        source = _LINK.sub(r"\1", _WIKI_LINK.sub(r"\1", _IMAGE.sub("", source)))
        source = _LABELS_OVER_VALUES.sub(_labels_beside_values, source)
        self._source_lines = source.split("\n")
        self.rows = [_bare(row) for row in tidy_rows(source)] or [Row(1, "")]
        self.text = "\n".join(row.text for row in self.rows)
        self.masked = masked(self.text)
        lengths = (len(row.text) + 1 for row in self.rows)
        self.starts = list(accumulate(lengths, initial=0))

    def row_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1

    def line_at(self, place: int) -> int:
        return self.rows[self.row_at(place)].number

    def is_heading(self, row: int) -> bool:
        return bool(_HEADING.match(self._source_lines[self.rows[row].number - 1]))
