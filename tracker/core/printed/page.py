"""Pasted text as rows, without the furniture of the site or typesetter it is from."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tracker.core.errors import BadLine
from tracker.core.printed.text import (
    MOST_ROWS,
    ROW_BREAK,
    Row,
    masked,
    pattern,
    tidy,
    without_markup,
)

_FRONT_MATTER = re.compile(r"^--- *\n((?:[\w -]{1,40}+(?::.*+)?\n){1,30}?)--- *$", re.M)
_SITE_KEY = re.compile(r"^(?:layout|parent|tags|nav_\w++|aliases|permalink):", re.M)
_TITLE_KEY = re.compile(r"""^title: *["']?([^\n"']++)""", re.M)
# Pictures, comments, and the lines that open a fence.
_UNSEEN = re.compile(
    r"!\[[^\]\n]{0,200}+\]\([^)\n]{0,500}+\)|<!--[^<\n]{0,2000}?-->"
    r"|(?<![^\n])```[\w-]++[^\S\n]*+(?:(\n)title:|(?=\n))"
)
# Homebrewery's and GM Binder's marks, a wiki's, and the borders of tables.
_MARKS = pattern(
    r"''|\{\{[\w,-]*+|\}\}|\\(?:page|column)\w*+|::|\||={2,}+|\[!\w++\][+-]?"
)
_BULLET = re.compile(
    r"^(?:[>#•▶►▸◆●■·◦] ?|- (?![0-9]++(?!d| ?(?i:hp)))"
    r"|\+ (?!d?[0-9]|[^()]{0,80}+\)))++|^[-:=_~ ]++$"
)
_SOFT_HYPHEN = re.compile("\xad(\n)?")
_NOT_A_FIELD = r"(?!(?i:init|atk|ac|hd|hp|mv|act|sp|sv|al|or|and)\b)"
_SPLIT_WORD = re.compile(
    rf"(?:(?<=[a-z])- (?=[a-z])|(?<=[A-Z]{{2}})- (?=[A-Z]{{2}})){_NOT_A_FIELD}"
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


def _bare_rows(source: str) -> Iterator[Row]:
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = source.replace("-\xad‐‑", "-")  # one hyphen, as some PDFs are copied
    source = _SOFT_HYPHEN.sub(lambda hyphen: "-\n" if hyphen[1] else "", source)
    source = _FRONT_MATTER.sub(_without_front_matter, source)
    source = _UNSEEN.sub(r"\1", source)
    source = _LABELS_OVER_VALUES.sub(_labels_beside_values, source)
    lines = zip(source.split("\n"), without_markup(source).split("\n"), strict=True)
    for number, (marked, line) in enumerate(lines, 1):
        for part in line.strip(ROW_BREAK).split(ROW_BREAK):
            text = part and _BULLET.sub("", tidy(part))
            text = text if text.startswith("|") else text.replace(" | ", "; ")
            text = _BULLET.sub("", " ".join(_MARKS.sub(" ", text).split()))
            yield Row(number, _SPANNING.sub(r"\1", text), marked.lstrip("> \t")[:3])


def page_rows(source: str) -> list[Row]:
    """Split words are joined, and blank lines between two rows become one empty row."""
    most = max(MOST_ROWS, len(source) // 30)  # a long bestiary has more
    runs: list[list[Row]] = []
    previous = ""
    for row in _bare_rows(source):
        seam = f"{previous[-3:]} {row.text[:5]}"
        if previous.endswith("-") and _SPLIT_WORD.search(seam):
            runs[-1].append(row)
        elif row.text or previous:
            runs.append([row])
        previous = row.text
        if len(runs) > most:
            cause = f"an import of this size is limited to {most:,} lines: split it"
            raise BadLine(row.number, cause)
    joined = (_SPLIT_WORD.sub("", " ".join(row.text for row in run)) for run in runs)
    return [run[0]._replace(text=text) for run, text in zip(runs, joined, strict=True)]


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
