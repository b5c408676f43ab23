"""The rows of a generated or typed character sheet as labelled values."""

import re
from itertools import pairwise

from tracker.core.printed.record import Cell
from tracker.core.printed.text import Row, masked, pattern
from tracker.rules.umerica.importers.records import sheet_columns

_ANY_LABEL = pattern(r"(?P<label>[a-z][a-z0-9 /&'.-]{0,30}+(?:\(\0*+\))?) ?[:=] ?")
_WORD = re.compile(r"[^\W\d_][\w/]*+\.?")
# What may follow a label that has no colon, as in `Str 12`, `Init +1` or `Act d20`.
_BEFORE_A_NUMBER = pattern(r" (?:- )?(?=[+-]?[0-9]|d[0-9])")
_COLON = re.compile(r"(?: [0-9])? ?[:=] ?")
_DASH = " - "
_LONGEST_LABEL = 3  # words
_LONGEST_ROW = 600  # longer ones are prose
# Their values are words, among which "Luck 2" is no label.
_WORDY = (
    *("", "name", "player", "occupation", "class", "race", "notes", "special"),
    *("weapon", "armor", "spells", "saves", "equipment", "trade_good", "lucky_sign"),
    "thief_ability",
)
_LIST_TITLE = pattern(r".*(?:skills|spells(?: known)?|weapons|attacks|equipment|gear)")
_SPELL_LEVEL = pattern(r"(?:level|lvl) [1-9]|[1-9](?:st|nd|rd|th)(?:[- ]level)?")


def key_of(cell: Cell) -> str:
    return sheet_columns().key_of(cell.label)


def _label_at(mask: str, words: list[re.Match[str]], current: str) -> tuple[int, int]:
    """Where a known label that starts with these words ends, and its value starts."""
    start = words[0].start()
    is_set_off = mask[:start].rstrip()[-1:] in ("", ";", ",", "|", "/")
    for last in reversed(words):
        label = mask[start : last.end()]
        key = sheet_columns().key_of(label)
        if not key or re.search(r"[^\w /.]|[0-9]", label):
            continue
        if colon := _COLON.match(mask, last.end()):
            return colon.end() - len(colon[0].lstrip(" 0123456789")), colon.end()
        if not start and mask.startswith(_DASH, last.end()):
            return last.end(), last.end() + len(_DASH)
        number = _BEFORE_A_NUMBER.match(mask, last.end())
        is_in_words = current in _WORDY and not (is_set_off and current != "saves")
        is_a_field = key not in _WORDY and not key.startswith("weapon_")
        if number and is_a_field and not is_in_words:
            return last.end(), number.end()
    return 0, 0


def cells_of(row: Row) -> list[Cell]:
    """`AC: 12; HP: 4` and `Str 12 Agi 9` hold two each."""
    if len(row.text) > _LONGEST_ROW:
        return [Cell(row.number, "", row.text)]
    mask = masked(row.text)
    words = list(_WORD.finditer(mask))
    starts: list[tuple[int, int, int]] = []  # of the label, its end and its value
    current = ""
    position = 0
    opening = _ANY_LABEL.match(mask)
    if opening and not re.search(r" [+-]?[0-9]+ ", opening["label"]):
        starts.append((0, opening.end("label"), opening.end()))
        current = sheet_columns().key_of(row.text[: opening.end("label")])
        position = opening.end()
    for index, word in enumerate(words):
        if word.start() < position or current in ("notes", "special", "spells"):
            continue
        end, value = _label_at(mask, words[index : index + _LONGEST_LABEL], current)
        # After an unknown label, as in "Backstab: 5, Luck 2", only a colon makes one.
        if end and (starts or not word.start()):
            starts.append((word.start(), end, value))
            current = sheet_columns().key_of(mask[word.start() : end])
            position = value
    if not starts:
        return [Cell(row.number, "", row.text)]
    cells = []
    for (start, end, value), (stop, _, _) in pairwise([*starts, (len(mask), 0, 0)]):
        text = row.text[value:stop].strip(" ;,|/")
        cells.append(Cell(row.number, row.text[start:end].strip(), text))
    return cells


def _continues(title: Cell, cell: Cell) -> bool:
    if key_of(title) == "spells":
        is_a_name = not cell.label and not cell.text.endswith((".", "!", "?"))
        return is_a_name or bool(_SPELL_LEVEL.fullmatch(cell.label))
    if key_of(title):
        return not cell.label or (key_of(title) == "weapon" and not key_of(cell))
    return not key_of(cell)


def with_lists_joined(rows: list[Row]) -> list[Cell]:
    """A list under a title, such as a thief's skills, becomes that title's value."""
    cells: list[Cell] = []
    is_listing = False
    for row in rows:
        row_cells = cells_of(row)
        first = row_cells[0]
        if not first.label and key_of(first._replace(label=first.text)) in (
            "weapon",
            "spells",
        ):
            row_cells = [Cell(first.line, first.text, "")]
        elif not row.text:
            # A blank line may stand between any two, but prose after one is no item.
            is_listing = is_listing and key_of(cells[-1]) not in ("weapon", "equipment")
            continue
        elif is_listing and _continues(cells[-1], first):
            title = cells.pop()
            joiner = " or " if key_of(title) == "weapon" else "; "
            text = joiner.join(filter(None, [title.text, row.text]))
            cells.append(title._replace(text=text))
            continue
        cells += row_cells
        last = cells[-1]
        is_open = not last.text or not last.label.lower().endswith(("ment", "gear"))
        is_listing = is_open and bool(_LIST_TITLE.fullmatch(last.label))
    return cells
