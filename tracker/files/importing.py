"""Turns files and pastes into one `import` command, which adds every combatant or none.

A source may be TOML, a spreadsheet, typed sheets or a layout of the game's own, such as
stat blocks.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import BadLine, Refusal, listing, quoted
from tracker.core.limits import MAX_COMBATANTS, MAX_IMPORT_BYTES
from tracker.core.state import Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.views import Parsed
from tracker.files.reading import naming, read_file
from tracker.files.sheet_fields import Fault
from tracker.files.sheets import Sheets, check_sheets, read_sheets, try_combatant
from tracker.files.spreadsheets import read_spreadsheet, read_typed_sheets
from tracker.files.toml_document import unwrapped

_MOST_CHARACTERS = 2 * MAX_IMPORT_BYTES
_MOST_THINGS = 20 * MAX_COMBATANTS
_LONGEST_COUNT = 8  # digits


_LIST_HEADER = r"""\[\[[ \t"']*+[a-z_.]++[ \t"']*+\]"""
_SECTION_HEADER = r"""\[[ \t"']*+(?:combatants?|gear|effect|rules|rolls)[ \t"']*+\]"""
_FIRST_KEY = r"""["']?(?:system|title|combatant)["']?[^\S\n]*+="""
_QUOTED_NAME = r"""["']?name["']?[^\S\n]*+=[^\S\n]*+["']"""  # a typed sheet's is bare
_TOML = re.compile(
    rf"^[ \t]*+(?:{_LIST_HEADER}|{_SECTION_HEADER}|{_FIRST_KEY}|{_QUOTED_NAME})",
    re.IGNORECASE | re.MULTILINE,
)


def _copies(parsed: Parsed) -> int:
    """Returns a combatant's `count`, or 1 if that is invalid and will be refused."""
    count = str(parsed.fields.get("count", 1))
    if count.isdecimal() and len(count) <= _LONGEST_COUNT:
        return int(count)
    return 1


def _is_shared_out(value: object) -> bool:
    """Whether `value` has one number for each copy, as in `hp = [4, 6, 5]`."""
    return isinstance(value, list) and all(isinstance(item, int) for item in value)


def _things_in(value: object) -> int:
    """Counts the weapons, armor pieces and the like in a field's value."""
    if not isinstance(value, list):
        return 0
    return sum(isinstance(item, dict) for item in value)


class _Allowance:
    """How much more this import may add.

    Each copy gets its own notes and gear, so a small file could make an enormous entry.
    """

    def __init__(self, state: State) -> None:
        self._combatants = MAX_COMBATANTS - len(state.combatants)
        self._characters = _MOST_CHARACTERS
        self._things = _MOST_THINGS

    def spend(self, combatants: list[Parsed]) -> None:
        """Counts `combatants` against the limits. Raises `BadLine` past any of them."""
        for parsed in combatants:
            copies = _copies(parsed)
            values = parsed.fields.values()
            repeated = [value for value in values if not _is_shared_out(value)]
            self._combatants -= copies
            self._characters -= copies * len(str(repeated))
            self._things -= copies * sum(map(_things_in, repeated))
            self._check(parsed.line)

    def _check(self, line: int) -> None:
        if self._combatants < 0:
            raise BadLine(line, f"a fight is limited to {MAX_COMBATANTS:,} combatants")
        if self._characters < 0 or self._things < 0:
            raise BadLine(
                line,
                f"one import is limited to 2 MB of sheets and {_MOST_THINGS:,} "
                "weapons, pieces and the like, counting every copy: split it",
            )


class Imported(NamedTuple):
    """What an import has read: the `command` that adds it, and a `report` to show."""

    combatants: list[Parsed]
    rules: dict[str, str]
    rolls: dict[Side, Rolling]
    encodings: tuple[str, ...] = ()  # a remark for each file that is not Unicode

    @property
    def report(self) -> list[str]:
        remarks = [
            clean(f"{parsed.fields['name']}: {remark}")
            for parsed in self.combatants
            for remark in parsed.remarks
        ]
        return [*self.encodings, *remarks]

    @property
    def command(self) -> Command:
        combatants = [parsed.fields for parsed in self.combatants]
        args = {"combatants": combatants, "rules": self.rules, "rolls": self.rolls}
        return Command("import", args)


def _skipped_parts(sheets: Sheets) -> tuple[str, ...]:
    remarks = []
    if sheets.document.title:
        remarks.append(f"skipped the heading {quoted(sheets.document.title)}")
    for what, items in (("gear", sheets.gear), ("effects", sheets.effects)):
        if names := listing(item.fields["name"] for item in items):
            reason = "which only the library reads"
            remarks.append(f"skipped the {what} in this file, {reason}: {names}")
    return tuple(remarks)


def _from_toml(
    system: RuleSystem[Any], state: State, sheets: Sheets, allowance: _Allowance
) -> list[Parsed]:
    document = sheets.document
    if not sheets.combatants:
        if sheets.gear:
            cause = "there is only gear here: put this file in the library folder"
            raise document.refusal(sheets.gear[0].place, cause)
        if sheets.effects:
            cause = "there are only effects here: put this file in the library folder"
            raise document.refusal(sheets.effects[0].place, cause)
        if not (sheets.rules or sheets.rolls) and "system" not in document.values:
            raise BadLine(1, "there is no [[combatant]] table here")
        return []
    first, *others = [
        Parsed(document.line(each.place), each.fields) for each in sheets.combatants
    ]
    allowance.spend([first, *others])
    check_sheets(system, state, sheets)
    return [first._replace(remarks=_skipped_parts(sheets)), *others]


def _from_layout(
    system: RuleSystem[Any], state: State, text: str, allowance: _Allowance
) -> list[Parsed]:
    """Reads text that is not TOML: a spreadsheet, typed sheets or the game's layout."""
    rows = None if system.is_own_layout(text) else read_spreadsheet(system, state, text)
    if not rows and type(system).read_text is RuleSystem.read_text:
        rows = read_typed_sheets(system, state, text)
    combatants = rows or system.read_text(text, state)
    allowance.spend(combatants)
    for parsed in combatants:
        try:
            try_combatant(system, state, parsed.fields)
        except Fault as fault:
            raise BadLine(parsed.line, fault) from None
    return combatants


def _content(system: RuleSystem[Any], text: str) -> Sheets | str:
    """Parses `text` if it is TOML. Other text is returned, to be read later."""
    if len(text) > MAX_IMPORT_BYTES:
        raise BadLine(1, "this is past the limit of 1 MB for an import: split it")
    if not text.strip():
        raise BadLine(1, "this is empty")
    text = unwrapped(text)
    return read_sheets(system, text) if _TOML.search(text) else text


def _merge_rules(rules: dict[str, str], sheets: Sheets) -> None:
    for key, value in sheets.rules.items():
        if rules.setdefault(key, value) != value:
            cause = f"an earlier file has {key} = {rules[key]}"
            raise sheets.document.refusal(("rules", key), cause)


def read_import(
    system: RuleSystem[Any], state: State, sources: Sequence[tuple[str, str]]
) -> Imported:
    """Reads `(name, text)` sources. A refusal reads `NAME: line N: cause`."""
    contents: list[tuple[str, Sheets | str]] = []
    rules: dict[str, str] = {}
    rolls: dict[Side, Rolling] = {}
    # House rules come first, because they change how the other sources are read.
    for name, text in sources:
        with naming(name):
            content = _content(system, text)
            if isinstance(content, Sheets):
                _merge_rules(rules, content)
                rolls |= content.rolls
        contents.append((name, content))

    allowance = _Allowance(state)
    state = state.but(rules=state.rules | rules)
    combatants: list[Parsed] = []
    for name, content in contents:
        with naming(name):
            if isinstance(content, Sheets):
                combatants += _from_toml(system, state, content, allowance)
            else:
                combatants += _from_layout(system, state, content, allowance)
    return Imported(combatants, rules, rolls)


def import_files(
    system: RuleSystem[Any],
    state: State,
    paths: Sequence[str],
    encoding: str | None = None,
) -> Imported:
    """Reads files like `read_import`. `encoding` is for those that are not Unicode."""
    sources = []
    remarks: list[str] = []
    for path in paths:
        text, remark = read_file(path, encoding)
        sources.append((path, text))
        remarks += remark
    try:
        imported = read_import(system, state, sources)
    except Refusal as refusal:
        if not remarks:
            raise
        # Name the encoding, because a wrong one may have caused the refusal.
        raise Refusal(f"{refusal} ({remarks[0]})") from None
    return imported._replace(encodings=tuple(remarks))
