"""Makes the example saves from the command scripts in `saves/`.

A script's first line names its game, and each other line is a command. At the line
`# fight it out`, everyone attacks in turn until one side has won.
"""

from pathlib import Path

from tracker.core.errors import Refusal
from tracker.core.sides import still_fights, usual_targets
from tracker.fight import Fight
from tracker.fight.campaign import stage
from tracker.fight.carrying import carry
from tracker.fight.saves import Saves
from tracker.language.words import is_blank

EXAMPLES = Path(__file__).parent.parent / "saves"
FIGHT_IT_OUT = "# fight it out"


def _fight_it_out(fight: Fight) -> None:
    fight.do("start")
    while stage(fight.state) == "running":
        state = fight.state
        who = state.combatants[state.active or ""]
        if who.hidden:
            fight.do(f"reveal {who.label}")
        if still_fights(who) and (targets := usual_targets(state, who)):
            # Foes spread their blows, and the party finishes one foe at a time.
            turn = 0 if who.side == "party" else len(fight.timeline)
            try:
                fight.do(f"attack {who.label} {targets[turn % len(targets)].label}")
            except Refusal:
                fight.do(f"log {who.name} cannot attack.")
        if stage(fight.state) == "running":
            fight.do("next")


def build(
    script: Path, folder: Path, earlier: Path | None = None, ending: str = ""
) -> Path:
    """Plays a script and then the line `ending`, with the party of `earlier`."""
    lines = script.read_text(encoding="utf-8").splitlines()
    system = lines[0].removeprefix("# system: ")
    name = script.stem.lstrip("0123456789-")
    path, _ = Saves(folder).create(name, system, seed=1)
    with Fight(path) as fight:
        fight.author = ""
        if earlier:
            with Fight(earlier, writable=False) as before:
                carry(before, fight)
        for line in (*lines, ending):
            if line == FIGHT_IT_OUT:
                _fight_it_out(fight)
            elif not is_blank(line):
                fight.do(line)
    return path


def rebuild_all() -> None:
    """Makes each game's example, its finished copy, and the campaign."""
    for old in EXAMPLES.rglob("*.msgpack"):
        old.unlink()
    for script in sorted(EXAMPLES.glob("*.txt")):
        build(script, EXAMPLES)
        build(script, EXAMPLES / "finished", ending=FIGHT_IT_OUT)
    earlier = None
    for script in sorted(EXAMPLES.glob("campaign/*.txt")):
        earlier = build(script, script.parent, earlier)
    for path in EXAMPLES.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
