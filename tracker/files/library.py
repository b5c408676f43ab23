"""Creatures, gear and effects: a game's starter set, and the user's own files."""

import hashlib
import re
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.errors import Ambiguous, Refusal, unknown
from tracker.core.limits import MAX_NAME
from tracker.core.matching import Fit, fit, folded
from tracker.core.scene import Preset
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import read_name
from tracker.files.library_items import GEAR, ItemKey, item_text, items_in
from tracker.files.library_items import Item as Item
from tracker.files.places import library_folder, replace_file
from tracker.files.reading import naming, read_text
from tracker.files.sheet_fields import Fields
from tracker.files.sheets import CREATURE, EFFECT, check_sheets, read_sheets

_LONGEST_STEM = 40
_MENTIONS_EFFECTS = re.compile(r"(?im)^[\s\[\"']*+effect\b")


class _Match(NamedTuple):
    quality: Fit
    item: Item


def _best(matches: list[_Match]) -> list[Item]:
    return [match.item for match in matches if match.quality == matches[0].quality]


def _meant(matches: list[_Match]) -> Item | None:
    """`mut` means Mutant, since Mutant Brute has more of its own to type."""
    if not matches:
        return None
    shortest, *others = sorted(_best(matches), key=lambda item: len(item.name))
    stem = f"{folded(shortest.name)} "
    if all(folded(item.name).startswith(stem) for item in others):
        return shortest
    return None


def _file_name(key: ItemKey) -> str:
    """Readable where the name allows, and told apart by a digest whatever it holds."""
    words = re.findall("[a-z0-9]+", folded(key.name))
    stem = "-".join(words)[:_LONGEST_STEM] or "item"
    # Kept files are found again by this digest, so what goes into it must not change.
    identity = repr((key.section == CREATURE, key.name))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    prefix = f"{EFFECT}-" if key.section == EFFECT else ""
    return f"{prefix}{stem}-{digest}.toml"


def _is_library_file(path: Path) -> bool:
    is_hidden = path.name.startswith(".")
    return path.suffix.lower() == ".toml" and not is_hidden and path.is_file()


def _may_hold_effects(path: Path) -> bool:
    try:
        return bool(_MENTIONS_EFFECTS.search(read_text(path)))
    except Refusal:
        return False


class Library:
    """Reads nothing until it is searched. Unreadable files then go in `problems`."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.problems: list[str] = []
        self._keys_by_file: dict[Path, set[ItemKey]] = {}

    @property
    def folder(self) -> Path:
        return library_folder() / self.system.name

    def search(self, query: str, *, creatures: bool) -> list[Item]:
        """Best first. An empty query lists everything."""
        section = CREATURE if creatures else GEAR
        return [match.item for match in self._matches(query, section)]

    def find(self, query: str, *, creatures: bool) -> Item:
        section = CREATURE if creatures else GEAR
        if exact := self._items.get(ItemKey(section, query.strip().casefold())):
            return exact
        matches = self._matches(query, section)
        if not matches or not query.strip():
            raise self._not_found(query, section)
        # Scripts rely on a short name, so the levelled set never takes one over.
        usual = [
            match
            for match in matches
            if match.quality <= Fit.WORD_PREFIXES and match.item not in self._levelled
        ]
        if item := _meant(usual) or _meant(matches):
            return item
        raise Ambiguous(query, [item.name for item in _best(matches)])

    def presets(self) -> dict[str, Preset]:
        """The GM's own effects. Only the files that hold any are read."""
        paths = [path for path in self._paths() if _may_hold_effects(path)]
        presets: dict[str, Preset] = {}
        for item in self._items_in_files(paths):
            if item.kind == EFFECT:
                numbers = dict(item.fields)
                presets[numbers.pop("name")] = numbers
        return presets

    def keep(self, name: str, kind: str, fields: Fields, *, replace: bool) -> None:
        """Writes one file of its own, which wins over a namesake in any other."""
        name = read_name(name)
        text = item_text(self.system, name, kind, fields)
        try:
            (item,) = self._own_items(text)
        except Refusal as refusal:
            raise Refusal(f"cannot keep {name}: {refusal.cause}") from None
        # Another window may have kept something since the folder was read.
        self.__dict__.pop("_items", None)
        namesake = self._items.get(item.key)
        path = self.folder / _file_name(item.key)
        is_taken = path in self._keys_by_file or (namesake and namesake.own)
        if is_taken and not replace:
            raise Refusal(
                f"your library already has {name}: add replace to overwrite it"
            )
        if self._keys_by_file.get(path, set()) - {item.key}:
            raise Refusal(f"{path} now holds other things too: rename that file first")
        replace_file(path, text)
        self._items[item.key] = item

    def _not_found(self, query: str, section: str) -> Refusal:
        names = [match.item.name for match in self._matches("", section)]
        refusal = unknown(f"{section} in the library called", query, names)
        if self.problems:
            return Refusal(f"{refusal} (skipped {self.problems[0]})")
        return refusal

    def _matches(self, query: str, section: str) -> list[_Match]:
        wanted = folded(query[: MAX_NAME + 1])
        by_name = sorted(
            (folded(item.name), key)
            for key, item in self._items.items()
            if key.section == section
        )
        matches = []
        for name, key in by_name:
            quality = fit(wanted, name)
            if quality is not None:
                matches.append(_Match(quality, self._items[key]))
        if wanted:
            matches.sort(key=lambda match: (match.quality, len(match.item.name)))
        return matches

    @cached_property
    def _items(self) -> dict[ItemKey, Item]:
        self.problems.clear()
        self._keys_by_file.clear()
        own = self._items_in_files(self._paths())
        return {item.key: item for item in (*self.starter_set, *own)}

    def _items_in_files(self, paths: list[Path]) -> list[Item]:
        """Those that `keep` wrote come last, so that they win."""
        dropped_in: list[Item] = []
        kept: list[Item] = []
        for path in paths:
            items = self._read_file(path)
            self._keys_by_file[path] = {item.key for item in items}
            for item in items:
                if path.name == _file_name(item.key):
                    kept.append(item)
                else:
                    dropped_in.append(item)
        return dropped_in + kept

    @cached_property
    def starter_set(self) -> list[Item]:
        return [*self._shipped("starter.toml"), *self._levelled]

    @cached_property
    def _levelled(self) -> list[Item]:
        return self._shipped("levelled.toml")

    def _shipped(self, name: str) -> list[Item]:
        package = self.system.starter_library
        if not package:
            return []
        file = resources.files(package) / name
        if not file.is_file():
            return []
        text = file.read_text("utf-8")
        return items_in(self.system, read_sheets(self.system, text), own=False)

    def _paths(self) -> list[Path]:
        try:
            return sorted(filter(_is_library_file, self.folder.iterdir()))
        except FileNotFoundError:
            return []
        except OSError as error:
            self.problems.append(f"cannot read {self.folder}: {error.strerror}")
            return []

    def _read_file(self, path: Path) -> list[Item]:
        try:
            with naming(path):
                return self._own_items(read_text(path))
        except Refusal as refusal:
            self.problems.append(clean(str(refusal)))
            return []

    def _own_items(self, text: str) -> list[Item]:
        sheets = read_sheets(self.system, text)
        check_sheets(self.system, State(), sheets)
        return items_in(self.system, sheets, own=True)
