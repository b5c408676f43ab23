"""Tells what kind of file or paste a source is, and reads the creatures in it.

A source may be TOML, JSON, YAML, a workbook, a spreadsheet, typed sheets or a layout of
the game's own, such as stat blocks. A creature that cannot be read has a `fault`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Any

from tracker.core.errors import BadFile, BadLine, Refusal, quoted
from tracker.core.limits import MAX_BESTIARY_BYTES, MAX_IMPORT_BYTES
from tracker.core.printed.data import DataReader, Entry
from tracker.core.printed.record import Record
from tracker.core.printed.rows import columns_of, read_row
from tracker.core.printed.text import Row, tidy
from tracker.core.printed.typed_sheets import typed_records
from tracker.core.state import Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.files.reading import naming, read_bytes, read_file
from tracker.files.sheets import Sheets, read_sheets
from tracker.files.spreadsheets import read_tables
from tracker.files.structured import (
    Document,
    entries_in,
    fenced_documents,
    whole_document,
)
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
        self.state = self.state._replace(rules=self.state.rules | self.rules)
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
        if fences := fenced_documents(text):
            return chain(*(self._fence(name, each, len(fences)) for each in fences))
        text = unwrapped(text)
        document = whole_document(name, text)
        if _TOML.search(text) and not (document and name.endswith(".md")):
            return self._toml(name, read_sheets(self.system, text))
        if not document or self._is_for_the_game(document, text):
            return self._printed(text)
        entries = entries_in(document, self._reader)
        if not entries and document.kind == "front matter":
            gap = "\n" * document.text.count("\n")  # the data only describes a block
            return self._printed(gap + text[len(document.text) :])
        if title := tidy(document.title):
            self.remarks.append(f"skipped the text above the JSON, {quoted(title)}")
        return self._entries(name, entries)

    @property
    def _has_layouts(self) -> bool:
        return type(self.system).read_text is not RuleSystem.read_text

    def _is_for_the_game(self, document: Document, text: str) -> bool:
        """Whether a game with no `data_reader` reads this JSON or YAML as its text."""
        if self.system.data_reader():
            return False
        is_its_json = document.kind == "JSON" and self._has_layouts
        return is_its_json or self.system.is_own_layout(text)

    def _fence(self, name: str, fence: Document, among: int) -> Iterable[Parsed]:
        """One bad fence among several is a fault that spares the others."""
        try:
            return self._entries(name, entries_in(fence, self._reader))
        except BadLine as refusal:
            if among == 1:
                raise
            return [Parsed(refusal.line, {}, fault=refusal.cause)]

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
        tables, skipped = read_tables(text, self._columns)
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

    def _entries(self, source: str, entries: list[Entry]) -> Iterator[Parsed]:
        self.entries += len(entries)
        unnamed = PurePath(source).stem if len(entries) == 1 else ""
        name_of = self._reader.name_of
        return (
            self._row(each.line, name_of(each), partial(self._record, each, unnamed))
            for each in entries
        )

    def _record(self, entry: Entry, unnamed: str) -> Record:
        if entry.repeated:
            raise Refusal(f"{quoted(tidy(entry.repeated))} is given twice")
        record = self._reader.record(entry)
        reading = record.reading
        if unnamed and not (record.text("name") or reading.nameless):
            reading.set("name", unnamed)
            reading.nameless = True
            reading.remarks.append("it has no name, so it takes its file's")
        return record

    def _row(self, line: int, name: str, make_record: Callable[[], Record]) -> Parsed:
        """Reads one creature, so that a fault in it spares the others."""
        try:
            record = make_record()
            name = record.text("name")
            hit_points = {record.text("hp"), record.text("max_hp")} - {""}
            if hit_points == {"0"} and "hp" not in record.reading.fields:
                raise Refusal(ZERO_HIT_POINTS)
            return read_row(self.system, self.state, record)
        except Refusal as refusal:
            line = getattr(refusal, "line", line)
            return Parsed(line, {"name": name}, fault=refusal.cause)
        except RecursionError:
            return Parsed(line, {"name": name}, fault="it is nested too deeply")
