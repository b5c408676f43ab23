"""Who may open a save on a shared server."""

import os
import shutil
from pathlib import Path

from tracker.core.errors import Refusal, quoted
from tracker.operating_system import WINDOWS
from tracker.operating_system.accounts import find_group


def allow_group(path: Path, group: str | None, *, allowed: bool) -> str:
    """Lets a group read and write a save, or makes it private. Gives the group."""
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
