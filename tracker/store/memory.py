"""Stops reading a save that swells in memory.

Each record is bounded, but may take fifty times its size once decoded, and callers
keep many.
"""

from pathlib import Path

from tracker.core.errors import BadFile
from tracker.operating_system.processes import peak_memory

MAX_GROWTH = 2**30
_BYTES_BETWEEN_CHECKS = 2**20

# A process inherits its parent's peak.
_PEAK_AT_START = peak_memory()


class MemoryGuard:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unchecked = 0

    def admit(self, size: int) -> None:
        self._unchecked += size
        if self._unchecked < _BYTES_BETWEEN_CHECKS:
            return
        if peak_memory() - _PEAK_AT_START > MAX_GROWTH:
            limit = f"{MAX_GROWTH // 2**20:,} MB of memory"
            cause = f"goes past the limit of {limit}"
            raise BadFile(self.path, cause, f"reading {self.path} {cause}")
        self._unchecked = 0
