"""A stat block's fields as the numbers of a sheet."""

import re
from collections.abc import Callable

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import MAX_COMBATANTS, Refusal, quoted
from tracker.core.values import read_name, read_number
from tracker.core.views import Parsed
from tracker.rules.umerica.chain import CHAIN
from tracker.rules.umerica.importers.attacks import read_attacks
from tracker.rules.umerica.importers.blocks import SENTENCE_END, Block, Field
from tracker.rules.umerica.importers.draft import PUNCTUATION, Draft
from tracker.rules.umerica.importers.labels import CRIT_TABLE, DICE, DIE, SAVE, SIGNED
from tracker.rules.umerica.importers.rows import BRACKETED, at_line, masked

_USUAL_HIT_DIE = 8
_LONGEST_EPITHET = 24
_SAVES = ("fort", "ref", "will")


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_COUNT_IN_BRACKETS = _pattern(r" ?x? ?([0-9]++) ?(?:x|total|in all)? ?")
_COUNT_BESIDE_NAME = _pattern(r"^([0-9]{1,4})(?: ?x)? (?=[^\W\d])| x ?([0-9]++)$")
_DICE = _pattern(DICE)
_MODIFIER = _pattern(rf"({SIGNED})(?!d[0-9])")
_ARMOR_DIE = _pattern(
    r"[(\[]? ?1?d([0-9]{1,2})(?![0-9])(?: ?[)\]])?(?P<natural>,? \(?natural\)?)?"
)
_NO_ARMOR = _pattern(r"[(\[]?(?:n/?a\b|none\b|nil\b|no\b|0\b|-++)[)\]]?|(?=[;,.]|$)")
_ARMOR_IN_AC = _pattern(r"[(\[]armou?r die:? ?([^()]{1,30})[)\]]")
_PART_OF_A_DIE = _pattern(r"(?:(½|1/2)|¼|1/4) ?(?:1?d([0-9]{1,3}))?")
_HP_IN_HD = _pattern(r"[(\[] ?(?:hps?|hit points?):? ?([0-9][^()\[\]]{0,400})[)\]]")
_HP_AFTER_NUMBER = _pattern(
    r"(?:[(\[]|[;,] ?)([0-9][0-9, ]{0,400}+)(?:hps?|hit points?)\b(?: each)?[)\]]?"
)
_HP_LIST = _pattern(
    r"[0-9]++(?:(?:,? and |,? & | ?, ?)[0-9]++(?![d'%]| (?!each\b|and\b|resp)[a-z]))*+"
)
_EACH = _pattern(r" ?\(?(?:each|ea|apiece|respectively)\b\)?")
_SAVE = _pattern(rf"[ ,;/]{{0,3}}(?:and )?{SAVE}")
_CRIT_PART = _pattern(
    rf"[ /,]{{0,3}}(?:on )?(?:table )?(?:({DIE}(?:[+-][0-9]{{1,2}})?)|({CRIT_TABLE}))"
)
_THREAT = _pattern(r"([12][0-9])-([23][0-9])")
_ACTION_DICE = _pattern(rf"{DIE}(?: ?\+ ?{DIE}){{0,20}}")
_UNLABELLED_ACT = _pattern(
    r"(?:[;,]|(?<=')) ?((?:[0-9]?d(?:14|16|20|24|30) ?\+? ?){1,9})(?=[;,.]|$)"
)


def _number(text: str, least: int = -1_000_000) -> int:
    return read_number(text.replace(" ", ""), least)


def _read_heading(block: Block, draft: Draft) -> None:
    heading = re.sub(r"(?i)^name ?:", "", block.heading)
    name, count = heading, None
    for brackets in reversed(list(BRACKETED.finditer(masked(heading)))):
        inside = heading[brackets.start() + 1 : brackets.end() - 1]
        if count is None and (number := _COUNT_IN_BRACKETS.fullmatch(inside)):
            count = number[1]
        elif len(inside) <= _LONGEST_EPITHET and not re.search("[0-9]", inside):
            continue
        else:
            draft.note(inside)
        name = name[: brackets.start()] + name[brackets.end() :]
    name = " ".join(name.split()).strip(PUNCTUATION)
    if count is None and (number := _COUNT_BESIDE_NAME.search(name)):
        count, name = (
            number[1] or number[2],
            name[: number.start()] + name[number.end() :],
        )
        draft.remarks.append(
            f"{quoted(number[0].strip())} beside the name is taken as how many there are"
        )
    draft.fields["name"] = read_name(name or "Creature")
    draft.defaults += [] if name else ["the name"]
    if count is not None:
        draft.fields["count"] = read_number(count, 1, MAX_COMBATANTS)
    draft.note(block.description)


