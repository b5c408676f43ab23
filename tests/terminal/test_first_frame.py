"""The first frame is painted before Textual is loaded. Nothing is lost meanwhile."""

import signal
import termios

import pytest

from tests.support.terminal import ENTER

# Python runs this as it starts. Importing Textual then waits until `go` is there.
HOLDING_BACK = """
import pathlib, sys, time

def hold_back(event, arguments):
    if event == "import" and arguments[0] == "textual":
        go = pathlib.Path(__file__).with_name("go")
        while not go.exists():
            time.sleep(0.01)
        if go.read_text():
            raise RuntimeError(go.read_text())

sys.addaudithook(hold_back)
"""
OTHER_SCREEN = b"\x1b[?1049h"
USUAL_SCREEN = b"\x1b[?1049l"


@pytest.fixture
def loading(fight, start, tmp_path):
    """A terminal that shows its first frame, and has no Textual yet."""
    (tmp_path / "sitecustomize.py").write_text(HOLDING_BACK)
    terminal = start("play", "ambush", env={"PYTHONPATH": str(tmp_path)})
    terminal.wait_for("Meg is up")
    return terminal


def let_it_load(tmp_path, failure=""):
    (tmp_path / "going").write_text(failure)
    (tmp_path / "going").rename(tmp_path / "go")


def is_as_a_shell_wants_it(terminal):
    input_modes, _, _, local_modes, *_ = termios.tcgetattr(terminal.master)
    usual = termios.ECHO | termios.ICANON | termios.ISIG
    return (
        USUAL_SCREEN in terminal.received
        and local_modes & usual == usual
        and input_modes & termios.ICRNL
    )


def test_keys_typed_at_the_first_frame_all_count_and_are_not_echoed(loading, tmp_path):
    loading.send(f"aorc{ENTER}17{ENTER}4{ENTER}")
    let_it_load(tmp_path)
    loading.wait_for("33/37")
    loading.send("q")
    assert loading.finish() == 0
    assert b"aorc" not in loading.received
    assert loading.received.count(OTHER_SCREEN) == 1  # a second would clear the frame
    assert is_as_a_shell_wants_it(loading)


def test_ctrl_c_at_the_first_frame_quits(loading, tmp_path):
    loading.send("\x03")
    let_it_load(tmp_path)
    assert loading.finish() == 0
    assert is_as_a_shell_wants_it(loading)


def test_a_signal_at_the_first_frame_ends_it(loading, tmp_path):
    loading.process.terminate()
    let_it_load(tmp_path)
    assert loading.finish() == 128 + signal.SIGTERM
    assert is_as_a_shell_wants_it(loading)


def test_a_signal_gives_the_terminal_back_though_loading_never_ends(loading):
    loading.process.terminate()
    assert loading.finish() == 128 + signal.SIGTERM
    assert is_as_a_shell_wants_it(loading)


def test_a_failure_to_load_gives_the_terminal_back(loading, tmp_path):
    let_it_load(tmp_path, failure="no Textual today")
    assert loading.finish() != 0
    assert b"no Textual today" in loading.received.partition(USUAL_SCREEN)[2]
    assert is_as_a_shell_wants_it(loading)


def test_a_window_resized_at_the_first_frame_is_filled(loading, tmp_path):
    loading.resize(100, 30)
    let_it_load(tmp_path)
    loading.wait_for(lambda text: "saved" in text.split("\n")[0][90:])
