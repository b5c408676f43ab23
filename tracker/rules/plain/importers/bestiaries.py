"""Maps the JSON and YAML of other tools to the cells of a printed stat block.

The tools are 5e-database, Open5e, Improved Initiative, 5etools and Obsidian's Fantasy
Statblocks. They mostly differ in the names of their keys, so one reader takes them all.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from tracker.core.errors import Refusal, quoted
from tracker.core.printed.data import (
    Data,
    DataReader,
    Entry,
    items_of,
    label_of,
    text_of,
)
from tracker.core.printed.record import Cell, Columns, Record
from tracker.core.printed.text import pattern, tidy, without_markup
from tracker.rules.plain.importers.five_e_tools import apply_changes, without_tags
from tracker.rules.plain.save_kinds import ABILITIES
from tracker.rules.plain.sheet import DEFENSES

# The tools' names for each of our keys. The first that has a value is taken.
_NAMES = {
    "hp": "hp hit_points hitpoints",
    "hd": "hit_points_roll hit_dice hd",
    "ac": "ac armor_class armour_class",
    "armor_worn": "armor_desc armor_detail ac_class armor_worn",
    "cr": "challenge_rating_text challenge_rating cr challenge "
    "challenge_rating_decimal",
    "stats": "stats abilities ability_scores",
    "saves": "saves save saving_throws jds",
    "initiative": "modifier initiative_bonus initiative",
    "resist": "damage_resistances_display damage_resistances resistances resist",
    "immune": "damage_immunities_display damage_immunities immunities immune",
    "vulnerable": "damage_vulnerabilities_display damage_vulnerabilities "
    "vulnerabilities vulnerable",
    "attacks": "attacks attack atk",
    "morale": "morale moral",
    **{key: f"{key} {long} ability_score_{long}" for key, long in ABILITIES.items()},
}
_HP = _NAMES["hp"].split()
_VITAL = [name for key in ("hp", "hd", "ac") for name in _NAMES[key].split()]
_BASE = ("_copy", "extends", "monster", "creature")
_SECTIONS = {
    "trait": "traits trait special_abilities spellcasting",
    "action": "actions action",
    "bonus_action": "bonus_actions bonus",
    "reaction": "reactions reaction",
    "legendary_action": "legendary_desc legendary_description legendary_actions "
    "legendary",
}
# Keys that mean something else in a bestiary than in a GM's spreadsheet.
_ONLY_LORE = pattern("group|type|race|species|description|xp|speed|size|alignment")
_BOOKKEEPING = pattern(
    r"_.*|.*(?:tags|url|image|img|token|fluff|rules|_all|_forced|_inflict).*"
    r"|(?:source|page|document|saving_throw_|condition_inflict|has_|is_|srd|column).*"
    r"|index|slug|key|id|path|layout|statblock|version|updated_at|created_at|bestiary"
    r"|last_update_ms|sound_clip|other_sources|reprinted_as|attached_items|dice|aliases"
    r"|cssclass(?:es)?|obsidian_uimode|illustration|creaturesets|crossreferences|forms"
    r"|normal_sight_range|spell_list|legendary_group|category|dragon_.*"
    r"|.*_decimal|modifiers|condition_immunities_display"
)
# The keys in a backup of Improved Initiative, such as `SavedEncounters.<id>`.
_NOT_CREATURES = pattern(
    r"improved_initiative\.\w*(?:encounters|spells|user)\b|\w*(?:encounters|spells)\."
)
_SPLIT_QUALIFIER = pattern(r"bludgeoning; piercing; (?=and slashing|slashing \w)")
_PHYSICAL = pattern(r"(bludgeoning|piercing|slashing)\W*")
_ATTACK_LIST = pattern(r"(?:atk|att|attacks?)\. (?=[0-9].*\([0-9]*d[0-9])")
_MARKUP = re.compile(r"[{`\[<*_\\&]|'''|dice:")
_PARAGRAPH = re.compile(r"</p>|\n")
_WHOLE = re.compile(r"[+-]?[0-9]{1,6}")
_LONGEST_CHAIN = 8  # of creatures that each build on the next


def _first(data: object, *keys: str) -> Any:
    """Returns the first value that `data` has under `keys`, or a plain value itself."""
    if not isinstance(data, dict):
        return data
    return next((data[key] for key in keys if data.get(key)), None)


def _take(data: Data, *keys: str) -> Any:
    values = [data.pop(key, None) for key in keys]
    return next((each for each in values if each and each not in ("~", "null")), None)


def _dict(value: object) -> Data:
    return value if isinstance(value, dict) else {}


def _words(value: object) -> str:
    """Spells text without its markup, and nested entries as `Name. Text`."""
    if isinstance(value, list):
        return " ".join(filter(None, map(_words, value)))
    if isinstance(value, dict):
        text = _first(value, "desc", "content", "description", "entries", "entry")
        parts = [text, *map(value.get, ("header_entries", "items", "footer_entries"))]
        name = _words(value.get("name"))
        return _words([name and f"{name.rstrip('.:')}.", *parts]) or _lore(value)
    if not isinstance(value, str):
        return ""
    if not _MARKUP.search(value):
        return text_of(value)
    text = without_tags(value).replace("\\n", " ")
    return text_of(without_markup(" ".join(text.split())).replace("\x1e", " "))


def _lore(value: object) -> str:
    """Spells a value for a note. A reference, with its key and URL, is its name."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_lore, value)))
    if isinstance(value, dict) and value.keys() & {"desc", "content", "entries"}:
        return _words(value)
    if isinstance(value, dict) and value.keys() & {"url", "key", "index"}:
        return _words(value.get("name"))
    return _words(text_of(_dict(value).get("as_string") or value))


