"""Umerica's weapons and routines, from lists of attacks and from columns."""

from functools import partial

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import quoted
from tracker.core.limits import MAX_DICE
from tracker.core.printed.attacks import (
    MISSILE,
    Attack,
    arm,
    arm_each,
    choices_among,
    read_attack,
    read_attacks,
)
from tracker.core.printed.numbers import DICE, DIE, printed_bonus, printed_number
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell, Record
from tracker.core.printed.rows import WeaponCells, take_weapon_cells, weapon_numbers
from tracker.core.printed.text import at_line, pattern
from tracker.core.values import spelled
from tracker.rules.umerica.dice_chain import CHAIN
from tracker.rules.umerica.importers.specials import rider_in

_DEED_IN_WORDS = pattern(
    rf"\s?(?:\+|\bplus |\bwith )? ?\bdeed(?:\sdi(?:ce|e)| roll)?\b(?: ?\(\+?{DIE}\))?"
)
_NEEDS_BOTH_HANDS = pattern(
    r"\b(?:pole ?arm|battle ?axe|(?:long|short|(?<!hand )cross) ?bow)s?\b"
)
_SHOOTS = pattern(
    r"(?<!el)bow\b|\b(?:sling(?:shot)?|pistol|revolver|rifle|\w*gun|musket|blaster"
    r"|darts?|javelin|grenade|thrown|throwing)s?\b"
)
_TWO_HANDED = pattern(r"\b(?:(?:two|2)[- ]?hand(?:ed|er|s)|2h|both hands)\b")
_OFF_HAND = pattern(r"\boff[- ]?hand")
_ROUNDS = r"(?:shots?|ammo|bullets|shells|charges|arrows|bolts)"
_AMMUNITION = pattern(
    rf"(?<![\w+-])([1-9][0-9]{{0,3}})[ -]{_ROUNDS}\b(?! ?(?:per|/|a) ?(?:round|action))"
    rf"|\b(?:{_ROUNDS}|mag(?:azine)?|clip|capacity)(?::| of)? ?([1-9][0-9]{{0,3}})\b"
)
_BONUS = pattern(rf"[+-]? ?{DICE}")
_FLAT_BONUS = pattern(r"[+-]?[0-9]{1,2}")


def _traits(attack: Attack) -> dict[str, object]:
    traits: dict[str, object] = {}
    is_missile = MISSILE.search(attack.text) or _SHOOTS.search(attack.name)
    if is_missile and "melee" not in attack.text.casefold():
        traits["missile"] = True
    if _TWO_HANDED.search(attack.text):
        traits["two_handed"] = True
    if _OFF_HAND.search(attack.text):
        traits["off_hand"] = True
    if ammunition := _AMMUNITION.search(attack.details):
        traits["ammo"] = int(ammunition[1] or ammunition[2])
    return traits | rider_in(attack.text)


def _take_deed_die(attack: Attack, reading: Reading) -> None:
    """A die in the bonus is the deed die, which the rules add to the damage too."""
    bonus = attack.bonus or Dice(())
    name = attack.name or "attack"
    if not bonus.sides:
        return
    is_one_of_the_chain = len(bonus.sides) == 1 and bonus.sides[0] in CHAIN
    if is_one_of_the_chain and "deed" not in reading.fields:
        reading.fields["deed"] = bonus.name
        reading.remarks.append(
            f"the {bonus.name} in {name} is taken as a deed die, "
            "which goes with every attack"
        )
    if str(reading.fields.get("deed")).partition("+")[0] != bonus.name:
        reading.remarks.append(f"add the {bonus.name} in {name}'s bonus by hand")
    elif attack.damage and bonus.sides[0] in attack.damage.dice.sides[1:]:
        first, *others = attack.damage.dice.sides
        others.remove(bonus.sides[0])
        dice = attack.damage.dice._replace(sides=(first, *others))
        attack.damage = attack.damage._replace(dice=dice)


