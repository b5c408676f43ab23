"""Pasted text without the furniture of the site, wiki or typesetter that it is from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from tracker.core.printed.text import Row, masked, pattern, tidy_rows

_FRONT_MATTER = re.compile(r"^--- *\n((?:[\w -]{1,40}+(?::.*+)?\n){1,30}?)--- *$", re.M)
_SITE_KEY = re.compile(r"^(?:layout|parent|tags|nav_\w++|aliases|permalink):", re.M)
_TITLE_KEY = re.compile(r"""^title: *["']?([^\n"']++)""", re.M)
_UNSEEN = re.compile(r"!\[[^\]\n]{0,200}+\]\([^)\n]{0,500}+\)|<!--[^<\n]{0,2000}?-->")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{0,200}+\|)?([^\[\]\n]{1,200}+)\]\]")
# Homebrewery's and GM Binder's marks, a wiki's, and the borders of tables.
_MARKS = pattern(
    r"''|\{\{[\w,-]*+|\}\}|\\(?:page|column)\w*+|::|\||={2,}+|\[!\w++\][+-]?"
)
_BULLET = re.compile(
    r"(?:[>#•▶►▸◆●■·◦] ?|[-+] (?=(?!d[0-9])\D|[0-9]++ ?(?i:hp)))++|[-:=_~ ]++$"
)
_SPANNING = re.compile(r"(?<= )- (.{1,200}) -$")  # a value for several columns
_LABELS_OVER_VALUES = pattern(
    r"(?m)^(?P<labels>[>| \t*]*+(?:armou?r class|ac)[* ]*+[|\t][^0-9\n]{1,200}+)\n"
    r"(?:[->|: ]++\n)?(?P<values>[>| \t*]*+-?[0-9].{1,400}+)"
)


def _labels_beside_values(found: re.Match[str]) -> str:
    labels, values = (re.split(r"[|\t]", row.strip(">| \t")) for row in found.groups())
    row = ", ".join(map(" ".join, zip(labels, map(str.strip, values), strict=False)))
    return row.replace(" ,", ",") + "\n" * found[0].count("\n")


def _without_front_matter(found: re.Match[str]) -> str:
    """A title stays, and so does the number of lines."""
    if not _SITE_KEY.search(found[1]):
        return found[0]
    title = _TITLE_KEY.search(found[1])
    return (title[1] if title else "") + "\n" * found[0].count("\n")


def _bare(row: Row, source: str) -> Row:
    text = row.text if row.text.startswith("|") else row.text.replace(" | ", "; ")
    text = _SPANNING.sub(r"\1", " ".join(_MARKS.sub(" ", text).split()))
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    return Row(row.number, text, source.lstrip("> \t")[:3])


def page_rows(source: str) -> list[Row]:
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = _FRONT_MATTER.sub(_without_front_matter, source)
    source = _WIKI_LINK.sub(r"\1", _UNSEEN.sub("", source))
    source = _LABELS_OVER_VALUES.sub(_labels_beside_values, source)
    lines = source.split("\n")
    return [_bare(row, lines[row.number - 1]) for row in tidy_rows(source)]


class Page:
    """Rows as one `text`. Its `mask` has the same length, with brackets hidden."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows or [Row(1, "")]
        self.text = "\n".join(row.text for row in rows)
        self.mask = masked(self.text)
        lengths = (len(row.text) + 1 for row in self.rows)
        self.starts = list(accumulate(lengths, initial=0))

    def row_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1

    def line_at(self, place: int) -> int:
        return self.rows[self.row_at(place)].number
