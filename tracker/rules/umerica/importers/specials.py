"""The few special abilities that a sheet has fields for. The rest are only notes."""

import re

from tracker.core.errors import quoted
from tracker.core.printed.abilities import add_power, read_regeneration
from tracker.core.printed.attacks import Attack
from tracker.core.printed.damage import damage_in
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern, split_outside_brackets
from tracker.rules.umerica.dice_chain import CHAIN
from tracker.rules.umerica.importers.riders import rider_in, save_in
from tracker.rules.umerica.importers.saves import save_named
from tracker.rules.umerica.importers.spells import read_spellcasting

_LONGEST = 4_000  # characters that are searched
_DEED = r"\b(?:mighty )?deeds?(?: of arms)?(?: di(?:ce|e))?\b"
_DEED_DIE = pattern(
    rf"{_DEED}(?: is| of)?[ :(=+]*+1?d(?P<sides>[0-9]{{1,2}})\b(?P<added>\+[0-9]\b)?"
    rf"|\b1?d(?P<before>[0-9]{{1,2}}) {_DEED}"
)
_ANY_DEED = pattern(_DEED)
_VEHICLE = pattern(
    r"\bspeed level\b|\bfuel tank:? ?[0-9]?d?[0-9]|\bguzzle:? ?[0-9]"
    r"|(?:^|[;,(] ?)(?:type: )?vehicle(?: traits)? ?(?:$|[;,.)])"
)
_POWER = pattern(
    r"(?P<name>(?:[a-z'-]++ ){0,2}(?:breath(?:es)?|spit|spray|gaze|blast|cloud"
    r"|ray|beam|cone|burst|bolt|scream|roar|vomit)s?\b[a-z' -]{0,20}?)"
    r" ?(?:[(:,]|(?=[0-9]|dc\b))"
)
_BETWEEN_ABILITIES = re.compile(
    r"[;,.](?! ?(?i:(?:dc|or|fort|ref|will|recharge)\b|[0-9]))"
)
_ADDED = pattern(r"(?:plus|and|with|\+|&|^|,) ?(?P<what>[a-z]{4,})")
_STEM = 5  # letters, so that "paralysis" finds "paralyzing touch"


def _read_deed(text: str, reading: Reading) -> None:
    found = _DEED_DIE.search(text)
    sides = int(found["sides"] or found["before"]) if found else 0
    if found and sides in CHAIN:
        reading.fields.setdefault("deed", f"d{sides}{found['added'] or ''}")
    elif _ANY_DEED.search(text) and "deed" not in reading.fields:
        reading.remarks.append("its deed die is not printed: set deed=d3 or the like")


def _is_about(ability: str, attack: Attack) -> bool:
    """Whether `poison (DC 12…)` explains `bite (1d4 plus poison)`, or names it."""
    title = re.split(r"[(:]|\bdc\b", ability.casefold())[0]
    words = [attack.name, *(found["what"] for found in _ADDED.finditer(attack.details))]
    stems = [word.casefold().removesuffix("s")[:_STEM] for word in words]
    return any(stem and re.search(rf"\b{re.escape(stem)}", title) for stem in stems)


def _read_power(ability: str, reading: Reading) -> bool:
    """`fiery breath (3d6, DC 14 Ref save for half, 3/day)`."""
    named = _POWER.match(ability)
    save = save_in(ability)
    if not (named and save):
        return False
    price = re.sub(r"(?i)^[ ,)]*(?:or|to avoid) (?:take )?", "", ability[save.end() :])
    damage = damage_in(ability[named.end() : save.start()]) or damage_in(price)
    if not (damage and damage.dice.sides):
        return False
    kind = save_named(save["save"])
    add_power(named["name"], damage, kind, int(save["dc"]), ability, reading)
    return True


def _read_saves(special: str, attacks: list[Attack], reading: Reading) -> None:
    """An ability with a save is the rider of the attacks that it names, or a power."""
    for ability in split_outside_brackets(special, _BETWEEN_ABILITIES):
        rider = rider_in(ability)
        meant = [attack for attack in attacks if rider and _is_about(ability, attack)]
        if not meant and _read_power(ability, reading):
            reading.remarks.append(f"{quoted(ability)} is taken as a power")
        for attack in meant:
            if "dc" not in attack.weapon:
                attack.weapon.update(rider)
                name = attack.weapon["name"]
                reading.remarks.append(
                    f"{name} calls for the save in {quoted(ability)}"
                )


def read_specials(
    special: str, whole: str, attacks: list[Attack], reading: Reading
) -> None:
    """`special` is the `SP` field, and `whole` is all of the creature's text."""
    special = " ".join(special[:_LONGEST].split())
    whole = " ".join(whole[:_LONGEST].split())
    _read_deed(whole, reading)
    _read_saves(special, attacks, reading)
    read_spellcasting(special, reading)
    if _VEHICLE.search(f"{reading.fields.get('name', '')}; {whole}"):
        reading.fields["vehicle"] = True
        reading.remarks.append("is taken as a vehicle: set vehicle=no if it is none")
    read_regeneration(special, reading)
