"""A private copy of what has been read, which outlives whatever befalls the save."""

import tempfile
import weakref
from contextlib import suppress
from threading import Lock
from typing import IO

_KEPT_IN_MEMORY = 256 * 1024


class Mirror:
    """Bytes that only grow. Older ones move to a nameless file, if there is room."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._in_file = 0
        self._recent = bytearray()
        self._move_at = _KEPT_IN_MEMORY
        self._seeking = Lock()

    def extend(self, data: bytes) -> None:
        self._recent += data
        if len(self._recent) >= self._move_at:
            with self._seeking, suppress(OSError):
                self._move_to_file()
            self._move_at = len(self._recent) + _KEPT_IN_MEMORY

    def _move_to_file(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._file.seek(self._in_file)
        if self._file.write(self._recent) == len(self._recent):
            self._in_file += len(self._recent)
            self._recent = bytearray()

    def read(self, start: int, size: int) -> bytes:
        """All of one earlier `extend`."""
        with self._seeking:
            if self._file is not None and start < self._in_file:
                self._file.seek(start)
                return self._file.read(size)
            start -= self._in_file
            return bytes(self._recent[start : start + size])

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
