"""The rows of a generated or typed character sheet as labelled values."""

import re
from typing import NamedTuple

from tracker.core.printed.record import Cell
from tracker.core.printed.text import Row, masked, pattern
from tracker.rules.umerica.importers.records import sheet_columns

_ANY_LABEL = pattern(r"(?P<label>[a-z][a-z0-9 /&'.-]{0,30}+(?:\(\0*+\))?) ?[:=] ?")
_WORD = re.compile(r"[^\W\d_][\w/]*+\.?")
# What may follow a label that has no colon, as in `Str 12`, `Init +1` or `Act d20`.
_BEFORE_A_NUMBER = pattern(r" (?:- )?(?=[+-]?[0-9]|d[0-9])")
_COLON = re.compile(r"(?: [0-9])?(?P<colon> ?[:=] ?)")
_ONLY_WORDS = re.compile(r"(?:[^\W\d]|[ /.])++")
_DASH = " - "
_LONGEST_LABEL = 3  # words
_LONGEST_ROW = 600  # longer ones are prose
# Their values are words, among which "Luck 2" is no label.
_WORDY = (
    *("", "name", "player", "occupation", "class", "race", "notes", "special"),
    *("weapon", "armor", "spells", "saves", "equipment", "trade_good", "lucky_sign"),
    *("thief_ability", "melee", "ranged"),
)
_TO_THE_END_OF_THE_ROW = ("notes", "special", "spells")
_LIST_TITLE = pattern(r".*(?:skills|spells(?: known)?|weapons|attacks|equipment|gear)")
_PLAINLY_A_WEAPON = pattern(
    r"[^:()]{1,60} [+-][0-9d+]++[a-z ]*+\((?:dmg )?[0-9]?d[0-9].*\)"
)
_SPELL_LEVEL = pattern(r"(?:level|lvl) [1-9]|[1-9](?:st|nd|rd|th)(?:[- ]level)?")


class _Label(NamedTuple):
    key: str
    start: int
    end: int
    value: int  # where its value starts


def key_of(cell: Cell) -> str:
    return sheet_columns().key_of(cell.label)


def _known_label(mask: str, words: list[re.Match[str]], current: str) -> _Label | None:
    """The longest that starts with these words. `current` is the key before it."""
    start = words[0].start()
    is_set_off = mask[:start].rstrip()[-1:] in ("", ";", ",", "|", "/")
    is_among_words = current == "saves" or (current in _WORDY and not is_set_off)
    for last in reversed(words):
        end = last.end()
        is_words = _ONLY_WORDS.fullmatch(mask, start, end)
        key = sheet_columns().key_of(mask[start:end]) if is_words else ""
        if not key:
            continue
        if colon := _COLON.match(mask, end):
            return _Label(key, start, colon.start("colon"), colon.end())
        if not start and mask.startswith(_DASH, end):
            return _Label(key, start, end, end + len(_DASH))
        takes_a_number = key not in _WORDY and not key.startswith("weapon_")
        number = _BEFORE_A_NUMBER.match(mask, end)
        if number and takes_a_number and not is_among_words:
            return _Label(key, start, end, number.end())
    return None


def _opening_label(text: str, mask: str) -> _Label | None:
    """Before a row's first colon any words will do, unless they hold a value."""
    found = _ANY_LABEL.match(mask)
    if not found or re.search(r" [+-]?[0-9]+ ", found["label"]):
        return None
    end = found.end("label")
    return _Label(sheet_columns().key_of(text[:end]), 0, end, found.end())


def _labels_in(text: str) -> list[_Label]:
    mask = masked(text)
    words = list(_WORD.finditer(mask))
    first = _opening_label(text, mask)
    if not first and words and not words[0].start():
        first = _known_label(mask, words[:_LONGEST_LABEL], "")
    if not first:
        return []
    labels = [first]
    for index, word in enumerate(words):
        latest = labels[-1]
        if latest.key in _TO_THE_END_OF_THE_ROW:
            break
        if word.start() < latest.value:
            continue
        candidates = words[index : index + _LONGEST_LABEL]
        if label := _known_label(mask, candidates, latest.key):
            labels.append(label)
    return labels


def cells_of(row: Row) -> list[Cell]:
    """`AC: 12; HP: 4` and `Str 12 Agi 9` hold two each."""
    text = row.text
    labels = _labels_in(text) if len(text) <= _LONGEST_ROW else []
    if not labels:
        return [Cell(row.number, "", text)]
    stops = [*(label.start for label in labels[1:]), len(text)]
    return [
        Cell(
            line=row.number,
            label=text[label.start : label.end].strip(),
            text=text[label.value : stop].strip(" ;,|/"),
        )
        for label, stop in zip(labels, stops, strict=True)
    ]


def _continues(title: Cell, cell: Cell) -> bool:
    if key_of(title) == "spells":
        is_a_name = not cell.label and not cell.text.endswith((".", "!", "?"))
        return is_a_name or bool(_SPELL_LEVEL.fullmatch(cell.label))
    if key_of(title):
        return not cell.label or (key_of(title) == "weapon" and not key_of(cell))
    return not key_of(cell)


def _cells_or_title(row: Row) -> list[Cell]:
    """`Spells` and `Weapons` need no colon to head a list, and a weapon no label."""
    if _PLAINLY_A_WEAPON.fullmatch(row.text) and not cells_of(row)[0].label:
        return [Cell(row.number, "Weapon", row.text)]
    title = Cell(row.number, row.text, "")
    is_title = row.text.isalpha() and key_of(title) in ("weapon", "spells")
    return [title] if is_title else cells_of(row)


def _opens_a_list(cell: Cell) -> bool:
    is_complete = cell.text and key_of(cell) == "equipment"
    return bool(_LIST_TITLE.fullmatch(cell.label)) and not is_complete


def _with_item(title: Cell, item: str) -> Cell:
    joiner = " or " if key_of(title) == "weapon" else "; "
    return title._replace(text=joiner.join(filter(None, [title.text, item])))


def with_lists_joined(rows: list[Row]) -> list[Cell]:
    """A list under a title, such as a thief's skills, becomes that title's value."""
    cells: list[Cell] = []
    is_listing = False
    for row in rows:
        if not row.text:
            # Prose after a gap would pass for one more of these.
            if is_listing and key_of(cells[-1]) in ("weapon", "equipment"):
                is_listing = not cells[-1].text
            continue
        found = _cells_or_title(row)
        if is_listing and _continues(cells[-1], found[0]):
            cells[-1] = _with_item(cells[-1], row.text)
        else:
            cells += found
            is_listing = _opens_a_list(cells[-1])
    return cells
