"""The save that follows a hit, and the special abilities that a sheet can hold."""

import re

from tracker.core.errors import quoted
from tracker.core.printed.abilities import (
    Save,
    add_power,
    limit_in,
    read_regeneration,
    save_in,
)
from tracker.core.printed.attacks import Attack
from tracker.core.printed.damage import OF_AN_ABILITY, damage_in
from tracker.core.printed.numbers import DICE, printed_dice
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Record
from tracker.core.printed.text import PUNCTUATION, pattern, split_outside_brackets
from tracker.rules.umerica.dice_chain import CHAIN
from tracker.rules.umerica.importers.spells import read_spellcasting
from tracker.rules.umerica.importers.stat_blocks import (
    SAVE_NAME,
    WHOLE_BLOCK,
    save_named,
)
from tracker.rules.umerica.items import TIME_UNITS

_FAILURE = pattern(
    r"[ ),]*+(?:or else|or|to avoid|to resist|else|[;:] ?(?:on a )?fail(?:ure)?:?)"
    r" (?P<price>[^;()]++)"
)
_FOR_HALF = pattern(r"[ ),]*+(?:for|to take|takes?) half")
_FILLER = pattern(
    r"^(?:(?:the )?(?:target|victim) |be(?:comes?|ing)? |is |are |takes? |suffers? )++"
)
_FOR_A_TIME = pattern(r",? (?:for|until|lasting) .*+")
_DURATION = pattern(
    rf"(?<![\w+-])(?:(?:for|lasting) )?(?P<length>{DICE}|one|(?<=for )an?)"
    r" ?(?P<unit>round|rd|rnd|minute|min|turn|hour|hr|day)s?\b"
)
_UNITS_BY_INITIAL = {unit[0]: unit for unit in TIME_UNITS}
_DRAINS = pattern(DICE + OF_AN_ABILITY)
_DAMAGE_WORDS = pattern(r"\b(?:an?|extra|additional|more|damage|dmg|hp|and|plus)\b|\+")
# The names of the effects that have numbers, and the words that stand for them.
_EFFECTS = {
    "paralyzed": pattern(r"\bparaly[sz]"),
    "asleep": pattern(r"\b(?:a?sleep|unconscious)"),
    "prone": pattern(r"\bprone\b|\bknocked down\b"),
    "blinded": pattern(r"\bblind"),
    "entangled": pattern(r"\bentangle"),
    "burning": pattern(r"\b(?:catch(?:es)? (?:on )?fire|on fire|ignite|burning)\b"),
    "helpless": pattern(r"\bhelpless"),
    "fleeing": pattern(r"\bflees?\b"),
}
_LONGEST_LABEL = 40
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


def _effect_in(text: str, label: str = "") -> dict[str, object]:
    """The effect that `text` names, or else the `label`, and how long it lasts."""
    name = next((name for name, words in _EFFECTS.items() if words.search(text)), label)
    effect: dict[str, object] = {"fail": name} if name else {}
    if name and (lasts := _DURATION.search(text)):
        length = lasts["length"]
        effect["fail_rounds"] = "1" if length.isalpha() else str(printed_dice(length))
        effect["fail_unit"] = _UNITS_BY_INITIAL[lasts["unit"][0].lower()]
    return effect


def _price(text: str) -> dict[str, object]:
    """What a failed save brings: damage, an effect or a label, or both."""
    text = _FILLER.sub("", text.strip(PUNCTUATION))
    label = _DURATION.sub("", _FOR_A_TIME.sub("", text))
    damage = damage_in(label.lstrip("+")) or damage_in(_DAMAGE_WORDS.sub("", label))
    if damage and not _DRAINS.search(label):
        return {"fail_damage": str(damage.dice), **_effect_in(text)}
    return _effect_in(text, label[:_LONGEST_LABEL].strip(PUNCTUATION))


def _save_in(text: str) -> Save | None:
    save = save_in(text, SAVE_NAME)
    return save._replace(kind=save_named(save.kind)) if save else None


def rider_in(text: str) -> dict[str, object]:
    """The save that a hit calls for, as in `DC 13 Fort save or paralyzed`."""
    save = _save_in(text)
    if not save or _FOR_HALF.match(save.after):
        return {}
    failure = _FAILURE.match(save.after)
    price = _price(failure["price"]) if failure else _effect_in(text)
    return {"save": save.kind, "dc": save.dc, **price}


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
    save = _save_in(ability)
    if not (named and save):
        return False
    failure = _FAILURE.match(save.after)
    damage = damage_in(save.before[named.end() :]) or damage_in(
        _FILLER.sub("", failure["price"]) if failure else save.after
    )
    damage = damage if damage and damage.dice.sides else None
    effect = _effect_in(failure["price"]) if failure else {}
    fail = None if "fail_rounds" in effect else effect.get("fail")  # no power is timed
    if not (damage or fail):
        return False
    add_power(named["name"], save, damage, reading, fail=fail, **limit_in(ability))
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


def read_specials(record: Record, attacks: list[Attack]) -> None:
    reading = record.reading
    special = " ".join(record.text("special").split())
    texts = [special, *(cell.text for cell in record.cells("weapon"))]
    whole = " ".join((record.text(WHOLE_BLOCK) or "; ".join(texts)).split())
    _read_deed(whole, reading)
    _read_saves(special, attacks, reading)
    read_spellcasting(special, reading)
    if _VEHICLE.search(f"{reading.fields.get('name', '')}; {whole}"):
        reading.fields["vehicle"] = True
        reading.remarks.append("is taken as a vehicle: set vehicle=no if it is none")
    read_regeneration(special, reading)
