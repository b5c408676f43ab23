"""The library's items: reading them, writing one, and a cache of parsed files."""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from tracker.core.errors import Refusal, Unknown
from tracker.core.system import RuleSystem
from tracker.core.values import read_name, spelled
from tracker.files.places import state_folder
from tracker.files.sheet_fields import Fields, gear_kinds
from tracker.files.sheet_writing import file_text
from tracker.files.sheets import CREATURE, EFFECT, Section, Sheets
from tracker.store.disk import replace_file

GEAR = "gear"
_INDEX_FORMAT = 2
_FIELDS_IN_A_SUMMARY = 4


class ItemKey(NamedTuple):
    """What identifies an item. The library holds one item for each key."""

    section: str  # creature, effect or gear
    name: str  # in lower case


class Keepsake(NamedTuple):
    """A creature, effect or piece of gear that `keep` is about to write."""

    name: str
    kind: str  # creature, effect, or the verb that gives the gear
    fields: Fields


class Item(NamedTuple):
    """A creature, effect or piece of gear in the library.

    A creature's `fields` are a combatant's. Gear's are the arguments, without the
    targets, of the command that gives it, such as `weapon`.
    """

    name: str
    kind: str  # creature, effect, or the verb that gives the gear
    packed: str  # the fields as JSON, since a search of thousands needs none of them
    own: bool
    summary: str

    @property
    def fields(self) -> Fields:
        fields: Fields = from_json(self.packed)
        return fields

    @property
    def key(self) -> ItemKey:
        section = self.kind if self.kind in (CREATURE, EFFECT) else GEAR
        return ItemKey(section, self.name.casefold())


def _in_words(fields: Fields, labels: dict[str, str]) -> list[str]:
    """Spells the fields that `labels` names, such as `["hp 8", "hidden"]`."""
    words = []
    for key, label in labels.items():
        name = label or key.replace("_", " ")
        value = fields.get(key)
        if value is True:
            words.append(name)
        elif isinstance(value, list):
            words.append(f"{name} {','.join(map(str, value))}")
        elif value is not None and value is not False and not isinstance(value, dict):
            words.append(f"{name} {spelled(value)}")
    return words


def _summary(system: RuleSystem[Any], section: Section) -> str:
    """Returns the line that describes an item in a list of search results."""
    fields = section.fields
    if section.kind == CREATURE:
        labels = {param.name: param.label for param in system.fields}
        numbers = _in_words(fields, labels)
        weapons = [str(weapon["name"]) for weapon in fields.get("weapons", ())]
        return ", ".join(numbers[:_FIELDS_IN_A_SUMMARY] + weapons[:1])
    numbers = _in_words(fields, {key: "" for key in fields if key != "name"})
    return f"{section.kind}: {', '.join(numbers)}" if numbers else section.kind


def items_in(system: RuleSystem[Any], sheets: Sheets, *, own: bool) -> list[Item]:
    """Returns a file's items. `own` says that the file is the GM's, not the game's."""
    return [
        Item(
            name=read_name(str(section.fields["name"])),
            kind=section.kind,
            packed=to_json(section.fields).decode(),
            own=own,
            summary=_summary(system, section),
        )
        for section in (*sheets.combatants, *sheets.gear, *sheets.effects)
    ]


def item_text(system: RuleSystem[Any], name: str, kind: str, fields: Fields) -> str:
    """Returns the TOML of a library file that holds this one item."""
    unnamed = {key: value for key, value in fields.items() if key != "name"}
    if kind == CREATURE:
        return file_text(system, "combatant", [{"name": name} | unnamed])
    if kind == EFFECT:
        return file_text(system, "effect", [{"name": name} | unnamed])
    kinds = gear_kinds(system)
    if kind not in kinds:
        raise Unknown("kind of gear", kind, kinds)
    # Keep only the fields that the command which gives this gear accepts.
    arguments = {key: value for key, value in unnamed.items() if key in kinds[kind]}
    return file_text(system, "gear", [{"kind": kind, "name": name} | arguments])


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class LibraryIndex:
    """A cache of each library file's items, so that a file is parsed only once.

    Files are looked up by a digest of their bytes, so an edited file is parsed again. A
    missing cache is simply rebuilt. Make one index for each reading of the folder,
    because `save` forgets the files that were not seen.
    """

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._path = state_folder() / "library-index" / f"{system.name}.json"
        # Another release of tracker, or of the game, may read a file differently.
        fields = [param.name for param in system.fields]
        self._reader = [_INDEX_FORMAT, version("tracker"), system.version, *fields]
        self._stored = self._load()
        self._seen: dict[str, list[Item]] = {}

    def _load(self) -> dict[str, list[Item]]:
        with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
            stored = from_json(self._path.read_bytes())
            if stored["reader"] == self._reader:
                return {
                    digest: [Item(*item) for item in items]
                    for digest, items in stored["files"].items()
                }
        return {}

    def items(self, data: bytes) -> list[Item] | None:
        """Returns the items of a file with these bytes, or None if it is not cached."""
        digest = _digest(data)
        if digest in self._stored:
            self._seen[digest] = self._stored[digest]
        return self._seen.get(digest)

    def add(self, data: bytes, items: list[Item]) -> None:
        self._seen[_digest(data)] = items

    def save(self) -> None:
        if self._seen.keys() != self._stored.keys():
            text = to_json({"reader": self._reader, "files": self._seen}).decode()
            with suppress(Refusal):
                replace_file(self._path, text)
            self._stored = dict(self._seen)
