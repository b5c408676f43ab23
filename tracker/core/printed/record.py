"""One combatant as labelled values, and the usual names for those labels.

A spreadsheet's row, a typed sheet, a printed block and a creature in JSON or YAML each
become a `Record`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from tracker.core.commands import Param
from tracker.core.errors import Refusal, quoted
from tracker.core.matching import folded
from tracker.core.printed.numbers import unformatted
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import at_line, pattern

T = TypeVar("T")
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
_OF_WEAPONS: Spellings = {
    "weapon": "weapons, weapon name, attack name, main weapon, primary weapon, "
    "secondary weapon, second weapon, other weapon, melee weapon, ranged weapon, "
    "missile weapon, attack, attacks, atk, att",
    "weapon_bonus": "attack bonus, atk bonus, attack mod, atk mod, attack modifier, "
    "to hit, hit bonus, hit, ab, attack to hit, atk to hit, weapon to hit",
    "weapon_damage": "dmg, dam, damage die, damage dice, weapon dmg, "
    "attack damage, attack dmg, atk damage, atk dmg",
}
# Spellings that count only in a game that has the field.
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
_LONGEST_VALUE = 2_000
_NOTHING = pattern(r"-*+|n/?a|\?++")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = pattern(
    rf"[0-9]{{1,2}}[-. ]{{1,2}}{_MONTH}(?:[- ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,2}}"
    r"|[0-9]{1,2}[/.][0-9]{1,2}[/.]20[0-9]{2}|20[0-9]{2}-[0-9]{2}-[0-9]{2}.{0,9}"
)
_FORMULA_ERROR = pattern(r"#(?:name\?|error!|ref!|value!|div/0!|num!)|err:[0-9]{3}")
# The keys of a stat block's paragraphs, such as "Bite. Melee Weapon Attack: +4…".
ENTRIES = ("trait", "action", "bonus_action", "reaction", "legendary_action")
_FREE_TEXT = ("name", "player", "group", "notes", "label", *ENTRIES)


@lru_cache(maxsize=1024)
def _bare(label: str) -> str:
    letters = folded(label).replace("armour", "armor")
    return re.sub("[ 0-9]", "", letters).removesuffix("score") or letters


class Columns:
    """Tells the key that a label stands for in one game: `Hit Points` is `hp`."""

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
        """`Weapon 2` is `weapon`, and `HP (rolled)` is `hp`. An unknown label is ""."""
        if len(label) > _LONGEST_LABEL:
            return ""
        key = self._keys.get(_bare(label))
        return key or self._keys.get(_bare(_BRACKETS.sub("", label)), "")


class Cell(NamedTuple):
    """`label: text`. One with no label is a line of prose."""

    line: int
    label: str
    text: str
    key: str = ""  # what the label stands for, if the reader of the file knows

    @property
    def is_empty(self) -> bool:
        return bool(_NOTHING.fullmatch(self.text))

    def read(self, reader: Callable[[str], T]) -> T:
        """A refusal names the line and the label."""
        with at_line(self.line, self.label):
            return reader(self.text)


def _check_value(text: str) -> None:
    """Refuses what a spreadsheet program made of a range such as 2-8, or of +1d4."""
    fix = "format the column as text, and type it again"
    if _DATE.fullmatch(text):
        raise Refusal(f"the spreadsheet turned this into a date, {quoted(text)}: {fix}")
    if _FORMULA_ERROR.fullmatch(text):
        raise Refusal(f"the spreadsheet took this for a formula, {text}: {fix}")
    if len(text) > _LONGEST_VALUE:
        raise Refusal(f"a value is limited to {_LONGEST_VALUE:,} characters")


class Record:
    """Readers take the cells that they know, by key. Those left over become notes."""

    def __init__(self, line: int, cells: Iterable[Cell], columns: Columns) -> None:
        self.reading = Reading(line)
        self.columns = columns
        self.all_cells: list[Cell] = []
        self._taken: set[int] = set()
        self._indexes: dict[str, list[int]] = {}
        for index, cell in enumerate(cells):
            key = cell.key or columns.key_of(cell.label)
            if key and key not in _FREE_TEXT:
                cell = cell._replace(text=unformatted(cell.text))
            self.all_cells.append(cell)
            self._indexes.setdefault(key, []).append(index)

    def _filled(self, key: str) -> list[int]:
        return [
            at for at in self._indexes.get(key, ()) if not self.all_cells[at].is_empty
        ]

    def _take_at(self, index: int, key: str) -> Cell:
        cell = self.all_cells[index]
        if key not in _FREE_TEXT:
            cell.read(_check_value)
        self._taken.add(index)
        return cell

    def cells(self, key: str) -> list[Cell]:
        """The filled cells under `key`, including those already taken."""
        return [self.all_cells[index] for index in self._filled(key)]

    def text(self, key: str) -> str:
        """Looks at the first value without taking it."""
        cells = self.cells(key)
        return cells[0].text[:_LONGEST_VALUE] if cells else ""

    def take(self, key: str, reader: Callable[[str], T]) -> T | None:
        """The first value, unless there is none or it was taken before."""
        indexes = self._filled(key)
        if not indexes or indexes[0] in self._taken:
            return None
        return self._take_at(indexes[0], key).read(reader)

    def take_all(self, key: str) -> list[Cell]:
        left = [index for index in self._filled(key) if index not in self._taken]
        return [self._take_at(index, key) for index in left]

    def take_numbered(self, key: str, labels: str = "") -> dict[int, Cell]:
        """Every value that is left, by the number in its label or else by its turn.

        `labels` is a pattern that their labels must start with.
        """
        numbered: dict[int, Cell] = {}
        used = {0}
        for index in self._indexes.get(key, []):
            cell = self.all_cells[index]
            if not re.match(labels, cell.label, re.IGNORECASE):
                continue
            digits = re.search("(?<![0-9])[0-9]{1,2}(?![0-9])", cell.label)
            number = int(digits[0]) if digits else 0
            number = max(used) + 1 if number in used else number
            used.add(number)
            if index not in self._taken and not cell.is_empty:
                numbered[number] = self._take_at(index, key)
        return numbered

    def note(self, key: str, *, reported: bool = True) -> None:
        """Keeps as notes the values that no later reader is to take."""
        for index in self._filled(key):
            self._note_at(index, reported=reported)

    def note_the_rest(self) -> None:
        for index in range(len(self.all_cells)):
            self._note_at(index)

    def _note_at(self, index: int, *, reported: bool = True) -> None:
        cell = self.all_cells[index]
        if index in self._taken or cell.is_empty:
            return
        self._taken.add(index)
        text = f"{cell.label}: {cell.text}" if cell.label else cell.text
        self.reading.note(text, cell.label, reported=reported and not cell.key)
