"""Creatures in parsed JSON or YAML, and the `Record` that each one becomes.

The data is made of dicts, lists, text, booleans and None. Numbers stay text, and keys
are in lower case with underscores: `HitPoints` and `hit-points` are both `hit_points`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tracker.core.errors import Refusal, quoted
from tracker.core.printed.columns import Columns
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.text import tidy

Data = dict[str, Any]
TWICE = "\0twice"  # in a dict that was given two values for one key: that key


class Entry(NamedTuple):
    """One creature's data. `name` is from the file's name if the data has none."""

    line: int
    name: str
    data: Data


def items_of(value: object) -> list[Any]:
    """Returns a list as it is, a lone value in a list, and nothing as no items."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def text_of(value: object, between: str = ", ") -> str:
    """Spells a value on one line: `{"fly": "30", "hover": True}` is `fly 30, hover`."""
    if isinstance(value, dict):
        value = [
            tidy(key.replace("_", " ")) + ("" if item is True else f" {text}")
            for key, item in value.items()
            if key != TWICE and (text := text_of(item))
        ]
    if isinstance(value, list):
        return between.join(filter(None, map(text_of, value)))
    if isinstance(value, str):
        return "" if value in ("~", "null") else tidy(value)
    return "yes" if value else ""


def label_of(key: str) -> str:
    words = tidy(key.replace("_", " "))
    return words.upper() if len(words) <= 2 else words.capitalize()


class DataReader:
    """Reads each key as a spreadsheet's column. A game subclasses it for other shapes.

    One reader sees every creature of an import, so that one may build on another.
    """

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    def name_of(self, data: Data) -> str:
        keys = [key for key in data if self.columns.key_of(key) == "name"]
        return text_of(data.get("name") or (data[keys[0]] if keys else ""))

    def is_creature(self, data: Data) -> bool:
        keys = {self.columns.key_of(key) for key in data}
        return len(keys & {"name", *self.columns.fields}) > 1

    def creatures(self, value: object) -> Iterator[Data]:
        """Finds the creatures at any depth, as under `results` or `monsters`."""
        if isinstance(value, dict) and self.is_creature(value):
            yield value
        elif isinstance(value, dict):
            for item in value.values():
                yield from self.creatures(item)
        elif isinstance(value, list):
            found = [list(self.creatures(item)) for item in value]
            are_creatures = any(found)
            for item, inside in zip(value, found, strict=True):
                # A name among creatures is one that lacks its numbers, and is reported.
                is_named = isinstance(item, dict) and "name" in item
                yield from inside or ([item] if are_creatures and is_named else [])

    def cells(self, entry: Entry, remarks: list[str]) -> Iterator[Cell]:
        """Yields all but the name. What it guesses or leaves out goes in `remarks`."""
        for key, value in entry.data.items():
            if self.columns.key_of(key) != "name":
                yield Cell(entry.line, label_of(key), text_of(value))

    def record(self, entry: Entry) -> Record:
        if TWICE in entry.data:
            raise Refusal(f"{quoted(tidy(entry.data[TWICE]))} is given twice")
        remarks: list[str] = []
        cells = [Cell(entry.line, "Name", entry.name), *self.cells(entry, remarks)]
        record = Record(entry.line, cells, self.columns)
        record.reading.remarks += remarks
        return record
