"""A small fight, and keys that play it, for tests that drive a real terminal."""

from tests.support.terminal import ENTER

AMBUSH = (
    "add Meg side=party hp=20 init=15 armor=d4",
    "weapon meg pipe bonus=+2 damage=1d6",
    "add Orc hp=37 init=10",
    "add Zed side=party hp=9 init=5",
    "add Lurker hp=5 init=1 hidden",
    "start",
)


def begin_attack(terminal):
    """Meg hits Orc with a typed 17, and is asked for the damage."""
    terminal.wait_for("Meg is up")
    terminal.send(f"aorc{ENTER}17{ENTER}")
    terminal.wait_for("Meg rolls damage")


def finish_attack(terminal, left="33/37"):
    terminal.wait_for(lambda text: "hit 17" in text and "Meg rolls damage" in text)
    terminal.send(f"4{ENTER}")
    terminal.wait_for(
        lambda text: "Meg hits Orc for 4.  17+2 = 19" in text and left in text
    )
