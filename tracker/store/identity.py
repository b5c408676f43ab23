"""Tells a fight from a later one that was saved under the same name."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tracker.core.errors import Refusal
from tracker.operating_system.files import RAW_BYTES, lock_open
from tracker.store.header import read_header
from tracker.store.journal import LOCK_PATIENCE
from tracker.store.records import MAX_BODY, UNREADABLE, BadFrame, read_frames


def _identity_in(file: BinaryIO) -> str:
    file.seek(0)
    for frame in read_frames(file, 0, MAX_BODY):
        return read_header(frame.body).identity
    return ""


def fight_identity(path: Path) -> str:
    """An id that stays the same through play and copying, or "" if it is unreadable."""
    with (
        suppress(OSError, BadFrame, Refusal, *UNREADABLE),
        open(os.open(path, os.O_RDONLY | RAW_BYTES), "rb") as file,
    ):
        with suppress(PermissionError):  # on an SMB mount, a writer has the lock
            return _identity_in(file)
        with lock_open(file.fileno(), path, patience=LOCK_PATIENCE, shared=True):
            return _identity_in(file)
    return ""