def _number(value: object, what: str) -> int:
    if not _WHOLE.fullmatch(text := text_of(value)):
        raise Refusal(f"{what} is {quoted(text)}, which is not a whole number")
    return int(text)


def _armor_class(data: Data, remarks: list[str]) -> str:
    """The first of several is the usual one, unless a later one adds worn armor."""
    listed = items_of(_take(data, "ac"))
    worn = [each for each in listed if _dict(each).get("type") == "armor"]
    if not listed:
        return ""
    usual = (worn or listed)[0]
    values = [_words(_first(each, "value", "ac", "special")) for each in listed]
    value = values[listed.index(usual)]
    if others := text_of([each for each in values if each != value]):
        remarks.append(f"AC {value} is taken, but at times it is {others}")
    about = _first(_dict(usual), "from", "notes", "armor", "condition")
    data["armor_worn"] = _lore(_take(data, "armor_worn") or about).strip("()")
    return value


def _hit_points(data: Data, remarks: list[str]) -> dict[str, str]:
    given = _take(data, "hp")
    formula = _words(_first(_dict(given), "formula", "notes")).strip("()")
    dice = _words(_take(data, "hd")) or formula
    hp = _words(_first(given, "value", "average", "special"))
    if _dict(given).get("special") and not hp.isdecimal():
        if not (base := re.match(r"[0-9]++(?= )", hp)):
            raise Refusal(f"its hit points are {quoted(hp)}: give a number")
        remarks.append(f"its hit points are {hp[:80]}: set hp= to what they come to")
        hp = base[0]
    return {"hp": hp, "hd": dice}


def _abilities(data: Data, remarks: list[str]) -> dict[str, str]:
    """`stats` has six scores, Shadowdark's six modifiers, or Cairn's three scores.

    Five are an old-school creature's saves.
    """
    given = _take(data, "stats")
    if isinstance(given, str):
        given = re.split(r"[,\s]+", given.strip("[] "))
    if isinstance(given, list):
        values = [text_of(item) for item in given]
        names = {6: list(ABILITIES), 3: ["str", "dex", "wil"]}.get(len(values), [])
        if len(values) == 5 and not data.get("saves"):
            data["saves"] = values
            remarks.append("its five stats are taken as its saves")
            return {}
        if not names or not all(re.match(r"[+-]?[0-9]", each) for each in values):
            data["stats"] = given
            remarks.append("its stats are only a note: set saves= and init_mod=")
            return {}
        return dict(zip(names, values, strict=True))
    return {
        short: text_of(_take(data, short) or _first(_dict(given), short, long))
        for short, long in ABILITIES.items()
    }


