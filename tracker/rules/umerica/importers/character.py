"""A character from Purple Sorcerer's generators, whichever layout its entries came in."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import Refusal, quoted
from tracker.core.text import plural
from tracker.core.values import read_dice, read_name, read_number
from tracker.core.views import Parsed
from tracker.rules.umerica.chain import read_action_dice, read_die
from tracker.rules.umerica.importers.draft import Draft
from tracker.rules.umerica.importers.labels import DICE
from tracker.rules.umerica.importers.rows import at_line
from tracker.rules.umerica.sheet import MOST_WORN_STEPS, ability_modifier

T = TypeVar("T")

_NUMBERS = {"init": "init_mod", "ref": "ref", "fort": "fort", "will": "will"}
_SCORES = ("strength", "agility", "stamina", "luck")
_WEAPONS = ("main weapon", "weapon", "secondary weapon", "occupation weapon")
_LONGEST_ENTRY = 400
_BEST_ARMOR = 26  # half of it is the whole dice chain

_LEADING_NUMBER = re.compile(r"\(?([+-]?[0-9]++)\)?(?![\w.,/])")
_WEAPON = re.compile(
    rf"(?P<name>.+?)(?: (?:melee|ranged|missile))? (?P<bonus>[+-]? ?{DICE}) ?\((?:dmg:? ?)?(?P<damage>[^()]*+)\)",
    re.IGNORECASE,
)
_DAMAGE = re.compile(DICE, re.IGNORECASE)
_WORN = re.compile(r"\( ?([^()]++)\(([+-]?[0-9]++)\)")
_CHECK_PENALTY = re.compile(r"check penalty:? ?\(([^()]++)\)", re.IGNORECASE)
_FUMBLE_DIE = re.compile(r"fumble die:? ?\(([^()]++)\)", re.IGNORECASE)
_SHIELD = re.compile(r"(?:(?:\+|&|\band) ?)?\bshield\b", re.IGNORECASE)
_SUIT = re.compile(r"\b(?:armou?r|\w*mail)\b", re.IGNORECASE)
_LUCKY_AC = re.compile(r"\(armou?r class\) ?\(([+-]?[0-9])\)", re.IGNORECASE)
_LUCK_DIE = re.compile(r"luck.{0,40}?\b1?(d[0-9]++)", re.IGNORECASE)


class Entry(NamedTuple):
    """`label: text`. One with no label is a line of prose."""

    line: int
    label: str
    text: str


class _Worn(NamedTuple):
    suit: str
    bonus: int  # the suit's alone
    shield: bool


def _leading_number(text: str, least: int = -1_000_000) -> int:
    found = _LEADING_NUMBER.match(text)
    return read_number(found[1] if found else text, least)


class Character:
    """Takes the entries that it knows; those left over become notes."""

    def __init__(self, line: int, entries: list[Entry]) -> None:
        self._draft = Draft(line)
        self._entries = entries
        self._known: dict[str, Entry] = {}
        self._taken: set[Entry] = set()
        for entry in entries:
            key = entry.label.casefold()
            if (
                entry.text
                and self._known.setdefault(key, entry) != entry
                and key in ("hp", "ac")
            ):
                raise Refusal(
                    f"line {entry.line}: a second {entry.label}: is the next character's first line missing?"
                )

    def read(self, level: int, calling: str, *, classic: bool) -> Parsed:
        """`calling` is the alignment and class of one above level 0."""
        draft = self._draft
        given, occupation = (
            self._take("name", read_name),
            self._take("occupation", read_name),
        )
        with at_line(draft.line):
            draft.fields |= {
                "name": given or occupation or read_name(calling or "Character"),
                "side": "party",
            }
        draft.defaults += [] if given or occupation else ["the name"]
        if (hp := self._take("hp", _leading_number)) is None:
            raise Refusal(f"line {draft.line}: {draft.fields['name']} has no HP")
        if hp < 1:
            draft.remarks.append(
                f"HP {hp} is raised to 1, the least that a character starts with"
            )
        draft.fields["hp"] = max(1, hp)
        if given and occupation:
            draft.note(f"Occupation: {occupation}", "Occupation")
        for key, field in _NUMBERS.items():
            self._set(field, self._take(key, _leading_number), f"{key.title()} +0")
        for key in _SCORES:
            self._set(
                key,
                self._take(key, lambda text: _leading_number(text, 0)),
                f"no {key.title()} score",
            )
        if level:
            self._read_class(level, calling)
        for key in _WEAPONS:
            self._take(key, self._read_weapon)
        draft.defaults += [] if "weapons" in draft.fields else ["unarmed (+0, 1d3)"]
        if self._take("ac", self._keep_ac if classic else self._convert_ac) is None:
            draft.defaults.append("AC 10 + Ref")
        self._note_the_rest()
        return draft.finished(nameless=not given)

    def _text(self, key: str) -> str:
        return self._known[key].text[:_LONGEST_ENTRY] if key in self._known else ""

    def _take(self, key: str, read: Callable[[str], T]) -> T | None:
        if (entry := self._known.get(key)) is None:
            return None
        self._taken.add(entry)
        with at_line(entry.line, entry.label):
            if len(entry.text) > _LONGEST_ENTRY:
                raise Refusal(
                    f"longer than the {_LONGEST_ENTRY} characters that the generator could have written"
                )
            return read(entry.text)

    def _set(self, field: str, value: object, default: str) -> None:
        if value is None:
            self._draft.defaults.append(default)
        else:
            self._draft.fields[field] = value

    def _read_class(self, level: int, calling: str) -> None:
        draft = self._draft
        draft.fields["level"] = level
        draft.note(calling, "the class")
        self._set("act", self._take("attack dice", read_action_dice), "Act 1d20")
        if self._take("crit die/table", self._read_crit) is None:
            draft.defaults.append("crit die d4")
        # A flat base attack is already in each weapon's modifier.
        if (base := self._take("base attack mod", parse_dice)) and base.sides:
            self._take(
                "base attack mod", lambda _: self._set("deed", read_die(base.name), "")
            )
        if "warrior" in calling.casefold():
            draft.fields["threat"] = 19 if level <= 4 else 18 if level <= 8 else 17
            draft.defaults.append(
                f"threat range {draft.fields['threat']}-20, a warrior's at level {level}"
            )
        if "thief" in calling.casefold():
            found = _LUCK_DIE.search(self._text("thief ability"))
            with at_line(self._known["thief ability"].line if found else draft.line):
                self._set("luck_die", found and read_die(found[1]), "no Luck die")

    def _read_crit(self, text: str) -> str:
        die, _, table = text.partition("/")
        self._draft.fields["crit_die"] = read_dice(die)
        self._set(
            "crit_table",
            read_name(table.upper()) if table.strip() else None,
            "crit table I",
        )
        return die

    def _read_weapon(self, text: str) -> None:
        draft = self._draft
        if not (found := _WEAPON.match(text)):
            draft.note(f"Weapon: {text}")
            return
        bonus, dice = parse_dice(found["bonus"]), _DAMAGE.match(found["damage"])
        if bonus.sides:
            draft.fields.setdefault("deed", read_die(Dice(bonus.sides).name))
        draft.arm(found["name"], bonus.modifier, read_dice(dice[0]) if dice else None)
        draft.defaults += [] if dice else [f"no damage for {found['name']}"]
        rest = found["damage"][dice.end() if dice else 0 :] + text[found.end() :]
        if rest.casefold().replace(" ", "") not in ("", "+deed"):
            draft.note(text, f"the details of {quoted(found['name'])}")

    def _keep_ac(self, text: str) -> int:
        draft = self._draft
        draft.fields["ac"] = printed = _leading_number(text)
        penalty, fumble = _CHECK_PENALTY.search(text), _FUMBLE_DIE.search(text)
        self._set(
            "check_penalty", penalty and read_number(penalty[1]), "check penalty 0"
        )
        self._set("fumble_die", fumble and read_die(fumble[1]), "Fumble Die d4")
        if (worn := _WORN.search(text)) and read_number(worn[2]):
            draft.note(f"Armor: {worn[1].strip()} ({worn[2]})", "Armor")
        return printed

    def _worn(self, text: str, surplus: int) -> _Worn:
        """Upper levels print their armor. At level 0 it is among the goods, and shows as a surplus in the AC."""
        if printed := _WORN.search(text):
            suit, shields = _SHIELD.subn("", printed[1])
            bonus = read_number(printed[2], -_BEST_ARMOR, _BEST_ARMOR)
            return _Worn(
                suit.strip(" +") or "armor", bonus - bool(shields), bool(shields)
            )
        goods = [
            self._text(key).partition(" (")[0] for key in ("trade good", "equipment")
        ]
        shield = surplus > 0 and any(map(_SHIELD.search, goods))
        suit = next(filter(_SUIT.search, goods), "")
        return _Worn(suit, min(surplus - shield, _BEST_ARMOR) if suit else 0, shield)

    def _convert_ac(self, text: str) -> int:
        draft, fields = self._draft, self._draft.fields
        printed = _leading_number(text)
        sign = _LUCKY_AC.search(self._text("lucky sign"))
        lucky = int(sign[1]) if sign else 0
        agile = (
            ability_modifier(fields["agility"])
            if "agility" in fields
            else fields.get("ref", 0)
        )
        worn = self._worn(text, printed - 10 - agile - lucky)
        steps = max(0, (worn.bonus + 1) // 2)
        ratings = [
            min(MOST_WORN_STEPS, left) for left in range(steps, 0, -MOST_WORN_STEPS)
        ]
        pieces: list[dict[str, object]] = [
            {
                "name": read_name(f"{worn.suit} {number}" if number > 1 else worn.suit),
                "rating": rating,
            }
            for number, rating in enumerate(ratings, 1)
        ]
        if pieces:
            draft.remarks.append(
                f"{worn.suit} ({worn.bonus:+} AC) becomes {plural(steps, 'step')} of armor in "
                f"{plural(len(pieces), 'piece')}: half its bonus, rounded up, is our ruling"
            )
        if worn.shield:
            pieces.append({"name": "Shield", "rating": "shield"})
        fields |= ({"pieces": pieces} if pieces else {}) | (
            {"ac_bonus": lucky} if lucky else {}
        )
        ac = 10 + fields.get("ref", 0) + worn.shield + lucky
        if ac != printed or pieces or lucky:
            parts = (
                "10 + Ref" + " + shield" * worn.shield + " + lucky sign" * bool(lucky)
            )
            draft.remarks.append(
                f"the printed AC {printed} is recomputed as {ac} ({parts})"
            )
        return printed

    def _note_the_rest(self) -> None:
        """One note for each entry, and one for a whole list such as the thief's skills."""
        notes: list[tuple[str, list[str]]] = []
        listing = False
        for entry in self._entries:
            opens_list = entry.label.casefold().endswith(("skills", "spells"))
            if entry in self._taken or not (entry.text or opens_list):
                continue
            text = f"{entry.label}: {entry.text}" if entry.label else entry.text
            if opens_list or not listing:
                notes.append((entry.label, []))
            notes[-1][1].append(text)
            listing = listing or opens_list
        for label, texts in notes:
            self._draft.note("; ".join(texts).replace(": ; ", ": "), label)
