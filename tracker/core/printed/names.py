"""Finds a creature's name, and how many there are, in the text before its numbers."""

import re

from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.page import Page
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import (
    BRACKETED,
    FULL_STOP,
    HIDDEN,
    LETTER,
    masked,
    pattern,
)
from tracker.core.values import read_name, read_number

_SIZE = "(?:tiny|small|medium|large|huge|gargantuan|colossal|man-sized)"
_TYPE = (
    "(?:aberration|animal|beast|celestial|construct|dragon|elemental|fey|fiend|giant"
    "|humanoid|monstrosity|ooze|plant|un-?dead|vermin|swarm of [a-z ]{1,30}?)"
)
_ALIGNED = "(?:unaligned|lawful|neutral|chaotic|any|typically)"
# As in "Small fiend (imp), chaotic evil".
SIZE_AND_TYPE = pattern(
    rf"\b{_SIZE}(?: or (?:{_SIZE}|smaller))?,? (?:{_TYPE}(?=\s?[,(]| or )"
    rf"|(?:[a-z]{{1,20}}(?: \([^()]*+\))?, )?{_ALIGNED}\b)"
)
_DESCRIBES = pattern(
    rf"(?:(?:{_SIZE}|giant|normal) )*{_SIZE}"
    rf"|(?:{_ALIGNED} ?)?(?:good|evil|alignment)?|.*, {_ALIGNED}(?: \w++)?"
    r"|[\W\d]*+|legacy|description|traits|(?:\w++ |re)?actions|stat(?:s|istics| ?block)"
    r"|source\b.*|.*\bp(?:age|g)?\.? ?\d++|(?:level|lvl|cr|challenge|xp|tier) ?[0-9].*+"
)
_ONLY_A_SIZE = pattern(_SIZE)
_BARE_TYPE = pattern(rf"{_SIZE} {_TYPE}")
_LABELLED_NAME = pattern(
    r"\b(?:name|monster|creature) ?: ?(?P<name>.+?)"
    r"(?=[;,]? (?:(?:base|stat|no\.?|number|special) )?[a-z]++ ?:|;|$)"
)
_PART_END = pattern(rf"{FULL_STOP} |[;:] | - ")
_LINKED_ROWS = re.compile(r"(?i:\b(?:of|and|from|with|in|the))\n|\n(?:of|and|from) ")
_WRAPPED_BRACKETS = re.compile(rf"\n{BRACKETED.pattern}(?=[:\n])")
_COUNT_IN_BRACKETS = pattern(r" ?x? ?([0-9]++) ?(?:x|total|in all)? ?")
_COUNT_BESIDE = pattern(
    r"^(?:.* (?:are|by|holds|contains) )?([0-9]{1,4})(?: ?x)? (?=[^\W\d])"
    r"| x ?([0-9]++)$"
)
EDGES = " \n:;,.-"
_MOST_WORDS = 7
_LONGEST_EPITHET = 24
_LOOK_BACK = 1_000  # characters of one row
_ROWS_UP = 60


def is_title(text: str) -> bool:
    """Whether masked `text` is short and capitalised, as a name is and prose is not."""
    words = text.removesuffix(":").split()
    if not 0 < len(words) <= _MOST_WORDS or text[0].islower() or text[-1] in ".,":
        return False
    if ": " in text or not LETTER.search(text):
        return False
    return len(words) <= 3 or not any(w[0].islower() for w in words if len(w) > 4)


def _on_its_row(page: Page, start: int, end: int) -> range | None:
    """The name in `Rat: AC 9`, `Rat. Small and mean. AC 9` or `Dark. Rat: AC 9`."""
    before = page.mask[start:end]
    if labelled := _LABELLED_NAME.search(before.rstrip(EDGES)):
        return range(start + labelled.start("name"), start + labelled.end())
    size = SIZE_AND_TYPE.search(before)
    text = before[: size.start() if size else None].rstrip(EDGES)
    cuts = list(_PART_END.finditer(text))
    first = text[: cuts[0].start()] if cuts else text
    last = text[cuts[-1].end() :] if cuts else text
    is_a_sentence = before.rstrip().endswith(".") and not size
    is_unlike_a_name = not is_title(last) or _DESCRIBES.fullmatch(last)
    if cuts and is_title(first) and (is_a_sentence or is_unlike_a_name):
        return None if _DESCRIBES.fullmatch(first) else range(start, start + len(first))
    if _DESCRIBES.fullmatch(last) or (is_a_sentence and not is_title(last)):
        return None
    return range(start + len(text) - len(last), start + len(text))


