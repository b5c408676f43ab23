"""Splits printed text into stat blocks, and each block into a record's cells.

A game supplies a `Layout`, which lists its labels. A label is only a candidate until
its place shows that it opens a field: the `AC 12` of "its lamp has AC 12" does not.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_NAME
from tracker.core.printed.names import (
    EDGES,
    SIZE_AND_TYPE,
    find_name,
    is_title,
    read_title,
)
from tracker.core.printed.page import Page
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.rows import columns_of, read_row
from tracker.core.printed.text import (
    BRACKETED,
    FULL_STOP,
    LETTER,
    Row,
    at_line,
    pattern,
)
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed

OTHER = "other"  # the key of fields that are only notes. A block may have many
PROSE = "prose"  # the key of a heading below which there are no more fields

_LINKING_WORDS = "a|an|the|its|their|with|of|at|to|by|for|from|and|or|than|that"
_LEADS_ON = pattern(
    rf"\b(?:{_LINKING_WORDS}|has|have|had|is|are|least|below|temporary"
    r"|(?:re)?gain(?:s|ing)?|gets?|gives?|grants?|loses?|heals?|takes?|deals?)\s\Z"
)
_VALUE_ENDS = pattern(r" ?(?:[;,.(\n]|$|each\b)")
_BREAK = pattern(rf"{FULL_STOP}\s|[\n;]")
_SENTENCE_END = pattern(rf"{FULL_STOP}\s|\n\n(?-i:(?=[A-Z0-9]))")
# A row that starts with a capital ends a value, unless it is one more attack.
_ROW_ENDS = re.compile(
    r"\n\n|(?<![,;/])\n(?=[A-Z])(?![^\n.:]{1,40} [+-][0-9]++[a-z ]*+\()"
)
_HEALTH = {"hp", "hd"}
_MOST_FIELDS = 60
_LOOK_BACK = 1_000  # characters
_LONGEST_TITLE = 200
_ENOUGH_FIELDS = 3  # to be a creature wherever they stand


class Label(NamedTuple):
    """Patterns for a field's label, and for how its value begins if that is fixed.

    `Label("ac", "ac|armor class", "[0-9]+")` reads `AC: 12`. A field that is known by
    its value alone, as `5 HP` is, has an empty spelling.
    """

    key: str
    spelling: str
    value: str = ""


def everyday(words: str) -> str:
    """The spelling of words that are labels only after a field, or before a colon."""
    return rf"(?:(?<=[;,]\s)|(?<=[;,]))(?:{words})|(?:{words})(?=\s?:)"


class Block(NamedTuple):
    line: int
    title: str
    fields: list[Cell]  # each with its key
    prose: str  # all that is in no field, with its line breaks

    def record(self, cells: Iterable[Cell], columns: Columns) -> Record:
        """Makes a record with the block's name and count."""
        record = Record(self.line, cells, columns)
        read_title(self.title, record.reading)
        return record


@dataclass
class Layout:
    record_of: Callable[[Block, Columns], Record]
    labels: Sequence[Label]
    vital: Collection[str]  # a block has one of these keys
    free: Collection[str] = ()  # fields of free text, which may mention other labels
    closing: Collection[str] = ()  # fields that end a free one wherever they stand
    before_traits: Collection[str] = ()  # fields of blocks that have traits below
    fewest: int = 1  # fields of a block that is not the first

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        choices = (
            (
                rf"(?:{label.spelling})(?![a-z])\.?+(?:\s?[:=])?+\s*+"
                if label.spelling
                else ""
            )
            + f"(?P<label{index}>{label.value})"
            for index, label in enumerate(self.labels)
        )
        return pattern(rf"(?<![\w'#+-])(?=[\w#+-])(?:{'|'.join(choices)})")


class _Mark(NamedTuple):
    """A label where it was found."""

    key: str
    start: int
    value: int  # where the value starts
    end: int  # where the fixed part of the value ends
    set_off: str  # by punctuation, a line break or nothing
    is_whole: bool  # the value stops there, as "AC 18 when curled up" does not


