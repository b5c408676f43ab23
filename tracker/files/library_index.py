"""What each library file was found to hold, so that it is parsed and checked only once.

Entries go by a digest of the file's bytes, so an edited or new file is never mistaken
for a known one. The index is only a cache: if it is missing, it is made again.
"""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from pydantic_core import from_json, to_json

from tracker.core.errors import Refusal
from tracker.core.system import RuleSystem
from tracker.files.library_items import Item
from tracker.files.places import replace_file, state_folder


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class LibraryIndex:
    """Serves one reading of the folder: `save` forgets files that it did not see."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self._path = state_folder() / "library-index" / f"{system.name}.json"
        # Another release of tracker, or of the game, may read the same file otherwise.
        fields = [param.name for param in system.fields]
        self._reader = [version("tracker"), system.version, *fields]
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
        """The items of a file with these bytes, or None if no such file is known."""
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
