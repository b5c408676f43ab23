"""Saves as files: naming, finding, listing and sharing them."""

import os
import re
import shutil
from itertools import count
from pathlib import Path

from tracker.core.errors import Inaccessible, Refusal, quoted
from tracker.core.matching import nearest
from tracker.core.values import read_name
from tracker.operating_system import WINDOWS
from tracker.operating_system.files import file_name_fault
from tracker.operating_system.processes import find_group
from tracker.store.disk import make_folder

SUFFIX = ".msgpack"
_LONGEST_STEM_TO_NUMBER = 70


def has_folder_part(text: str) -> bool:
    return "/" in text or os.sep in text


class SaveFolder:
    """The folder in which fights are kept by name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _named(self, name: str) -> Path:
        return self.folder / f"{name}{SUFFIX}"

    def path(self, fight: str) -> Path:
        """The path for a name such as `ambush`, or for a path ending in `.msgpack`."""
        if fight.lower().endswith(SUFFIX):
            return Path(os.path.expanduser(fight))
        if has_folder_part(fight) or read_name(fight) != fight or fight.startswith("."):
            raise Refusal(
                f"{quoted(fight)} is neither a plain name nor a path ending in {SUFFIX}"
            )
        fault = file_name_fault(fight)
        if fault:
            raise Refusal(f"a fight cannot be called {quoted(fight)}: {fault}")
        return self._named(fight)

    def paths(self) -> list[Path]:
        """Every save in the folder, the most recently changed first."""
        if not os.path.isdir(self.folder):
            return []
        return sorted(self.folder.glob(f"*{SUFFIX}"), key=last_changed, reverse=True)

    def existing(self, fight: str) -> Path:
        """Like `path`, but refuses a fight that is not there."""
        path = self.path(fight)
        try:
            os.stat(path)
        except FileNotFoundError:
            advice = self._advice_for(path.stem)
            raise Refusal(f"there is no fight {path}: {advice}") from None
        except OSError as error:
            raise Inaccessible("open", path, error.strerror) from None
        return path

    def _advice_for(self, missing: str) -> str:
        close = nearest(missing, [path.stem for path in self.paths()])
        if close:
            return f"did you mean {close}?"
        return "tracker list shows the fights, and tracker new makes one"

    def names_a_fight(self, word: str) -> bool:
        """Whether a word means a save. An existing file to import comes first."""
        if word.lower().endswith(SUFFIX):
            return True
        if has_folder_part(word) or os.path.exists(word):
            return False
        return os.path.exists(self._named(word))

    def fresh(self, fight: str) -> Path:
        """The path for a fight that is about to be made."""
        path = self.path(fight)
        if path.parent == self.folder:
            make_folder(self.folder)
        return path

    def unused_name(self, stem: str) -> str:
        """`stem` if that is free, or else a numbered name such as `ambush-2`."""
        if not os.path.lexists(self._named(stem)):
            return stem
        numbered = re.fullmatch(r"(.+)-([0-9]{1,4})", stem)
        base = numbered[1] if numbered else stem
        taken = int(numbered[2]) if numbered else 1
        names = (f"{base[:_LONGEST_STEM_TO_NUMBER]}-{n}" for n in count(taken + 1))
        return next(name for name in names if not os.path.lexists(self._named(name)))


def last_changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def allow_group(path: Path, group: str | None, *, allowed: bool) -> str:
    """Lets a group read and write a save, or makes it private. Returns the group."""
    if WINDOWS:
        raise Refusal("groups need Unix: on Windows, share the folder of the save")
    try:
        name = find_group(group, path.absolute().parent)
    except KeyError:
        advice = "an administrator makes one with groupadd"
        raise Refusal(f"there is no group {quoted(group)}: {advice}") from None
    try:
        if allowed:
            shutil.chown(path, group=name)
        os.chmod(path, 0o660 if allowed else 0o600)
    except OSError as error:
        raise Refusal(
            f"cannot change who may open {path} ({error.strerror}): "
            f"be its owner, and in {name}"
        ) from None
    return name