def _marks(mask: str, layout: Layout) -> Iterator[_Mark]:
    matches = list(layout.pattern.finditer(mask))
    starts = {found.start() for found in matches}
    for found in matches:
        start, end = found.span()
        before = mask[max(0, start - 12) : start]
        heads_a_row = before.endswith("\n") and ":" in found[0][:30]
        if _LEADS_ON.search(before) and not (heads_a_row or before[-2:].isupper()):
            continue
        set_off = before.rstrip()[-1:] or ";"
        if set_off not in ";,.:":
            set_off = "\n" if before.endswith("\n") else ""
        group = str(found.lastgroup)
        key = layout.labels[int(group.removeprefix("label"))].key
        stops = not found[group] or end + 1 in starts or _VALUE_ENDS.match(mask, end)
        yield _Mark(key, start, found.start(group), end, set_off, bool(stops))


def _value_end(mask: str, mark: _Mark, limit: int) -> int:
    """Where the value stops and prose begins. The next field starts at `limit`."""
    stop = _SENTENCE_END.search(mask, mark.end, limit)
    if not stop and mask[mark.end : limit].rstrip().endswith((";", ",")):
        return limit
    limit = stop.start() if stop else limit
    for row_end in _ROW_ENDS.finditer(mask, mark.end, limit):
        end = row_end.start()
        if not _LEADS_ON.search(mask, max(0, end - 12), end + 1):
            return end
    return limit


def _is_next(mask: str, field: _Mark, mark: _Mark) -> bool:
    """Whether `mark` follows the value of `field`, with no prose between."""
    if field.key == PROSE or mark.start - field.end > _LOOK_BACK:
        return False
    return not LETTER.search(mask, _value_end(mask, field, mark.start), mark.start)


def _is_a_mention(mask: str, field: _Mark, mark: _Mark, layout: Layout) -> bool:
    """Whether `mark` is only some words of `field`, or of the prose after that."""
    if mark.key == PROSE or (mark.key in layout.closing and mark.value > mark.start):
        return False
    if field.key in layout.free:
        separators = (";", ".", "\n", field.set_off or ";")
        return not (mark.is_whole and mark.set_off in separators)
    if _is_next(mask, field, mark):
        return not (mark.set_off or mark.is_whole or field.end > field.value)
    is_far = mark.start - field.end > _LOOK_BACK
    if is_far or _SENTENCE_END.search(mask, field.end, mark.start):
        is_wrapped = mark.set_off == "\n" and not mask[mark.start].isupper()
        heads_a_row = mask[mark.start - 1] == "\n" and not is_wrapped
        is_a_numbered_row = heads_a_row and mark.end > mark.value
        return not (mark.is_whole and (mark.set_off == ";" or is_a_numbered_row))
    return not (mark.set_off and (mark.is_whole or mark.value > mark.start))


def _runs(mask: str, layout: Layout) -> list[list[_Mark]]:
    """The fields that follow one another, up to prose, a name or a repeated label."""
    runs: list[list[_Mark]] = []
    for mark in _marks(mask, layout):
        run = runs[-1] if runs else []
        if not (run and _is_next(mask, run[-1], mark)):
            runs.append([mark])
        elif not _is_a_mention(mask, run[-1], mark, layout):
            has_a_break = _BREAK.search(mask, run[-1].end, mark.start)
            if (mark.set_off == ":" and has_a_break) or not _is_new(mark, run):
                runs.append([])
            runs[-1].append(mark)
    return runs


def _is_new(mark: _Mark, fields: list[_Mark]) -> bool:
    if mark.key == OTHER:
        return len(fields) < _MOST_FIELDS
    return all(field.key != mark.key for field in fields)


def _is_a_creature(
    mask: str, run: list[_Mark], block: list[_Mark], layout: Layout
) -> bool:
    """Whether a run of fields opens a block, and is no more of the `block` before it.

    The fewer its fields, the more plainly it must be named: `Leader: hp 9` and
    `Tentacle. AC 20; 10 hit points` are traits.
    """
    first = run[0]
    keys = {mark.key for mark in run}
    if keys.isdisjoint(layout.vital):
        return False
    floor = max(block[-1].end if block else 0, first.start - _LONGEST_TITLE)
    before = mask[floor : first.start].rstrip(EDGES + "(\0)")
    *above, name = _BREAK.split(before)
    if first.set_off == "\n" and SIZE_AND_TYPE.match(name.strip()):
        return True
    if not block:
        return len(run) > 1 or (first.is_whole and first.set_off not in ("", ","))
    earlier = {mark.key for mark in block}
    repeated = keys & earlier - {OTHER}
    if len(repeated) >= _ENOUGH_FIELDS or not (above and LETTER.search(name)):
        return len(repeated) >= _ENOUGH_FIELDS
    has_own_row = before.removesuffix(name).endswith("\n")
    is_named = has_own_row and is_title(name)
    if len(keys) >= _ENOUGH_FIELDS:
        both_have_health = keys & _HEALTH and earlier & _HEALTH
        return bool(repeated or first.set_off == ":" or (is_named and both_have_health))
    if len(keys) < layout.fewest or not (first.is_whole and has_own_row):
        return False
    if first.set_off == "\n":
        return bool(repeated) and (is_named or len(keys - {OTHER}) > 1)
    is_a_trait = not earlier.isdisjoint(layout.before_traits)
    is_its_equal = len(keys) > 1 and not keys.isdisjoint(layout.before_traits)
    return is_named and first.set_off == ":" and (is_its_equal or not is_a_trait)


