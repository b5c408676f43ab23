"""The labels of fifth-edition, old-school, Shadowdark and Cairn stat blocks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tracker.core.errors import BadLine, Refusal
from tracker.core.printed.blocks import OTHER, PROSE, Block, Label, Layout, read_blocks
from tracker.core.printed.hit_points import HD_LABEL, HP_LABEL
from tracker.core.printed.names import SIZE_AND_TYPE, is_title
from tracker.core.printed.numbers import DICE, DIE
from tracker.core.printed.page import page_rows
from tracker.core.printed.reading import with_remarks
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.rows import columns_of, read_identity
from tracker.core.printed.text import ROW_BREAK, masked, pattern
from tracker.core.printed.typed_sheets import typed_records
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.rules.plain.importers.entries import SECTION, split_entries

_NUMBER = "[0-9]++"
_SIGNED = r"[+-]\s?[0-9]++"
_WORDS = r"(?=\S)"
# PDFs set the first letter apart, as in "D ex". Shadowdark prints only a letter or two.
_SCORES = {
    "str": ("s ?tr(?:ength)?", "S"),
    "dex": ("d ?ex(?:terity)?", "D"),
    "con": ("c ?on(?:stitution)?", "C"),
    "int": ("i ?nt(?:elligence)?", "I"),
    "wis": ("w ?is(?:dom)?", "W"),
    "cha": ("c ?ha(?:risma)?", "C[hH]"),
}
_SCORE = rf"[+-]?{_NUMBER}(?:\s?\(\0*+\))?(?:\s{{1,2}}{_SIGNED}){{0,2}}"
_UNDER_A_HEADER = (
    r"[a-z\s]{0,80}+(?:[^a-z]|(?:mod\w*+|save)(?=\W{1,4}[0-9])){1,250}(?<=[0-9)])"
)


def _heads_a_field(words: str) -> str:
    """Everyday words are labels with a capital, after a field or before a colon."""
    return rf"(?:(?-i:(?=[A-Z]))|(?<=[;,] ))(?:{words})|(?<![a-z] )(?:{words})(?=:)"


_AC = r"armou?r\sclass|[ad]?ac"
_IN_AN_ENTRY = r"(?<!weapon\s)(?<!spell\s)(?<!melee\s)(?<!ranged\s)"
_NOT_A_NAMES_END = r"(?!(?<=\n)[0-9]++ ?hp)"  # as in "Animated Armor", over "3 HP"
_BEFORE_ITS_NAME = r"(?: ?|\n(?=\w+,|wil))"  # in Cairn's "9 DEX", which may be wrapped
_LABELS = (
    Label("ac", _AC, rf"-?{_NUMBER}|(?=[a-z ]{{1,40}}[,\n] ?(?:{HD_LABEL}))"),
    Label("hp", HP_LABEL, rf"[0-9]{{1,3}},[0-9]{{3}}|(?={DIE}){DICE}|{_NUMBER}"),
    Label("hp", "", rf"(?<!damage: )(?<!\+\s){_NUMBER} ?(?:{HP_LABEL})\b(?!: ?[0-9])"),
    Label("hd", HD_LABEL, rf"[½¼]|{DICE}(?:/[248])?"),
    Label("armor", "armou?r", _NOT_A_NAMES_END + _NUMBER),
    Label("armor", "", rf"{_NUMBER}{_BEFORE_ITS_NAME}armou?r\b(?! class)"),
    Label("init_mod", "init(?:iative)?", rf"{_SIGNED}|0"),
    Label("scores", "", rf"str(?:ength)?\W++dex(?:terity)?\W++con{_UNDER_A_HEADER}"),
    Label("more_scores", "", rf"int\w*+\W++wis\w*+\W++cha{_UNDER_A_HEADER}"),
    *(Label(key, name, _SCORE) for key, (name, _) in _SCORES.items()),
    *(
        Label(key, f"(?-i:{short})", rf"{_SIGNED}\b|0\b")
        for key, (_, short) in _SCORES.items()
    ),
    Label("wil", "wil", _NUMBER),
    *(
        Label(key, "", rf"(?<!dc ){_NUMBER}{_BEFORE_ITS_NAME}{key}\b")
        for key in ("str", "dex", "wil")
    ),
    Label(
        "saves",
        r"saving\sthrows?|saves?|sv",
        rf"(?:[,\s]{{0,2}}[a-z]{{3,12}}\s?{_SIGNED})++|(?=[a-z]? ?[0-9])",
    ),
    Label("saves", r"saves?\sas|(?-i:SV)|save(?=:)"),
    *(
        Label(
            key,
            _heads_a_field(rf"(?<!condition\s)damage\s{word}s?|{word}s"),
            _WORDS,
        )
        for key, word in (
            ("resist", "resistance"),
            ("immune", "immunit(?:ie|y)"),
            ("vulnerable", "vulnerabilit(?:ie|y)"),
        )
    ),
    Label("thac0", "thac[0o]"),
    Label("to_hit", r"attack\sbonus|b?ab|to\shit", _SIGNED),
    Label(
        "attacks",
        r"(?:no\.?\sof\s|no\.\s|#\s?)at(?:tacks?|t|k)?|att|atk"
        r"|(?<=\n)attacks(?= [0-9])",
    ),
    Label(
        "attacks",
        _IN_AN_ENTRY + f"(?:{_heads_a_field('attacks?|weapons?')})",
        _NOT_A_NAMES_END
        + r"(?<![.]\s)(?![+-])(?=[0-9(]|by\sweapon|none|[a-z ]{1,30}[+(]|(?<=:\s))",
    ),
    Label(
        "weapon_damage",
        rf"(?<!critical\s)(?:{_heads_a_field('damage|dmg|dam')})"
        r"|d(?= [0-9]++[d-])",
        r"(?<![.]\s)(?=d?[0-9]|by\s|(?<=:\s))",
    ),
    Label("morale", "ml|morale", _NUMBER),
    Label("cr", r"cr|challenge(?:\srating)?|lv", rf"{_NUMBER}(?:/[0-9]++)?"),
    Label(OTHER, "xp|speed|move(?:ment)?|na", _NUMBER),
    Label(
        OTHER,
        r"(?-i:MV|ML|AL|TT|NA)|(?<![^\n])(?-i:(?=[A-Z]))(?:(?:skills|senses|languages|gear"
        r"|condition immunities|proficiency bonus|treasure type"
        r"|n(?:umber|o\.) appearing)"
        r"(?!\.)|(?:alignment|morale|movement|treasure|habitat)(?=:| (?-i:[A-Z])))",
    ),
    Label(PROSE, "", rf"(?<![^\n]){SECTION}:?(?![^\n])"),
    Label(PROSE, "", r"(?<![a-z] )(?-i:Actions(?= [A-Z]))"),
)
_UNLABELLED_ATTACKS = pattern(
    r"(?s)([+-]?[0-9]++ ?(?:hp|armou?r|str|dex|wil)?\b(?: ?\([^()]*+\))?)[,;]?\s"
    r"(?=[a-z][\w' -]{0,40}[,(+]|[0-9] [a-z])(?=.*\((?:\+[0-9]++, )?[0-9]?d[0-9])"
)
_OF_A_CHARACTER = pattern(
    r"(?:^|[\n;,]) ?(?:class(?: (?:&|and) level)?|race|player|occupation) ?: ?\w"
)
# The labels of a typed sheet that place someone in the fight.
_PLACING = pattern(
    r"\b(?:player|side|team|group|label|count|hidden|arrives)\b[\w *]{0,8}:"
)
_MOST_WORDS_OF_A_PLACING = 3  # more are a trait, as in "Hidden: surprises on a 1"
_ONLY_IN_A_BLOCK = pattern(
    r"actions|thac[0o]:?(?: [0-9]++(?: ?\[.{1,4}\])?)?|str dex con int wis cha"
    r"|no\. of attacks:.*"
)
_SIDE_BY_SIDE = pattern(
    r"(?m)^(?:.++\n++)??(?P<table>.++\n(?:[-:| ]++\n)?"
    r"[| *]*+armou?r class[:* ]*+[\t|].*+"
    r"(?:\n[| *]*+[a-z][a-z. ]{1,20}+[:* ]*+[\t|].*+){1,20})"
)
_SEVERAL_VALUES = pattern(r"[0-9][0-9+*]*+(?: ?\([^()]*+\))? [0-9]++(?![0-9/d]| ?h)")
_UNSIGNED = re.compile(r"(?<![0-9+-])(?<![+-] )[0-9]++")
_MODIFIER = re.compile(r"[+-] ?[0-9]++|(?<![0-9])0")


def _scores_under_a_header(cell: Cell) -> Iterator[Cell]:
    """`STR DEX CON` over scores or modifiers, and perhaps over a row of saves."""
    table, _, saves = cell.text.lower().partition("save")
    keys = [key for key in _SCORES if key in table]
    numbers = _UNSIGNED.findall(masked(table))
    if len(numbers) < 3 or "0" in numbers:
        numbers = _MODIFIER.findall(table)
    for key, number in zip(keys, numbers, strict=False):
        yield Cell(cell.line, key.upper(), number, key)
    bonuses = zip(keys, _MODIFIER.findall(saves), strict=False)
    if printed := ", ".join(map(" ".join, bonuses)):
        yield Cell(cell.line, "Saves", printed, "saves")


def _a_block_for_each_column(found: re.Match[str]) -> str:
    """Basic Fantasy sets kindred creatures side by side, under a row of names."""
    header, *fields = (
        re.split(r" *[\t|] *", row.strip(" \t|"))
        for row in found["table"].splitlines()
        if re.search(r"\w", row)
    )
    width = len(fields[0]) - 1
    are_numbers = all(cell[:1].isdigit() for cell in fields[0][1:])
    if width < 2 or len(header) < width or not are_numbers:
        return found[0]
    above = found[0].removesuffix(found["table"])
    title = "".join(row.text for row in page_rows(above))
    rows = []
    for column, name in enumerate(header[-width:], 1):
        is_a_kind = is_title(title) and title not in name
        rows.append(f"Name: {title} ({name})" if is_a_kind else f"Name: {name}")
        # A row with one value holds for every column.
        rows += [f"{row[0]} {row[min(column, len(row) - 1)]}" for row in fields]
    return above + ROW_BREAK.join(rows) + "\n" * found["table"].count("\n")


def _cells(block: Block) -> Iterator[Cell]:
    for cell in block.fields:
        if cell.key.endswith("scores"):
            yield from _scores_under_a_header(cell)
        elif cell.key == "attacks":
            yield cell
        elif cell.key != OTHER and (number := _UNLABELLED_ATTACKS.match(cell.text)):
            yield cell._replace(text=number[1])
            yield Cell(cell.line, "", cell.text[number.end() :], "carried")
        else:
            yield cell._replace(text=" ".join(cell.text.split()))
    for key, text in split_entries(block.prose):
        yield Cell(block.line, "", text, key)


def _record(block: Block, columns: Columns) -> Record:
    record = block.record(_cells(block), columns)
    if all(_SEVERAL_VALUES.match(record.text(key)) for key in ("ac", "hd")):
        fix = "put tabs between them, or paste one column"
        raise Refusal(f"several creatures' columns have run together: {fix}")
    texts = [block.prose, *(cell.text for cell in block.fields)]
    if any(map(_OF_A_CHARACTER.search, texts)):
        record.reading.set("side", "party")
    return record


_LAYOUT = Layout(
    _record,
    _LABELS,
    vital=("ac", "hp", "hd"),
    before_traits=("hd", "cr", "scores", "con", PROSE),
)


def _place(found: list[Parsed], sheets: list[Record]) -> None:
    """Reads the likes of `Player: Kim` and `Hidden: yes`, which no stat block has."""
    for sheet in sheets:
        who = next((x for x in found if x.fields["name"] == sheet.text("name")), None)
        if not who:
            continue
        found = [each for each in found if each is not who]  # two may share a name
        for cell in sheet.all_cells:
            is_short = len(cell.text.split()) <= _MOST_WORDS_OF_A_PLACING
            if is_short and _PLACING.fullmatch(f"{cell.label}:"):
                placing = Record(cell.line, [cell], sheet.columns)
                with suppress(BadLine):  # the line stays a note
                    read_identity(placing)
                who.fields.update(placing.reading.fields)
        if "player" in who.fields:
            who.fields.setdefault("side", "party")


def read_text(system: RuleSystem[Any], state: State, text: str) -> list[Parsed]:
    text = text.replace("\r\n", "\n")
    rows = page_rows(_SIDE_BY_SIDE.sub(_a_block_for_each_column, text))
    found, skipped = read_blocks(system, state, rows, _LAYOUT)
    if not found:
        examples = "such as Hit Points 13, HD 2 (9hp) or 5 HP"
        cause = f"there are no hit points here: a stat block needs them, {examples}"
        raise BadLine(rows[0].number if rows else 1, cause)
    if _PLACING.search(text):
        _place(found, typed_records(text, columns_of(system))[0])
    return with_remarks(found, skipped)


def is_stat_block(text: str) -> bool:
    """Whether any table in `text` is part of a stat block, and no spreadsheet."""
    return any(
        _ONLY_IN_A_BLOCK.fullmatch(row.text)
        or (SIZE_AND_TYPE.match(row.text) and not re.search("[0-9]", row.text))
        for row in page_rows(text[:100_000])
    )
