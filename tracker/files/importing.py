"""Files and pastes as one command that adds all of their combatants, or a refusal that adds none."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import (
    MAX_COMBATANTS,
    MAX_IMPORT_BYTES,
    Refusal,
    listing,
    quoted,
)
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.views import Parsed
from tracker.files.pasted import unwrapped
from tracker.files.sheet_fields import Fault, try_combatant
from tracker.files.sheets import Sheets, check_sheets, read_sheets

_TOML = re.compile(
    r"""^[ \t]*+(?:\[\[[ \t"']*+[a-z_.]++[ \t"']*+\]|\[[ \t"']*+(?:combatants?|gear|rules)[ \t"']*+\]"""
    r"""|["']?(?:system|title|name|combatant)["']?[ \t]*+=)""",
    re.IGNORECASE | re.MULTILINE,
)
# Every copy gets its own notes and gear, so a small file with a large count can make an enormous entry.
_MOST_CHARACTERS = 2 * MAX_IMPORT_BYTES
_MOST_THINGS = 20 * MAX_COMBATANTS


class Imported(NamedTuple):
    combatants: list[Parsed]
    rules: dict[str, str]

    @property
    def report(self) -> list[str]:
        return [
            clean(f"{parsed.fields['name']}: {remark}")
            for parsed in self.combatants
            for remark in parsed.remarks
        ]

    @property
    def command(self) -> Command:
        return Command(
            "import",
            {
                "combatants": [parsed.fields for parsed in self.combatants],
                "rules": self.rules,
            },
        )


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(clean(f"{source}: {refusal}")) from None


class _Room:
    """What is left of the limits."""

    def __init__(self, state: State) -> None:
        self._combatants = MAX_COMBATANTS - len(state.combatants)
        self._characters, self._things = _MOST_CHARACTERS, _MOST_THINGS

    def take(self, combatants: list[Parsed]) -> None:
        for parsed in combatants:
            count = str(parsed.fields.get("count", 1))
            copies = int(count) if count.isdecimal() and len(count) < 9 else 1
            shared = [
                value for value in parsed.fields.values() if not _is_numbers(value)
            ]
            self._combatants -= copies
            self._characters -= copies * len(str(shared))
            self._things -= copies * sum(
                isinstance(item, dict)
                for value in shared
                if isinstance(value, list)
                for item in value
            )
            if self._combatants < 0:
                raise Refusal(
                    f"line {parsed.line}: a fight is limited to {MAX_COMBATANTS:,} combatants"
                )
            if self._characters < 0 or self._things < 0:
                raise Refusal(
                    f"line {parsed.line}: one import is limited to 2 MB of sheets and {_MOST_THINGS:,} weapons, "
                    "pieces and the like, counting every copy: split it"
                )


def _is_numbers(value: Any) -> bool:
    """As a list with one value for each copy is, which the copies share out."""
    return isinstance(value, list) and all(isinstance(item, int) for item in value)


def _from_sheets(
    system: RuleSystem[Any], state: State, sheets: Sheets, room: _Room
) -> list[Parsed]:
    if not sheets.combatants and sheets.gear:
        raise Refusal(
            f"line {sheets.gear[0].line}: there is only gear here: put this file in the library folder"
        )
    if (
        not sheets.combatants
        and not sheets.rules
        and "system" not in sheets.source.tables
    ):
        raise Refusal("line 1: there is no [[combatant]] table here")
    room.take(sheets.combatants)
    check_sheets(system, state, sheets)
    remarks = (
        [f"skipped the heading {quoted(sheets.source.heading)}"]
        if sheets.source.heading
        else []
    )
    if sheets.gear:
        names = listing(gear.fields["name"] for gear in sheets.gear)
        remarks.append(
            f"skipped the gear in this file, which only the library reads: {names}"
        )
    return [
        first._replace(remarks=tuple(remarks)) for first in sheets.combatants[:1]
    ] + sheets.combatants[1:]


def _from_layout(
    system: RuleSystem[Any], state: State, text: str, room: _Room
) -> list[Parsed]:
    combatants = system.read_text(text, state)
    room.take(combatants)
    for parsed in combatants:
        try:
            try_combatant(system, state, parsed.fields)
        except Fault as fault:
            raise Refusal(f"line {parsed.line}: {fault}") from None
    return combatants


def _checked(text: str) -> str:
    if len(text) > MAX_IMPORT_BYTES:
        raise Refusal("line 1: this is past the limit of 1 MB for an import: split it")
    if not text.strip():
        raise Refusal("line 1: this is empty")
    return unwrapped(text)


def read_import(
    system: RuleSystem[Any], state: State, sources: Sequence[tuple[str, str]]
) -> Imported:
    """Each source is a name for refusals and its text. They read `NAME: line N: cause`."""
    contents: list[tuple[str, Sheets | str]] = []
    rules: dict[str, str] = {}
    # House rules come first, because they change how the other sources are read.
    for name, raw in sources:
        with _naming(name):
            text = _checked(raw)
            content = read_sheets(system, text) if _TOML.search(text) else text
            contents.append((name, content))
            if isinstance(content, Sheets):
                for key, value in content.rules.items():
                    if rules.setdefault(key, value) != value:
                        raise content.source.refusal(
                            ("rules", key), f"an earlier file has {key} = {rules[key]}"
                        )
    room, state = _Room(state), state.but(rules=state.rules | rules)
    combatants: list[Parsed] = []
    for name, content in contents:
        with _naming(name):
            if isinstance(content, Sheets):
                combatants += _from_sheets(system, state, content, room)
            else:
                combatants += _from_layout(system, state, content, room)
    return Imported(combatants, rules)
