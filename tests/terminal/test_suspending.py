"""Ctrl+Z and SIGTSTP, under a real shell with job control."""

import os
import shutil
import signal
import termios

import pytest

from tests.support.terminal import TRACKER, Terminal, need

CTRL_Z = "\x1a"


@pytest.fixture
def shell(fight):
    """The GM's screen, started from dash, which mends no terminal modes by itself."""
    need("dash", shutil.which("dash"))
    with Terminal(["dash", "-i"], env={"PS1": "ready> ", "ENV": ""}) as terminal:
        terminal.wait_for("ready>")
        terminal.send(f"{TRACKER} play ambush\n")
        terminal.wait_for("Meg is up")
        terminal.send(":say hello\r")
        terminal.wait_for(lambda _: fight.refresh())
        terminal.screens_process = os.tcgetpgrp(terminal.master)
        yield terminal


def is_on(terminal, mode):
    return terminal.received.rfind(mode + b"h") > terminal.received.rfind(mode + b"l")


@pytest.mark.parametrize("by_key", [True, False])
def test_the_shell_gets_a_clean_terminal_and_fg_brings_the_screen_back(shell, by_key):
    for _ in range(2):
        if by_key:
            shell.send(CTRL_Z)
        else:
            os.kill(shell.screens_process, signal.SIGTSTP)
        shell.wait_for("Stopped")
        assert not any(is_on(shell, mode) for mode in (b"?1049", b"?1000", b"?1003"))
        cooked = termios.ECHO | termios.ICANON | termios.ISIG
        assert termios.tcgetattr(shell.master)[3] & cooked == cooked
        shell.screen.reset()
        shell.send("bg; sleep 0.2; fg\n")
        shell.wait_for(lambda text: "╭ Log" in text and "Stopped" not in text)
        assert is_on(shell, b"?1049")
    shell.send("\x03")
    shell.wait_for("ready>")


def test_in_a_text_field_ctrl_z_undoes(shell, fight):
    shell.received = b""
    shell.send(f":oops{CTRL_Z}say again\r")
    shell.wait_for(lambda _: fight.refresh())
    assert b"\x1b[?1049l" not in shell.received


def test_with_no_shell_to_return_to_the_screen_plays_on(fight, start):
    gm = start("play", "ambush")
    gm.wait_for("Meg is up")
    gm.send(CTRL_Z)
    gm.wait_for(lambda _: b"\x1b[?1049l" in gm.received and is_on(gm, b"?1049"))
    fight.do("say still here")
    gm.wait_for("still here")
