import re
import shutil
import subprocess
import tempfile

import pytest

from tests.support.table import begin_attack, finish_attack
from tests.support.terminal import ENTER, TRACKER, UP, Terminal, need
from tracker.files.places import settings_file
from tracker.store.disk import replace_file


def depths(output):
    """Which kinds of colour the output asks for."""
    found = set()
    for codes in re.findall(rb"\x1b\[([0-9;]*)m", output):
        for code in re.findall(rb"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+", codes):
            if b";" in code:
                found.add("256" if code[3:4] == b"5" else "true")
            elif re.fullmatch(rb"(3|4|9|10)[0-7]", code):
                found.add("16")
    return found


@pytest.mark.parametrize(
    ("env", "needed", "allowed"),
    [
        ({"TERM": "xterm-256color"}, {"256"}, {"256", "16"}),
        ({"TERM": "xterm"}, {"16"}, {"16"}),
        ({"NO_COLOR": "1"}, set(), set()),
        ({"TERM": "alacritty"}, {"256"}, {"256"}),
        ({"TERM": "foot"}, {"256"}, {"256"}),
        ({"TERM": "xterm-ghostty"}, {"256"}, {"256"}),
    ],
    ids=["256", "16", "NO_COLOR", "alacritty", "foot", "ghostty"],
)
def test_it_uses_only_the_colours_that_there_are(fight, start, env, needed, allowed):
    terminal = start("play", "ambush", env=env)
    begin_attack(terminal)
    finish_attack(terminal)
    assert needed <= depths(terminal.received) <= allowed


def test_a_chosen_theme_is_used_whatever_term_says(fight, start):
    replace_file(settings_file(), 'theme = "parchment"')
    terminal = start("play", "ambush", env={"TERM": "xterm"})
    terminal.wait_for("Meg is up")
    assert terminal.screen.buffer[0][0].bg == "ffffd7"


@pytest.mark.parametrize(
    ("flags", "env"),
    [
        (["--ascii"], {}),
        ([], {"LC_ALL": "C"}),
        ([], {"LANG": "C", "LC_ALL": "", "LC_CTYPE": ""}),
    ],
    ids=["asked", "C locale", "LANG"],
)
def test_ascii_mode_sends_only_ascii(fight, start, flags, env):
    fight.do('add "Zoë 龍" hp=3 init=2')
    terminal = start("play", "ambush", *flags, env=env)
    begin_attack(terminal)
    finish_attack(terminal)
    terminal.wait_for("Zoe ??")
    terminal.send("?")
    terminal.wait_for("Help")
    terminal.send("\x03")
    assert terminal.finish() == 0
    assert terminal.received.isascii()


def test_inside_tmux(fight):
    need("tmux", shutil.which("tmux"))
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder:
        tmux = ["tmux", "-u", "-S", f"{folder}/socket", "-f", "/dev/null"]
        try:
            with Terminal(
                [*tmux, "new-session", TRACKER, "play", "ambush"],
                (80, 25),
                {"TMUX": ""},
            ) as terminal:
                begin_attack(terminal)
            with Terminal([*tmux, "attach"], (100, 30), {"TMUX": ""}) as terminal:
                finish_attack(terminal)
                terminal.send("q")
                assert terminal.finish() == 0
        finally:
            subprocess.run([*tmux, "kill-server"], capture_output=True)


def test_resizing_keeps_the_prompt_and_what_was_typed(fight, start):
    terminal = start("play", "ambush")
    begin_attack(terminal)
    terminal.send("4")
    terminal.wait_for("d6: 4")
    terminal.resize(20, 5)
    terminal.wait_for("Make the window")
    for width, height in ((140, 40), (50, 16)):
        terminal.resize(width, height)
        terminal.wait_for(
            lambda text, width=width: (
                "d6: 4" in text and f"╰{'─' * (width - 2)}╯" in text
            )
        )
    terminal.send(ENTER)
    terminal.wait_for("Meg hits Orc")
    fight.refresh()
    assert fight.state.combatants["orc"].sheet.hp == 33


def test_stray_bytes_are_passed_over(fight, start):
    terminal = start("play", "ambush")
    terminal.wait_for("Meg is up")
    terminal.send(b"\xff\x80aorc\r1\xc37\xe2\x82\r")
    finish_attack(terminal)


def test_line_mode_on_a_terminal_is_plain_text(fight, start):
    terminal = start("do", "ambush", size=(120, 40), env={"TERM": "dumb"})

    def ask(keys, wanted):
        prompts = terminal.text.count("round 1, ")
        terminal.send(keys)
        terminal.wait_for(
            lambda text: wanted in text and text.count("round 1, ") > prompts
        )

    terminal.wait_for("round 1, Meg>")
    ask(f"attack meg orc hit=17 dmg=4{ENTER}", "7 Meg hits Orc: 17+2 = 19")
    ask(f"{UP}{ENTER}", "8 Meg hits Orc")
    ask(f"atack{ENTER}", "did you mean attack?")
    ask(b"log \xff\r", "not UTF-8")
    ask(f"next{ENTER}", "round 1, Orc>")
    ask(f"show{ENTER}", "29/37")
    terminal.send("\x04")
    assert terminal.finish() == 0
    assert b"\x1b" not in terminal.received


def test_a_terminal_that_calls_itself_dumb_still_plays(fight, start):
    terminal = start("play", "ambush", env={"TERM": "dumb"})
    begin_attack(terminal)
    finish_attack(terminal)
    terminal.send("q")
    assert terminal.finish() == 0


def test_ctrl_l_paints_over_stray_text(fight, start):
    terminal = start("play", "ambush")
    terminal.wait_for("Meg is up")
    terminal.feed(b"\x1b[9;3HBroadcast message")
    terminal.send("\x0c")
    terminal.wait_for(lambda text: "Broadcast" not in text and "Meg is up" in text)
