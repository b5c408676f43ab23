"""The library: a game's starter creatures, gear and effects, and the GM's own files."""

import hashlib
import os
import re
from collections import UserDict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from importlib import resources
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from tracker.core.errors import Ambiguous, Refusal, Unknown
from tracker.core.limits import MAX_NAME
from tracker.core.matching import Fit, fit, folded
from tracker.core.scene import Preset
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import read_name, spelled
from tracker.files.places import library_folder, state_folder
from tracker.files.reading import decode, naming, read_bytes
from tracker.files.sheet_writing import file_text
from tracker.files.sheets import (
    CREATURE,
    EFFECT,
    Fields,
    Section,
    Sheets,
    check_sheets,
    gear_kinds,
    read_sheets,
)
from tracker.store.disk import replace_file

GEAR = "gear"
_INDEX_FORMAT = 2
_FIELDS_IN_A_SUMMARY = 4
_LONGEST_STEM = 40
_WRITERS = 8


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


def _items_in(system: RuleSystem[Any], sheets: Sheets, *, own: bool) -> list[Item]:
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


def _file_text(system: RuleSystem[Any], keepsake: Keepsake) -> str:
    """Returns the TOML of a library file that holds this one item."""
    name, kind, given = keepsake
    fields = {"name": name} | given | {"name": read_name(name)}
    if kind in (CREATURE, EFFECT):
        header = "combatant" if kind == CREATURE else "effect"
        return file_text(system, header, [fields])
    kinds = gear_kinds(system)
    if kind not in kinds:
        raise Unknown("kind of gear", kind, kinds)
    # Keep only the fields that the command which gives this gear accepts.
    arguments = {key: value for key, value in fields.items() if key in kinds[kind]}
    return file_text(system, "gear", [{"kind": kind} | arguments])


class _Index:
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
        self._seen: dict[str, list[Item]] = {}
        self._stored: dict[str, list[Item]] = {}
        with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
            stored = from_json(self._path.read_bytes())
            if stored["reader"] == self._reader:
                for digest, items in stored["files"].items():
                    self._stored[digest] = [Item(*item) for item in items]

    def items(self, data: bytes, parse: Callable[[bytes], list[Item]]) -> list[Item]:
        """Returns the items of a file with these bytes, from the cache or `parse`."""
        digest = hashlib.sha256(data).hexdigest()
        is_stored = digest in self._stored
        self._seen[digest] = self._stored[digest] if is_stored else parse(data)
        return self._seen[digest]

    def save(self) -> None:
        if self._seen.keys() != self._stored.keys():
            text = to_json({"reader": self._reader, "files": self._seen}).decode()
            with suppress(Refusal):
                replace_file(self._path, text)
            self._stored = dict(self._seen)


class AlreadyKept(Refusal):
    """The GM's library has an item of this name."""


class _Match(NamedTuple):
    quality: Fit
    item: Item


def _best(matches: list[_Match]) -> list[Item]:
    return [match.item for match in matches if match.quality == matches[0].quality]


def _meant(matches: list[_Match]) -> Item | None:
    """Picks the one item that the matches stand for, or None if that is ambiguous.

    The shortest name wins if the others only add words to it: `mut` means Mutant, not
    Mutant Brute.
    """
    if not matches:
        return None
    shortest, *others = sorted(_best(matches), key=lambda item: len(item.name))
    stem = f"{folded(shortest.name)} "
    if all(folded(item.name).startswith(stem) for item in others):
        return shortest
    return None


def _file_name(key: ItemKey) -> str:
    """Returns the file that `keep` writes an item to, such as `orc-1a2b3c4d.toml`."""
    words = re.findall("[a-z0-9]+", folded(key.name))
    stem = "-".join(words)[:_LONGEST_STEM] or "item"
    # Kept files are found again by this digest, so what goes into it must not change.
    identity = repr((key.section == CREATURE, key.name))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    prefix = f"{EFFECT}-" if key.section == EFFECT else ""
    return f"{prefix}{stem}-{digest}.toml"


def _is_library_file(entry: os.DirEntry[str]) -> bool:
    is_hidden = entry.name.startswith(".")
    return entry.name.lower().endswith(".toml") and not is_hidden and entry.is_file()


def _winners(files: dict[str, list[Item]]) -> dict[ItemKey, Item]:
    """Picks one item for each name: the one that `keep` wrote, or else the last."""
    items: dict[ItemKey, Item] = {}
    homes: dict[ItemKey, str] = {}
    for name, held in files.items():
        for item in held:
            key = item.key
            if key not in homes or homes[key] == name or homes[key] != _file_name(key):
                items[key] = item
                homes[key] = name
    return items


