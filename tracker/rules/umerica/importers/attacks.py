"""A list of attacks, as in a stat block's `Atk` field, as a sheet's weapons."""

import re
from dataclasses import replace

from tracker.core.dice import Dice
from tracker.core.errors import Refusal, quoted
from tracker.core.limits import MAX_NAME
from tracker.core.printed.numbers import DICE, DIE, printed_bonus
from tracker.core.printed.reading import Reading
from tracker.core.printed.record import Cell
from tracker.core.printed.text import (
    PUNCTUATION,
    SENTENCE_END,
    at_line,
    masked,
    pattern,
)
from tracker.core.values import spelled
from tracker.rules.umerica.dice_chain import CHAIN
from tracker.rules.umerica.importers.attack import DAMAGE_LABEL, Attack, read_attack
from tracker.rules.umerica.importers.damage import DISTANCE, Damage, damage_in
from tracker.rules.umerica.importers.riders import weapon_traits

_LONGEST = 2_000
_MOST_ATTACKS = 24
_RIDER = ("save", "dc", "fail", "fail_rounds", "fail_unit", "fail_damage")
_TRAITS_IN_DETAILS = ("two_handed", "ammo", *_RIDER)
_JOINER = pattern(
    r"((?:[;,] ?|(?<= )(?=and\b|or\b|&))(?:and/or\b|or\b|and\b|&)? ?|(?<=\)) ?/ ?)"
)
_NO_ATTACK = pattern(r"none|n/a|nil|-*")
_STARTS_WITH_DAMAGE = pattern(rf"{DIE}|[0-9]{{1,2}}-[0-9]{{1,2}}\b")
_BETWEEN_AMOUNTS = pattern(rf"/(?={DIE}|[0-9]++-[0-9])")
_ONLY_A_BONUS = pattern(r"[+-][0-9]{1,2}(?: to hit| melee| missile| ?\(|$)")
# As a price list has it: `sword, two-handed` and `crossbow, light`.
_ONLY_A_KIND = pattern(
    r"(?:(?:two|2|one)[- ]?handed|light|heavy|short|long|hand|great|battle|bastard)"
    r"(?: (?:melee|missile|ranged)\b| ?[(+]| -?d?[0-9]|$)"
)
_DEED_IN_WORDS = pattern(
    rf" ?(?:\+|\bplus |\bwith )? ?\bdeed(?: di(?:ce|e)| roll)?\b(?: ?\(\+?{DIE}\))?"
)
_SLASHED = pattern(
    r"(?P<names>[a-z ]{1,30}+(?:/[a-z]{1,30}+){1,8}+)"
    r"(?: (?P<bonuses>[+-][0-9]{1,2}(?:/[+-][0-9]{1,2}){0,8}+))?(?P<mode>[a-z ]{0,14})"
    rf"(?: \(|; dmg )(?P<amounts>{DICE}(?:/{DICE}){{0,8}}+)(?:\)|$)"
)
# Fields of older games, which follow the attacks and have no label of ours.
_OTHER_FIELD = pattern(r"(?:thac0|ml|morale|xp|tt|na)\b:? ?[0-9A-Z]")
_THAC0 = pattern(r"\bthac0:? ?[0-9]++ ?[(\[](?P<bonus>[+-]?[0-9]{1,2})[)\]]")


def _spelled_out(found: re.Match[str]) -> str:
    """`claw/claw/bite +1 (1d3/1d3/1d6)` as three attacks."""
    names = found["names"].split("/")
    bonuses = (found["bonuses"] or "").split("/")
    amounts = found["amounts"].split("/")
    if len(amounts) != len(names) or len(bonuses) not in (1, len(names)):
        return found[0]
    return " and ".join(
        f"{name} {bonus}{found['mode']} ({amount})"
        for name, bonus, amount in zip(
            names, bonuses * len(names), amounts, strict=False
        )
    )


