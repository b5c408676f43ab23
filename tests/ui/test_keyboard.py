"""What a terminal sends, and the keys and pastes that are made of it."""

import pytest
from textual import events

from tracker.ui.toolkit import keyboard
from tracker.ui.toolkit.keyboard import InputParser, key_of

PASTE = "\x1b[200~{}\x1b[201~"


def described(event):
    if isinstance(event, events.Paste):
        return ("paste", event.text)
    if isinstance(event, events.Key):
        return key_of(event)
    return type(event).__name__


def read(*chunks):
    """A chunk of None is a long silence."""
    parser = InputParser()
    found = []
    for chunk in chunks:
        if chunk is None:
            parser._last_fed -= keyboard._PATIENCE_SECONDS
        else:
            found += parser.feed(chunk)
        found += parser.tick() if chunk is None else []
    return [name for name in map(described, found) if name]


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("a龍 \r\x7f\t", ["a", "龍", " ", "enter", "backspace", "tab"]),
        ("\x1b", ["escape"]),
        ("\x1b\x1b", ["escape", "escape"]),
        ("\x1b:", ["meta+:"]),
        ("\x1bb\x1bU", ["meta+b", "meta+U"]),
        ("\x1b[", ["meta+["]),
        ("\x1bO", ["meta+O"]),
        ("\x1b\x7f", ["meta+backspace"]),
        ("\x1b\x1b[D", ["meta+left"]),
        ("\x1b[1;3D\x1bOA\x1b[3~\x1b[Z", ["alt+left", "up", "delete", "shift+tab"]),
        ("\x1b\x1b[<64;3;4M", ["escape", "MouseScrollUp"]),
        # Sequences that mean nothing here are not typed out.
        ("\x1b[?62;4cx", ["x"]),
        ("\x1b[M u!x", ["x"]),
        (f"\x1b[{'1;' * 40}qx", ["x"]),
        ("\x1b[99999999ux", ["x"]),
        ("\x1b[1;", []),
        # The kitty protocol.
        ("\x1b[57441;2u\x1b[97;2;65u", ["A"]),
        ("\x1b[97;2u", ["A"]),
        ("\x1b[57442;5u\x1b[57358u", []),
        ("\x1b[9;2u\x1b[127;2u\x1b[13;2u", ["shift+tab", "backspace", "enter"]),
        ("\x1b[27u\x1b[59;2;58u", ["escape", ":"]),
        ("\x1b[117;3u\x1b[117;3;117u", ["alt+u", "alt+u"]),
        ("\x1b[119;5u\x1b[119;69u", ["ctrl+w", "ctrl+w"]),
        ("\x1b[32;;32u\x1b[57400;129;49u", [" ", "1"]),
        (f"\x1b[0;;{':'.join(['40845'] * 9)}u", ["龍"] * 9),
    ],
)
def test_keys_however_they_are_split(sent, keys):
    assert read(sent, None) == keys
    assert read(*sent, None) == keys


@pytest.mark.parametrize(
    "text", ["", "nun", "\x1b[1mGiant Rat\x1b[0m\run", "\x1b", "\x1b[A\x1b[48;1;2;3;4t"]
)
def test_a_paste_is_never_keys(text):
    sent = f"a{PASTE.format(text)}b"
    wanted = ["a", ("paste", text), "b"]
    assert read(sent) == wanted
    assert read(*sent) == wanted


def test_a_paste_survives_a_slow_link():
    assert read("\x1b[200~n", None, "n\x1b", None, "[201~") == [("paste", "nn")]
    assert read("\x1b", None, "[200~n\x1b[201~") == ["escape", ("paste", "n")]


def test_a_paste_may_hold_the_mark_that_ends_one():
    assert read(PASTE.format("a\x1b[201~n")) == [("paste", "a\x1b[201~n")]
    two = PASTE.format("a") + "n" + PASTE.format("b")
    assert read(two) == [("paste", "a"), "n", ("paste", "b")]


def test_colour_codes_mark_a_paste_where_the_terminal_does_not():
    assert read("\x1b[1mGiant Rat") == [("paste", "\x1b[1mGiant Rat")]


def test_ctrl_c_gets_out_of_a_paste_that_never_ends():
    assert read("\x1b[200~abc", "\x03") == ["ctrl+c"]
