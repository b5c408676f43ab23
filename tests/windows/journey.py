"""A fight by keys on Windows Python's screen, watched from Linux.

`make test-windows` runs it. Its name keeps it out of the other tests.
"""

from pathlib import Path

from tests.support.table import AMBUSH, begin_attack, finish_attack
from tests.support.terminal import Terminal
from tracker.fight import Fight

RUN = Path(__file__).parents[2] / "scripts" / "windows" / "run"
WINE_STARTS_WITHIN = 120


def on_windows(*arguments):
    """Keys go through Wine's console. It garbles escape codes, so frames pass it by."""
    script = 'set -o pipefail; "$@" | cat'
    command = ["bash", "-c", script, "bash", RUN, "tracker", *arguments]
    terminal = Terminal(command, env={"COLUMNS": "80", "LINES": "24"})
    terminal.wait_for("Initiative", patience=WINE_STARTS_WITHIN)
    return terminal


def test_two_screens_play_one_fight_that_linux_made_and_then_reads(new_fight):
    path = new_fight(*AMBUSH, "add Zoë hp=4 init=2").path
    with on_windows("play", path) as gm, on_windows("play", path) as co_gm:
        gm.wait_for("Zoë")
        begin_attack(gm)
        finish_attack(gm)
        co_gm.wait_for("33/37")
        co_gm.send("n")
        gm.wait_for("Orc is up")
        gm.send("u")
        co_gm.wait_for("Meg is up")
        for terminal in (gm, co_gm):
            terminal.send("q")
            assert terminal.finish() == 0
    with on_windows("replay", path) as replay:
        replay.send("q")
        assert replay.finish() == 0
    with Fight(path) as fight:
        assert fight.state.combatants["orc"].sheet.hp == 33
        assert "is whole" in fight.save.verify()