class Library:
    """One game's library. No file is read until the first search.

    A file that cannot be read is skipped, and listed in `problems`.
    """

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.problems: list[str] = []

    @property
    def folder(self) -> Path:
        return library_folder() / self.system.name

    def search(self, query: str, *, creatures: bool) -> list[Item]:
        """Returns the matching creatures or gear, best first. "" matches everything."""
        section = CREATURE if creatures else GEAR
        return [match.item for match in self._matches(query, section)]

    def find(self, query: str, *, creatures: bool) -> Item:
        """Returns the one item that `query` means, or refuses with suggestions."""
        section = CREATURE if creatures else GEAR
        if exact := self._items.get(ItemKey(section, query.strip().casefold())):
            return exact
        # Looking for typos is slow, and is only needed if no name fits better.
        close = self._matches(query, section, typos=False)
        matches = close or self._matches(query, section)
        if not matches or not query.strip():
            raise self._not_found(query, section)
        usual = [
            match
            for match in matches
            if match.quality <= Fit.WORD_PREFIXES
            and (match.item.own or match.item.name not in self.system.rarer_starters)
        ]
        if item := _meant(usual) or _meant(matches):
            return item
        raise Ambiguous(query, [item.name for item in _best(matches)])

    def presets(self) -> dict[str, Preset]:
        """Reads the GM's own effects from the folder, afresh."""
        presets: dict[str, Preset] = {}
        for item in _winners(self._read_folder(_Index(self.system))).values():
            if item.kind == EFFECT:
                numbers = dict(item.fields)
                presets[numbers.pop("name")] = numbers
        return presets

    def keep(self, name: str, kind: str, fields: Fields, *, replace: bool) -> None:
        for _, refusal in self.keep_all(
            [Keepsake(name, kind, fields)], replace=replace
        ):
            raise refusal

    def keep_all(
        self, keepsakes: Iterable[Keepsake], *, replace: bool
    ) -> list[tuple[Keepsake, Refusal]]:
        """Writes each keepsake to a file of its own, and returns those that it refuses.

        A kept item wins over an item of the same name in any other file.
        """
        # Another window may have kept something since the folder was read.
        index = _Index(self.system)
        folder = self.folder
        files = self._read_folder(index)
        owned = set(_winners(files))
        texts = {}
        refused: list[tuple[Keepsake, Refusal]] = []
        for keepsake in keepsakes:
            try:
                item, text = self._written(keepsake, index)
                name = _file_name(item.key)
                if (name in files or item.key in owned) and not replace:
                    fix = "add replace to overwrite it"
                    raise AlreadyKept(f"your library already has {item.name}: {fix}")
                if any(other.key != item.key for other in files.get(name, ())):
                    fault = f"{folder / name} now holds other things too"
                    raise Refusal(f"{fault}: rename that file first")
            except Refusal as refusal:
                refused.append((keepsake, refusal))
            else:
                files[name] = [item]
                texts[folder / name] = text
        # Each file waits for the disk, so thousands are written side by side.
        with ThreadPoolExecutor(_WRITERS) as writers:
            list(writers.map(replace_file, texts, texts.values()))
        index.save()
        self.forget()
        return refused

    def forget(self) -> None:
        """Makes the next search read the folder again."""
        self.__dict__.pop("_items", None)
        self.__dict__.pop("_by_name", None)

    def _written(self, keepsake: Keepsake, index: _Index) -> tuple[Item, str]:
        """Returns the item as it will be read back, and the text of its file."""
        text = _file_text(self.system, keepsake)
        try:
            (item,) = index.items(text.encode(), lambda _: self._own_items(text))
        except Refusal as refusal:
            raise Refusal(f"cannot keep {keepsake.name}: {refusal.cause}") from None
        return item, text

    def _not_found(self, query: str, section: str) -> Refusal:
        names = [match.item.name for match in self._matches("", section)]
        refusal = Unknown(f"{section} in the library called", query, names)
        if self.problems:
            return Refusal(f"{refusal} (skipped {self.problems[0]})")
        return refusal

    def _matches(self, query: str, section: str, *, typos: bool = True) -> list[_Match]:
        wanted = folded(query[: MAX_NAME + 1])
        first_word = wanted.partition(" ")[0]
        matches = []
        for name, key in self._by_name:
            if key.section == section and (typos or first_word in name):
                quality = fit(wanted, name)
                if quality is not None and (typos or quality < Fit.TYPO):
                    matches.append(_Match(quality, self._items[key]))
        if wanted:
            matches.sort(key=lambda match: (match.quality, len(match.item.name)))
        return matches

    @cached_property
    def _items(self) -> dict[ItemKey, Item]:
        own = _winners(self._read_folder(_Index(self.system)))
        return {item.key: item for item in self.starter_set} | own

    @cached_property
    def _by_name(self) -> list[tuple[str, ItemKey]]:
        return sorted((folded(item.name), key) for key, item in self._items.items())

    @cached_property
    def starter_set(self) -> list[Item]:
        package = self.system.starter_library
        file = resources.files(package) / "starter.toml" if package else None
        if not (file and file.is_file()):
            return []
        text = file.read_text("utf-8")
        return _items_in(self.system, read_sheets(self.system, text), own=False)

    def _read_folder(self, index: _Index) -> dict[str, list[Item]]:
        """Returns each file's items by file name, parsing only new or changed files."""
        self.problems.clear()
        try:
            with os.scandir(self.folder) as entries:
                paths = {
                    each.name: each.path for each in entries if _is_library_file(each)
                }
        except FileNotFoundError:
            return {}
        except OSError as error:
            self.problems.append(f"cannot read {self.folder}: {error.strerror}")
            return {}
        files = {name: self._read_file(paths[name], index) for name in sorted(paths)}
        index.save()
        return files

    def _read_file(self, path: str, index: _Index) -> list[Item]:
        try:
            with naming(path):
                return index.items(read_bytes(path), self._decoded_items)
        except Refusal as refusal:
            self.problems.append(clean(str(refusal)))
            return []

    def _decoded_items(self, data: bytes) -> list[Item]:
        text, encoding = decode(data)
        remark = f" (read as {encoding})" if encoding else ""
        items = self._own_items(text)
        return [item._replace(summary=item.summary + remark) for item in items]

    def _own_items(self, text: str) -> list[Item]:
        sheets = read_sheets(self.system, text)
        check_sheets(self.system, State(), sheets)
        return _items_in(self.system, sheets, own=True)


class OwnPresets(UserDict[str, Preset]):
    """The GM's own effects, read from the library when a rule first asks for one."""

    def __init__(self, read: Callable[[], dict[str, Preset]]) -> None:
        self._read = read

    @cached_property
    def data(self) -> dict[str, Preset]:  # type: ignore[override]
        return self._read()

    def forget(self) -> None:
        """Makes the next use read the library again."""
        self.__dict__.pop("data", None)
