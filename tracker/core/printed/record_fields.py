"""Reading a record by a game's declared fields, with no help from the game."""

import re
from functools import partial

from tracker.core.commands import Param
from tracker.core.errors import BadLine, Refusal, quoted
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.columns import OF_MONSTERS
from tracker.core.printed.numbers import DICE, ascending_ac, is_range, printed_dice
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Record
from tracker.core.printed.text import pattern, split_outside_brackets
from tracker.core.recruits import read_arrival
from tracker.core.values import between, pick, read_flag, read_name
from tracker.core.views import Parsed

LIST_SEPARATOR = re.compile("[;,]")
_TICKS = dict.fromkeys("xy✓✔☑✅", "yes") | dict.fromkeys("n☐", "no")
_PARTY_WORDS = ("party", "pc", "pcs", "player", "players", "hero", "ally", "character")
_FOE_WORDS = ("foes", "foe", "enemy", "enemies", "monster", "monsters", "hostile")
_PARTY_HEADING = pattern(
    r"(?:the |our )?(?:party|pcs|players|heroes|allies|(?:player )?characters):?"
)
_FOE_HEADING = pattern(r"(?:the )?(?:foes|enemies|monsters|npcs|opponents|villains):?")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[, ][0-9]{3})++")
_WITH_THE_D20 = pattern(r"1?d20 ?(?=[+-])")
_THEN_A_REMARK = pattern(rf"([+-]? ?{DICE})(?: ?(?=[(\[*])| (?=[a-z])|(?=hp$))(.*)")
_ONLY_A_MODIFIER = pattern(r"[(\[][+-]?[0-9][)\]]|each|ea\.?|hp|\*")
_OF_A_FULL_VALUE = pattern(r"([0-9]++) ?(?:/|of) ?([0-9]++)")
_LIKE_A_ROLL = re.compile("[1-3][0-9]")
_NUMBER_LIST = re.compile(r"[0-9]++(?:(?: ?[,;/] ?| )[0-9]++)++")


def read_cell(param: Param, text: str, reading: Reading) -> object:
    """As a command reads it, allowing for `1,200`, `14 (+1)` and a tick for yes."""
    if param.choices:
        return pick(param.name, text, param.choices)
    if param.read is read_flag:
        return read_flag(_TICKS.get(text.casefold(), text))
    try:
        return param.read(text)
    except Refusal:
        number = _number_in(param, text, reading)
        if number is None:
            raise
        return param.read(number)


def _number_in(param: Param, text: str, reading: Reading) -> str | None:
    if _THOUSANDS.fullmatch(text):
        return re.sub("[, ]", "", text)
    if die := _WITH_THE_D20.match(text):
        return text[die.end() :].replace(" ", "")
    if param.name == "ac" and (both := ascending_ac(text)):
        reading.remarks.append(f"AC {both.printed} is taken as {both.ascending}")
        return str(both.ascending)
    if remarked := _THEN_A_REMARK.fullmatch(text):
        if not _ONLY_A_MODIFIER.fullmatch(remarked[2]):
            reading.note(f"{param.name} {text}")
        return remarked[1].replace(" ", "")
    return None


def _read_side(text: str) -> str:
    word = "-".join(text.casefold().split())
    if word in _PARTY_WORDS:
        return "party"
    return "foes" if word in (*_FOE_WORDS, "npc", "npcs") else word


def side_in_heading(text: str) -> str:
    """Empty unless it names one, as `Party` or `Monsters` does."""
    if _PARTY_HEADING.fullmatch(text):
        return "party"
    return "foes" if _FOE_HEADING.fullmatch(text) else ""


def is_character(record: Record) -> bool:
    marks = map(record.text, record.columns.of_characters)
    return any(mark not in ("", "0") for mark in marks)


def guess_side(record: Record) -> None:
    """A row with a race is a character's, unless it has a CR or the like too."""
    if "side" in record.reading.fields or not is_character(record):
        return
    marks = [cell for key in OF_MONSTERS for cell in record.cells(key)]
    if marks and not record.text("player"):
        record.reading.set("side", "foes")
        record.reading.remarks.append(
            f"joins the foes, because of its {marks[0].label}"
        )
    else:
        record.reading.set("side", "party")
        record.reading.remarks.append("joins the party, as a character")


