"""The `hp` and `HD` fields. A reader takes what it can, and returns the rest."""

import re

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.numbers import DICE, is_range, printed_dice, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern

HP_LABEL = r"hps?|hit\s?points?"
HD_LABEL = r"hd|hit\sdi(?:ce|e)"
_USUAL_HIT_DIE = 8
_HP = rf"(?:{HP_LABEL})\b"
_VALUES = r"[0-9](?:[0-9,/ d+-]|and |& ){0,400}+"
_DICE = pattern(DICE)
_PART_OF_A_DIE = pattern(r"(?:½|¼|1 ?/ ?[248]|0?\.5) ?(?:1?d(?P<sides>[0-9]{1,3}))?")
_PARTS = {"¼": 4, "1/4": 4, "1/8": 8}  # any other is a half
_COUNT_OF_DICE = re.compile(r"([0-9]++)(?: ?(\+ ?[0-9]++|- ?1\b))?")
_DASH_THEN_HP = pattern(rf" - (?=[0-9]++ ?{_HP}(?![: ]*[0-9]))")
_HP_IN_BRACKETS = pattern(
    rf"[(\[] ?(?:{_HP}:? ?([0-9][^()\[\]]{{0,400}})"
    rf"|({_VALUES}){_HP}(?: each| ea)?)[)\]]"
    rf"|^ ?[(\[]({_VALUES})(?:each)?[)\]]"
)
_HP_FOR_EACH_DIE = pattern(rf"\(([0-9]++) ?{_HP} ?(?:per|/) ?hd\)")
_NUMBER_THEN_HP = pattern(rf" ?[;,:=/]? ?({_VALUES}){_HP}(?: each| ea\b)?")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})++")
_SLASHED_LIST = re.compile(r"[0-9]++(?: ?/ ?[0-9]++)++")
_LIST = pattern(
    r"[0-9]++(?:(?:,? and |,? & | ?, ?)[0-9]++(?![d'%]| (?!each\b|and\b|resp)[a-z]))*+"
)
_EACH = pattern(rf"(?: ?{_HP})?(?: ?\(?(?:each|ea|apiece|respectively)\b\)?)?")


def _share_out(values: list[str], reading: Reading) -> None:
    """One value for all, or one for each copy."""
    count = reading.fields.get("count")
    if len(values) > MAX_COMBATANTS:
        raise Refusal(f"a fight is limited to {MAX_COMBATANTS:,} combatants")
    numbers = [printed_number(value, 1) for value in values]
    if len(numbers) > 1 and count is None:
        reading.fields["count"] = len(numbers)
        reading.remarks.append(f"{len(numbers)} of them, one for each value of hp")
    elif len(numbers) not in (1, count):
        fix = "give one for each, or one for all"
        raise Refusal(f"{len(numbers)} values for a count of {count}: {fix}")
    reading.fields["hp"] = numbers if len(numbers) > 1 else numbers[0]


def read_hp(text: str, reading: Reading) -> str:
    """`9`, `2d8`, `2-8`, `1,200`, or one value for each copy: `7, 2 and 5`."""
    found = _DICE.match(text)
    if found and ("d" in found[0].lower() or is_range(found[0])):
        reading.fields["hp"] = str(printed_dice(found[0]))
        if is_range(found[0]):
            reading.remarks.append(f"hp {found[0]} is rolled as {reading.fields['hp']}")
    elif "count" not in reading.fields and (found := _THOUSANDS.match(text)):
        _share_out([found[0].replace(",", "")], reading)
    else:
        slashed = _SLASHED_LIST.match(text) if "count" in reading.fields else None
        found = slashed or _LIST.match(text)
        if not found:
            return text
        _share_out(re.findall("[0-9]+", found[0]), reading)
    return _EACH.sub("", text[found.end() :], count=1)


def read_number_then_hp(text: str, reading: Reading) -> str:
    """`7 hp each`, which has no label before it, and so trails another field."""
    found = _NUMBER_THEN_HP.match(text)
    if not found or "hp" in reading.fields:
        return text
    return read_hp(found[1].strip(), reading) + text[found.end() :]


def _hit_dice(text: str) -> tuple[Dice, str] | None:
    if found := _PART_OF_A_DIE.match(text):
        part = _PARTS.get(re.sub(" |1?[dD].*", "", found[0]), 2)
        dice = Dice((max(1, int(found["sides"] or _USUAL_HIT_DIE) // part),))
    elif (found := _DICE.match(text)) and "d" in found[0].lower():
        dice = parse_dice(found[0])
    elif found := _COUNT_OF_DICE.match(text):
        pool = f"{found[1]}d{_USUAL_HIT_DIE}" if found[1].strip("0") else "1d4"
        dice = parse_dice(pool + (found[2] or ""))
    else:
        return None
    return dice, text[found.end() :]


def read_hit_dice(text: str, reading: Reading) -> tuple[Dice | None, str]:
    """The dice, with `HD 3` as 3d8. Hit points that are printed with them are read."""
    text = _DASH_THEN_HP.sub(", ", text, count=1)
    if re.match(rf"(?i){DICE} ?{_HP}(?![: ]*[0-9])", text):
        return None, read_number_then_hp(text, reading)
    dice, rest = _hit_dice(text) or (None, text)
    rest = read_number_then_hp(rest, reading)
    if "hp" in reading.fields or not dice:
        return dice, rest
    hp = _HP_IN_BRACKETS.search(rest, 0, 500)
    if each := _HP_FOR_EACH_DIE.search(rest):
        reading.fields["hp"] = len(dice.sides) * printed_number(each[1], 1)
    elif hp and hp[3] != str(len(dice.sides)):  # `HD 2 (2)` only repeats the dice
        rest = rest.replace(hp[0], read_hp(hp[hp.lastindex or 0], reading), 1)
    return dice, rest


def default_hit_points(reading: Reading, hit_dice: object) -> None:
    """With no `hp`, each copy rolls its hit dice."""
    if "hp" in reading.fields:
        return
    if not hit_dice:
        name = reading.fields.get("name", "this one")
        raise Refusal(f"{name} has no hit points: give hp 8 or HD 2d8")
    reading.fields["hp"] = str(hit_dice)
    reading.defaults.append(f"hp rolled on {hit_dice}")
