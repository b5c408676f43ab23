"""One stat block as the fields of a combatant."""

import re

from tracker.core.errors import quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell
from tracker.core.printed.text import BRACKETED, PUNCTUATION, at_line, masked, pattern
from tracker.core.values import read_name, read_number
from tracker.core.views import Parsed
from tracker.rules.umerica.importers.attacks import read_attack_field
from tracker.rules.umerica.importers.block_fields import (
    READERS,
    read_act,
    read_numbers,
    split_prose,
)
from tracker.rules.umerica.importers.blocks import Block
from tracker.rules.umerica.importers.hit_points import settle_hit_points
from tracker.rules.umerica.importers.routines import set_routine
from tracker.rules.umerica.importers.saves import SAVES
from tracker.rules.umerica.importers.specials import read_specials

_LONGEST_EPITHET = 24
_COUNT_IN_BRACKETS = pattern(r" ?x? ?([0-9]++) ?(?:x|total|in all)? ?")
_COUNT_BESIDE_NAME = pattern(r"^([0-9]{1,4})(?: ?x)? (?=[^\W\d])| x ?([0-9]++)$")
_NEXT_LABEL = r"[;,|]? (?:(?:base|stat|no\.?|number|special) )?[a-z]++ ?:"
_LABELLED_NAME = pattern(rf"\bname ?: ?(?P<name>.+?)(?={_NEXT_LABEL}|$)")
_UNLABELLED_ACT = pattern(
    r"(?:[;,]|(?<=')) ?((?:[0-9]?d(?:14|16|20|24|30) ?\+? ?){1,9})(?=[;,.]|$)"
)
_FIRST_WORD = re.compile(r"\w*+")
_DEFAULTS = {
    "init_mod": "Init +0",
    "weapons": "unarmed (+0, 1d3)",
    "ac": "AC 10 + Ref",
    "act": "Act 1d20",
    "crit_die": "crit die d4",
    **{save: f"{save.title()} +0" for save in SAVES},
}


def _without_other_labels(heading: str, reading: Reading) -> str:
    """In `Habitat: malls Stat Block: Heron`, the name is after the last colon."""
    mask = masked(heading)
    if labelled := _LABELLED_NAME.search(mask):
        reading.note(heading[: labelled.start()] + heading[labelled.end() :])
        return heading[labelled.start("name") : labelled.end()]
    colon = mask.rfind(":")
    name = heading[colon + 1 :]
    if colon < 0 or not re.search(r"[^\W\d]", masked(name)):
        return heading
    reading.note(heading[:colon])
    return name


def _without_brackets(heading: str, reading: Reading) -> str:
    """They hold the count, an epithet that stays in the name, or a note."""
    name = heading
    for brackets in reversed(list(BRACKETED.finditer(masked(heading)))):
        inside = heading[brackets.start() + 1 : brackets.end() - 1]
        count = _COUNT_IN_BRACKETS.fullmatch(inside)
        if count and "count" not in reading.fields:
            reading.fields["count"] = read_number(count[1], 1, MAX_COMBATANTS)
        elif len(inside) <= _LONGEST_EPITHET and not re.search("[0-9]", inside):
            continue
        else:
            reading.note(inside)
        name = name[: brackets.start()] + name[brackets.end() :]
    return " ".join(name.split()).strip(PUNCTUATION)


def _read_heading(block: Block, reading: Reading) -> None:
    name = _without_brackets(_without_other_labels(block.heading, reading), reading)
    beside = _COUNT_BESIDE_NAME.search(name)
    if beside and "count" not in reading.fields:
        reading.fields["count"] = read_number(beside[1] or beside[2], 1, MAX_COMBATANTS)
        name = name[: beside.start()] + name[beside.end() :]
        printed = quoted(beside[0].strip())
        reading.remarks.append(
            f"{printed} beside the name is taken as how many there are"
        )
    if not name:
        reading.defaults.append("the name")
    reading.fields["name"] = read_name(name or "Creature")
    reading.note(block.description)


def _without_unlabelled_act(text: str, reading: Reading) -> str:
    act = _UNLABELLED_ACT.search(text)
    if not act or "act" in reading.fields:
        return text
    printed = quoted(act[1].strip())
    reading.remarks.append(f"{printed} has no label and is taken as the action dice")
    return text[: act.start()] + read_act(act[1], reading) + text[act.end() :]


def _note_field(key: str, text: str, reading: Reading) -> None:
    if key == "sp":
        value = text
        prose = ""
    elif key == "al":
        prose = _FIRST_WORD.sub("", text, count=1)
        value = text.removesuffix(prose)
    else:
        value, prose = split_prose(_without_unlabelled_act(text, reading))
    if value.strip(PUNCTUATION):
        reading.note(f"{key.upper()} {value}", key.upper())
    reading.note(prose)


def _read_field(key: str, field: Cell, reading: Reading) -> None:
    text = " ".join(field.text.split())
    with at_line(field.line, field.label):
        if key in READERS:
            read_numbers(key, field.label, text, reading)
        else:
            _note_field(key, text, reading)


def read_block(block: Block, *, classic: bool) -> Parsed:
    reading = Reading(block.line)
    fields = dict(block.fields)
    with at_line(block.line):
        _read_heading(block, reading)
    attacks = read_attack_field(
        fields.pop("atk", None), fields.pop("dmg", None), reading
    )
    for key, field in fields.items():
        _read_field(key, field, reading)
    with at_line(block.line):
        settle_hit_points(reading)
        set_routine(attacks, reading)
        texts = [block.description, *(field.text for field in block.fields.values())]
        special = fields["sp"].text if "sp" in fields else ""
        read_specials(special, "; ".join(texts), attacks, reading)
    if reading.fields.get("count") == 1:
        del reading.fields["count"]
    if classic and "armor" in reading.fields:
        reading.remarks.append("its Armor Die does nothing under armor=classic")
    for key, default in _DEFAULTS.items():
        if key not in reading.fields:
            reading.defaults.append(default)
    return reading.finished()