def _saves(data: Data) -> str:
    """Spells `Con +7, Wis +4`, or the five numbers of an old-school creature."""
    given = _take(data, "saves")
    if not any(isinstance(item, dict) for item in items_of(given)) and text_of(given):
        return _lore(given)
    pairs = [
        (key, _take(data, f"{key}_save", f"saving_throw_{key}"))
        for key in ABILITIES.values()
    ]
    for item in map(_dict, items_of(given) + items_of(data.pop("proficiencies", None))):
        name = text_of(_first(item.get("proficiency") or item, "name", "index"))
        bonus = _first(item, "value", "modifier", "desc")
        if name.lower().startswith("skill"):
            data["skills"] = [*items_of(data.get("skills")), f"{name[7:]} +{bonus}"]
        elif name:
            pairs.append((re.sub(r"(?i)saving.throw\W+", "", name), bonus))
        else:
            pairs += item.items()
    saves = [(name, _words(bonus)) for name, bonus in pairs if text_of(bonus)]
    if not all(name[:3].lower() in ABILITIES for name, _ in saves):
        return ", ".join(f"{tidy(name)} {bonus}" for name, bonus in saves)
    return ", ".join(
        f"{name[:3].title()} {'+' * bonus[:1].isdigit()}{bonus}"
        for name, bonus in saves
    )


