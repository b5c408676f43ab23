"""Finds character sheets that are typed as labels and values, as in a forum post."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from tracker.core.errors import Refusal
from tracker.core.printed.page import page_rows
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import Row, masked, pattern

HEALTH = {"hp", "max_hp", "current_hp"}
NO_SHEET = "no sheet"  # the kind of text that is in another layout
NAMING = {"name", "player"}

_ANY_LABEL = pattern(r"(?P<label>\w[\w /&'.-]{0,30}+(?:\(\0*+\))?) ?[:=] ?")
_WORD = re.compile(r"[^\W\d_][\w/]*+\.?")
_ONLY_WORDS = re.compile(r"(?:[^\W\d]|[ /.])++")
_COLON = re.compile(r"(?: [0-9])?(?P<colon> ?[:=] ?)")
# What may follow a label that has no colon, as in `Str 12`, `Init +1` or `Act d20`.
_BEFORE_A_NUMBER = pattern(r" (?:- )?(?=[+-]?[0-9]|d[0-9])")
_FIRST_VALUE = re.compile(r" ?([^,;]++)(?:, (?=[^\W\d])|;|$)")
_TO_THE_END_OF_THE_ROW = ("notes", "special", "spells")
_LISTS = ("armor", "saves")  # fields whose value is several words
_LIST_TITLE = pattern(r".*(?:skills|spells(?: known)?|weapons|attacks|equipment|gear)")
_PLAINLY_A_WEAPON = pattern(
    r"[^:()]{1,60} [+-][0-9d+]++[a-z ]*+\((?:dmg )?[0-9]?d[0-9].*\)"
)
_SPELL_LEVEL = pattern(r"(?:level|lvl) [1-9]|[1-9](?:st|nd|rd|th)(?:[- ]level)?")
_TITLE = pattern(
    r"(?:#?[0-9]{1,2}[.)]? )?(?P<name>[^:;=]{1,80}?)"
    r"(?: \(x?(?P<count>[0-9]{1,4})\)|(?:, | - | \()(?P<calling>[^:;=]*?)\)?)?(?<!\.)"
)
_LONGEST_TITLE = 8  # words
_LONGEST_LABEL = 3  # words
_LONGEST_ROW = 600  # longer ones are prose


class _Label(NamedTuple):
    key: str
    start: int
    end: int
    value: int  # where its value starts


def _is_a_value(key: str, text: str, columns: Columns) -> bool:
    with suppress(Refusal):
        return key in columns.fields and columns.fields[key].read(text) is not None
    return False


def _known_label(
    mask: str, words: list[re.Match[str]], current: str, columns: Columns
) -> _Label | None:
    """The longest label that starts with `words`. `current` is the key before it."""
    start = words[0].start()
    is_set_off = mask[:start].rstrip()[-1:] in ("", ";", ",", "/")
    is_after_a_number = current in columns.fields and current not in _LISTS
    for last in reversed(words):
        end = last.end()
        is_words = _ONLY_WORDS.fullmatch(mask, start, end)
        key = columns.key_of(mask[start:end]) if is_words else ""
        if not key:
            continue
        if colon := _COLON.match(mask, end):
            return _Label(key, start, colon.start("colon"), colon.end())
        if not start and mask.startswith(" - ", end):
            return _Label(key, start, end, end + len(" - "))
        is_in_words = current == "saves" or not (is_set_off or is_after_a_number)
        if is_in_words or key.startswith("weapon") or key in NAMING:
            continue
        if key not in _LISTS and (number := _BEFORE_A_NUMBER.match(mask, end)):
            return _Label(key, start, end, number.end())
        word = _FIRST_VALUE.match(mask, end)
        if word and is_set_off and _is_a_value(key, word[1], columns):
            return _Label(key, start, end, word.start(1))
    return None


def _labels_in(text: str, columns: Columns) -> list[_Label]:
    mask = masked(text)
    words = list(_WORD.finditer(mask))
    # Before a row's first colon any words will do, unless they hold a value.
    opening = _ANY_LABEL.match(mask)
    first = None
    if opening and not re.search(r" [+-]?[0-9]+ ", opening["label"]):
        end = opening.end("label")
        first = _Label(columns.key_of(text[:end]), 0, end, opening.end())
    elif words and not words[0].start():
        first = _known_label(mask, words[:_LONGEST_LABEL], "", columns)
    labels = [first] if first else []
    for index, word in enumerate(words):
        if not labels or labels[-1].key in _TO_THE_END_OF_THE_ROW:
            break
        if word.start() >= labels[-1].value:
            ahead = words[index : index + _LONGEST_LABEL]
            label = _known_label(mask, ahead, labels[-1].key, columns)
            labels += [label] if label else []
    return labels


def cells_of(row: Row, columns: Columns) -> list[Cell]:
    """`AC: 12; HP: 4` and `Str 12 Agi 9` hold two each."""
    text = row.text
    labels = _labels_in(text, columns) if len(text) <= _LONGEST_ROW else []
    if not labels:
        if text.isalpha() and columns.key_of(text) in ("weapon", "spells", "traits"):
            return [Cell(row.number, text, "")]  # the word heads a list
        is_a_weapon = len(text) <= _LONGEST_ROW and _PLAINLY_A_WEAPON.fullmatch(text)
        return [Cell(row.number, "Weapon" if is_a_weapon else "", text)]
    cells = []
    stops = [*(label.start for label in labels[1:]), len(text)]
    for label, stop in zip(labels, stops, strict=True):
        value = text[label.value : stop].strip(" ;,/")
        cell = Cell(row.number, text[label.start : label.end].strip(), value)
        one, _, more = value.partition(", ")
        is_one = label.key not in _LISTS and _is_a_value(label.key, one, columns)
        if is_one and more[:1].isalpha():
            cells += [cell._replace(text=one), Cell(row.number, "", more)]
        else:
            cells.append(cell)
    return cells


@dataclass
class Sheet:
    """Rows that belong together. `kind` is the game's own word for their layout."""

    columns: Columns
    kind: str = ""
    title: Row | None = None  # a name with no label
    rows: list[Row] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)  # of its labels

    @property
    def all_rows(self) -> list[Row]:
        return [self.title, *self.rows] if self.title else self.rows

    @property
    def line(self) -> int:
        return next((row for row in self.all_rows if row.text), self.all_rows[0]).number

    def cells(self) -> list[Cell]:
        """A list under a heading, such as Weapons, becomes that heading's value."""
        cells = self._title_cells()
        is_listing = is_a_gap = False
        for row in self.rows:
            key = self.columns.key_of(cells[-1].label) if is_listing else ""
            was_a_gap, is_a_gap = is_a_gap, not row.text
            if is_a_gap:
                continue
            # Prose below these would pass for one more of them.
            if key in ("weapon", "equipment", "traits") and cells[-1].text:
                is_a_bullet = row.style.startswith(("- ", "* ", "•"))
                is_listing = is_a_bullet or not (was_a_gap or row.text.endswith("."))
            found = cells_of(row, self.columns)
            if is_listing and self._is_an_item(key, found[0], row):
                joiner = (
                    " or " if key == "weapon" and "hp" in self.columns.fields else "; "
                )
                text = joiner.join(filter(None, [cells[-1].text, row.text]))
                cells[-1] = cells[-1]._replace(text=text)
                is_listing = len(text) < 10 * _LONGEST_ROW
                continue
            cells += found
            last = cells[-1]
            key = self.columns.key_of(last.label)
            is_open = _LIST_TITLE.fullmatch(last.label) and key != "equipment"
            is_listing = bool(
                is_open or (key in ("equipment", "traits") and not last.text)
            )
        return cells

    def _is_an_item(self, key: str, cell: Cell, row: Row) -> bool:
        """Whether a row, whose first cell is `cell`, goes on the list under `key`."""
        if key == "spells":
            is_a_name = not cell.label and not cell.text.endswith((".", "!", "?"))
            return is_a_name or bool(_SPELL_LEVEL.fullmatch(cell.label))
        is_unknown = not self.columns.key_of(cell.label)
        return cell.text == row.text or (key in ("", "weapon") and is_unknown)

    def _title_cells(self) -> list[Cell]:
        """`Tilda, 2nd level thief` gives a name and a calling; `Rat (2)`, a count."""
        parts = _TITLE.fullmatch(self.title.text) if self.title else None
        if not (self.title and parts):
            return []
        line = self.title.number
        if "name" in self.keys:
            return [Cell(line, "", self.title.text)]
        return [
            Cell(line, "Name", parts["name"]),
            Cell(line, "Count", parts["count"] or ""),
            Cell(line, "", parts["calling"] or "", "calling"),
        ]


