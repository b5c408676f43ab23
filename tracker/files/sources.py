"""Tells what kind of file or paste a source is, and reads the creatures in it.

A source may be TOML, JSON, YAML, a workbook, a spreadsheet, typed sheets or a layout of
the game's own, such as stat blocks. A creature that cannot be read has a `fault`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import PurePath
from typing import Any

from tracker.core.errors import BadFile, BadLine, Refusal, quoted
from tracker.core.limits import MAX_BESTIARY_BYTES, MAX_IMPORT_BYTES
from tracker.core.printed.data import DataReader, Entry
from tracker.core.printed.record import Record
from tracker.core.printed.rows import columns_of, read_row
from tracker.core.printed.text import Row
from tracker.core.printed.typed_sheets import typed_records
from tracker.core.state import Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.files.grids import find_grid
from tracker.files.reading import naming, read_bytes, read_file
from tracker.files.sheets import Sheets, read_sheets
from tracker.files.spreadsheets import read_tables
from tracker.files.structured import entries_in, fenced_documents, whole_document
from tracker.files.toml_document import unwrapped
from tracker.files.workbooks import is_workbook, sheets_of

ZERO_HIT_POINTS = "it has 0 hit points"
_MOST_SKIPS_TOLD = 5
_LONGEST_LINE = 100_000
_LIST_HEADER = r"""\[\[[ \t"']*+[a-z_.]++[ \t"']*+\]"""
_SECTION_HEADER = r"""\[[ \t"']*+(?:combatants?|gear|effect|rules|rolls)[ \t"']*+\]"""
_FIRST_KEY = r"""["']?(?:system|title|combatant)["']?[^\S\n]*+="""
_QUOTED_NAME = r"""["']?name["']?[^\S\n]*+=[^\S\n]*+["']"""  # a typed sheet's is bare
_TOML = re.compile(
    rf"^[ \t]*+(?:{_LIST_HEADER}|{_SECTION_HEADER}|{_FIRST_KEY}|{_QUOTED_NAME})",
    re.IGNORECASE | re.MULTILINE,
)


def _check_lines(text: str) -> None:
    """Refuses long text that is plainly no bestiary, and would take minutes to read."""
    if text.count("\n") > len(text) // 10:
        raise BadLine(1, "this is past the limit on lines for its size: split it")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise BadLine(number, f"a line is limited to {_LONGEST_LINE:,} characters")


class Sources:
    """The files or pastes of one import. Add them all, and then read `creatures`."""

    def __init__(self, system: RuleSystem[Any], state: State) -> None:
        self.system = system
        self.state = state
        self.rules: dict[str, str] = {}
        self.rolls: dict[Side, Rolling] = {}
        self.toml: dict[str, Sheets] = {}
        self.remarks: list[str] = []  # about a whole source
        self.encodings: list[str] = []  # a remark for each file that is not Unicode
        self.characters = 0
        self.entries = 0  # creatures in JSON and YAML
        self._columns = columns_of(system)
        self._reader = (system.data_reader() or DataReader)(self._columns)
        # Each source's creatures are read last, since a later source may hold house
        # rules, or a creature that an earlier one builds on.
        self._unread: list[tuple[str, Iterator[Parsed]]] = []

    @contextmanager
    def naming_encoding(self) -> Iterator[None]:
        """Adds a file's encoding to a refusal, which a wrong one may have caused."""
        try:
            yield
        except Refusal as refusal:
            if not self.encodings:
                raise
            raise Refusal(f"{refusal} ({self.encodings[0]})") from None

    def add_files(self, paths: Sequence[str], encoding: str | None = None) -> None:
        for path in paths:
            data = read_bytes(path, MAX_BESTIARY_BYTES)
            with naming(path):
                if is_workbook(path, data):
                    self._add_workbook(path, sheets_of(data))
                    continue
            text, remarks = read_file(path, encoding, data)
            if text.startswith("%PDF") or (remarks and "\0" in text):
                raise BadFile(path, "is not text or a workbook: copy its text instead")
            self.encodings += remarks
            self.add_text(path, text)

    def add_text(self, name: str, text: str) -> None:
        self.characters += len(text)
        with naming(name):
            self._unread.append((name, self._content(name, text)))

    def creatures(self) -> Iterator[tuple[str, Parsed]]:
        """Yields each creature once, after the name of its source."""
        self.state = self.state.but(rules=self.state.rules | self.rules)
        size = 0  # creatures that build on others can come to far more than the files
        for name, unread in self._unread:
            with naming(name):
                for parsed in unread:
                    size += len(str(parsed.fields))
                    if size > 3 * MAX_BESTIARY_BYTES:
                        raise BadLine(parsed.line, "sheets are limited to 60 MB in all")
                    yield name, parsed

    def _add_workbook(self, path: str, sheets: dict[str, str]) -> None:
        before = len(self._unread)
        for sheet, text in sheets.items():
            name = f"{path}, sheet {quoted(sheet)}"
            self.characters += len(text)
            with naming(name):
                if rows := self._spreadsheet(text):
                    self._unread.append((name, rows))
                elif text.strip():
                    self.remarks.append(f"skipped {name}, which has no table")
        if len(self._unread) == before:
            raise Refusal("no sheet has a table with a header, such as Name, HP and AC")

    def _content(self, name: str, text: str) -> Iterator[Parsed]:
        if not text.strip():
            raise BadLine(1, "this is empty")
        system = self.system
        documents = fenced_documents(text.replace("\r\n", "\n").lstrip("\ufeff"))
        text = unwrapped(text)
        document = None if documents else whole_document(name, text)
        if (
            not documents
            and not (document and name.endswith(".md"))
            and _TOML.search(text)
        ):
            return self._toml(name, read_sheets(system, text))
        if document and not system.data_reader():
            is_own = document.is_json and self._has_layouts
            document = None if is_own or system.is_own_layout(text) else document
        if not (documents or document):
            return self._printed(text)
        entries: list[Entry | Parsed] = []
        for each in [document] if document else documents:
            try:
                entries += entries_in(each, self._reader, PurePath(name).stem)
            except BadLine as refusal:
                if len(documents) < 2:
                    raise
                entries.append(Parsed(refusal.line, {}, fault=refusal.cause))
        if document and not entries:  # the front matter only describes a printed block
            gap = "\n" * document.text.count("\n")
            return self._printed(gap + text[len(document.text) :])
        self.entries += len(entries)
        return map(self._entry, entries)

    @property
    def _has_layouts(self) -> bool:
        return type(self.system).read_text is not RuleSystem.read_text

    def _toml(self, name: str, sheets: Sheets) -> Iterator[Parsed]:
        document = sheets.document
        for key, value in sheets.rules.items():
            if self.rules.setdefault(key, value) != value:
                cause = f"an earlier file has {key} = {self.rules[key]}"
                raise document.refusal(("rules", key), cause)
        self.rolls |= sheets.rolls
        self.toml[name] = sheets
        return (
            Parsed(document.line(at), fields) for at, _, fields in sheets.combatants
        )

    def _printed(self, text: str) -> Iterator[Parsed]:
        if len(text) > MAX_IMPORT_BYTES:
            _check_lines(text)
        if not self.system.is_own_layout(text) and (rows := self._spreadsheet(text)):
            yield from rows
            return
        if not self._has_layouts:
            records, skipped = typed_records(text, self._columns)
            if records:
                self._tell_of(skipped)
                yield from (read_row(self.system, self.state, each) for each in records)
                return
        yield from self.system.read_text(text, self.state)

    def _spreadsheet(self, text: str) -> Iterator[Parsed] | None:
        grid = find_grid(text, self._columns) or []
        tables, skipped = read_tables(grid, self._columns)
        if not tables:
            return None
        self._tell_of(skipped)
        if any(table.lacks_sides for table in tables):
            self.remarks.append("with no Side column, all but characters join the foes")
        return (
            self._row(member.row.line, "", partial(table.record, member))
            for table in tables
            for member in table.members
        )

    def _tell_of(self, skipped: list[Row]) -> None:
        told, more = skipped[:_MOST_SKIPS_TOLD], skipped[_MOST_SKIPS_TOLD:]
        self.remarks += [f"skipped line {at}, {quoted(text)}" for at, text, _ in told]
        if more:
            self.remarks.append(
                f"skipped {len(more)} more lines, from line {more[0].number}"
            )

    def _entry(self, entry: Entry | Parsed) -> Parsed:
        if isinstance(entry, Parsed):
            return entry
        parsed = self._row(entry.line, entry.name, partial(self._reader.record, entry))
        if self._reader.name_of(entry.data):
            return parsed
        remarks = ("it has no name, so it takes its file's", *parsed.remarks)
        return parsed._replace(nameless=True, remarks=remarks)

    def _row(self, line: int, name: str, make_record: Callable[[], Record]) -> Parsed:
        try:
            record = make_record()
            name = record.text("name")
            if {record.text("hp"), record.text("max_hp")} - {""} == {"0"}:
                raise Refusal(ZERO_HIT_POINTS)
            return read_row(self.system, self.state, record)
        except Refusal as refusal:
            line = getattr(refusal, "line", line)
            return Parsed(line, {"name": name}, fault=refusal.cause)
        except RecursionError:
            return Parsed(line, {"name": name}, fault="it is nested too deeply")
