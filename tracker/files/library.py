"""The library: a game's starter creatures, gear and effects, and the GM's own files."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.errors import Ambiguous, Refusal, Unknown
from tracker.core.limits import MAX_NAME
from tracker.core.matching import Fit, fit, folded
from tracker.core.scene import Preset
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import read_name
from tracker.files.library_items import (
    GEAR,
    Item,
    ItemKey,
    Keepsake,
    LibraryIndex,
    item_text,
    items_in,
)
from tracker.files.places import library_folder
from tracker.files.reading import decode, naming, read_bytes
from tracker.files.sheet_fields import Fields
from tracker.files.sheets import CREATURE, EFFECT, check_sheets, read_sheets
from tracker.store.disk import replace_file

_LONGEST_STEM = 40
_WRITERS = 8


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
        for item in _winners(self._read_folder(LibraryIndex(self.system))).values():
            if item.kind == EFFECT:
                numbers = dict(item.fields)
                presets[numbers.pop("name")] = numbers
        return presets

    def keep(self, name: str, kind: str, fields: Fields, *, replace: bool) -> None:
        self.keep_all([Keepsake(name, kind, fields)], replace=replace)

    def keep_all(
        self, keepsakes: Iterable[Keepsake], *, replace: bool, skipping: bool = False
    ) -> list[tuple[Keepsake, Refusal]]:
        """Writes each keepsake to a file of its own, or none if one is refused.

        With `skipping`, the others are written, and the refused ones are returned.
        A kept item wins over an item of the same name in any other file.
        """
        # Another window may have kept something since the folder was read.
        index = LibraryIndex(self.system)
        files = self._read_folder(index)
        owned = set(_winners(files))
        texts = {}
        refused = []
        for keepsake in keepsakes:
            try:
                item, text = self._written(keepsake)
                name = _file_name(item.key)
                if (name in files or item.key in owned) and not replace:
                    fix = "add replace to overwrite it"
                    raise AlreadyKept(f"your library already has {item.name}: {fix}")
                if any(other.key != item.key for other in files.get(name, ())):
                    fix = "rename that file first"
                    raise Refusal(
                        f"{self.folder / name} now holds other things too: {fix}"
                    )
            except Refusal as refusal:
                if not skipping:
                    raise
                refused.append((keepsake, refusal))
            else:
                files[name] = [item]
                texts[name] = text
        # Each file waits for the disk, so thousands are written side by side.
        with ThreadPoolExecutor(_WRITERS) as writers:
            paths = map(self.folder.joinpath, texts)
            list(writers.map(replace_file, paths, texts.values()))
        for name, text in texts.items():
            index.add(text.encode(), files[name])
        index.save()
        self.forget()
        return refused

    def forget(self) -> None:
        """Makes the next search read the folder again."""
        self.__dict__.pop("_items", None)
        self.__dict__.pop("_by_name", None)

    def _written(self, keepsake: Keepsake) -> tuple[Item, str]:
        """Returns the item as it will be read back, and the text of its file."""
        name = read_name(keepsake.name)
        text = item_text(self.system, name, keepsake.kind, keepsake.fields)
        try:
            (item,) = self._own_items(text)
        except Refusal as refusal:
            raise Refusal(f"cannot keep {name}: {refusal.cause}") from None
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
        own = _winners(self._read_folder(LibraryIndex(self.system)))
        return {item.key: item for item in self.starter_set} | own

    @cached_property
    def _by_name(self) -> list[tuple[str, ItemKey]]:
        return sorted((folded(item.name), key) for key, item in self._items.items())

    @cached_property
    def starter_set(self) -> list[Item]:
        package = self.system.starter_library
        if not package:
            return []
        file = resources.files(package) / "starter.toml"
        if not file.is_file():
            return []
        text = file.read_text("utf-8")
        return items_in(self.system, read_sheets(self.system, text), own=False)

    def _read_folder(self, index: LibraryIndex) -> dict[str, list[Item]]:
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

    def _read_file(self, path: str, index: LibraryIndex) -> list[Item]:
        try:
            data = read_bytes(path)
            items = index.items(data)
            if items is None:
                with naming(path):
                    items = self._decoded_items(data)
                index.add(data, items)
        except Refusal as refusal:
            self.problems.append(clean(str(refusal)))
            return []
        return items

    def _decoded_items(self, data: bytes) -> list[Item]:
        text, encoding = decode(data)
        remark = f" (read as {encoding})" if encoding else ""
        items = self._own_items(text)
        return [item._replace(summary=item.summary + remark) for item in items]

    def _own_items(self, text: str) -> list[Item]:
        sheets = read_sheets(self.system, text)
        check_sheets(self.system, State(), sheets)
        return items_in(self.system, sheets, own=True)


class OwnPresets(Mapping[str, Preset]):
    """The GM's own effects, read from the library when a rule first asks for one."""

    def __init__(self, read: Callable[[], Mapping[str, Preset]]) -> None:
        self._read = read

    @cached_property
    def _presets(self) -> Mapping[str, Preset]:
        return self._read()

    def forget(self) -> None:
        """Makes the next use read the library again."""
        self.__dict__.pop("_presets", None)

    def __getitem__(self, name: str) -> Preset:
        return self._presets[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._presets)

    def __len__(self) -> int:
        return len(self._presets)
