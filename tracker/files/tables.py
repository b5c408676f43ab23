"""The GM's own crit and fumble tables."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from tracker.core.errors import MAX_COMMAND, Refusal, quoted
from tracker.core.scene import TableRow, Tables
from tracker.core.text import clean
from tracker.files.located import Located, Place, read_located
from tracker.files.reading import read_text

_ENDLESS = 10**9
_NUMBER = r"(-?[0-9]{1,7})"
_RESULTS = re.compile(
    rf"{_NUMBER}(?: ?(?:-|\.\.|to) ?{_NUMBER}| ?(\+|(?:or|and) (?:more|higher|above|over|up))"
    r"| ?(-|(?:or|and) (?:less|lower|below|under)))?"
)


def _span(key: str) -> tuple[int, int]:
    found = _RESULTS.fullmatch(re.sub("[‐‑–—−]", "-", " ".join(key.split())))
    if not found:
        raise Refusal(
            f'{quoted(key)} is not a result: write 3, "4-6", "20+" or "0 or less"'
        )
    first = int(found[1])
    low, high = (
        -_ENDLESS if found[4] else first,
        _ENDLESS if found[3] else int(found[2] or first),
    )
    if low > high:
        raise Refusal(f'{quoted(key)} runs backwards: write "{high}-{low}"')
    return low, high


def _rows(source: Located, place: Place, table: dict[str, Any]) -> tuple[TableRow, ...]:
    rows = []
    for key, text in table.items():
        try:
            if not isinstance(text, str):
                raise Refusal(f"the result {quoted(key)} needs text in quotes")
            if len(text) > MAX_COMMAND:
                raise Refusal(f"a result is limited to {MAX_COMMAND:,} characters")
            rows.append((TableRow(*_span(key), " ".join(clean(text).split())), key))
        except Refusal as refusal:
            raise source.refusal((*place, key), refusal) from None
    rows.sort()
    for (lower, lower_key), (higher, key) in pairwise(rows):
        if higher.low <= lower.high:
            later = max((*place, lower_key), (*place, key), key=source.line)
            raise source.refusal(
                later,
                f"{quoted(lower_key)} and {quoted(key)} overlap in the table {place[-1]}",
            )
    return tuple(row for row, _ in rows)


def _named_tables(source: Located) -> Iterator[tuple[Place, dict[str, Any]]]:
    for name, table in source.tables.items():
        if name == "title" and isinstance(table, str):
            continue
        if not isinstance(table, dict):
            raise source.refusal(
                (name,),
                f"{quoted(name)} is in no table: put a line such as [III] or [fumble] above",
            )
        if name == "crit" and all(isinstance(inner, dict) for inner in table.values()):
            yield from (((name, inner), rows) for inner, rows in table.items())
        else:
            yield (name,), table


def read_tables(path: Path) -> Tables:
    """Tables by their names in lower case."""
    text = read_text(path)
    tables: dict[str, tuple[TableRow, ...]] = {}
    try:
        source = read_located(text)
        for place, table in _named_tables(source):
            if (name := clean(str(place[-1])).strip().casefold()) in tables:
                raise source.refusal(place, f"the table {name} is given twice")
            tables[name] = _rows(source, place, table)
    except Refusal as refusal:
        raise Refusal(clean(f"{path}: {refusal}")) from None
    return tables
