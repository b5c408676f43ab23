"""Writes out a long fight in another process, so that the keys go on working."""

import os
import subprocess
import sys
from pathlib import Path

from tracker.core.errors import Refusal
from tracker.fight.saves import write_new
from tracker.operating_system.files import remove
from tracker.operating_system.processes import DETACHED, OWN_GROUP, give_way


class ExportRun:
    """The process writes the file itself, so it finishes even if the GM quits."""

    def __init__(self, save: Path, path: Path, options: list[str], done: str) -> None:
        self._path = path
        self._done = done
        write_new(path, [])
        export = [sys.executable, "-P", "-m", "tracker", "export", str(save.absolute())]
        try:
            with path.open("wb") as file:
                self._process = subprocess.Popen(
                    [*export, *options],
                    stdin=subprocess.DEVNULL,
                    stdout=file,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                    process_group=OWN_GROUP,
                    creationflags=DETACHED,
                )
        except OSError as error:
            remove(path)
            raise Refusal(f"cannot write {path}: {error.strerror}") from None
        give_way(self._process.pid)

    def outcome(self) -> str:
        """What to tell the GM, or nothing while it runs."""
        if self._process.poll() is None:
            return ""
        _, complaint = self._process.communicate()
        if not self._process.returncode:
            return self._done
        remove(self._path)
        cause = complaint.decode(errors="replace").strip().removeprefix("tracker: ")
        return f"Did not write {self._path}: {cause or 'its process was stopped'}"
