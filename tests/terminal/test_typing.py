"""Typing, pasting and selecting, as raw bytes on a real pty."""

from base64 import b64encode

import pytest

from tests.support.terminal import ENTER, ESCAPE

LEGACY = {
    "word back": "\x1b[1;3D",
    "upper case": "\x1bu",
    "erase word": "\x1bd",
    "unknown": "\x1bz\x1b[15~",
    "backspace": "\x7f",
    "dragon": "龍",
}
KITTY = {
    "word back": "\x1b[57443;3u\x1b[1;3D",
    "upper case": "\x1b[117;3u",
    "erase word": "\x1b[100;3u",
    "unknown": "\x1b[122;3u\x1b[57441;2u",
    "backspace": "\x1b[57441;2u\x1b[127;2u",
    "dragon": "\x1b[0;;40845u",
}


@pytest.fixture
def terminal(fight, start):
    terminal = start("play", "ambush")
    terminal.wait_for("Meg is up")
    return terminal


def wait_for_cursor(terminal, x, y):
    cursor = terminal.screen.cursor
    terminal.wait_for(lambda text: (cursor.x, cursor.y) == (x, y))


def place_of(terminal, text):
    """The column and row, counted from 1 as the mouse reports them."""
    rows = terminal.wait_for(text).splitlines()
    y = next(y for y, row in enumerate(rows) if text in row)
    return rows[y].index(text) + 1, y + 1


def wait_for_copy(terminal, text):
    request = b"\x1b]52;c;" + b64encode(text.encode())
    terminal.wait_for(lambda _: request in terminal.received)


def unchanged(fight):
    head = fight.head
    fight.refresh()
    return fight.head == head


@pytest.mark.parametrize("keys", [LEGACY, KITTY], ids=["legacy", "kitty"])
def test_a_shells_keys_edit_the_line(terminal, fight, keys):
    terminal.send(":note meg very badly hurt!")
    terminal.send(keys["backspace"] + keys["word back"] * 3 + keys["upper case"])
    terminal.send(keys["erase word"] + keys["unknown"] + keys["dragon"])
    terminal.wait_for(":note meg VERY龍 hurt")
    wait_for_cursor(terminal, len(" :note meg VERY") + 2, 22)
    assert unchanged(fight)
    terminal.send(ENTER)
    terminal.wait_for(lambda _: not unchanged(fight))
    assert fight.state.combatants["meg"].notes[-1] == "VERY龍 hurt"


def test_shift_alone_does_not_reset_completion(terminal):
    terminal.send(":re\t")
    first = terminal.wait_for(lambda text: ":re" in text and ":re " not in text)
    terminal.send("\t\x1b[57441;2u\x1b[9;2u!")
    terminal.wait_for(first.splitlines()[22].strip() + "!")


def test_a_paste_with_colour_codes_is_text(terminal, fight):
    block = "Gnasher\x1b[0m: Init +1; Atk bite +2 melee (1d6); AC 12; HD 2d8; hp 9"
    terminal.send(f"\x1b[200~\x1b[1m{block}\x1b[201~")
    assert "[0m" not in terminal.wait_for("Gnasher")
    assert unchanged(fight)


def test_escape_and_a_quick_key_both_act(terminal):
    terminal.send(" ")
    terminal.wait_for("1 marked")
    terminal.send(f"{ESCAPE}:hello")
    terminal.wait_for(":hello")
    terminal.send(ESCAPE)
    terminal.wait_for(lambda text: ":hello" not in text and "a attack" in text)
    assert "marked" not in terminal.text


def test_dragging_copies_the_text_and_a_click_places_the_caret(terminal, fight):
    x, y = place_of(terminal, "Meg is up")
    terminal.send(f"\x1b[<0;{x};{y}M\x1b[<32;{x + 4};{y}M\x1b[<0;{x + 8};{y}m")
    wait_for_copy(terminal, "Meg is up")
    terminal.send("\x03:heal meg")  # with a selection, Ctrl+C does not quit
    x, y = place_of(terminal, "heal meg")
    terminal.send(f"\x1b[<0;{x + 2};{y}M\x1b[<0;{x + 2};{y}m")
    wait_for_cursor(terminal, x + 1, y - 1)
    terminal.send("\x1b[1;2F\x03")
    wait_for_copy(terminal, "al meg")
    assert unchanged(fight)


def test_the_wheel_leaves_the_line_alone(terminal):
    terminal.send(f":show{ENTER}")
    terminal.wait_for("Esc close")
    terminal.send("\x1b[27u:heal\x1b[<64;5;5M\x1b[<64;5;16M\x1b[<65;5;23M meg")
    terminal.wait_for(":heal meg")
