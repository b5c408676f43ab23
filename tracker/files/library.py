"""Creatures and gear to hand: the system's starter set, and the TOML files in the user's library folder."""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.errors import MAX_NAME, Refusal, listing, quoted, unknown
from tracker.core.roster import spelled
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import clean
from tracker.core.values import read_name
from tracker.files.fuzzy import Fit, fit, folded
from tracker.files.places import library_folder, replace_file
from tracker.files.reading import read_text
from tracker.files.sheet_fields import gear_kinds
from tracker.files.sheets import Sheets, check_sheets, read_sheets, tables_toml

CREATURE = "creature"
_SUMMED_UP = 3

# Whether it is a creature, and its name in lower case. One item has each.
_Key = tuple[bool, str]


class Item(NamedTuple):
    """`kind` is `creature`, with a combatant's fields, or a verb, with its arguments less the targets."""

    name: str
    kind: str
    fields: dict[str, Any]
    own: bool
    summary: str


def _key(name: str, kind: str) -> _Key:
    return kind == CREATURE, name.casefold()


def _file_name(key: _Key) -> str:
    """Readable where the name allows, and told apart by a digest whatever the name holds."""
    stem = "-".join(re.findall("[a-z0-9]+", folded(key[1])))[:40] or "item"
    return f"{stem}-{hashlib.sha256(repr(key).encode()).hexdigest()[:8]}.toml"


def _numbers(fields: dict[str, Any], keys: list[str]) -> list[str]:
    given = [
        (key, fields[key])
        for key in keys
        if fields.get(key) is not None and fields[key] is not False
    ]
    return [key if value is True else f"{key} {spelled(value)}" for key, value in given]


class Library:
    """Reads nothing until it is searched. A file that could not be read is then named in `problems`."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        self.problems: list[str] = []
        self._held: dict[Path, set[_Key]] = {}  # what each of the user's files holds

    @property
    def folder(self) -> Path:
        return library_folder() / self.system.name

    def search(self, query: str, *, creatures: bool) -> list[Item]:
        """Best first. An empty query lists everything."""
        return [item for _, item in self._fits(query, creatures)]

    def find(self, query: str, *, creatures: bool) -> Item:
        if exact := self._items.get((creatures, query.strip().casefold())):
            return exact[1]
        fits = self._fits(query, creatures)
        if not fits or not query.strip():
            names = [item.name for item in self.search("", creatures=creatures)]
            refusal = unknown(
                f"{CREATURE if creatures else 'gear'} in the library called",
                query,
                names,
            )
            raise (
                Refusal(f"{refusal} (skipped {self.problems[0]})")
                if self.problems
                else refusal
            )
        best = [item for quality, item in fits if quality == fits[0][0]]
        # "mut" means Mutant rather than Mutant Brute, which has more of its own to type.
        stem = min(best, key=lambda item: len(item.name))
        if all(
            item is stem or folded(item.name).startswith(f"{folded(stem.name)} ")
            for item in best
        ):
            return stem
        raise Refusal(
            f"{quoted(query)} could be {listing(item.name for item in best)}: type more of it"
        )

    def keep(
        self, name: str, kind: str, fields: dict[str, Any], *, replace: bool
    ) -> None:
        """Writes one file of its own, which wins over a namesake in any other."""
        name = read_name(name)
        key, text = _key(name, kind), self._toml(name, kind, fields)
        try:
            item = self._read_own(text)[0]
        except Refusal as refusal:
            raise Refusal(
                f"cannot keep {name}: {str(refusal).partition(': ')[2]}"
            ) from None
        # Another window may have kept something since the folder was read.
        self.__dict__.pop("_items", None)
        path, old = self.folder / _file_name(key), self._items.get(key)
        if not replace and (path in self._held or (old and old[1].own)):
            raise Refusal(
                f"your library already has {name}: add replace to overwrite it"
            )
        if self._held.get(path, set()) - {key}:
            raise Refusal(f"{path} now holds other things too: rename that file first")
        replace_file(path, text)
        self._items[key] = folded(name), item

    def _toml(self, name: str, kind: str, fields: dict[str, Any]) -> str:
        if kind == CREATURE:
            return tables_toml(
                self.system,
                [("[[combatant]]", {"name": name} | fields | {"name": name})],
            )
        kinds = gear_kinds(self.system)
        if kind not in kinds:
            raise unknown("kind of gear", kind, kinds)
        # A sheet may know more about a thing than the command that gives it can say.
        arguments = {
            key: value
            for key, value in fields.items()
            if key in kinds[kind] and key != "name"
        }
        return tables_toml(
            self.system, [("[[gear]]", {"kind": kind, "name": name} | arguments)]
        )

    def _fits(self, query: str, creatures: bool) -> list[tuple[Fit, Item]]:
        wanted = folded(query[: MAX_NAME + 1])
        found = [
            (quality, len(name) if wanted else 0, name, item)
            for (is_creature, _), (name, item) in self._items.items()
            if is_creature == creatures and (quality := fit(wanted, name)) is not None
        ]
        return [
            (quality, item)
            for quality, *_, item in sorted(found, key=lambda row: row[:3])
        ]

    @cached_property
    def _items(self) -> dict[_Key, tuple[str, Item]]:
        """Each item with its name as it is searched."""
        self.problems.clear()
        self._held.clear()
        starter = list(self._starter())
        dropped: list[Item] = []
        kept: list[Item] = []
        for path in self._paths():
            self._held[path] = set()
            for item in self._read_file(path):
                self._held[path].add(key := _key(item.name, item.kind))
                (kept if path.name == _file_name(key) else dropped).append(item)
        return {
            _key(item.name, item.kind): (folded(item.name), item)
            for item in (*starter, *dropped, *kept)
        }

    def _starter(self) -> Iterator[Item]:
        if package := self.system.starter_library:
            text = (
                resources.files(package)
                .joinpath("starter.toml")
                .read_text(encoding="utf-8")
            )
            yield from self._listed(read_sheets(self.system, text), own=False)

    def _paths(self) -> list[Path]:
        try:
            paths = sorted(self.folder.iterdir())
            return [
                path
                for path in paths
                if path.suffix.lower() == ".toml"
                and path.name[0] != "."
                and path.is_file()
            ]
        except FileNotFoundError:
            return []
        except OSError as error:
            self.problems.append(f"cannot read {self.folder}: {error.strerror}")
            return []

    def _read_file(self, path: Path) -> list[Item]:
        try:
            return self._read_own(read_text(path))
        except Refusal as refusal:
            self.problems.append(
                clean(
                    str(refusal) if str(path) in str(refusal) else f"{path}: {refusal}"
                )
            )
            return []

    def _read_own(self, text: str) -> list[Item]:
        sheets = read_sheets(self.system, text)
        check_sheets(self.system, State(), sheets)
        return list(self._listed(sheets, own=True))

    def _listed(self, sheets: Sheets, *, own: bool) -> Iterator[Item]:
        main = [param.name for param in self.system.fields]
        for _, fields, *_ in sheets.combatants:
            weapons = [str(weapon["name"]) for weapon in fields.get("weapons", ())[:1]]
            summary = ", ".join([*_numbers(fields, main)[:_SUMMED_UP], *weapons])
            yield Item(read_name(str(fields["name"])), CREATURE, fields, own, summary)
        for _, kind, fields in sheets.gear:
            summary = ", ".join(
                _numbers(fields, [key for key in fields if key != "name"])
            )
            yield Item(
                fields["name"],
                kind,
                fields,
                own,
                f"{kind}: {summary}" if summary else kind,
            )
