"""The process that `PageProcess` starts. Its arguments are the save and the page."""

import os
import sys
from pathlib import Path
from threading import Event, Thread

from tracker.core.errors import Refusal
from tracker.garbage import collect_seldom
from tracker.hosting.feed import FeedWriter
from tracker.operating_system.processes import become_background_worker


def _stop_when_input_ends(stop: Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    stop.set()


def main(save: str, page: str) -> int:
    become_background_worker()
    collect_seldom()
    stop = Event()
    Thread(target=_stop_when_input_ends, args=(stop,), daemon=True).start()
    try:
        FeedWriter(Path(save), Path(page)).run(stop)
    except Refusal as refusal:
        sys.stdout.buffer.write(str(refusal).encode(errors="replace"))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
