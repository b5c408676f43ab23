"""Splits printed text into stat blocks, and each block into a record's cells.

A game supplies a `Layout`, which lists its labels. A label is only a candidate until
its place shows that it opens a field: the `AC 12` of "its lamp has AC 12" does not.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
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
_BREAK = pattern(rf"{FULL_STOP}\s++|\n++|;\s*+")
# A row that starts with a capital ends a value, unless it is one more attack.
_ROW_ENDS = re.compile(
    r"\n\n|(?<![,;/])\n(?=[A-Z])(?![^\n.:]{1,40} [+-][0-9]++[a-z ]*+\()"
)
_SENTENCE_END = pattern(rf"{FULL_STOP}\s")
_SENTENCE_GOES_ON = pattern(rf"{FULL_STOP}\s++\w")
_HEALTH = {"hp", "hd"}
_MOST_FIELDS = 60
_LOOK_BACK = 1_000  # characters
_LOOK_AHEAD = 24  # labels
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
    after_prose: bool  # a sentence ends between it and the label before
    heading: str  # the words before it that could be a name, with the break before them


def _heading(mask: str, start: int, end: int, *, needs_a_break: bool) -> str:
    gap = mask[start:end].rstrip(EDGES + "(\0)")
    if not LETTER.search(gap):
        return ""
    if breaks := list(_BREAK.finditer(gap)):
        return gap[breaks[-1].start() :]
    return "" if needs_a_break else f"\n\n{gap}"


def _marks(mask: str, layout: Layout) -> list[_Mark]:
    matches = list(layout.pattern.finditer(mask))
    starts = {found.start() for found in matches}
    marks: list[_Mark] = []
    for found in matches:
        start, end = found.span()
        before = mask[max(0, start - 12) : start]
        group = str(found.lastgroup)
        key = layout.labels[int(group.removeprefix("label"))].key
        heads_a_row = before.endswith("\n") and ":" in found[0][:30]
        if _LEADS_ON.search(before) and not (heads_a_row or before[-2:].isupper()):
            continue
        set_off = before.rstrip()[-1:] or ";"
        if set_off not in ";,.:":
            set_off = "\n" if before.endswith("\n") else ""
        stops = not found[group] or end + 1 in starts or _VALUE_ENDS.match(mask, end)
        is_in_a_value = bool(marks) and marks[-1].key not in layout.closing
        floor = max(marks[-1].end if marks else 0, start - _LOOK_BACK)
        heading = _heading(mask, floor, start, needs_a_break=is_in_a_value)
        after_prose = set_off == "." or bool(
            _SENTENCE_GOES_ON.search(mask, floor, start)
        )
        places = (start, found.start(group), end)
        marks.append(_Mark(key, *places, set_off, bool(stops), after_prose, heading))
    return marks


def _run(marks: Sequence[_Mark], layout: Layout) -> set[str]:
    """The keys of the fields that follow the first, up to a repeat or a new name."""
    keys = {marks[0].key}
    current = marks[0].key
    for mark in marks[1:]:
        is_wrapped = mark.set_off != ":" and not re.match(r"\n*+[A-Z]", mark.heading)
        is_in_a_value = is_wrapped or mark.set_off in (";", ",")
        if mark.heading and (mark.after_prose or not is_in_a_value):
            break
        if current in layout.free and not (mark.is_whole and mark.set_off):
            continue
        if mark.key in keys - {OTHER} or mark.key == PROSE:
            break
        current = mark.key
        keys.add(current)
    return keys


def _opens(marks: Sequence[_Mark], earlier: list[str], layout: Layout) -> bool:
    """Whether the first mark opens a block. The block so far has the keys `earlier`."""
    mark = marks[0]
    if mark.key == PROSE or (earlier and not mark.heading and mark.key != earlier[0]):
        return False
    run = _run(marks, layout)
    if run.isdisjoint(layout.vital):
        return False
    if SIZE_AND_TYPE.match(mark.heading.lstrip(EDGES)) and mark.set_off == "\n":
        return True
    if not earlier:
        return len(run) > 1 or (mark.is_whole and mark.set_off not in ("", ","))
    return _follows_a_block(mark, run, earlier, layout)


def _follows_a_block(
    mark: _Mark, run: set[str], earlier: list[str], layout: Layout
) -> bool:
    """Whether a run of fields is a new creature, and not more of the one before.

    The fewer its fields, the more plainly it must be named: `Leader: hp 9` and
    `Tentacle. AC 20; 10 hit points` are traits.
    """
    repeated = run.intersection(earlier) - {OTHER}
    if not mark.heading:
        return len(repeated) >= _ENOUGH_FIELDS and earlier[-1] not in layout.free
    is_over = mark.heading.startswith((".", "\n\n")) or earlier[-1] in layout.closing
    if mark.set_off in (";", ",") and not is_over and mark.key not in earlier:
        return False
    name = mark.heading.lstrip(EDGES + "!?")
    has_own_row = "\n" in mark.heading.removesuffix(name)
    is_named = has_own_row and is_title(name)
    if earlier[-1] in layout.free and not is_named and mark.heading[0] not in ".!?":
        return len(repeated) >= _ENOUGH_FIELDS and has_own_row
    if len(run) >= _ENOUGH_FIELDS:
        both_have_health = run & _HEALTH and _HEALTH.intersection(earlier)
        return bool(repeated or mark.set_off == ":" or (is_named and both_have_health))
    if len(run) < layout.fewest or not mark.is_whole or not has_own_row:
        return False
    if mark.set_off == "\n":
        return bool(repeated) and (is_named or len(run - {OTHER}) > 1)
    is_a_trait = not set(earlier).isdisjoint(layout.before_traits)
    is_its_equal = len(run) > 1 and not run.isdisjoint(layout.before_traits)
    return is_named and mark.set_off == ":" and (is_its_equal or not is_a_trait)


def _is_field(mask: str, mark: _Mark, current: _Mark, layout: Layout) -> bool:
    """Whether `mark` opens a field, and is no mention in the field `current`."""
    if current.key == PROSE:
        return False
    if mark.key == PROSE or (mark.key in layout.closing and mark.value > mark.start):
        return True
    if current.key in layout.free:
        separators = (";", ".", "\n", current.set_off or ";")
        return mark.is_whole and mark.set_off in separators
    is_far = mark.start - current.end > _LOOK_BACK
    if is_far or _SENTENCE_GOES_ON.search(mask, current.end, mark.start):
        is_a_numbered_row = mark.set_off == "\n" and mark.end > mark.value
        return mark.is_whole and (mark.set_off == ";" or is_a_numbered_row)
    if LETTER.search(mask, _value_end(mask, current, mark.start), mark.start):
        return bool(mark.set_off) and (mark.is_whole or mark.value > mark.start)
    return bool(mark.set_off or mark.is_whole or current.end > current.value)


def _keys_before(key: str, marks: Sequence[_Mark]) -> set[str]:
    return {mark.key for mark in takewhile(lambda mark: mark.key != key, marks)}


def _grouped(mask: str, layout: Layout) -> list[list[_Mark]]:
    """The fields of each block."""
    marks = _marks(mask, layout)
    blocks: list[list[_Mark]] = []
    keys: list[str] = []
    for index, mark in enumerate(marks):
        ahead = marks[index : index + _LOOK_AHEAD]
        if _opens(ahead, keys, layout):
            blocks.append([mark])
            keys = [mark.key]
            continue
        is_new = mark.key not in keys or (
            mark.key == OTHER and len(keys) < _MOST_FIELDS
        )
        if not (blocks and is_new and _is_field(mask, mark, blocks[-1][-1], layout)):
            continue
        # In "SP nimble; Ref +7; SV Fort +1…" the labelled saves are the real ones.
        is_unlabelled = mark.value == mark.start and keys[-1] in layout.free
        if not (is_unlabelled and mark.key in _keys_before(keys[0], ahead[1:])):
            blocks[-1].append(mark)
            keys.append(mark.key)
    return blocks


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
        prose="\n\n".join(filter(None, prose)),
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
        range(*find_name(page, marks[0].start, floor))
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