def _unwrapped(page: Page, name: range, floor: int) -> range:
    """The row above is as often a title, so joining it takes a sign of wrapping."""
    row = page.row_at(name.start)
    if not row or page.starts[row] != name.start or name.start <= floor:
        return name
    start = max(floor, page.starts[row - 1], name.start - _LOOK_BACK)
    *earlier, above = page.mask[start : name.start - 1].split(". ")
    whole = range(name.start - 1 - len(above), name.stop)
    words = page.mask[whole.start : whole.stop]
    if not is_title(above) or len(words.split()) >= _MOST_WORDS:
        return name
    is_wrapped = (earlier and above.istitle()) or _LINKED_ROWS.search(words)
    return whole if is_wrapped else name


def _in_a_row_above(page: Page, own_row: int, floor: int) -> range | None:
    """The nearest heading or title, above any rows that describe the creature."""
    lesser: list[range] = []
    for row in range(own_row - 1, max(-1, own_row - _ROWS_UP), -1):
        start = page.starts[row]
        if start < floor:
            break
        text = page.mask[start : page.starts[row + 1] - 1][:_LOOK_BACK]
        below = page.rows[row + 1].text[:1]
        if labelled := _LABELLED_NAME.match(text):
            return range(start + labelled.start("name"), start + labelled.end())
        size = SIZE_AND_TYPE.search(f"{text}\n{below}")
        if size and (size[0][0].isupper() or not size.start()):
            text = text[: size.start()].rstrip(EDGES)
        wrapped = _WRAPPED_BRACKETS.match(page.mask, start + len(text))
        place = range(start, wrapped.end() if wrapped else start + len(text))
        if _ONLY_A_SIZE.fullmatch(text):
            lesser.insert(0, place)
        if _DESCRIBES.fullmatch(text):
            continue
        style = page.rows[row].style
        is_cut_short = text.endswith(HIDDEN) or (below.islower() and not text.istitle())
        is_prose = (is_cut_short and row + 1 < own_row) or re.match(r"[*_]\w", style)
        is_name = is_title(text) and not (is_prose or _BARE_TYPE.fullmatch(text))
        if is_name or style.startswith(("#", "==", "<h")):
            return place
        if len(text.split()) <= _MOST_WORDS and ": " not in text:
            lesser.append(place)
    return next(iter(lesser), None)


def find_name(page: Page, numbers_at: int, floor: int) -> range:
    """`floor` is where the block before this one ends. No name gives an empty range."""
    row = page.row_at(numbers_at)
    start = max(floor, page.starts[row], numbers_at - _LOOK_BACK)
    name = _on_its_row(page, start, numbers_at) or _in_a_row_above(page, row, floor)
    if name:
        return _unwrapped(page, name, floor)
    words = _PART_END.split(page.mask[start:numbers_at])[0].rstrip(EDGES)
    is_short = len(words.split()) <= _MOST_WORDS and not _DESCRIBES.fullmatch(words)
    return range(start, start + len(words) * is_short)


def read_title(title: str, reading: Reading) -> None:
    """Brackets hold the count, an epithet that stays in the name, or a note."""
    count = None
    for brackets in reversed(list(BRACKETED.finditer(masked(title)))):
        inside = title[brackets.start() + 1 : brackets.end() - 1]
        if not count and (counted := _COUNT_IN_BRACKETS.fullmatch(inside)):
            count = counted[1]
        elif len(inside) <= _LONGEST_EPITHET and not re.search("[0-9]", inside):
            continue
        else:
            reading.note(inside, reported=False)
        title = title[: brackets.start()] + title[brackets.end() :]
    title = " ".join(title.split()).strip(EDGES)
    if not count and (beside := _COUNT_BESIDE.search(title)):
        count = beside[1] or beside[2]
        title = title[: beside.start()] + title[beside.end() :]
        reading.remarks.append(
            f"the {count} by its name is taken as how many there are"
        )
    if count and (copies := read_number(count, 1, MAX_COMBATANTS)) > 1:
        reading.set("count", copies)
    reading.set("name", read_name(title or "Creature"))
    reading.nameless = not title