# Each reader takes what it understands from the start of a field's text, and returns the rest.


def _read_init(text: str, draft: Draft) -> str:
    if not (found := _MODIFIER.match(text)):
        return text
    draft.fields["init_mod"] = _number(found[1])
    return text[found.end() :]


def _read_armor(text: str, draft: Draft) -> str:
    if (found := _ARMOR_DIE.match(text)) and int(found[1]) in CHAIN:
        draft.fields |= {"armor": f"d{int(found[1])}"} | (
            {"natural": True} if found["natural"] else {}
        )
    elif not (found := _NO_ARMOR.match(text)):
        draft.remarks.append(
            f"has no Armor Die: {quoted(text.strip(PUNCTUATION))} is not one die of the chain"
        )
        return text
    return text[found.end() :]


def _read_ac(text: str, draft: Draft) -> str:
    rest = text.lstrip("0123456789")
    draft.fields["ac"] = _number(text[: len(text) - len(rest)])
    if armor := _ARMOR_IN_AC.search(rest):
        return (
            rest[: armor.start()] + _read_armor(armor[1], draft) + rest[armor.end() :]
        )
    return rest


def _read_hp(text: str, draft: Draft) -> str:
    count = draft.fields.get("count")
    if (found := _DICE.match(text)) and "d" in found[0].lower():
        draft.fields["hp"] = str(parse_dice(found[0]))
    elif not count and (found := re.match(r"[0-9]{1,3}(?:,[0-9]{3})++", text)):
        draft.fields["hp"] = _number(found[0].replace(",", ""), 1)
    elif found := (
        count and re.match(r"[0-9]++(?: ?/ ?[0-9]++)++", text)
    ) or _HP_LIST.match(text):
        values = re.findall("[0-9]+", found[0])
        if len(values) > MAX_COMBATANTS:
            raise Refusal(f"a fight is limited to {MAX_COMBATANTS:,} combatants")
        if len(values) > 1 and count not in (None, len(values)):
            raise Refusal(
                f"{len(values)} values for a count of {count}: give one for each, or one for all"
            )
        if len(values) > 1 and not count:
            draft.fields["count"] = len(values)
            draft.remarks.append(f"{len(values)} of them, one for each value of hp")
        numbers = [_number(value, 1) for value in values]
        draft.fields["hp"] = numbers if len(numbers) > 1 else numbers[0]
    else:
        return text
    each = _EACH.match(text, found.end())
    return text[(each or found).end() :]


