"""Where each stat block of a page starts and ends, and which layout it is in."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tracker.core.errors import BadLine
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.text import pattern
from tracker.rules.plain.importers.page import Page
from tracker.rules.plain.importers.titles import SIZE_AND_TYPE, Title, title_of

AC_LABEL = r"armou?r class|[ad]?ac"
HP_LABEL = r"hit ?points|hp"
HD_LABEL = r"hit dice|hit die|hd"
THEN = r"[:=.\s]{0,6}+"  # between a label and its value

_SCORE = r"(?:armou?r|str|dex|wil)\b"
_ANCHOR = pattern(
    rf"(?<![\w+-])(?:(?P<ac>{AC_LABEL})(?:{THEN}-?[0-9]++|(?= [a-z ]{{1,40}}, hd))"
    rf"|(?P<hd>{HD_LABEL}){THEN}(?=[0-9½¼])"
    rf"|(?P<hp>{HP_LABEL}){THEN}[0-9]++"
    rf"|(?P<hp_after>[0-9]{{1,6}} ?(?:{HP_LABEL}))\b)"
)
_CAIRN_GOES_ON = pattern(
    rf"[,;.\s]{{0,4}}+(?:[0-9]++ ?{_SCORE}|{_SCORE} ?[0-9]|[\w' -]{{1,40}}\(1?d[0-9])"
)
_OLD_SCHOOL = pattern(rf"\bthac[0o]\b|\b(?:{AC_LABEL}){THEN}-?[0-9]++ ?\[")
_CAIRN = pattern(r"\bwil\b|[0-9] ?armou?r\b|\(d[0-9]")
_LOOKS_LIKE_STATS = pattern(r"\b(?:thac[0o]|speed|att|mv|str)\b")
_IN_A_SENTENCE = re.compile(
    r"\b(?:has|have|had|with|and|or|of|to|an?|the|its|their|is|are|at|than|by|for"
    r"|regains?|gains?|loses?|heals?|takes?|deals?|temporary|least)\s\Z"
)
# Between two numbers, a line that starts with a name puts them in different blocks.
_A_NEW_NAME = pattern(
    r"\n(?!init|speed|move|natural|prof|size|type|align)"
    r"(?:(?-i:[A-Z])[a-z' -]{1,60}\n|[^\n]{1,80}: \Z)"
)
_NEAR = 160  # characters, between the numbers that open one block
_HEAD = 400


class Layout(Enum):
    FIFTH = auto()
    OLD_SCHOOL = auto()
    CAIRN = auto()


class Block(NamedTuple):
    line: int
    title: Title
    layout: Layout
    body: str  # from its first number on


class _Opening(NamedTuple):
    """An AC, hit points and hit dice that stand together, or some of them."""

    start: int
    end: int
    kinds: frozenset[str]


def _openings(text: str) -> Iterator[_Opening]:
    opening = None
    for anchor in _ANCHOR.finditer(text):
        kind = str(anchor.lastgroup).removesuffix("_after")
        if opening and _goes_on(text, opening, kind, anchor.start()):
            opening = _Opening(opening.start, anchor.end(), opening.kinds | {kind})
            continue
        if opening:
            yield opening
        opening = None
        if not _IN_A_SENTENCE.search(text, max(0, anchor.start() - 12), anchor.start()):
            opening = _Opening(anchor.start(), anchor.end(), frozenset([kind]))
    if opening:
        yield opening


def _goes_on(text: str, opening: _Opening, kind: str, place: int) -> bool:
    if place - opening.end > _NEAR or kind in opening.kinds:
        return False
    is_named_anew = _A_NEW_NAME.search(text, opening.end, place)
    return not is_named_anew and not _is_cairn_line(text, opening)


def _is_cairn_line(text: str, opening: _Opening) -> bool:
    return opening.kinds == {"hp"} and bool(_CAIRN_GOES_ON.match(text, opening.end))


def _has_a_size(page: Page, opening: _Opening) -> bool:
    above = page.text[max(0, opening.start - _NEAR) : opening.start]
    return bool(SIZE_AND_TYPE.search(above))


def _starts_a_block(page: Page, opening: _Opening, last: _Opening | None) -> bool:
    """Or else it is a number in the prose of the block before."""
    if _has_a_size(page, opening) and (not last or opening.start - last.end > 20):
        return True
    if _is_cairn_line(page.text, opening):
        return True
    opens_a_row = page.starts[page.row_at(opening.start)] == opening.start
    if opening.kinds == {"ac"}:
        following = page.text[opening.end : opening.end + _NEAR // 2]
        return bool(_LOOKS_LIKE_STATS.search(following))
    if not last:
        return True
    if len(opening.kinds) == 1:
        has_prose = _has_a_size(page, last) or _is_cairn_line(page.text, last)
        return not has_prose and ("hd" not in last.kinds or len(last.kinds) == 1)
    return opens_a_row or "hd" in opening.kinds or not _has_a_size(page, last)


def _layout(page: Page, opening: _Opening, body: str) -> Layout:
    head = body[:_HEAD]
    if _OLD_SCHOOL.search(head):
        return Layout.OLD_SCHOOL
    if _has_a_size(page, opening) and "hp" in opening.kinds:
        return Layout.FIFTH
    if "hd" in opening.kinds:
        return Layout.OLD_SCHOOL
    if opening.kinds == {"hp"} and (body[0].isdigit() or _CAIRN.search(head)):
        return Layout.CAIRN
    return Layout.FIFTH


def _starts(page: Page, text: str) -> list[_Opening]:
    starts: list[_Opening] = []
    for opening in _openings(text):
        last = starts[-1] if starts else None
        if _starts_a_block(page, opening, last):
            starts.append(opening)
        if len(starts) > MAX_COMBATANTS:
            cause = f"a fight is limited to {MAX_COMBATANTS:,} combatants"
            raise BadLine(page.line_at(opening.start), cause)
    return starts


def find_blocks(page: Page) -> list[Block]:
    # Numbers in brackets are a web's or a rope's, unless there are no others.
    starts = _starts(page, page.masked) or _starts(page, page.text)
    floors = [0, *(opening.end for opening in starts)]
    titles = [
        title_of(page, opening.start, floor)
        for opening, floor in zip(starts, floors, strict=False)
    ]
    ends = [*(title.start for title in titles[1:]), len(page.text)]
    blocks = []
    for opening, title, end in zip(starts, titles, ends, strict=False):
        body = page.text[opening.start : end]
        layout = _layout(page, opening, body)
        blocks.append(Block(page.line_at(title.start), title, layout, body))
    return blocks


_ONLY_IN_A_BLOCK = pattern(
    r"actions|thac[0o]:?(?: [0-9]++(?: ?\[.{1,4}\])?)?|str dex con int wis cha"
)


def is_stat_block(text: str) -> bool:
    """Whether any table in it is part of a stat block, and no spreadsheet."""
    for row in Page(text).rows:
        is_a_size = SIZE_AND_TYPE.match(row.text) and not re.search("[0-9]", row.text)
        if is_a_size or _ONLY_IN_A_BLOCK.fullmatch(row.text):
            return True
    return False
