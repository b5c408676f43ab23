"""At most so many commands a second from a player, over all their connections."""

import hashlib
import time
from pathlib import Path

from tracker.fight.open_save import SEAT_PATIENCE
from tracker.files.places import make_folder
from tracker.operating_system.locks import lock
from tracker.table.record import table_folder

COMMANDS_A_SECOND = 20
_LONGEST_QUEUE_SECONDS = 10.0


def _book_turn(path: Path) -> float:
    """How long to wait. The file holds the time of the next free turn."""
    with lock(path, patience=SEAT_PATIENCE) as file:
        now = time.time()
        free_at = int.from_bytes(file.read(8)) / 1e6
        # Further off than any queue could be, it means that the clock was put back.
        if not now < free_at < now + _LONGEST_QUEUE_SECONDS:
            free_at = now
        file.seek(0)
        file.write(int((free_at + 1 / COMMANDS_A_SECOND) * 1e6).to_bytes(8))
    return free_at - now


def wait_for_turn(player: str) -> None:
    """A command that comes too soon is delayed, and never dropped."""
    name = hashlib.sha256(player.casefold().encode()).hexdigest()[:16]
    path = table_folder() / "pace" / name
    if not path.exists():
        make_folder(path.parent)
        path.touch(mode=0o600)
    time.sleep(_book_turn(path))
