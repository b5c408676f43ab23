"""Keys, signals and resizes that come while Textual loads are not lost."""

import signal
import termios

import pytest

from tests.support.terminal import ENTER, eventually

# Python runs this as it starts. Importing Textual then waits until `go` is there.
HOLDING_BACK = """
import pathlib, sys, time

def hold_back(event, arguments):
    if event == "import" and arguments[0] == "textual":
        go = pathlib.Path(__file__).with_name("go")
        go.with_name("waiting").touch()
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
    """A terminal that the program has taken, but has no Textual for yet."""
    (tmp_path / "sitecustomize.py").write_text(HOLDING_BACK)
    terminal = start("play", "ambush", env={"PYTHONPATH": str(tmp_path)})
    eventually((tmp_path / "waiting").exists)
    return terminal


def let_it_load(tmp_path, failure=""):
    (tmp_path / "going").write_text(failure)
    (tmp_path / "going").rename(tmp_path / "go")


def is_as_a_shell_wants_it(terminal):
    input_modes, _, _, local_modes, *_ = termios.tcgetattr(terminal.master)
    usual = termios.ECHO | termios.ICANON | termios.ISIG
    received = terminal.received
    return (
        received.count(OTHER_SCREEN) == received.count(USUAL_SCREEN)
        and local_modes & usual == usual
        and input_modes & termios.ICRNL
    )


def test_keys_typed_while_loading_all_count_and_are_not_echoed(loading, tmp_path):
    loading.send(f"aorc{ENTER}17{ENTER}4{ENTER}")
    let_it_load(tmp_path)
    loading.wait_for("33/37")
    loading.send("q")
    assert loading.finish() == 0
    assert b"aorc" not in loading.received
    assert is_as_a_shell_wants_it(loading)


def test_ctrl_c_while_loading_quits(loading, tmp_path):
    loading.send("\x03")
    let_it_load(tmp_path)
    assert loading.finish() == 0
    assert is_as_a_shell_wants_it(loading)


def test_a_signal_while_loading_ends_it(loading, tmp_path):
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
    assert b"no Textual today" in loading.received
    assert is_as_a_shell_wants_it(loading)


def test_a_window_resized_while_loading_is_filled(loading, tmp_path):
    loading.resize(100, 30)
    let_it_load(tmp_path)
    loading.wait_for(lambda text: "saved" in text.split("\n")[0][90:])
