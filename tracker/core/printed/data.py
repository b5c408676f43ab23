"""Creatures in parsed JSON or YAML, and the `Record` that each one becomes.

The data is made of dicts, lists, text, booleans and None. Numbers stay text, and keys
are in lower case with underscores: `HitPoints` and `hit-points` are both `hit_points`.
"""

from collections.abc import Iterator
from typing import Any

from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import tidy

Data = dict[str, Any]


class Entry(Data):
    """A JSON object or a YAML mapping, with the line of each of its keys."""

    __slots__ = ("lines", "repeated")

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.repeated = ""  # a key that was given two values

    @property
    def line(self) -> int:
        return self.lines.get("name") or min(self.lines.values(), default=1)


def items_of(value: object) -> list[Any]:
    """Returns a list as it is, a lone value in a list, and nothing as no items."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def text_of(value: object, between: str = ", ") -> str:
    """Spells a value on one line: `{"fly": "30", "hover": True}` is `fly 30, hover`."""
    if isinstance(value, str):
        return "" if value in ("~", "null") else tidy(value)
    if isinstance(value, dict):
        value = [
            key.replace("_", " ") + ("" if item is True else f" {text}")
            for key, item in value.items()
            if (text := text_of(item))
        ]
    if isinstance(value, list):
        return between.join(filter(None, map(text_of, value)))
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
        # Entries that belong to a creature in another file, by that creature's key.
        self.parts: dict[str, list[Data]] = {}

    def name_of(self, entry: Entry) -> str:
        keys = [key for key in entry if self.columns.key_of(key) == "name"]
        return text_of(entry.get("name") or (entry[keys[0]] if keys else ""))

    def is_creature(self, entry: Entry) -> bool:
        keys = {self.columns.key_of(key) for key in entry}
        return len(keys & {"name", *self.columns.fields}) > 1

    def creatures(self, value: object) -> Iterator[Entry]:
        """Finds the creatures at any depth, as under `results` or `monsters`."""
        if isinstance(value, Entry) and self.is_creature(value):
            yield value
        elif isinstance(value, dict):
            for item in value.values():
                yield from self.creatures(item)
        elif isinstance(value, list):
            found = [list(self.creatures(item)) for item in value]
            are_creatures = any(found)
            for item, inside in zip(value, found, strict=True):
                # A name among creatures is one that lacks its numbers, and is reported.
                is_named = isinstance(item, Entry) and "name" in item
                yield from inside or ([item] if are_creatures and is_named else [])

    def record(self, entry: Entry) -> Record:
        cells = [Cell(entry.line, "Name", self.name_of(entry))]
        for key, value in entry.items():
            if self.columns.key_of(key) != "name":
                cells.append(Cell(entry.lines[key], label_of(key), text_of(value)))
        return Record(entry.line, cells, self.columns)
