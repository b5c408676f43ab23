"""What a seat writes to a real terminal, besides its screen."""

import re
import signal

from tests.support.terminal import TRACKER, Terminal

ANY_SETTING = rb"\x1b\][^\x07]*\x07"  # which ends with the bell's byte


def titles(terminal):
    found = re.findall(rb"\x1b\]2;([^\x07]*)\x07", terminal.received)
    return [title.decode() for title in found]


def test_a_seat_sets_no_mode_that_a_dropped_link_would_leave_in_the_way(new_fight):
    fight = new_fight("add Meg hp=9 side=party player=ann", "start")
    with Terminal([TRACKER, "join", fight.path, "--as", "ann"]) as ann:
        ann.wait_for("Your turn")
        ann.send("\x1b[?2048;2$y")  # the terminal offers to report its size
        ann.send("\x1a")
        ann.process.send_signal(signal.SIGTSTP)
        fight.do("say still here")
        ann.wait_for("still here")
        assert b"\x1b[?1049l" not in ann.received  # it was never suspended
        assert not re.search(rb"\x1b\[(\?(1002|1003|2048)h|>\d+u)", ann.received)
        assert b"\x1b[?1000h" in ann.received  # clicks still work
        ann.send("q")
        assert ann.finish() == 0
        assert ann.received.rfind(b"[?1000l") > ann.received.rfind(b"[?1000h")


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
