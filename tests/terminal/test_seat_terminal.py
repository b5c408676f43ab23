"""What a seat writes to a real terminal, besides its screen."""

import re

from tests.support.terminal import TRACKER, Terminal

ANY_SETTING = rb"\x1b\][^\x07]*\x07"  # which ends with the bell's byte


def titles(terminal):
    found = re.findall(rb"\x1b\]2;([^\x07]*)\x07", terminal.received)
    return [title.decode() for title in found]


def test_the_bell_and_the_title_call_a_player_and_idleness_is_silent(new_fight):
    fight = new_fight(
        "add Orc hp=9 init=18",
        "add Meg hp=9 init=9 side=party player=ann",
        "start",
        name="bridge",
    )
    with Terminal([TRACKER, "join", fight.path, "--as", "ann"], (40, 12)) as ann:
        ann.wait_for("Orc is up")
        while ann.read(0.5):
            pass
        assert titles(ann)[-1] == "bridge: ann"
        fight.do("note Orc a coward")
        assert ann.read(0.5) == b""

        ann.received = b""
        fight.do("next")
        ann.wait_for("Your turn")
        assert titles(ann) == ["Your turn! bridge: ann"]
        assert re.sub(ANY_SETTING, b"", ann.received).count(b"\x07") == 1

        ann.send("I")
        ann.wait_for(str.isascii)
        ann.send("q")
        assert ann.finish() == 0
        assert titles(ann)[-1] == ""