def _grouped(mask: str, layout: Layout) -> list[list[_Mark]]:
    """The fields of each block."""
    blocks: list[list[_Mark]] = []
    block: list[_Mark] = []
    for run in _runs(mask, layout):
        if _is_a_creature(mask, run, block, layout):
            block = run
            blocks.append(block)
            continue
        for mark in run if block and block[-1].key != PROSE else ():
            if mark.key in layout.closing and mark.value > mark.start:
                # In "SP nimble; Ref +7; SV Fort +1…" the labelled saves count.
                kept = (f for f in block[1:] if f.key != mark.key or f.value > f.start)
                block[1:] = kept
            is_a_mention = _is_a_mention(mask, block[-1], mark, layout)
            if _is_new(mark, block) and not is_a_mention:
                block.append(mark)
    return blocks


def _block(
    page: Page, marks: list[_Mark], name: range, end: int, layout: Layout
) -> Block:
    fields = []
    prose = [page.text[name.stop : marks[0].start].strip(EDGES)]
    limits = [*(mark.start for mark in marks[1:]), end]
    for mark, limit in zip(marks, limits, strict=True):
        if mark.key == PROSE:
            prose.append(page.text[mark.start : limit])
            continue
        stop = limit if mark.key in layout.free else _value_end(page.mask, mark, limit)
        label = " ".join(page.text[mark.start : mark.value].split()).strip(" :=.")
        value = page.text[mark.value : stop].strip(" \n;,")
        fields.append(Cell(page.line_at(mark.start), label, value, mark.key))
        prose.append(page.text[stop:limit].lstrip(".!? \n"))
    return Block(
        line=page.line_at(name.start),
        title=page.text[name.start : name.stop],
        fields=fields,
        prose="\n\n".join(filter(None, prose)).removesuffix("Name: "),
    )


def _out_of_brackets(page: Page, layout: Layout) -> Page:
    """Reads `Rat (AC 9, hp 2)` as `Rat: AC 9, hp 2.`"""
    text = list(page.text)
    for brackets in BRACKETED.finditer(page.mask):
        if layout.pattern.match(page.text, brackets.start() + 1):
            text[brackets.start()] = ": "
            text[brackets.end() - 1] = ". "
    texts = "".join(text).split("\n")
    return Page([row._replace(text=t) for row, t in zip(page.rows, texts, strict=True)])


def read_blocks(
    system: RuleSystem[Any], state: State, rows: Sequence[Row], layout: Layout
) -> tuple[list[Parsed], list[str]]:
    """The creatures in `rows`, and a remark if there is text above the first.

    A block that cannot be read has a `fault`, and spares the others of a bestiary.
    """
    page = Page(rows)
    groups = _grouped(page.mask, layout)
    if not groups:
        # Numbers in brackets are a web's or a rope's, unless there are no others.
        page = _out_of_brackets(page, layout)
        groups = _grouped(page.mask, layout)
    floors = [0, *(marks[-1].end for marks in groups)]
    names = [
        find_name(page, marks[0].start, floor)
        for marks, floor in zip(groups, floors, strict=False)
    ]
    ends = [*(name.start for name in names), len(page.text)]
    columns = columns_of(system)
    found = []
    for marks, name, end in zip(groups, names, ends[1:], strict=True):
        block = _block(page, marks, name, end, layout)
        try:
            with at_line(block.line):
                found.append(read_row(system, state, layout.record_of(block, columns)))
        except BadLine as fault:
            title = " ".join(block.title.split())[:MAX_NAME] or "Creature"
            found.append(Parsed(fault.line, {"name": title}, fault=fault.cause))
    above = " ".join(page.text[: ends[0]].split()).removesuffix("Name:").strip()
    remark = f"skipped the text at line {page.line_at(0)}, {quoted(above)}"
    return found, [remark] if above else []
