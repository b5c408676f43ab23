"""A combatant while it is being read, with what the report must say about it."""

from dataclasses import dataclass, field
from typing import Any

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_COMMAND, MAX_ITEMS, MAX_NAME
from tracker.core.printed.text import PUNCTUATION
from tracker.core.values import read_name
from tracker.core.views import Parsed

_ROOM_FOR_A_NUMBER = 4


@dataclass
class Reading:
    """`fields` are the keys of a `[[combatant]]` table.

    A guess goes in `remarks`, in words that a GM can act on. What was not printed
    goes in `defaults`, as `Init +0`.
    """

    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    defaults: list[str] = field(default_factory=list)
    nameless: bool = False  # the screen then asks for a name
    _notes: list[str] = field(default_factory=list)
    _noted: list[str] = field(default_factory=list)

    def note(self, text: str, called: str = "", *, reported: bool = True) -> None:
        """Keeps what has no place on the sheet. The report quotes it, or `called`."""
        text = " ".join(text.split()).strip(PUNCTUATION)
        for start in range(0, len(text), MAX_COMMAND):
            self._notes.append(text[start : start + MAX_COMMAND])
        if text and reported:
            self._noted.append(called or quoted(text))

    def set(self, key: str, value: object, *, default: str = "") -> None:
        """With no value, the report names the `default` that applies."""
        if value is not None:
            self.fields[key] = value
        elif default:
            self.defaults.append(default)

    def arm(self, name: str, **numbers: object) -> dict[str, Any]:
        """Adds a weapon, and gives its table. Numbers that are None are left out."""
        weapons = self.fields.setdefault("weapons", [])
        if len(weapons) == MAX_ITEMS:
            raise BadLine(self.line, f"a combatant is limited to {MAX_ITEMS} weapons")
        # A spear may be printed as thrust and as thrown, and `with=` must tell which.
        taken = {weapon["name"].casefold() for weapon in weapons}
        free = name
        number = 1
        while free.casefold() in taken:
            number += 1
            free = f"{name[: MAX_NAME - _ROOM_FOR_A_NUMBER]} {number}"
        given = {key: value for key, value in numbers.items() if value is not None}
        weapon = {"name": read_name(free), **given}
        weapons.append(weapon)
        return weapon

    def finished(self) -> Parsed:
        fields = dict(self.fields)
        if len(self._notes) > MAX_ITEMS:
            cause = f"the text after {fields['name']} is more than {MAX_ITEMS} notes"
            raise BadLine(self.line, cause)
        if self._notes:
            fields["notes"] = self._notes
        remarks = list(dict.fromkeys(self.remarks))
        if self.defaults:
            remarks.append(f"not given, so by default: {', '.join(self.defaults)}")
        if self._noted:
            noted = ", ".join(dict.fromkeys(self._noted))
            remarks.append(f"kept only as notes: {noted}")
        return Parsed(self.line, fields, tuple(remarks), self.nameless)


def with_remarks(combatants: list[Parsed], remarks: list[str]) -> list[Parsed]:
    """Remarks about the whole text go before those of its first combatant."""
    first, *others = combatants
    return [first._replace(remarks=(*remarks, *first.remarks)), *others]
