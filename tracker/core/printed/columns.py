"""The usual names of a spreadsheet's columns, and of a typed sheet's labels."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from tracker.core.commands import Param
from tracker.core.matching import folded

# For each key, its other spellings, with commas between.
Spellings = Mapping[str, str]

_OF_EVERY_GAME: Spellings = {
    "name": "character name, character, char, char name, pc, pc name, npc, hero, "
    "creature, creature name, monster, monster name, combatant, enemy, foe, who, "
    "names, characters, creatures, monsters, combatants",
    "count": "number, no, num, #, qty, quantity, copies, how many, number appearing, "
    "no appearing, amount",
    "side": "team, faction",
    "type": "kind, role",
    "group": "",
    "player": "players, player name, played by, owner",
    "label": "",
    "hidden": "",
    "arrives": "",
    "init": "initiative",
    "notes": "note, comments, comment, remarks, description",
    "conditions": "condition",
    "race": "species, ancestry",
    "occupation": "profession, job, 0 level occupation",
    "cr": "challenge, challenge rating",
}
_OF_CHARACTERS = ("race", "occupation", "player")
OF_MONSTERS = ("cr", "morale")
_OF_WEAPONS: Spellings = {
    "weapon": "weapons, weapon name, attack name, main weapon, primary weapon, "
    "secondary weapon, second weapon, other weapon, melee weapon, ranged weapon, "
    "missile weapon, attack, attacks, atk, att",
    "weapon_bonus": "attack bonus, atk bonus, attack mod, atk mod, attack modifier, "
    "to hit, hit bonus, hit, ab, attack to hit, atk to hit, weapon to hit",
    "weapon_damage": "dmg, dam, damage die, damage dice, weapon dmg, "
    "attack damage, attack dmg, atk damage, atk dmg",
}
# These count only in a game that has the field.
_OF_FIELDS: Spellings = {
    "hp": "hit points, hitpoints, hps, hits, health",
    "max_hp": "hp max, maximum hp, max hit points, maximum hit points, "
    "hit points max, hit point maximum, total hp, hp total, full hp, max health",
    "temp_hp": "temporary hp, temporary hit points, thp",
    "ac": "armor class, aac",
    "init_mod": "init, initiative, init bonus, initiative bonus, initiative mod, "
    "initiative modifier, init modifier",
    "level": "lvl, lv, lev",
    "hd": "hit dice",
    "xp": "exp, experience",
    "defend": "defense, defence, def",
    "attack": "atk, att",
    "strength": "str",
    "intelligence": "int",
}
_CURRENT_HP: Spellings = {
    "current_hp": "hp current, cur hp, curr hp, hp now, hp left, current hit points"
}
_BRACKETS = re.compile(r"\([^()]*+\)")
_LONGEST_LABEL = 60


@lru_cache(maxsize=1024)
def _bare(label: str) -> str:
    letters = folded(label).replace("armour", "armor")
    return re.sub("[ 0-9]", "", letters).removesuffix("score") or letters


class Columns:
    """Tells the key that a label stands for."""

    def __init__(
        self,
        fields: Iterable[Param],
        weapon_params: Iterable[Param] = (),
        own: Spellings | None = None,
        of_characters: Iterable[str] = (),
    ) -> None:
        """A later spelling wins: a game's fields, and then its `own` names."""
        self.fields = {param.name: param for param in fields}
        self.of_characters = (*_OF_CHARACTERS, *of_characters)
        self.weapon_params = {
            param.name: param
            for param in weapon_params
            if not param.names and param.name != "name"
        }
        self._keys: dict[str, str] = {}
        if self.weapon_params:
            self._learn({f"weapon_{key}": key for key in self.weapon_params})
            self._learn(_OF_WEAPONS)
        self._learn(_OF_EVERY_GAME)
        if "hp" in self.fields:
            self._learn(_CURRENT_HP)
        self._learn({key: _OF_FIELDS.get(key, "") for key in self.fields})
        self._learn(own or {})

    def _learn(self, spellings: Spellings) -> None:
        for key, others in spellings.items():
            for spelling in filter(None, [key, *others.split(", ")]):
                self._keys[_bare(spelling)] = key

    def key_of(self, label: str) -> str:
        """Empty if unknown. `Weapon 2` is a weapon, and `HP (rolled)` is hp."""
        if len(label) > _LONGEST_LABEL:
            return ""
        key = self._keys.get(_bare(label))
        return key or self._keys.get(_bare(_BRACKETS.sub("", label)), "")
