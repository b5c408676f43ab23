"""What no reader took, as one note for each entry of the stat block."""

import re

from tracker.core.limits import MAX_ITEMS
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import PUNCTUATION, pattern

_LABEL = pattern(
    r"(?:speed|saving throws|skills|senses|languages|challenge|cr|gear|habitat"
    r"|(?:damage |condition )?(?:resistances|immunities|vulnerabilities)"
    r"|proficiency bonus|treasure(?: type)?|movement|morale|alignment|xp"
    r"|number appearing|armor class|hit points)\b"
)
# "Pack Tactics." or "Fire Breath (Recharge 5-6)." or "Critical Damage:"
_ENTRY = re.compile(
    r"(?!Hit:|Failure:|Success:)[A-Z][\w'-]*+(?: (?:[A-Z][\w'-]*+|of|the|and)){0,5}"
    r"(?: \([^()]{1,60}\))?(?=[.:](?: |$))"
)
_SECTION = pattern(r"(?:legendary |bonus |lair |mythic |re)actions|(actions|traits)")
_ABILITY = "(?:s ?tr|d ?ex|c ?on|i ?nt|w ?is|c ?ha)"
_OF_THE_ABILITY_TABLE = pattern(
    rf"(?:{_ABILITY}|mod|save|score|ability|stat|[-+0-9(),: ])++"
)
_TABLE_HEADING = pattern(r"(?:\b(?:mod|save) ?)++")
_ABILITY_NAME = pattern(rf"\b{_ABILITY}\b")
_SCORE_AND_MODIFIER = re.compile(r"[0-9]++ ?\([-+ 0-9]++\)")
_MOST_NOTES = MAX_ITEMS // 2  # room for those of the readers, and for the GM's own


def _entries(text: str) -> list[str]:
    """Wrapped lines are joined, and so are the cells of a table of abilities."""
    entries: list[list[str]] = []
    is_open = False
    in_table = False
    for row in text.split("\n"):
        row = row.lstrip(" ,;").rstrip()
        if not row:
            is_open = False
            continue
        is_a_cell = bool(_OF_THE_ABILITY_TABLE.fullmatch(row))
        is_a_section = bool(_SECTION.fullmatch(row))
        if is_a_cell:
            goes_on = in_table or (is_open and not row[0].isalpha())
        else:
            is_labelled = _LABEL.match(row) and not row[0].islower()
            is_new = is_a_section or is_labelled or _ENTRY.match(row)
            has_ended = is_open and entries[-1][-1].endswith(".") and row[0].isupper()
            goes_on = is_open and not in_table and not is_new and not has_ended
        if goes_on:
            entries[-1].append(row)
        else:
            entries.append([row])
        in_table = is_a_cell and (in_table or not goes_on)
        is_open = not is_a_section
    return [" ".join(rows) for rows in entries]


def _scores_beside_names(table: str) -> str:
    """A row of names over a row of scores cannot be read in a narrow panel."""
    names = _ABILITY_NAME.findall(table)
    scores = _SCORE_AND_MODIFIER.findall(table)
    if not names or len(names) != len(scores):
        return table
    return ", ".join(map(" ".join, zip(names, scores, strict=True)))


def keep_notes(text: str, reading: Reading) -> None:
    entries = _entries(text)
    if len(entries) > _MOST_NOTES:
        entries[_MOST_NOTES:] = [" ".join(entries[_MOST_NOTES:])]
    for entry in entries:
        if section := _SECTION.fullmatch(entry):
            if not section[1]:
                reading.note(entry, reported=False)
        elif _OF_THE_ABILITY_TABLE.fullmatch(entry):
            has_scores = bool(_ABILITY_NAME.search(entry))
            scores = _scores_beside_names(_TABLE_HEADING.sub("", entry))
            reading.note(scores, "ability scores" if has_scores else "")
        elif entry.strip(PUNCTUATION + "()"):
            called = _LABEL.match(entry) or _ENTRY.match(entry)
            reading.note(entry, called[0] if called else "")