def _read_hd(text: str, draft: Draft) -> str:
    if found := _PART_OF_A_DIE.match(text):
        dice = Dice(
            (max(1, int(found[2] or _USUAL_HIT_DIE) // (2 if found[1] else 4)),)
        )
        draft.remarks.append(f"HD {found[0].strip()} is taken as {dice}")
    elif found := _DICE.match(text):
        dice = parse_dice(found[0])
        if not dice.sides:
            number, modifier = re.findall(r"^[0-9]++|[+-].*", found[0] + "+0")
            dice = (
                parse_dice(f"{number}d{_USUAL_HIT_DIE}{modifier}")
                if number.strip("0")
                else Dice((4,))
            )
            draft.remarks.append(f"HD {found[0]} names no die and is taken as {dice}")
    else:
        return text
    draft.fields |= {"hd": len(dice.sides), "hit_dice": str(dice)}
    rest = text[found.end() :]
    if "hp" not in draft.fields and (
        hp := _HP_IN_HD.search(rest, 0, 500) or _HP_AFTER_NUMBER.match(rest.lstrip())
    ):
        return rest.replace(hp[0], _read_hp(hp[1], draft), 1)
    return rest


def _read_saves(text: str, draft: Draft) -> str:
    position, remarked = 0, False
    while found := _SAVE.match(text, position):
        save = next(save for save in _SAVES if save[0] == found[1][0].casefold())
        if save in draft.fields:
            break
        draft.fields |= {save: _number(found[2])} if found[2] else {}
        position, remarked = found.end(), remarked or bool(found[3] or not found[2])
    draft.note(f"SV {text[:position]}" if remarked else "")
    return text[position:]


def _read_crit(text: str, draft: Draft) -> str:
    position = 0
    if found := _THREAT.match(text):
        # The sheet holds the range as it would be on a d20.
        draft.fields["threat"], position = (
            20 - max(0, int(found[2]) - int(found[1])),
            found.end(),
        )
    while found := _CRIT_PART.match(text, position):
        key = "crit_die" if found[1] else "crit_table"
        if key in draft.fields:
            break
        draft.fields[key], position = (
            str(parse_dice(found[1])) if found[1] else found[2].upper(),
            found.end(),
        )
    return text[position:]


def _read_act(text: str, draft: Draft) -> str:
    found = _ACTION_DICE.match(text)
    if not found or not set((dice := parse_dice(found[0])).sides) <= set(CHAIN):
        return text
    draft.fields["act"] = str(dice)
    return text[found.end() :]


_READERS: dict[str, Callable[[str, Draft], str]] = {
    "init": _read_init,
    "ac": _read_ac,
    "armor": _read_armor,
    "hp": _read_hp,
    "hd": _read_hd,
    "sv": _read_saves,
    "crit": _read_crit,
    "act": _read_act,
}
_DEFAULTS = {
    "init_mod": "Init +0",
    "weapons": "unarmed (+0, 1d3)",
    "ac": "AC 10 + Ref",
    "act": "Act 1d20",
    "crit_die": "crit die d4",
    **{save: f"{save.title()} +0" for save in _SAVES},
}


def _split_prose(text: str) -> tuple[str, str]:
    stop = SENTENCE_END.search(masked(text))
    return (text[: stop.start()], text[stop.end() :]) if stop else (text, "")


def _read_field(key: str, field: Field, draft: Draft) -> None:
    text = " ".join(field.text.split())
    if key in _READERS:
        rest = _READERS[key](text, draft)
        qualifier, prose = _split_prose(rest)
        if qualifier.strip(PUNCTUATION) and qualifier[0] not in ";,":
            # "HD 1d6 per 5' square" makes sense only whole.
            draft.note(f"{field.label} {text.removesuffix(prose)}")
            rest = prose
        draft.note(rest)
        return
    if (
        key == "mv"
        and "act" not in draft.fields
        and (act := _UNLABELLED_ACT.search(text))
    ):
        text = text[: act.start()] + _read_act(act[1], draft) + text[act.end() :]
        draft.remarks.append(
            f"{quoted(act[1].strip())} has no label and is taken as the action dice"
        )
    value, prose = (text, "") if key == "sp" else _split_prose(text)
    if key == "al":
        value, prose = re.findall(r"^(\w*+)(.*)", text)[0]
    if value.strip(PUNCTUATION):
        draft.note(f"{key.upper()} {value}", key.upper())
    draft.note(prose)


def read_block(block: Block, *, classic: bool) -> Parsed:
    draft, fields = Draft(block.line), dict(block.fields)
    with at_line(block.line):
        _read_heading(block, draft)
    attacks, damage = fields.pop("atk", None), fields.pop("dmg", None)
    if first := attacks or damage:
        with at_line(first.line, first.label):
            read_attacks(
                attacks.text if attacks else "", damage.text if damage else "", draft
            )
    for key, field in fields.items():
        with at_line(field.line, field.label):
            _read_field(key, field, draft)
    sheet = draft.fields
    if "hp" not in sheet:
        if "hit_dice" not in sheet:
            raise Refusal(
                f"line {block.line}: {sheet['name']} has no hit points: give hp 8 or HD 2d8"
            )
        sheet["hp"] = sheet["hit_dice"]
        draft.defaults.append(f"hp rolled on {sheet['hp']}")
    if sheet.get("count") == 1:
        del sheet["count"]
    if classic and "armor" in sheet:
        draft.remarks.append("its Armor Die does nothing under armor=classic")
    draft.defaults += [
        default for key, default in _DEFAULTS.items() if key not in sheet
    ]
    return draft.finished()