def _initiative(data: Data, dexterity: str, cr: str) -> str:
    """Improved Initiative and 5etools give what is added to Dexterity's modifier."""
    added = _number(_take(data, "initiative_modifier") or "0", "InitiativeModifier")
    given = _take(data, "initiative")
    if times := _dict(given).get("proficiency"):
        rating = int(cr[:2]) if cr.isdecimal() else 0
        added += _number(times, "initiative") * max(2, (rating + 7) // 4)
    if bonus := text_of(_first(given, "initiative")):
        return f"{'+' * bonus[:1].isdigit()}{bonus}"
    if not added:
        return ""
    return f"{added + (_number(dexterity or '10', 'Dexterity') - 10) // 2:+}"


def _damage_types(value: object, key: str) -> str:
    """Spells `cold; piercing, slashing from nonmagical attacks`."""
    if isinstance(value, list):
        text = "; ".join(filter(None, (_damage_types(item, key) for item in value)))
        return _SPLIT_QUALIFIER.sub("bludgeoning, piercing, ", text)
    if key in _dict(value):
        group = _dict(value)
        types = _damage_types(group[key], key).replace("; ", ", ")
        return _words([group.get("pre_note"), types, group.get("note")])
    text = normalize("NFKC", _words(_first(value, "name", "special", "key")))
    return text.rstrip("/").rpartition("/")[2] if text.startswith("http") else text


def _scales(data: Data) -> dict[str, str]:
    scales = {key: _damage_types(_take(data, key), key) for key in DEFENSES}
    for key, flag in (("resist", "resistance"), ("immune", "immunity")):
        is_set = data.pop(f"nonmagical_attack_{flag}", None) is True
        if is_set and "magic" not in scales[key]:
            physical = ", ".join(_PHYSICAL.findall(scales[key]))
            others = _PHYSICAL.sub("", scales[key]).strip("; ,")
            scales[key] = f"{others}; {physical} from nonmagical attacks".lstrip("; ")
    return scales


def _usage(action: Data) -> str:
    """Spells what limits an action as it is printed, such as `Recharge 5-6`."""
    usage = _first(action, "usage", "usage_limits") or {}
    if not isinstance(usage, dict):
        return _words(usage).strip("()")
    kind = text_of(usage.get("type") or action.get("uses_type")).lower()
    times = _first(usage | action, "min_value", "times", "param", "uses_param")
    if "rest" in kind:
        return "Recharges after a Short or Long Rest"
    if "day" in kind and times:
        return f"{text_of(times)}/Day"
    if "recharge" in kind and times:
        return "Recharge 6" if times == "6" else f"Recharge {text_of(times)}-6"
    return ""


def _attack_from_numbers(action: Data) -> str:
    """Words an attack whose text is missing, from the numbers beside it."""
    attack = action | _dict(next(iter(items_of(action.get("attacks"))), None))
    bonus = text_of(_first(attack, "attack_bonus", "to_hit_mod"))
    parts = []
    for part in map(_dict, items_of(attack.get("damage")) or [attack]):
        dice = text_of(part.get("damage_dice")) or text_of(
            [part.get("damage_die_count"), part.get("damage_die_type")], ""
        )
        if dice and (added := part.get("damage_bonus")):
            dice += f"{_number(added, 'damage_bonus'):+}"
        if dice:
            parts.append(f"{dice} {_lore(part.get('damage_type'))} damage".lower())
    if not bonus or not parts or (bonus == "0" and action.get("desc")):
        return ""
    to_hit = _number(bonus, "attack_bonus")
    return f"Melee Weapon Attack: {to_hit:+} to hit. Hit: {' plus '.join(parts)}."


def _action(action: object) -> str:
    if isinstance(action, list) and len(action) == 2:  # `- [Bite, Melee Weapon…]`
        action = {"name": action[0], "desc": action[1]}
    if not isinstance(action, dict):
        return _words(action)
    if "name" not in action and len(action) == 1:  # `- Bite: Melee Weapon Attack…`
        ((name, text),) = action.items()
        action = {"name": label_of(name), "desc": text}
    name = _words(action.get("name")).rstrip(".:")
    usage = _usage(action)
    if usage and not re.search("(?i)recharge|/ ?day", name):
        name = f"{name} ({usage})"
    if (cost := text_of(action.get("legendary_action_cost"))) not in ("", "0", "1"):
        name += "" if "cost" in name.lower() else f" (Costs {cost} Actions)"
    spells = text_of({key: action.get(key) for key in ("will", "daily", "spells")})
    items = [*items_of(action.get("items")), spells]
    text = _words({**action, "name": name or None, "items": items})
    if not re.search(r"(?i)to hit|attack|saving throw", text[len(name) :]):
        text = f"{name}. {_attack_from_numbers(action)}{text[len(name) + 1 :]}"
    return " ".join(text.split()).lstrip(". ")


def _sections(data: Data) -> Iterator[tuple[str, str]]:
    """Yields each trait and action. Open5e 2 has one list, sorted by name."""
    for section, keys in _SECTIONS.items():
        for key in keys.split():
            given = _take(data, key, f"{key}_json")
            if isinstance(given, str) and given.startswith("["):
                with suppress(ValueError):
                    given = json.loads(given, parse_int=str)
            if isinstance(given, str):
                given = [part for part in _PARAGRAPH.split(given) if _words(part)]
            actions = items_of(given) + items_of(data.pop(f"{key}+", None))
            for action in sorted(actions, key=_printed_place):
                kind = text_of(_dict(action).get("action_type")).lower() or section
                text = _action(action)
                if listed := _ATTACK_LIST.match(text):  # Shadowdark's, as one action
                    yield "attacks", text[listed.end() :]
                else:
                    yield kind if kind in _SECTIONS else "trait", text


def _printed_place(action: object) -> str:
    return text_of(_first(_dict(action), "order_in_statblock", "order")).zfill(3)


class Bestiaries(DataReader):
    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self._by_name: dict[str, list[Data]] = {}

    def is_creature(self, entry: Entry) -> bool:
        has_numbers = any(key in entry for key in _VITAL)
        has_base = "_copy" in entry or any(isinstance(entry.get(k), str) for k in _BASE)
        return has_numbers or has_base or super().is_creature(entry)

    def creatures(self, value: object) -> Iterator[Entry]:
        """Leaves out the objects of 5etools, and the saved encounters of a backup."""
        if not isinstance(value, Entry):
            return super().creatures(value)
        if self.is_creature(value):
            self._by_name.setdefault(self.name_of(value).casefold(), []).append(value)
            return iter([value])
        match value:
            case {"monster": list(monsters)}:
                return self.creatures(monsters)
            case {"stat_block": Entry() as block}:
                block |= {k: value[k] for k in ("name", "current_hp") if value.get(k)}
                return self.creatures(block)
            # Open5e's source files keep actions and traits apart from their creatures.
            case {"model": _, "fields": {"parent": str(parent)} as part}:
                self.parts.setdefault(parent, []).append(
                    {"action_type": "trait", **part}
                )
                return iter([])
            case {"model": _, "pk": key, "fields": Entry() as fields}:
                fields["_pk"] = key
                return self.creatures(fields)
        kept = {k: item for k, item in value.items() if not _NOT_CREATURES.match(k)}
        return super().creatures(kept)

    def _whole(self, data: Data, remarks: list[str], depth: int = 0) -> Data:
        """Returns a copy of `data`, on top of the creature that it builds on."""
        own = dict(data)
        base = _take(own, *_BASE)
        if not base:
            return own
        name = text_of(_first(base, "name"))
        named = [x for x in self._by_name.get(name.casefold(), ()) if x is not data]
        source = _dict(base).get("source")
        named.sort(key=lambda other: other.get("source") != source)
        if depth == _LONGEST_CHAIN or not named:
            missing = f"it builds on {quoted(name)}, which is not in these files"
            if depth or "_copy" in data or not _first(own, *_HP):
                raise Refusal(f"{missing}: give the file that has it too")
            if "name" in own:
                remarks.append(f"{missing}, so it has only its own numbers")
            return own
        whole = self._whole(named[0], remarks, depth + 1) | own
        apply_changes(whole, _dict(base), remarks)
        return whole

    def record(self, entry: Entry) -> Record:
        remarks: list[str] = []
        data = self._whole(entry, remarks)
        data |= _dict(data.pop("resistances_and_immunities", None))
        data |= {key: _take(data, *names.split()) for key, names in _NAMES.items()}
        if parts := self.parts.get(text_of(data.get("_pk"))):
            data["actions+"] = parts
        is_party = text_of(data.get("player")).lower() == "player"
        if "initiative_modifier" in data or is_party:
            data.pop("player", None)  # Improved Initiative's is a kind, and no name
        cr = text_of(_first(_take(data, "cr"), "cr"))
        abilities = _abilities(data, remarks)
        values = {
            "name": self.name_of(entry),
            "side": "party" if is_party else "",
            "ac": _armor_class(data, remarks),
            **_hit_points(data, remarks),
            "init_mod": _initiative(data, abilities.get("dex", ""), cr),
            **abilities,
            "saves": _saves(data),
            **_scales(data),
            "cr": "" if is_party else cr,
        }
        if text_of(data.get("legendary_actions")).isdecimal():  # 5etools gives a number
            values["legendary"] = data.pop("legendary_actions")
        line = entry.line
        cells = [Cell(line, label_of(k), text, k) for k, text in values.items() if text]
        cells += [Cell(line, "", text, key) for key, text in _sections(data)]
        record = Record(line, [*cells, *self._other_cells(line, data)], self.columns)
        record.reading.remarks += remarks
        return record

    def _other_cells(self, line: int, data: Data) -> Iterator[Cell]:
        """A key that is a column's name is read as that column. The rest are notes."""
        for key, value in data.items():
            text = "" if _BOOKKEEPING.fullmatch(key) else _lore(value)
            known = self.columns.key_of(key)
            is_lore = not known or _ONLY_LORE.fullmatch(key)
            if text and known != "name":
                yield Cell(line, label_of(key), text, "lore" if is_lore else known)
