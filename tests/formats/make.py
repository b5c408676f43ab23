"""Makes the kept saves of a version that is not yet released, from their scripts.

    python -m tests.formats.make 3-umerica 3-five-by-five 3-plain

A script's first line is `# system: GAME` for a new fight, or `# from: SAVE` to play on
from a copy of an older kept save. Besides commands, a script may hold `mark`,
`talk TEXT` from a seated player, and `carry SAVE` to bring in a kept save's party.
"""

import json
import shutil
import sys
from pathlib import Path

from tests.support.facts import public
from tests.support.saves import mark, talk
from tracker.fight import Fight
from tracker.fight.carrying import carry
from tracker.fight.saves import Saves

FOLDER = Path(__file__).parent


def begin(name, heading):
    kind, value = heading.removeprefix("# ").split(": ")
    path = FOLDER / f"{name}.msgpack"
    path.unlink(missing_ok=True)
    if kind == "from":
        return shutil.copyfile(FOLDER / f"{value}.msgpack", path)
    return Saves(FOLDER).create(name, value, seed=1)[0]


def make(name):
    heading, *lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    path = begin(name, heading)
    with Fight(path) as fight:
        fight.author = ""
        for line in lines:
            if line == "mark":
                mark(fight)
            elif line.startswith("talk "):
                talk(fight, line.removeprefix("talk "))
            elif line.startswith("carry "):
                kept = FOLDER / f"{line.removeprefix('carry ')}.msgpack"
                with Fight(kept, writable=False) as earlier:
                    carry(earlier, fight)
            elif not line.startswith("#"):
                fight.do(line)
        state = json.dumps(public(fight), indent=1)
    path.with_suffix(".json").write_text(state + "\n", "utf-8")
    path.chmod(0o644)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        make(name)
