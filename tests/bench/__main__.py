"""`make bench`: prints each measure beside its target. It needs Linux, for /proc."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from tests.bench import (
    against,
    in_browser,
    library,
    on_screen,
    page_growth,
    rows,
    seats,
)
from tests.bench.fights import Fights
from tests.bench.table import COMPARISON, HEADING
from tracker.garbage import collect_seldom
from tracker.operating_system.processes import usable_cores

# Each is given the `Fights`, and prints its rows.
PARTS = {
    "start": rows.start,
    "keys": rows.keys,
    "every-key": rows.every_key,
    "history": rows.history,
    "saves": rows.saves,
    "huge": rows.huge,
    "library": library.library_rows,
    "simulator": rows.simulator,
    "odds": rows.odds,
    "seats": seats.seat_rows,
    "page": in_browser.page_rows,
    "page-growth": page_growth.growth_rows,
}


def read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--against", metavar="PROGRAM", help="compare with this one")
    options = parser.parse_args()
    if options.parts and options.against:
        parser.error("a comparison has no parts")
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part}: give any of {', '.join(PARTS)}")
    return options


def measure(folder, options):
    sync_ms = on_screen.sync_time(folder) * 1e3
    print(f"{usable_cores()} cores; one synced append takes {sync_ms:.2f} ms.\n")
    if options.against:
        print(COMPARISON)
        against.compare(folder, options.against)
        return
    print(HEADING)
    collect_seldom()  # as the program does
    fights = Fights(folder)
    for part in options.parts or PARTS:
        PARTS[part](fights)


def main():
    options = read_options()
    # Beside the checkout, because a temporary folder in memory makes syncing free.
    folder = Path(tempfile.mkdtemp(prefix=".bench-", dir=".")).absolute()
    for kind in ("DATA", "CONFIG", "STATE"):
        os.environ[f"XDG_{kind}_HOME"] = str(folder / kind)
    # An installed program has its bytecode, and an installer may have written none.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    try:
        measure(folder, options)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