# Given the rows, an index and the sheet so far: the kind that starts there, or "".
Starts = Callable[[list[Row], int, Sheet], str]


def _is_a_title(text: str) -> bool:
    return len(text.split()) <= _LONGEST_TITLE and bool(_TITLE.fullmatch(text))


def _with_titles_apart(rows: list[Row], columns: Columns) -> Iterator[Row]:
    """`Ansa: Attack Jo` as a title above its fields."""
    for row in rows:
        name, _, rest = row.text.partition(": ")
        if rest and not columns.key_of(name) and _is_a_title(name):
            fields = row._replace(text=rest)
            if columns.key_of(cells_of(fields, columns)[0].label):
                yield from (row._replace(text=""), row._replace(text=name), fields)
                continue
        yield row


def _pieces(rows: list[Row], columns: Columns, starts: Starts) -> Iterator[Sheet]:
    """The text cut at every row that could begin a sheet."""
    keys = [[columns.key_of(c.label) for c in cells_of(row, columns)] for row in rows]
    keys += [[""]] * 2
    texts = [*(row.text for row in rows), "", ""]
    piece = Sheet(columns)
    for index, row in enumerate(rows):
        first = keys[index][0]
        below = index + 1 if texts[index + 1] else index + 2
        is_fresh = not texts[index - 1]
        # A name with a gap below it and none above ends a sheet instead.
        is_last = not is_fresh and not texts[index + 1] and texts[index - 2]
        kind = starts(rows, index, piece)
        is_under_a_title = piece.title and not piece.keys
        if kind and piece.title and not piece.rows:
            piece.kind = kind
        elif kind or (first in NAMING and not (is_last or is_under_a_title)):
            yield piece
            piece = Sheet(columns, kind)
        elif is_fresh and not first and _is_a_title(row.text):
            is_over_a_start = texts[index + 1] and starts(rows, below, Sheet(columns))
            if is_over_a_start or keys[below][0] not in ("", "name"):
                yield piece
                piece = Sheet(columns, title=row)
                continue
        elif is_fresh and first in piece.keys & {"class", *columns.of_characters}:
            # A nameless sheet starts with a repeated label, and has its own hit points.
            ahead = takewhile(lambda row: "name" not in row, keys[index : index + 30])
            if any(map(HEALTH.intersection, ahead)):
                yield piece
                piece = Sheet(columns)
        piece.rows.append(row)
        piece.keys |= set(keys[index]) - {""}
    yield piece


