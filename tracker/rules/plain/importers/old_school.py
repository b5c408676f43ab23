"""`AC 6 [13], HD 2 (9hp), Att 2 x claw (1d4), THAC0 18 [+1]`, in a line or a list."""

import re
from itertools import pairwise

from tracker.core.printed.numbers import (
    DICE,
    DIE,
    ascending_ac,
    printed_dice,
    printed_number,
)
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import PUNCTUATION, masked, pattern
from tracker.rules.plain.importers.blocks import AC_LABEL, HD_LABEL, HP_LABEL, THEN
from tracker.rules.plain.importers.weapon_lists import (
    Attack,
    arm_with_all,
    damage_in,
    read_attacks,
    set_routine,
)

# A descending number and its ascending twin add up to this.
_BOTH_WAYS = 19
_LABEL = pattern(
    rf"(?<![\w#])(?P<hp>{HP_LABEL})(?={THEN}[0-9])"
    rf"|(?<![\w#])(?:(?P<ac>{AC_LABEL})|(?P<hd>{HD_LABEL})(?={THEN}[0-9½¼])"
    r"|(?P<thac0>thac[0o])|(?P<bonus>attack bonus|ab|to hit)(?=[: ]++[+-])"
    r"|(?P<attacks>(?:no\.? (?:of )?|# ?)?(?:attacks?|att|atk)|# ?at)"
    r"|(?P<damage>damage|dmg|dam|d(?= [0-9]++[d-]))(?=[:.\s]++(?:[0-9]|d[0-9]|by ))"
    r"|(?P<other>mv|move(?:ment)?|sv|saving throws?|saves?(?: as)?|ml|morale"
    r"|al|alignment|xp|na|n(?:umber|o\.) appearing|tt|treasure(?: type)?))(?![a-z])"
)
_VALUE_END = re.compile(r"\n\n|\. |\.\n|\n(?=[A-Z])")
_LONGEST_VALUE = 400
_HIT_DICE = pattern(
    rf"(?P<dice>(?={DIE}){DICE})|(?P<part>[½¼]|1 ?/ ?[248]|0?\.5)"
    r"|(?P<number>[0-9]++)(?: ?(?P<added>\+ ?[0-9]++|- ?1(?![0-9])))?"
)
_NUMBERS = r"[0-9]++(?: ?[,/] ?[0-9]++(?! ?[a-gi-z]))*+"
_HP_IN_HIT_DICE = pattern(
    rf"(?<![\w+-])(?P<before>{DIE}|[0-9]++-[0-9]++|{_NUMBERS}) ?(?:{HP_LABEL})\b"
    rf"|\b(?:{HP_LABEL}):? ?(?P<after>{_NUMBERS})|\((?P<bare>[0-9]++)\)"
)
_HP_FOR_EACH_DIE = pattern(
    r"(?P<dice>[0-9]++)[^(]*+\((?P<hp>[0-9]++) ?hp ?(?:per|/) ?hd"
)
_HP = pattern(rf"(?={DIE}){DICE}|[0-9]++-[0-9]++|{_NUMBERS}")
_PART_DICE = {"¼": "1d2", "4": "1d2", "8": "1"}  # by the last character; else a half
_ASCENDING_BONUS = re.compile(r"(?<=[0-9]) ?[\[(/] ?([+-]? ?[0-9]++) ?(?:[\])]|$)")
_NUMBER = re.compile(r"[+-]? ?[0-9]++")


def _fields(body: str) -> tuple[dict[str, str], str]:
    """The value of each label that gives a number, and the text that is left."""
    hidden = masked(body)
    labels = list(_LABEL.finditer(hidden))
    starts = [*(label.start() for label in labels), len(body)]
    fields: dict[str, str] = {}
    unread = []
    read_to = 0
    for label, (start, limit) in zip(labels, pairwise(starts), strict=True):
        key = str(label.lastgroup)
        lead = hidden[max(0, start - 3) : start].rstrip(" ")
        is_in_prose = lead[-1:].isalpha() and label[0].islower()
        if key == "other" or key in fields or is_in_prose:
            continue
        value_start = limit - len(body[label.end() : limit].lstrip(":=. \n"))
        limit = min(limit, value_start + _LONGEST_VALUE)
        end = _VALUE_END.search(hidden, value_start, limit)
        unread.append(body[read_to:start])
        read_to = end.end() if end else limit
        value = body[value_start:read_to]
        fields[key] = " ".join(value.split()).strip(PUNCTUATION)
    return fields, "".join(unread) + body[read_to:]


