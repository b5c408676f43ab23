"""The `HD` and `hp` fields. A reader takes what it can, and returns the rest."""

import re

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.numbers import DICE, is_range, printed_dice, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern

_USUAL_HIT_DIE = 8
_DIE_OF_NO_HIT_DICE = 4
_HP = r"(?:hps?|hit points?)"
_VALUES = r"[0-9](?:[0-9,/ ]|and |& ){0,400}+"
_DICE = pattern(DICE)
_PART_OF_A_DIE = pattern(r"(?:(?P<half>½|1/2)|¼|1/4) ?(?:1?d(?P<sides>[0-9]{1,3}))?")
_COUNT_OF_DICE = re.compile(r"(?P<count>[0-9]++)(?P<modifier>.*)")
_DASH_THEN_HP = pattern(rf" - (?=[0-9]++ ?{_HP}\b(?![: ]*[0-9]))")
_HP_IN_BRACKETS = pattern(rf"[(\[] ?{_HP}:? ?([0-9][^()\[\]]{{0,400}})[)\]]")
_NUMBER_THEN_HP = pattern(rf" ?[(\[;,:=/]? ?({_VALUES}){_HP}\b(?: each| ea\b)?[)\]]?")
_BARE_IN_BRACKETS = pattern(rf" ?[(\[]({_VALUES})(?:each)?[)\]]")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})++")
_SLASHED_LIST = re.compile(r"[0-9]++(?: ?/ ?[0-9]++)++")
_LIST = pattern(
    r"[0-9]++(?:(?:,? and |,? & | ?, ?)[0-9]++(?![d'%]| (?!each\b|and\b|resp)[a-z]))*+"
)
_EACH = pattern(r" ?\(?(?:each|ea|apiece|respectively)\b\)?")


def _share_out(values: list[str], reading: Reading) -> None:
    """One value for all, or one for each copy."""
    count = reading.fields.get("count")
    if len(values) > MAX_COMBATANTS:
        raise Refusal(f"a fight is limited to {MAX_COMBATANTS:,} combatants")
    numbers = [printed_number(value, 1) for value in values]
    if len(numbers) == 1:
        reading.fields["hp"] = numbers[0]
        return
    if count is None:
        reading.fields["count"] = len(numbers)
        reading.remarks.append(f"{len(numbers)} of them, one for each value of hp")
    elif count != len(numbers):
        fix = "give one for each, or one for all"
        raise Refusal(f"{len(numbers)} values for a count of {count}: {fix}")
    reading.fields["hp"] = numbers


def _read_amount(text: str, reading: Reading) -> re.Match[str] | None:
    dice = _DICE.match(text)
    if dice and ("d" in dice[0].lower() or is_range(dice[0])):
        reading.fields["hp"] = str(printed_dice(dice[0]))
        if is_range(dice[0]):
            reading.remarks.append(f"hp {dice[0]} is rolled as {reading.fields['hp']}")
        return dice
    are_several = "count" in reading.fields
    thousands = _THOUSANDS.match(text)
    if thousands and not are_several:
        _share_out([thousands[0].replace(",", "")], reading)
        return thousands
    slashed = _SLASHED_LIST.match(text) if are_several else None
    listed = slashed or _LIST.match(text)
    if listed:
        _share_out(re.findall("[0-9]+", listed[0]), reading)
    return listed


def read_hp(text: str, reading: Reading) -> str:
    amount = _read_amount(text, reading)
    if not amount:
        return text
    each = _EACH.match(text, amount.end())
    return text[(each or amount).end() :]


def read_number_then_hp(text: str, reading: Reading) -> str:
    """`7 hp each`, which has no label before it, and so trails another field."""
    found = _NUMBER_THEN_HP.match(text)
    if not found or "hp" in reading.fields:
        return text
    return read_hp(found[1].strip(), reading) + text[found.end() :]


def _hit_dice(printed: str, reading: Reading) -> Dice:
    counted = _COUNT_OF_DICE.fullmatch(printed)
    if "d" in printed.lower() or not counted:
        return parse_dice(printed)
    dice = Dice((_DIE_OF_NO_HIT_DICE,))
    if int(counted["count"][:9]):
        dice = parse_dice(f"{counted['count']}d{_USUAL_HIT_DIE}{counted['modifier']}")
    reading.remarks.append(f"HD {printed} names no die and is taken as {dice}")
    return dice


def read_hd(text: str, reading: Reading) -> str:
    text = _DASH_THEN_HP.sub(", ", text, count=1)
    if found := _PART_OF_A_DIE.match(text):
        sides = int(found["sides"] or _USUAL_HIT_DIE) // (2 if found["half"] else 4)
        dice = Dice((max(1, sides),))
        reading.remarks.append(f"HD {found[0].strip()} is taken as {dice}")
    elif found := _DICE.match(text):
        dice = _hit_dice(found[0], reading)
    else:
        return text
    reading.fields["hd"] = len(dice.sides)
    reading.fields["hit_dice"] = str(dice)
    rest = read_number_then_hp(text[found.end() :], reading)
    hp = _HP_IN_BRACKETS.search(rest, 0, 500) or _BARE_IN_BRACKETS.match(rest)
    if hp and "hp" not in reading.fields:
        return rest.replace(hp[0], read_hp(hp[1], reading), 1)
    return rest


def settle_hit_points(reading: Reading) -> None:
    """With no `hp`, each copy rolls its hit dice."""
    fields = reading.fields
    if "hp" in fields:
        return
    if "hit_dice" not in fields:
        name = fields.get("name", "this one")
        raise Refusal(f"{name} has no hit points: give hp 8 or HD 2d8")
    fields["hp"] = fields["hit_dice"]
    reading.defaults.append(f"hp rolled on {fields['hp']}")