def _belongs_to(earlier: Sheet, piece: Sheet) -> bool:
    """Whether `piece` is more of the sheet before it."""
    if NO_SHEET in (earlier.kind, piece.kind):
        return False
    if not earlier.keys or (
        piece.kind and (earlier.kind or not earlier.keys <= NAMING)
    ):
        return False
    if "hp" not in earlier.columns.fields and piece.title:
        return piece.keys <= {"weapon", "traits"}
    if earlier.keys & HEALTH:
        return bool(piece.title) and not piece.keys & (earlier.keys - {"weapon"})
    is_named = {"name"} if earlier.title and earlier.keys - NAMING else set()
    return not (earlier.keys | is_named) & piece.keys & NAMING


def find_sheets(rows: list[Row], columns: Columns, starts: Starts) -> list[Sheet]:
    sheets: list[Sheet] = []
    for piece in filter(lambda piece: piece.all_rows, _pieces(rows, columns, starts)):
        if sheets and _belongs_to(sheets[-1], piece):
            sheets[-1].rows += piece.all_rows
            sheets[-1].keys |= piece.keys
            sheets[-1].kind = sheets[-1].kind or piece.kind
        else:
            sheets.append(piece)
    return sheets


def typed_records(text: str, columns: Columns) -> tuple[list[Record], list[Row]]:
    """The sheets that give any of the game's fields, and the text that is in none."""
    records = []
    skipped = []
    rows = list(_with_titles_apart(page_rows(text), columns))
    for sheet in find_sheets(rows, columns, lambda *_: ""):
        if sheet.keys & columns.fields.keys():
            records.append(Record(sheet.line, sheet.cells(), columns))
        elif words := " ".join(row.text for row in sheet.all_rows).strip():
            skipped.append(Row(sheet.line, words))
    return records, skipped
