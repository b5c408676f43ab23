"""What is particular to 5etools' JSON: tags such as `{@hit 5}`, and `_copy`."""

import re
from collections.abc import Callable
from typing import Any

from tracker.core.errors import Refusal, quoted
from tracker.core.printed.data import Data, items_of, text_of
from tracker.rules.plain.save_kinds import ABILITIES

_TAG = re.compile(r"\{@(\w++) ?([^{}]*+)\}")
_DEEPEST_TAG = 4
_LONGEST_TEXT = 20_000
_WORDS = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actsavefail": "Failure:",
    "actsavefailby": "Failure by {} or More:",
    "actsavesuccess": "Success:",
    "actsavesuccessorfail": "Failure or Success:",
    "acttrigger": "Trigger:",
    "actresponse": "Response:",
    "hityourspellattack": "your spell attack modifier",
    "dcyourspellsave": "your spell save DC",
    "dc": "DC {}",
    "chance": "{} percent",
}
# Tags that show their first part. Others show the third, as in `{@spell a|book|shown}`.
_FIRST_PART = ("damage", "dice", "filter", "book", "adventure", "link", "quickref")
_MODES_OF_NO_NUMBER = re.compile("spells|senses|skill|size|xp", re.IGNORECASE)


def _shown(tag: re.Match[str]) -> str:
    kind = tag[1].lower()
    first, *others = tag[2].split("|")
    if kind in ("atk", "atkr"):
        reaches = [word for word in ("Melee", "Ranged") if word[0].lower() in first]
        means = "Spell " if "s" in first else "Weapon "
        attack = "Attack Roll:" if kind == "atkr" else f"{means}Attack:"
        return f"{' or '.join(reaches) or 'Melee'} {attack}"
    if kind in ("hit", "d20"):
        return first if first.startswith(("+", "-")) else f"+{first}"
    if kind == "recharge":
        return "(Recharge 6)" if first in ("", "6") else f"(Recharge {first}-6)"
    if kind == "actsave":
        return f"{ABILITIES.get(first, first).title()} Saving Throw:"
    if kind in _WORDS:
        return _WORDS[kind].format(first)
    return first if kind in _FIRST_PART else "".join(others[1:2]) or first


def without_tags(text: str) -> str:
    for _ in range(_DEEPEST_TAG):
        if "{@" in text:
            text = _TAG.sub(_shown, text)
    return text


def _reworded(value: Any, reword: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_reworded(item, reword) for item in value]
    if isinstance(value, dict):
        return {
            key: item if key in ("name", "type") else _reworded(item, reword)
            for key, item in value.items()
        }
    return reword(value) if isinstance(value, str) else value


def _replacing(change: Data) -> Callable[[str], str]:
    """The text to find is taken literally, since a pattern could run without end."""
    flags = re.IGNORECASE if "i" in text_of(change.get("flags")) else 0
    old = re.compile(re.escape(str(change.get("replace") or "\0")), flags)
    new = str(change.get("with", ""))

    def replace(text: str) -> str:
        if len(text) + len(old.findall(text)) * len(new) > _LONGEST_TEXT:
            raise Refusal(f"a text is limited to {_LONGEST_TEXT:,} characters")
        return old.sub(lambda _: new, text)

    return replace


def _name_of(item: object) -> object:
    return item.get("name") if isinstance(item, dict) else item


def _changed(old: list[Any], change: Data) -> list[Any] | None:
    """Applies one `_mod` to a list, such as the actions. None if it is unknown."""
    new = items_of(change.get("items"))
    names = [_name_of(item) for item in old]
    target = change.get("replace")
    index = text_of((target if isinstance(target, dict) else change).get("index"))
    at = int(index[:9]) if index.isdecimal() else len(old)
    match change.get("mode"):
        case "replaceTxt":
            return list(_reworded(old, _replacing(change)))
        case "appendArr" | "insertArr":
            return [*old[:at], *new, *old[at:]]
        case "appendIfNotExistsArr":
            return [*old, *(item for item in new if item not in old)]
        case "prependArr":
            return [*new, *old]
        case "removeArr":
            gone = items_of(change.get("names")) + new
            return [item for item in old if _name_of(item) not in gone]
        case "replaceArr" | "replaceOrAppendArr" as mode:
            at = names.index(target) if target in names else at
            if at < len(old) or mode == "replaceOrAppendArr":
                return [*old[:at], *new, *old[at + 1 :]]
    return None


def apply_changes(data: Data, copy: Data, remarks: list[str]) -> None:
    """Applies the `_mod` of a `_copy` to the creature that has been copied."""
    if templates := items_of(copy.get("_templates") or copy.get("_trait")):
        names = text_of([_name_of(template) for template in templates])
        remarks.append(
            f"its template {quoted(names)} is not applied: check its numbers"
        )
    changes = copy.get("_mod")
    for key, listed in changes.items() if isinstance(changes, dict) else ():
        every_section = ("trait", "action", "bonus", "reaction", "legendary", "mythic")
        for change in items_of(listed):
            for section in every_section if key == "*" else (key,):
                old = items_of(data.get(section))
                new = _changed(old, change) if isinstance(change, dict) else []
                mode = "" if new is not None else text_of(change.get("mode"))
                if new is not None:
                    data[section] = new
                elif not _MODES_OF_NO_NUMBER.search(mode):
                    remarks.append(f"its change {quoted(mode)} is not applied")
