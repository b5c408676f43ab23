"""Tab in a shell."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.terminal import TRACKER, Terminal, need, run_tracker, unix_only

pytestmark = unix_only


@pytest.fixture
def offers(tmp_path):
    """What the program offers at the end of a line, asked as a shell asks."""

    def complete(line):
        answer = tmp_path / ".answer"
        asking = {
            "_ARGCOMPLETE": "1",
            "_ARGCOMPLETE_IFS": "\n",
            "_ARGCOMPLETE_SHELL": "fish",  # for which nothing is quoted
            "_ARGCOMPLETE_SUPPRESS_SPACE": "1",
            "_ARGCOMPLETE_STDOUT_FILENAME": str(answer),
            "COMP_LINE": line,
            "COMP_POINT": str(len(line)),
        }
        done = run_tracker(env=os.environ | asking, cwd=tmp_path)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        return sorted(answer.read_text("utf-8").splitlines())

    return complete


@pytest.fixture
def fights(saves):
    for name in ("ambush", "amber road", "bridge"):
        saves.create(name, "umerica")


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("tracker re", ["recover", "replay"]),
        ("tracker play ", ["amber road", "ambush", "bridge"]),
        ("tracker do --json b", ["bridge"]),
        ("tracker do bridge ", []),
        ("tracker new am", []),
        ("tracker new x --from br", ["bridge"]),
        ("tracker new x --system f", ["five-by-five"]),
        ("tracker demo u", ["umerica"]),
        ("tracker play bridge --theme wa", ["wasteland"]),
        ("tracker simulate bridge --t", ["--tactics", "--try"]),
        ("tracker simulate bridge --tactics ", ["focus", "random"]),
        ("tracker simulate bridge --runs ", []),
        ("tracker show saves/br", ["saves/bridge.msgpack"]),
        ("tracker import bridge saves/br", ["saves/bridge.msgpack"]),
        ("tracker list --saves sa", ["saves/"]),
    ],
)
def test_what_is_offered(fights, offers, line, wanted):
    assert offers(line) == wanted


def test_fights_come_from_the_folder_on_the_line(fights, offers, tmp_path):
    run_tracker("--saves", tmp_path / "club", "new", "raid", "--system", "umerica")
    assert offers("tracker --saves club play ") == ["raid"]
    assert offers("tracker play --saves club ") == ["raid"]
    assert offers("tracker play --saves nowhere ") == []


def test_a_name_with_a_control_code_is_not_offered(fights, offers, saves):
    shutil.copy(saves.path("bridge"), saves.folder / "b\x1b[2J.msgpack")
    assert offers("tracker play b") == ["bridge"]


SET_UP = {
    "bash": ("--norc", 'eval "$(tracker completion bash)"'),
    "zsh": ("-f", 'autoload compinit; compinit -u; eval "$(tracker completion zsh)"'),
    "fish": ("--private", "tracker completion fish | source"),
}


@pytest.mark.parametrize("shell", SET_UP)
def test_tab_in_a_real_shell(fights, shell):
    need(shell, shutil.which(shell))
    # Without this folder, fish reads every manual page in the background.
    Path(os.environ["XDG_DATA_HOME"], "fish/generated_completions").mkdir(parents=True)
    option, set_up = SET_UP[shell]
    path = f"{Path(TRACKER).parent}{os.pathsep}{os.environ['PATH']}"
    with Terminal([shell, option], (120, 24), {"PATH": path}) as terminal:
        terminal.send(f"{set_up}; echo set'-'up\r")
        terminal.wait_for("set-up")
        terminal.send("tracker veri\t")
        terminal.wait_for("tracker verify")
        terminal.send("ambe\t")
        terminal.wait_for("road")
        terminal.send("\r")
        terminal.wait_for("whole")
