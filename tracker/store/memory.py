"""Stops reading a save that swells in memory.

Each record is bounded, but it may take fifty times its size once decoded, and callers keep many.
"""

import resource
import sys
from pathlib import Path

from tracker.core.errors import Refusal

MAX_GROWTH = 2**30
_CHECK_EVERY = 2**20  # bytes read, so a save of ordinary size is never asked about


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


# A process inherits its parent's peak.
_AT_START = _peak()


class MemoryGuard:
    def __init__(self, path: Path) -> None:
        self.path, self._unchecked = path, 0

    def admit(self, size: int) -> None:
        self._unchecked += size
        if self._unchecked >= _CHECK_EVERY:
            if _peak() - _AT_START > MAX_GROWTH:
                raise Refusal(
                    f"reading {self.path} goes past the limit of {MAX_GROWTH // 2**20:,} MB of memory"
                )
            self._unchecked = 0