def read_armor_class(text: str, reading: Reading, *, may_descend: bool) -> None:
    if both := ascending_ac(text):
        reading.set("ac", both.ascending)
        printed = both.printed
    elif number := _NUMBER.match(text):
        printed = number[0]
        ac = printed_number(printed)
        if may_descend and ac < 10:
            fix = f"if it is ascending, set ac={ac}"
            ac = _BOTH_WAYS - ac
            reading.remarks.append(
                f"AC {printed} is taken as descending, so {ac}: {fix}"
            )
        reading.set("ac", ac)
    else:
        printed = ""
        reading.defaults.append("no AC (every attack hits)")
    if text != printed:
        reading.note(f"AC {text}")


def _read_hit_points(printed: str, reading: Reading) -> None:
    if re.search("[dD-]", printed):
        reading.set("hp", str(printed_dice(printed)))
        return
    values = [printed_number(value) for value in re.findall("[0-9]+", printed)]
    is_one_each = "," in printed and reading.fields.get("count") in (None, len(values))
    if is_one_each:
        reading.fields |= {"count": len(values), "hp": values}
        return
    reading.set("hp", values[0])
    if len(values) > 1:
        reading.remarks.append(f"of the hit points {printed}, the first is taken")


def read_hit_dice(text: str, reading: Reading) -> None:
    """Printed hit points, or else d8s to roll."""
    if each := _HP_FOR_EACH_DIE.match(text):
        reading.set("hp", printed_number(each["dice"]) * printed_number(each["hp"]))
        reading.remarks.append(f"HD {text} is taken as {each['dice']} hit dice")
    elif printed := _HP_IN_HIT_DICE.search(text):
        _read_hit_points(printed[str(printed.lastgroup)], reading)
    elif found := _HIT_DICE.match(text):
        if found["part"]:
            dice = _PART_DICE.get(found["part"][-1], "1d4")
        else:
            dice = found["dice"] or f"{found['number']}d8{found['added'] or ''}"
        reading.set("hp", str(printed_dice(dice)))
        reading.remarks.append(f"HD {text} is rolled as {reading.fields['hp']}")


def bonus_of_thac0(text: str) -> int | None:
    if ascending := _ASCENDING_BONUS.search(text):
        return printed_number(ascending[1])
    number = re.search("[+]?[0-9]+", text)
    if not number:
        return None
    value = printed_number(number[0])
    return value if number[0].startswith("+") else _BOTH_WAYS - value


def _with_damage(attacks: list[Attack], text: str) -> list[Attack]:
    """A separate Damage has an entry for each blow, or for each kind of attack."""
    entries = re.split(r" ?[/,] ?", text)
    is_by_blow = len(entries) == sum(attack.times or 1 for attack in attacks)
    paired = []
    place = 0
    for attack in attacks:
        if place < len(entries) and not attack.damage.dice:
            printed = f"{attack.printed} ({entries[place]})"
            attack = attack._replace(damage=damage_in(entries[place]), printed=printed)
        paired.append(attack)
        place += (attack.times or 1) if is_by_blow else 1
    return paired


def _bonus(fields: dict[str, str]) -> int | None:
    if given := _NUMBER.match(fields.get("bonus", "")):
        return printed_number(given[0])
    return bonus_of_thac0(fields.get("thac0", ""))


def with_bonus(choices: list[list[Attack]], bonus: int | None) -> list[list[Attack]]:
    """Beside a THAC0, the +1 of `sword +1` is the sword's own."""

    def raised(attack: Attack) -> Attack:
        if bonus is None or not (attack.damage.dice or attack.times):
            return attack
        return attack._replace(bonus=bonus + (attack.bonus or 0))

    return [list(map(raised, choice)) for choice in choices]


def _read_attacks(fields: dict[str, str], reading: Reading) -> None:
    choices = read_attacks(fields.get("attacks", ""), reading)
    if "damage" in fields:
        first = choices[0] if choices else [Attack(name="attack", printed="attack")]
        choices[:1] = [_with_damage(first, fields["damage"])]
    turns = arm_with_all(reading, with_bonus(choices, _bonus(fields)))
    set_routine(reading, next(filter(None, turns), []))
    weapons = reading.fields.get("weapons", [])
    if not weapons:
        reading.defaults.append("unarmed (d4)")
    elif not any("bonus" in weapon for weapon in weapons):
        reading.defaults.append("+0 to hit")


def read_old_school(body: str, reading: Reading) -> str:
    """Gives the text that it did not read."""
    fields, unread = _fields(body)
    is_ascending = body[:3].lower() == "aac"
    read_armor_class(fields.get("ac", ""), reading, may_descend=not is_ascending)
    if printed := _HP.match(fields.get("hp", "")):
        _read_hit_points(printed[0], reading)
    else:
        read_hit_dice(fields.get("hd", ""), reading)
    _read_attacks(fields, reading)
    if "hd" in fields:
        reading.note(f"HD {fields['hd']}", reported=False)
    return unread
