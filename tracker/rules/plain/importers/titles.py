"""The name of a stat block, and what stands between it and the numbers."""

import re
from typing import NamedTuple

from tracker.core.limits import MAX_NAME
from tracker.core.printed.text import SENTENCE_END, pattern
from tracker.rules.plain.importers.page import Page

_SIZE = "(?:tiny|small|medium|large|huge|gargantuan)"
_TYPE = (
    "(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant"
    "|humanoid|monstrosity|ooze|plant|undead|swarm of [a-z ]{1,30}?)"
)
_ALIGNMENT = "(?:unaligned|lawful|neutral|chaotic|any|typically)"
# As in "Small fiend (imp), chaotic evil".
SIZE_AND_TYPE = pattern(
    rf"\b{_SIZE}(?: or {_SIZE})?,? "
    rf"(?:{_TYPE}(?= ?[,(]| or |\.?$|\.?\n)|[a-z]{{1,20}}, {_ALIGNMENT}\b)"
)
_NO_NAME = pattern(
    r"(?:(?:legendary |bonus |lair |re)?actions|traits|stats|statistics|stat ?block"
    r"|description|legacy|cr [0-9/]++.*|challenge .*|source\b.*|.*\bp(?:age|g)?\.? ?"
    r"[0-9]++|speed [0-9].*|initiative .*|str\b.*|[\W\d]*+"
    r"|(?:morale|alignment|xp|treasure type|number appearing|movement)\b.*)"
)
_NAME_LABEL = pattern(r"(?:name|monster|creature) ?: ?")
_COUNT_FIRST = pattern(r"(?:^|.* )([0-9]{1,3}) ?x? (?P<name>[^\W\d].*)")
_COUNT_LAST = pattern(r"(?P<name>.+?) ?(?:\(x?([0-9]{1,3})\)| x ?([0-9]{1,3}))")
_AFTER_A_NAME = pattern(r": | - |\. ")
_NEXT_LABEL = pattern(r"[;,] ?[a-z ]{1,20}:| [a-z]{1,20}: (?=\S)")
_EDGES = " :.,;-(['\""
_MOST_WORDS = 7
_MOST_ROWS_UP = 60
_SIZE_ROWS_UP = 6


class Title(NamedTuple):
    start: int  # in the page's text
    name: str = ""
    copies: int | None = None
    description: str = ""


def _title(page: Page, start: int, text: str, numbers_at: int) -> Title:
    """`text` starts at `start`, and may hold a count."""
    description = page.text[start + len(text) : numbers_at].strip(_EDGES + "\n")
    name = _NAME_LABEL.sub("", text).strip(_EDGES)
    count = None
    if counted := _COUNT_LAST.fullmatch(name) or _COUNT_FIRST.fullmatch(name):
        name = counted["name"]
        count = next(int(part) for part in counted.groups() if str(part).isdecimal())
    return Title(start, name[:MAX_NAME].strip(), count or None, description)


def _looks_like_a_name(text: str) -> bool:
    words = _NAME_LABEL.sub("", text).removesuffix(":").split()
    is_short = 0 < len(words) <= _MOST_WORDS
    return is_short and not any(word.endswith(":") for word in words)


def _is_a_title(text: str) -> bool:
    """Capitalised, or too short for a line of a description."""
    if not _looks_like_a_name(text) or text[0].islower() or text.endswith((".", ",")):
        return False
    words = text.split()
    long_words = (word for word in words if len(word) > 4)
    return len(words) <= 3 or not any(word[0].islower() for word in long_words)


def _wraps(page: Page, row: int) -> bool:
    following = page.rows[row + 1].text
    return following[:1].islower() and not re.search("[0-9]", following)


def _name_row(page: Page, above: list[int]) -> int | None:
    """`above` are the rows that hold something, the nearest first."""
    texts = {row: page.rows[row].text for row in above}
    named = [row for row in above if not _NO_NAME.fullmatch(texts[row])]
    for row in above[:_SIZE_ROWS_UP]:
        if SIZE_AND_TYPE.match(texts[row]):
            return next((higher for higher in named if higher < row), None)
    short = [row for row in named if _looks_like_a_name(texts[row])]
    for row in named:
        if page.is_heading(row) or _NAME_LABEL.match(texts[row]):
            return row
        if _is_a_title(texts[row]) and not _wraps(page, row):
            return row
    return next(iter(short), None)


def _on_the_same_row(page: Page, start: int, numbers_at: int) -> Title | None:
    before = page.text[start:numbers_at]
    size = SIZE_AND_TYPE.search(before)
    if size:
        before = before[: size.start()]
    if not before.strip(_EDGES) or _NO_NAME.fullmatch(before.strip(_EDGES)):
        return None
    # "Rat: Small and mean. AC 9" opens with its name, and a paragraph ends with it.
    first = _AFTER_A_NAME.split(before, maxsplit=1)[0]
    is_cut_at_a_stop = before[len(first) :].startswith(".")
    ends = [end.end() for end in SENTENCE_END.finditer(before.rstrip(_EDGES))]
    if _NAME_LABEL.match(before) or (is_cut_at_a_stop and not ends):
        following = _NEXT_LABEL.search(before)
        first = before[: following.start()] if following else before
    elif ends and (before.endswith("(") or not _is_a_title(first.strip())):
        start += ends[-1]
        first = before[ends[-1] :]
    return _title(page, start, first, numbers_at)


def title_of(page: Page, numbers_at: int, floor: int) -> Title:
    """`floor` is where the numbers of the block before this one end."""
    own_row = page.row_at(numbers_at)
    start = max(floor, page.starts[own_row])
    if title := _on_the_same_row(page, start, numbers_at):
        return title
    rows = range(own_row - 1, max(-1, own_row - _MOST_ROWS_UP), -1)
    above = [row for row in rows if page.starts[row] >= floor and page.rows[row].text]
    size = SIZE_AND_TYPE.search(page.rows[above[0]].text) if above else None
    name = size.string[: size.start()].strip(_EDGES) if size else ""
    if _is_a_title(name):
        return _title(page, page.starts[above[0]], name, numbers_at)
    name_row = _name_row(page, above)
    if name_row is None:
        return Title(start)
    return _title(page, page.starts[name_row], page.rows[name_row].text, numbers_at)
