"""Reads and installs the GM's own roll tables, such as criticals and fumbles."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from tracker.core.errors import Refusal, quoted
from tracker.core.limits import MAX_COMMAND
from tracker.core.scene import TableRow, Tables
from tracker.core.text import clean
from tracker.files.places import tables_file
from tracker.files.reading import naming, read_file, read_text
from tracker.files.toml_document import Place, TomlDocument, read_document
from tracker.store.disk import replace_file

_ENDLESS = 10**9
_DASH = re.compile("[‐‑–—−]")
_NUMBER = r"-?[0-9]{1,7}"
_RESULTS = re.compile(
    rf"(?P<first>{_NUMBER}) ?(?:"
    rf"(?:-|\.\.|to) ?(?P<last>{_NUMBER})"
    r"|(?P<or_more>\+|(?:or|and) (?:more|higher|above|over|up))"
    r"|(?P<or_less>-|(?:or|and) (?:less|lower|below|under))"
    r")?"
)


def _span(key: str) -> tuple[int, int]:
    """Returns the lowest and highest roll of a key such as `3`, `4-6` or `20+`."""
    found = _RESULTS.fullmatch(_DASH.sub("-", " ".join(key.split())))
    if not found:
        raise Refusal(
            f'{quoted(key)} is not a result: write 3, "4-6", "20+" or "0 or less"'
        )
    first = int(found["first"])
    if found["or_less"]:
        return -_ENDLESS, first
    if found["or_more"]:
        return first, _ENDLESS
    last = int(found["last"] or first)
    if first > last:
        raise Refusal(f'{quoted(key)} runs backwards: write "{last}-{first}"')
    return first, last


def _row(key: str, text: object) -> TableRow:
    if not isinstance(text, str):
        raise Refusal(f"the result {quoted(key)} needs text in quotes")
    if len(text) > MAX_COMMAND:
        raise Refusal(f"a result is limited to {MAX_COMMAND:,} characters")
    low, high = _span(key)
    return TableRow(low, high, " ".join(clean(text).split()))


def _rows(
    document: TomlDocument, place: Place, table: dict[str, object]
) -> tuple[TableRow, ...]:
    """Returns one roll table's rows in order, refusing rows that overlap."""
    rows = {}
    for key, text in table.items():
        try:
            rows[key] = _row(key, text)
        except Refusal as refusal:
            raise document.refusal((*place, key), refusal) from None
    for lower, higher in pairwise(sorted(rows, key=rows.__getitem__)):
        if rows[higher].low <= rows[lower].high:
            later = max((*place, lower), (*place, higher), key=document.line)
            pair = f"{quoted(lower)} and {quoted(higher)}"
            raise document.refusal(later, f"{pair} overlap in the table {place[-1]}")
    return tuple(sorted(rows.values()))


def _tables_in(document: TomlDocument) -> Iterator[tuple[Place, dict[str, object]]]:
    """Yields each roll table with its place. `[crit.III]` is the same as `[III]`."""
    for name, table in document.values.items():
        if name == "title" and isinstance(table, str):
            continue
        if not isinstance(table, dict):
            fix = "put a line such as [III] or [fumble] above"
            raise document.refusal((name,), f"{quoted(name)} is in no table: {fix}")
        if name == "crit" and all(isinstance(inner, dict) for inner in table.values()):
            for inner_name, inner in table.items():
                yield (name, inner_name), inner
        else:
            yield (name,), table


def read_tables(path: Path, text: str | None = None) -> Tables:
    """Returns a file's roll tables by lower-case name. Pass `text` if already read."""
    tables: dict[str, tuple[TableRow, ...]] = {}
    with naming(path):
        document = read_document(read_text(path) if text is None else text)
        for place, table in _tables_in(document):
            name = clean(str(place[-1])).strip().casefold()
            if name in tables:
                raise document.refusal(place, f"the table {name} is given twice")
            tables[name] = _rows(document, place, table)
    return tables


def install_tables(path: Path, encoding: str | None = None) -> tuple[int, list[str]]:
    """Copies a file of roll tables to where every fight finds it.

    Returns the number of roll tables, and a remark if the file is not Unicode. The file
    that was installed before is kept as `tables.old.toml`.
    """
    text, remarks = read_file(path, encoding)
    tables = read_tables(path, text)
    if not tables:
        raise Refusal(
            f"{path} holds no table: each starts with its name, such as [fumble]"
        )
    installed = tables_file()
    if installed.exists():
        replace_file(installed.with_suffix(".old.toml"), read_text(installed))
    replace_file(installed, text)
    return len(tables), remarks
