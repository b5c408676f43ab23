"""What the library holds, and the text of one item."""

from typing import Any, NamedTuple

from tracker.core.errors import unknown
from tracker.core.roster import spelled
from tracker.core.system import RuleSystem
from tracker.core.values import read_name
from tracker.files.sheet_fields import Fields, gear_kinds
from tracker.files.sheet_writing import file_text
from tracker.files.sheets import CREATURE, Sheets, Table

GEAR = "gear"
_FIELDS_IN_A_SUMMARY = 3


class ItemKey(NamedTuple):
    """The library holds one item for each."""

    section: str  # creature or gear
    name: str  # in lower case


class Item(NamedTuple):
    """A creature with a combatant's fields, or a verb's arguments less the targets."""

    name: str
    kind: str  # `creature`, or the verb
    fields: Fields
    own: bool
    summary: str

    @property
    def key(self) -> ItemKey:
        section = CREATURE if self.kind == CREATURE else GEAR
        return ItemKey(section, self.name.casefold())


def _in_words(fields: Fields, keys: list[str]) -> list[str]:
    words = []
    for key in keys:
        value = fields.get(key)
        if value is True:
            words.append(key)
        elif value is not None and value is not False:
            words.append(f"{key} {spelled(value)}")
    return words


def _summary(system: RuleSystem[Any], table: Table) -> str:
    fields = table.fields
    if table.kind == CREATURE:
        numbers = _in_words(fields, [param.name for param in system.fields])
        weapons = [str(weapon["name"]) for weapon in fields.get("weapons", ())]
        return ", ".join(numbers[:_FIELDS_IN_A_SUMMARY] + weapons[:1])
    numbers = _in_words(fields, [key for key in fields if key != "name"])
    return f"{table.kind}: {', '.join(numbers)}" if numbers else table.kind


def items_in(system: RuleSystem[Any], sheets: Sheets, *, own: bool) -> list[Item]:
    return [
        Item(
            name=read_name(str(table.fields["name"])),
            kind=table.kind,
            fields=table.fields,
            own=own,
            summary=_summary(system, table),
        )
        for table in (*sheets.combatants, *sheets.gear)
    ]


def item_text(system: RuleSystem[Any], name: str, kind: str, fields: Fields) -> str:
    unnamed = {key: value for key, value in fields.items() if key != "name"}
    if kind == CREATURE:
        return file_text(system, "combatant", [{"name": name} | unnamed])
    kinds = gear_kinds(system)
    if kind not in kinds:
        raise unknown("kind of gear", kind, kinds)
    # A sheet may know more about a thing than the command that gives it can say.
    arguments = {key: value for key, value in unnamed.items() if key in kinds[kind]}
    return file_text(system, "gear", [{"kind": kind, "name": name} | arguments])
