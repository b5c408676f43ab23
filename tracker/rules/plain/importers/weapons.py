"""The plain game's weapons, from lists of attacks and from columns."""

import re
from functools import partial

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import quoted
from tracker.core.limits import MAX_ITEMS
from tracker.core.printed.abilities import Save, add_power
from tracker.core.printed.attacks import (
    NO_ROLL,
    Attack,
    arm,
    arm_each,
    choices_among,
    is_named,
    read_attacks,
)
from tracker.core.printed.damage import TYPES, Damage, damage_in
from tracker.core.printed.numbers import DIE, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Record
from tracker.core.printed.rows import WeaponCells, take_weapon_cells, weapon_numbers
from tracker.core.printed.text import at_line, pattern

BOTH_WAYS = 19  # what a descending number and its ascending twin add up to
BONUS_AFTER_HIT_DICE = pattern(r"\( ?(?:ab:? ?)?(\+[0-9]{1,2})(?: ?\)|(?=,| to \+))")
_BEST_BONUS_BY_HIT_DICE = 8
_AGAINST_BREATH = Save("breath", 0, "", "half")
_BY_WEAPON = pattern(r"(?:\b(?:by|as) |\( ?)weapon(?: ?([+-] ?[0-9]{1,2})\b)?")
_ASCENDING_BONUS = re.compile(r"(?<=[0-9]) ?[\[(/] ?([+-]? ?[0-9]++) ?(?:[\])]|$)")
_TYPED_TERM = pattern(rf"\s?\+\s?(?={DIE}\s(?:{TYPES})\b)")
# A second damage comes before any save, and is not only for some hits.
_SECOND = pattern(
    r"(?:(?!\bdc\b)[^.])*?(?:\bplus|^and) (?:an extra )?(?=[0-9(]|d[0-9])"
)
_SOMETIMES = re.compile(r"(?:if|when|while|against|to|at the|per|each)\b")
_NOT_EVERY_TURN = pattern(r"\b(?:breath|hug)s?\b")  # a hug follows two hits
_ONLY_A_RANGE = pattern(r"(?:close|near|far|bulky|or|by|weapon|[ /,;])*+")


def is_cairn(record: Record) -> bool:
    """Cairn has a WIL, and prints `5 HP` where others print `HP 5`."""
    is_number_first = any(not cell.label for cell in record.cells("hp"))
    return bool(record.text("wil")) or (is_number_first and not record.text("ac"))


def second_damage(text: str) -> tuple[dict[str, object], str]:
    """A weapon's `plus`, from what follows its first damage; and the text left over."""
    found = _SECOND.match(text)
    plus = damage_in(text[found.end() :], leading=True) if found else None
    if not (found and plus and plus.type) or _SOMETIMES.match(plus.rest):
        return {}, text
    numbers: dict[str, object] = {"plus": str(plus.dice), "plus_type": plus.type}
    return numbers, f"{found[0].rpartition('plus')[0]}{plus.rest}"


def set_routine(routine: list[str], reading: Reading) -> None:
    """The weapons of one turn. All with the first weapon needs only their number."""
    if not 1 < len(routine) <= MAX_ITEMS:
        return
    reading.set("attacks", len(routine))
    if set(routine) != {reading.fields["weapons"][0]["name"]}:
        reading.set("routine", routine)


def _bonus_of_thac0(text: str) -> int | None:
    if ascending := _ASCENDING_BONUS.search(text):
        return printed_number(ascending[1])
    number = re.search("[+]?[0-9]+", text)
    if not number:
        return None
    value = printed_number(number[0])
    return value if number[0].startswith("+") else BOTH_WAYS - value


def _usual_bonus(record: Record) -> int | None:
    """The bonus of every attack, from a THAC0, an attack bonus or `HD 9 (+8)`."""
    printed = BONUS_AFTER_HIT_DICE.search(record.text("hd"))
    given = [record.take(key, _bonus_of_thac0) for key in ("to_hit", "thac0")]
    by_hit_dice = int(printed[1]) if printed else None
    return next((bonus for bonus in given if bonus is not None), by_hit_dice)


def _bonus_by_hit_dice(record: Record) -> int | None:
    """Basic Fantasy and its kin print no bonus where it is the number of hit dice."""
    hit_dice = record.text("hd")
    if not hit_dice or re.match(rf"(?i){DIE}(?! ?h)", hit_dice):
        return None
    whole = re.match(r"(?i)([0-9]{1,3})(?![0-9/.d]| ?h)", hit_dice)
    bonus = min(int(whole[1]), _BEST_BONUS_BY_HIT_DICE) if whole else 0
    record.reading.defaults.append(f"{bonus:+} to hit (its hit dice)")
    return bonus