def read_identity(record: Record) -> None:
    """The name, the side, how many there are, and what else every game has."""
    reading = record.reading
    reading.set("name", record.take("name", read_name))
    reading.set("side", record.take("side", _read_side))
    if record.text("type").casefold() in (*_PARTY_WORDS, *_FOE_WORDS):
        typed_side = record.take("type", _read_side)
        if not record.text("side"):
            reading.set("side", typed_side)
    for key in ("group", "player", "label"):
        reading.set(key, record.take(key, read_name))
    for param in (
        Param("count", "", between(1, MAX_COMBATANTS)),
        Param("hidden", "", read_flag),
        Param("arrives", "", read_arrival),
        Param("init", "", between(-1_000)),
    ):
        _take_field(record, param)
    if reading.fields.get("count") == 1:
        del reading.fields["count"]
    if conditions := record.take("conditions", str):
        names = split_outside_brackets(conditions, LIST_SEPARATOR)
        reading.set("conditions", [name for name in names if name.lower() != "none"])
    for cell in record.take_numbered("notes").values():
        reading.note(cell.text, reported=False)


def _take_field(record: Record, param: Param) -> None:
    reader = partial(read_cell, param, reading=record.reading)
    record.reading.set(param.name, record.take(param.name, reader))


def _one_for_each(text: str, reading: Reading) -> list[int] | None:
    """`7, 2, 5`. With no count, `5/8` is what is left of 8, and `1,200` is a number."""
    if not _NUMBER_LIST.fullmatch(text):
        return None
    values = [between(0)(value) for value in re.findall("[0-9]+", text)]
    if len(values) == reading.fields.get("count"):
        return values
    if _OF_A_FULL_VALUE.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return None
    if "count" in reading.fields or ", " not in text:
        raise Refusal(f"{quoted(text)} is not one value, nor one for each of a count")
    reading.fields["count"] = len(values)
    reading.remarks.append(f"{len(values)} of them, one for each of {quoted(text)}")
    return values


def _read_field(param: Param, record: Record, per_copy: bool, text: str) -> object:
    reading = record.reading
    if per_copy and (values := _one_for_each(text, reading)):
        return values
    full = record.columns.fields.get(f"max_{param.name}")
    if full and (both := _OF_A_FULL_VALUE.fullmatch(text)):
        reading.fields[full.name] = full.read(both[2])
        text = both[1]
    if param.name == "hp" and is_range(text):
        dice = printed_dice(text)
        reading.remarks.append(f"hp {text} is rolled as {dice}")
        return str(dice)
    if param.name == "init_mod" and _LIKE_A_ROLL.fullmatch(text):
        fix = f"if it is the roll, set init={text} init_mod=0"
        reading.remarks.append(f"Init {text} is taken as the bonus: {fix}")
    value = read_cell(param, text, reading)
    # A field that also takes dice gives a number back as text.
    if isinstance(value, str) and value.isdecimal() and param.name == "hp":
        return int(value)
    return value


def read_fields(record: Record, per_copy: tuple[str, ...] = ()) -> None:
    reading = record.reading
    for key, param in record.columns.fields.items():
        reader = partial(_read_field, param, record, key in per_copy)
        reading.set(key, record.take(key, reader))
    if record.text("current_hp"):
        # Beside a column of current hit points, plain HP are the full ones.
        full = reading.fields.get("hp")
        if isinstance(full, int) and "max_hp" in record.columns.fields:
            reading.fields.setdefault("max_hp", full)
        reading.set("hp", record.take("current_hp", between(0)))
    if "max_hp" in reading.fields:
        reading.fields.setdefault("hp", reading.fields["max_hp"])


def finish(record: Record) -> Parsed:
    reading = record.reading
    if "name" not in reading.fields:
        stand_in = record.take("occupation", read_name) or record.text("race")
        if not stand_in:
            raise BadLine(reading.line, "this row has no name")
        reading.fields["name"] = read_name(stand_in)
        reading.nameless = True
    guess_side(record)
    record.note_the_rest()
    return reading.finished()
