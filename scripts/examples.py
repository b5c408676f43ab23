"""Makes each example save from the command script beside it."""

from pathlib import Path

from tracker.fight import Fight
from tracker.fight.saves import Saves
from tracker.language.words import is_blank

EXAMPLES = Path(__file__).parent.parent / "saves"


def build(script: Path, folder: Path) -> Path:
    lines = script.read_text(encoding="utf-8").splitlines()
    system = lines[0].removeprefix("# system: ")
    path, _ = Saves(folder).create(script.stem, system, seed=1)
    with Fight(path) as fight:
        fight.author = ""
        for line in lines:
            if not is_blank(line):
                fight.do(line)
    return path


def rebuild_all() -> None:
    for script in sorted(EXAMPLES.glob("*.txt")):
        script.with_suffix(".msgpack").unlink(missing_ok=True)
        build(script, EXAMPLES).chmod(0o644)