def _arm(reading: Reading, usual_bonus: str, attack: Attack) -> None:
    if usual_bonus and not attack.bonus:
        attack.bonus = printed_bonus(usual_bonus)
    name = attack.name or "attack"
    _take_deed_die(attack, reading)
    traits = _traits(attack)
    arm(attack, reading, **traits)
    if not attack.bonus:
        reading.defaults.append(f"{name} +0")
    if _NEEDS_BOTH_HANDS.search(name) and "two_handed" not in traits:
        attack.weapon["two_handed"] = True
        reading.remarks.append(f"{name} needs both hands, by our ruling")
    if not attack.details:
        return
    traits.pop("missile", None)
    read = " ".join(f"{key}={spelled(value)}" for key, value in traits.items())
    if read:
        reading.remarks.append(
            f'{name} has {read}, from "{attack.details}": '
            "anything more there is only a note"
        )
    reading.note(attack.text, f"{quoted(attack.details)} of {name}", reported=not read)


def _read_columns(record: Record, cells: WeaponCells) -> list[Attack]:
    first = next(iter(cells.values()))
    text = cells.pop("name").text if "name" in cells else ""
    bonus = damage = ""
    if "bonus" in cells and _BONUS.fullmatch(cells["bonus"].text):
        bonus = cells.pop("bonus").text
    if not (text or first.key or "damage" in cells):
        return []  # a sheet's bonus with no weapon
    with at_line(first.line, first.label):
        if "damage" in cells and (first.key or not read_attack(text).damage):
            damage = cells.pop("damage").text
        text, damage = (_DEED_IN_WORDS.sub("", part) for part in (text, damage))
        attacks = read_attacks(text, record.reading, damage)
        arm_each(attacks, partial(_arm, record.reading, bonus))
    if attacks:
        attacks[0].weapon.update(weapon_numbers(record, cells))
        attacks[0].joiner = "or"
    return attacks


def _read_by_mode(
    record: Record, cell: Cell, others: list[Attack], *, missile: bool
) -> list[Attack]:
    """A cell headed Melee or Missile holds a weapon, its bonus, or a tick."""
    if _FLAT_BONUS.fullmatch(cell.text):
        for weapon in (attack.weapon for attack in others):
            if weapon.get("missile", False) == missile and not weapon["bonus"]:
                weapon["bonus"] = printed_number(cell.text)
        record.reading.note(f"{cell.label}: {cell.text}", reported=False)
        return []
    if cell.text.casefold() in ("n", "no", "false"):
        return []
    is_a_tick = cell.text.casefold() in ("x", "y", "yes", "true")
    attacks = [] if is_a_tick else _read_columns(record, {"name": cell})
    for attack in others[:1] if is_a_tick else attacks:
        attack.weapon["missile"] = missile
    return attacks


def read_weapon_columns(record: Record) -> list[Attack]:
    attacks: list[Attack] = []
    for cells in take_weapon_cells(record):
        attacks += _read_columns(record, cells)
    for key in ("melee", "ranged"):
        for cell in record.take_numbered(key).values():
            attacks += _read_by_mode(record, cell, attacks, missile=key == "ranged")
    return attacks


def _routine(choice: list[Attack], actions: int) -> list[str]:
    """`claws and bite` with three actions has two claws."""
    plurals = [a for a in choice if not a.times and a.name.lower().endswith("s")]
    spare = max(0, actions - sum(attack.times or 1 for attack in choice))
    names = []
    for attack in choice:
        more = spare if len(choice) > 1 and plurals == [attack] else 0
        names += [attack.weapon["name"]] * ((attack.times or 1) + more)
    return names[:MAX_DICE]


def set_routine(attacks: list[Attack], reading: Reading) -> None:
    """Takes the first choice of attacks that fills the actions, once `Act` is read."""
    printed = reading.fields.get("act")
    actions = len(parse_dice(printed).sides) if printed else 0
    choices = choices_among(attacks)
    routines = [_routine(choice, actions) for choice in choices]
    if fitting := [routine for routine in routines if len(routine) == actions > 1]:
        reading.fields["routine"] = fitting[0]
        return
    together = ("and", "&")
    if not any((a.times or 1) > 1 or a.joiner.endswith(together) for a in choices[0]):
        return
    count = len(routines[0])
    listed = f"{count} attacks are printed"
    if not printed:
        reading.fields["act"] = f"{count}d20"
        reading.remarks.append(f"{listed}, so Act is taken as {count}d20")
    else:
        fix = f"set act={count}d20 if it makes them all"
        reading.remarks.append(f"{listed} for Act {printed}: {fix}")
    if actions != 1:
        reading.fields["routine"] = routines[0]
