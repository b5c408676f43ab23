"""A combatant while it is being read, with what the report must say about it."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

from tracker.core.errors import MAX_COMMAND, MAX_ITEMS, MAX_NAME, Refusal, quoted
from tracker.core.values import read_name
from tracker.core.views import Parsed

PUNCTUATION = " \n;,.:/|"


@dataclass
class Draft:
    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    defaults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    noted: list[str] = field(default_factory=list)

    def note(self, text: str, called: str = "") -> None:
        """Keeps what has no place on the sheet. The report names it by `called`, or else quotes it."""
        if text := " ".join(text.split()).strip(PUNCTUATION):
            self.notes += [
                text[start : start + MAX_COMMAND]
                for start in range(0, len(text), MAX_COMMAND)
            ]
            self.noted.append(called or quoted(text))

    def arm(self, name: str, bonus: int, damage: str | None) -> None:
        weapons = self.fields.setdefault("weapons", [])
        # A spear that is thrust and thrown is printed twice, and `with=` must tell the two apart.
        taken = {weapon["name"].casefold() for weapon in weapons}
        names = (
            f"{name[: MAX_NAME - 4]} {number}" if number > 1 else name
            for number in count(1)
        )
        free = read_name(
            next(candidate for candidate in names if candidate.casefold() not in taken)
        )
        weapons.append(
            {"name": free, "bonus": bonus} | ({"damage": damage} if damage else {})
        )

    def finished(self, *, nameless: bool = False) -> Parsed:
        if len(self.notes) > MAX_ITEMS:
            raise Refusal(
                f"line {self.line}: the text after {self.fields['name']} is more than {MAX_ITEMS} notes"
            )
        remarks = list(self.remarks)
        if self.defaults:
            remarks.append(f"not given, so by default: {', '.join(self.defaults)}")
        if self.noted:
            remarks.append(
                f"kept only as notes: {', '.join(dict.fromkeys(self.noted))}"
            )
        return Parsed(
            self.line,
            self.fields | ({"notes": self.notes} if self.notes else {}),
            tuple(remarks),
            nameless,
        )
