"""The open commands that concern a player, in one file beside the save.

Every screen at the table reads it. It is written only under the save's lock, and
whoever may open the save may open it.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic import ValidationError

from tracker.core.errors import Refusal
from tracker.fight.draft import Draft, draft_list
from tracker.operating_system.files import read_replaceable, remove, replace, sync

THE_GM = "the GM"
_MAX_BYTES = 16 * 2**20


def waiting_for(drafts: list[Draft]) -> str:
    return ", ".join(dict.fromkeys(each.asked_of or THE_GM for each in drafts))


class SharedDrafts:
    def __init__(self, save: Path, created: int) -> None:
        self._save = save.resolve()
        name = sha256(os.fsencode(self._save.name) + str(created).encode()).hexdigest()
        self.path = self._save.with_name(f".questions-{name[:16]}")

    def content(self) -> bytes:
        """Cheap to compare with what it was."""
        with suppress(OSError):
            if self.path.is_file():
                return read_replaceable(self.path, _MAX_BYTES)
        return b""

    def load(self) -> list[Draft]:
        return self.read(self.content())

    def read(self, content: bytes) -> list[Draft]:
        """The oldest comes first."""
        try:
            return draft_list().validate_json(content) if content else []
        except ValidationError:
            return []

    def find(self, identity: str) -> Draft | None:
        return next((each for each in self.load() if each.id == identity), None)

    def put(self, draft: Draft) -> None:
        known = {each.id: each for each in self.load()}
        self._write(list((known | {draft.id: draft}).values()))

    def remove(self, draft: Draft) -> None:
        self._write([each for each in self.load() if each.id != draft.id])

    def _write(self, drafts: list[Draft]) -> None:
        try:
            if drafts:
                self._replace(draft_list().dump_json(drafts))
            else:
                remove(self.path)
        except OSError as error:
            raise Refusal(
                f"a question cannot be kept beside the save: {error.strerror}"
            ) from None

    def _replace(self, content: bytes) -> None:
        descriptor, temporary = tempfile.mkstemp(dir=self.path.parent, prefix=".new-")
        try:
            with open(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                sync(descriptor)
            group = self._save.stat().st_gid
            if os.stat(temporary).st_gid != group:
                shutil.chown(temporary, group=group)
            shutil.copymode(self._save, temporary)
            replace(temporary, self.path)
        except OSError:
            os.unlink(temporary)
            raise