def _keeping_the_highest(attack: Attack) -> dict[str, object]:
    """Cairn's `d6+d8` is the higher of the two."""
    dice = attack.damage.dice if attack.damage else Dice(())
    if len(dice.sides) < 2 or not re.search(r"(?i)d[0-9]+ ?\+ ?1?d", attack.text):
        return {}
    if len(set(dice.sides)) > 1:
        return {"highest": True}
    return {"damage": str(parse_dice(f"{len(dice.sides)}d{dice.sides[0]}kh1"))}


def _arm(record: Record, usual: int | None, attack: Attack) -> None:
    """An attack with no damage is a weapon only by a bonus, or a count and a THAC0."""
    reading = record.reading
    if not attack.damage and (by_weapon := _BY_WEAPON.search(attack.text)):
        attack.damage = Damage(Dice((6,), printed_number(by_weapon[1] or "0")))
        reading.remarks.append(f"damage by weapon is taken as {attack.damage.dice}")
    is_breath = is_named("breath", attack.name) and not attack.bonus
    if is_breath and attack.damage and usual is not None:
        add_power(attack.name, _AGAINST_BREATH, attack.damage, reading, dc=None)
        reading.remarks.append(f"{quoted(attack.text)} is a power: a save halves it")
        return
    is_counted = attack.times and usual is not None
    is_rolled = attack.bonus or (is_counted and not NO_ROLL.fullmatch(attack.name))
    if not attack.damage and (not is_rolled or attack.name in ("spell", "spells")):
        traits = (cell.text[:80] for cell in record.cells("trait"))
        is_explained = any(is_named(attack.name, trait) for trait in traits)
        is_gear = is_cairn(record) and "detachment" not in attack.text.lower()
        reading.note(attack.text, reported=not (is_explained or is_gear))
        return
    # Beside a THAC0, the +1 of `sword +1` is the sword's own.
    own = attack.bonus.modifier if attack.bonus else 0
    attack.bonus = Dice((), (usual or 0) + own)
    more, details = second_damage(attack.details)
    if is_cairn(record):
        more |= _keeping_the_highest(attack)
    arm(attack, reading, **more)
    if attack.details:
        called = f"{quoted(details.strip('+ '))} of {attack.weapon['name']}"
        reading.note(attack.text, called, reported=not _ONLY_A_RANGE.fullmatch(details))


def _read_list(record: Record, cells: WeaponCells, usual: int | None) -> None:
    """One cell of attacks, with the columns that describe its first weapon."""
    reading = record.reading
    name = cells.pop("name", None)
    damage = cells.pop("damage", None)
    listed = _TYPED_TERM.sub(" plus ", name.text) if name else ""
    apart = _TYPED_TERM.sub(" plus ", damage.text) if damage else ""
    attacks = read_attacks(listed, reading, apart, counted=bool(record.text("cr")))
    numbers = weapon_numbers(record, cells)
    if attacks and isinstance(bonus := numbers.pop("bonus", None), int):
        attacks[0].bonus = Dice((), bonus)
    is_gear = name and name.key == "carried"
    if usual is None and attacks and not any(attack.bonus for attack in attacks):
        usual = _bonus_by_hit_dice(record)
        if usual is None and not is_cairn(record):
            reading.defaults.append("+0 to hit")
    arm_each(attacks, partial(_arm, record, usual))
    weapons = [attack for attack in attacks if attack.weapon]
    if weapons:
        weapons[0].weapon.update(numbers)
    is_counted = (name and name.key == "attacks") or any(a.times for a in attacks)
    if weapons and is_counted and not (is_gear and is_cairn(record)):
        # In "1 bite or breath, 2 claws" the breath stands in for the bite alone.
        rolled = [a for a in weapons if not _NOT_EVERY_TURN.search(a.name)]
        blows = [a for a in attacks if a in rolled or a.joiner == ", or"]
        turn = [attack for attack in choices_among(blows)[0] if attack.weapon]
        names = [a.weapon["name"] for a in turn for _ in range(a.times or 1)]
        set_routine(names, reading)
        for left_out in (a for a in weapons if a.times and a not in rolled):
            reading.remarks.append(f"{left_out.name} is a weapon outside its routine")


def read_weapons(record: Record) -> None:
    all_cells = take_weapon_cells(record)
    # Attacks is their number, or else a list of them.
    listed = record.cells("attacks")[:1]
    if listed and (listed[0].key or not listed[0].text.isdecimal()):
        record.take("attacks", str)
        if all_cells and "name" not in all_cells[0]:
            all_cells[0]["name"] = listed[0]
        else:
            all_cells.append({"name": listed[0]})
    all_cells += [{"name": cell} for cell in record.take_all("carried")]
    usual = _usual_bonus(record)
    for cells in all_cells:
        first = next(iter(cells.values()))
        with at_line(first.line, first.label):
            _read_list(record, cells, usual)
