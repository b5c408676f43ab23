"""Reads the spreadsheet cells that hold a name and a rank, such as `axe (JoW)`."""

from tracker.core.errors import Refusal
from tracker.core.printed.record import Record
from tracker.core.printed.rows import LIST_SEPARATOR, take_weapon_cells
from tracker.core.printed.text import at_line, split_outside_brackets
from tracker.rules.five_by_five.ranks import read_rank, read_sure_rank

_UNRANKED = "Un"


def read_record(record: Record) -> None:
    _read_weapons(record)
    _read_armor(record)
    record.reading.set("traits", record.take("traits", _read_traits))


def _name_and_rank(text: str) -> tuple[str, str | None]:
    """Splits `axe (JoW)` or `axe: Journeyman`. The name or the rank may be missing."""
    name, _, last = text.replace("(", " (").rpartition(" ")
    try:
        return name.strip(" :,-"), read_sure_rank(last)
    except Refusal:
        return text, None


def _read_weapons(record: Record) -> None:
    for cells in take_weapon_cells(record):
        listed = cells.pop("name", None)
        column = cells.pop("rank", None)
        names = listed.text if listed else "weapon"
        for text in split_outside_brackets(names, LIST_SEPARATOR):
            name, rank = _name_and_rank(text)
            name = name or "weapon"
            if column and not rank:
                rank = column.read(read_rank)
                column = None
            with at_line(record.reading.line, "Weapon"):
                record.reading.arm(name, rank=rank)
            if not rank:
                record.reading.defaults.append(f"{name} at rank {_UNRANKED}")
        for cell in cells.values():
            record.reading.note(f"{cell.label}: {cell.text}", cell.label)


def _read_armor(record: Record) -> None:
    """Reads the armor's rank and name. `Leather` is a name, and not the rank Le."""
    reading = record.reading
    text = record.take("armor", str)
    if text is None or text.casefold() == "none":
        return
    name, rank = _name_and_rank(text)
    reading.set("armor", rank, default=f"armor at rank {_UNRANKED}")
    if name:
        reading.note(f"Armor: {name}", "the armor's name")


def _read_traits(text: str) -> list[dict[str, str]]:
    traits = []
    for item in split_outside_brackets(text, LIST_SEPARATOR):
        name, rank = _name_and_rank(item)
        if not name or not rank:
            raise Refusal(f"{item} needs a name and a rank, as in climb (Ad)")
        traits.append({"name": name, "rank": rank})
    return traits
