import fcntl
import os
import signal
import termios
import time

import pytest

from tests.support.table import begin_attack, finish_attack
from tests.support.terminal import ENTER

LEAVES_THE_SCREEN = b"\x1b[?1049l"


def ignoring_hang_up():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)


HANG_UPS = {
    "plain": {},
    "ignored": {"preexec_fn": ignoring_hang_up},
    "not controlling": {"controlling": False},
}


def is_restored(terminal):
    return (
        LEAVES_THE_SCREEN in terminal.received
        and termios.tcgetattr(terminal.master)[3] & termios.ECHO
    )


def freeze(terminal):
    """Stops reading, and has more drawn than the pty holds and Textual queues."""
    for step in range(60):
        terminal.resize(200 + step % 2, 60)
        time.sleep(0.02)


def test_a_short_fight_by_keys(fight, start):
    terminal = start("play", "ambush")
    begin_attack(terminal)
    finish_attack(terminal)
    terminal.send("n")
    terminal.wait_for("Orc is up, then Zed")
    terminal.send(f"d33{ENTER}")
    terminal.wait_for("dead")
    terminal.send("u")
    terminal.wait_for("Undid")
    terminal.send("q")
    assert terminal.finish() == 0
    assert is_restored(terminal)
    fight.refresh()
    assert (fight.state.active, fight.state.combatants["orc"].sheet.hp) == ("orc", 33)


@pytest.mark.parametrize("options", HANG_UPS.values(), ids=HANG_UPS)
def test_a_hang_up_ends_it_and_the_attack_resumes(fight, start, options):
    dropped = start("play", "ambush", **options)
    begin_attack(dropped)
    dropped.hang_up()
    assert dropped.finish() == 128 + signal.SIGHUP

    again = start()
    again.wait_for("Enter resumes ambush")
    again.send(ENTER)
    again.wait_for("Round 1 · Meg is up")
    finish_attack(again)


def test_sigterm_ends_it_and_restores_the_terminal(fight, start):
    terminal = start("play", "ambush")
    begin_attack(terminal)
    terminal.process.terminate()
    assert terminal.finish() == 128 + signal.SIGTERM
    assert is_restored(terminal)
    assert [answer.value for answer in fight.unfinished()[0].answers[0]] == ["17"]


@pytest.mark.parametrize(
    "number", [signal.SIGTERM, signal.SIGHUP], ids=["SIGTERM", "hang-up"]
)
def test_a_frozen_terminal_blocks_neither_others_nor_the_end(fight, start, number):
    terminal = start("play", "ambush")
    terminal.wait_for("Meg is up")
    freeze(terminal)
    assert fight.do("next").entry
    terminal.process.terminate() if number == signal.SIGTERM else terminal.hang_up()
    assert terminal.process.wait(30) == 128 + number


@pytest.mark.parametrize("options", HANG_UPS.values(), ids=HANG_UPS)
def test_a_hang_up_ends_line_mode(fight, start, options):
    terminal = start("do", "ambush", **options)
    terminal.wait_for("round 1, Meg>")
    terminal.hang_up()
    terminal.finish()


def test_a_stopped_login_blocks_nobody_and_catches_up(fight, start):
    stale = start("play", "ambush")
    begin_attack(stale)
    stale.process.send_signal(signal.SIGSTOP)
    os.waitpid(stale.process.pid, os.WUNTRACED)

    fresh = start("play", "ambush")
    finish_attack(fresh)

    stale.screen.reset()
    stale.process.send_signal(signal.SIGCONT)
    stale.wait_for(
        lambda text: (
            "Meg hits Orc" in text and "╭ Initiative" in text and "╭ Log" in text
        )
    )
    stale.received = b""
    stale.send("\x03")
    assert stale.finish() == 0
    assert is_restored(stale)


def test_an_attack_finished_elsewhere_is_not_offered_again(fight, start):
    stale = start("play", "ambush")
    begin_attack(stale)
    finish_attack(start("play", "ambush"))
    stale.wait_for(lambda text: "Meg hits Orc" in text and "rolls damage" not in text)
    fight.refresh()
    assert fight.unfinished() == []
