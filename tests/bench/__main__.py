"""`make bench`: prints the Markdown table of docs/benchmark.md. It needs Linux."""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

from tests.bench.fights import Fights
from tests.bench.parts import PARTS


def figure(value):
    if value >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def markdown(row):
    aside = f" ({row.aside})" if row.aside else ""
    result = f"{figure(row.value)}{row.unit}{aside}"
    met = "yes" if row.value <= row.most else "NO"
    return f"| {row.measure} | {result} | ≤ {row.most}{row.unit} | {met} |"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    names = parser.parse_args().parts or PARTS
    for name in names:
        if name not in PARTS:
            parser.error(f"there is no part {name}: give any of {', '.join(PARTS)}")
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(__file__).parents[2] / "tracker", quiet=1)
    # Work beside the checkout, because /tmp may be in memory, where syncing is free.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        for kind in ("DATA", "CONFIG", "STATE"):
            os.environ[f"XDG_{kind}_HOME"] = f"{folder}/{kind}"
        fights = Fights(Path(folder))
        print("| Measure | Result | Target | Met |\n|---|--:|--:|---|")
        for name in names:
            for row in PARTS[name](fights):
                print(markdown(row), flush=True)


if __name__ == "__main__":
    main()