def _goes_on(earlier: str, joiner: str, part: str) -> bool:
    """Whether a part is more of the attack before it."""
    has_no_numbers = not re.search(r"[0-9(]", earlier)
    if joiner in ("and", "&"):
        return has_no_numbers  # ball and chain
    if joiner != ",":
        return False
    if has_no_numbers and _ONLY_A_KIND.match(part):
        return True
    if _ONLY_A_BONUS.match(part):
        return "(" not in earlier
    return bool(DISTANCE.match(part)) or part.startswith("(")


def _parts(text: str) -> list[tuple[str, str]]:
    """Each attack, after the word or mark that joins it to the one before."""
    pieces = _JOINER.split(masked(text))
    if len(pieces) > 2 * _MOST_ATTACKS:
        raise Refusal(f"a stat block is limited to {_MOST_ATTACKS} attacks")
    parts: list[tuple[str, str]] = []
    end = 0
    for printed_joiner, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        end += len(printed_joiner) + len(piece)
        part = text[end - len(piece) : end].strip()
        joiner = printed_joiner.strip().casefold()
        if parts and _goes_on(parts[-1][1], joiner, part):
            first_joiner, earlier = parts.pop()
            between = ", " if joiner == "," else f" {joiner} "
            parts.append((first_joiner, earlier + between + part))
        elif part:
            parts.append((joiner, part))
    return parts


def _amounts_in(part: str, reading: Reading) -> list[Damage]:
    found = [damage_in(piece) for piece in _BETWEEN_AMOUNTS.split(part, maxsplit=8)]
    if any(not damage or damage.rest for damage in found):
        reading.note(part)
    return [damage for damage in found if damage]


def _give_damage(
    attacks: list[Attack], amounts: list[Damage], reading: Reading
) -> None:
    """Damage printed apart goes to the attacks just before it that have none."""
    if amounts and not attacks:
        attacks.append(Attack(""))
    waiting = [attack for attack in attacks if not attack.damage]
    for attack in waiting[max(0, len(waiting) - len(amounts)) :]:
        attack.damage = amounts.pop(0)
        attack.details = attack.details or attack.damage.rest
        attack.text += f" {attack.damage.rest}".rstrip()
    while amounts:
        reading.note(f"Dmg {amounts.pop(0).dice}")


def _add_other_mode(attack: Attack, attacks: list[Attack], reading: Reading) -> None:
    """`axe +3 melee or missile fire (1d6)` is one weapon, unless its numbers differ."""
    first = attacks[-1]
    first.damage = first.damage or attack.damage
    other = replace(
        attack,
        name=first.name,
        bonus=attack.bonus or first.bonus,
        damage=attack.damage or first.damage,
    )
    first.bonus = first.bonus or other.bonus
    if _numbers(other) == _numbers(first):
        first.details = "; ".join(filter(None, [first.details, attack.details]))
        first.text += f" {attack.joiner} {attack.text}"
        reading.note(first.text, f"that {quoted(first.name)} is melee or missile")
    else:
        attacks.append(other)


def _numbers(attack: Attack) -> tuple[object, ...]:
    return attack.name.casefold(), attack.bonus, attack.damage and attack.damage.dice


def _is_an_attack(attack: Attack) -> bool:
    if len(attack.name) > MAX_NAME:
        return False
    after_semicolon = attack.joiner == ";"
    if attack.bonus or (attack.damage and ("(" in attack.text or not after_semicolon)):
        return True
    return bool(attack.name) and not after_semicolon


def _attacks_in(text: str, reading: Reading) -> list[Attack]:
    attacks: list[Attack] = []
    amounts: list[Damage] = []
    for joiner, part in _parts(_SLASHED.sub(_spelled_out, text)):
        if _OTHER_FIELD.match(part):
            reading.note(part)
            continue
        is_damage = DAMAGE_LABEL.match(part) or _STARTS_WITH_DAMAGE.match(part)
        if is_damage or (amounts and part.isdecimal()):
            amounts += _amounts_in(part, reading)
            continue
        _give_damage(attacks, amounts, reading)
        attack = read_attack(part)
        attack.joiner = joiner
        if attacks and not attack.name and attack.names_a_mode:
            _add_other_mode(attack, attacks, reading)
        elif not _is_an_attack(attack):
            reading.note(part)
        elif not _NO_ATTACK.fullmatch(part):
            attacks.append(attack)
    _give_damage(attacks, amounts, reading)
    return attacks


