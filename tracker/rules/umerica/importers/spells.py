"""A caster's spell check and list of spells."""

import re

from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import PUNCTUATION, pattern, split_outside_brackets

_BONUS = r"[+-] ?[0-9]{1,2}\b"
_CHECK = r"(?:spell ?check|spellcasting|caster check)"
_SPELL_CHECK = pattern(
    rf"\(?{_CHECK}(?: of| bonus)?[ :(]*+(?:1?d[0-9]{{2}} ?)?(?P<after>{_BONUS})\)?"
    rf"|\(?(?:1?d20 ?)?(?P<before>{_BONUS}) (?:to )?{_CHECK}s?\)?"
    r"|\(?spell ?check: ?1?d20\)?"
)
_ORDINAL = r"(?:st|nd|rd|th)"
_LEVEL_BEFORE = pattern(
    rf"(?:\(?(?P<short>[1-9]){_ORDINAL}?\)|(?:level|lvl|l) ?(?P<long>[1-9]) ?[:-]"
    rf"|(?P<ordinal>[1-9]){_ORDINAL}(?:[- ]level)? ?[:-]) ?"
)
_LEVEL_AFTER = pattern(
    rf" ?[(\[](?:level |lvl ?|l)?(?P<level>[1-9]){_ORDINAL}?(?:[- ]level)?[)\]]$"
)
_LIST_NUMBER = re.compile(r"[0-9]{1,2}\. ")
_BETWEEN_SPELLS = pattern(r"[;,](?: and )?| (?=[1-9]\) )")
_LISTED_IN_A_SPECIAL = pattern(
    r"\bspells(?: known)? ?(?:\(\))? ?: ?(?P<list>(?:[^().]|\([^()]{1,12}+\))++)"
)
_CLERICAL = pattern(r"cleric|priest|acolyte|lay(?:ing)? on hands|turn unholy")
_LONGEST_SPELL = 6  # words


def without_spell_check(text: str, reading: Reading) -> str:
    found = _SPELL_CHECK.search(text)
    if not found:
        return text
    bonus = found["after"] or found["before"] or "0"
    reading.fields.setdefault("spell_check", int(bonus.replace(" ", "")))
    return text[: found.start()] + text[found.end() :]


def _learn(name: str, level: int, reading: Reading) -> None:
    spells = reading.fields.setdefault("spells", [])
    if name.casefold() in (spell["name"].casefold() for spell in spells):
        return
    is_a_name = len(name) <= MAX_NAME and len(name.split()) <= _LONGEST_SPELL
    if is_a_name and len(spells) < MAX_ITEMS:
        spells.append({"name": name, "level": level})
    else:
        reading.note(name)


def read_spells(text: str, reading: Reading) -> None:
    """A level before a spell holds for those after it. One in brackets is its own."""
    level = 1
    text = without_spell_check(text, reading)
    for item in split_outside_brackets(text, _BETWEEN_SPELLS):
        name = _LIST_NUMBER.sub("", item, count=1).strip(PUNCTUATION)
        if before := _LEVEL_BEFORE.match(name):
            level = int(before[before.lastgroup or 0])
            name = name[before.end() :]
        after = _LEVEL_AFTER.search(name)
        name = name[: after.start()] if after else name
        if name and name.casefold() != "none":
            _learn(name, int(after["level"]) if after else level, reading)


def guess_caster(clues: str, reading: Reading) -> None:
    """Sets the kind of caster, for a sheet that has spells or a spell check."""
    fields = reading.fields
    if "caster" in fields or not fields.keys() & {"spells", "spell_check"}:
        return
    is_cleric = _CLERICAL.search(f"{fields.get('name', '')} {clues}")
    caster, other = ("cleric", "wizard") if is_cleric else ("wizard", "cleric")
    fields["caster"] = caster
    reading.remarks.append(f"is taken to cast as a {caster}: else set caster={other}")


def read_spellcasting(special: str, reading: Reading) -> None:
    """From a stat block's `SP`, as in `spells (+4 spell check): sleep, web (2nd)`."""
    rest = without_spell_check(special, reading)
    if listed := _LISTED_IN_A_SPECIAL.search(rest):
        read_spells(listed["list"], reading)
    guess_caster(special, reading)