def _less_deed(damage: Dice, deed: int) -> Dice:
    """The deed die is added as damage is rolled, so the weapon must not hold it too."""
    others = list(damage.sides[1:])
    if deed in others:
        others.remove(deed)
    return damage._replace(sides=(*damage.sides[:1], *others))


def _is_deed_die(bonus: Dice, name: str, reading: Reading) -> bool:
    if len(bonus.sides) != 1 or bonus.sides[0] not in CHAIN:
        return False
    if "deed" not in reading.fields:
        reading.fields["deed"] = bonus.name
        reading.remarks.append(
            f"the {bonus.name} in {name} is taken as a deed die, "
            "which goes with every attack"
        )
    return str(reading.fields["deed"]).partition("+")[0] == bonus.name


def _arm(attack: Attack, reading: Reading) -> None:
    name = attack.name or "attack"
    bonus = attack.bonus or Dice(())
    damage = attack.damage.dice if attack.damage else None
    if _is_deed_die(bonus, name, reading):
        damage = damage and _less_deed(damage, bonus.sides[0])
    elif bonus.sides:
        reading.remarks.append(f"add the {bonus.name} in {name}'s bonus by hand")
    attack.weapon = reading.arm(
        name,
        bonus=bonus.modifier,
        damage=damage and str(damage),
        type=attack.damage and attack.damage.type,
        **weapon_traits(attack),
    )
    _report(attack, name, reading)


def _report(attack: Attack, name: str, reading: Reading) -> None:
    if not attack.name:
        reading.defaults.append('the name "attack"')
    if not attack.bonus:
        reading.defaults.append(f"{name} +0")
    if not attack.damage:
        reading.defaults.append(f"no damage for {name}")
    elif attack.damage.was_a_range:
        reading.remarks.append(f"{name}'s range of damage is {attack.damage.dice}")
    if not attack.details:
        return
    traits = [
        f"{key}={spelled(attack.weapon[key])}"
        for key in _TRAITS_IN_DETAILS
        if key in attack.weapon
    ]
    if traits:
        reading.remarks.append(
            f'{name} has {" ".join(traits)}, from "{attack.details}": '
            "anything more there is only a note"
        )
    called = f"{quoted(attack.details)} of {name}"
    reading.note(attack.text, called, reported=not traits)


def read_attacks(text: str, reading: Reading, usual_bonus: str = "") -> list[Attack]:
    """Puts the weapons on the sheet. One that is printed twice goes on once."""
    if len(text) > _LONGEST:
        raise Refusal(
            f"the attacks run past {_LONGEST:,} characters: end them with a full stop"
        )
    attacks = _attacks_in(_DEED_IN_WORDS.sub("", text), reading)
    armed: dict[tuple[object, ...], Attack] = {}
    if thac0 := _THAC0.search(text):
        usual_bonus = thac0["bonus"]
    for attack in attacks:
        if usual_bonus and not attack.bonus:
            attack.bonus = printed_bonus(usual_bonus)
        twin = armed.setdefault((*_numbers(attack), attack.is_missile), attack)
        if twin is attack:
            _arm(attack, reading)
        attack.weapon = twin.weapon
    return attacks


def _split_prose(text: str) -> tuple[str, str]:
    for stop in SENTENCE_END.finditer(masked(text)):
        if not DAMAGE_LABEL.match(text, stop.end()):
            return text[: stop.start()], text[stop.end() :]
    return text, ""


def read_attack_field(
    attacks: Cell | None, damage: Cell | None, reading: Reading
) -> list[Attack]:
    """`Atk`, and a `Dmg` that is printed apart from it."""
    first = attacks or damage
    if not first:
        return []
    text, prose = _split_prose(" ".join(attacks.text.split()) if attacks else "")
    text = text.strip(PUNCTUATION)
    if damage:
        text += f"; Dmg {' '.join(damage.text.split()).strip(PUNCTUATION)}"
    with at_line(first.line, first.label):
        found = read_attacks(text, reading)
    reading.note(prose)
    return found
