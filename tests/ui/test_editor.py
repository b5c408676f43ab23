"""The one text field. In these cases `|` is the caret."""

import pytest

from tracker.core.limits import MAX_COMMAND
from tracker.core.text import plain
from tracker.ui.toolkit.editor import CARET, Editor
from tracker.ui.toolkit.layout import width_of

FAMILY = "👩\u200d👩\u200d👧"


def editor_at(marked):
    editor = Editor(marked.replace("|", ""))
    editor.caret = marked.index("|")
    editor.deselect()
    return editor


def marked(editor):
    return f"{editor.text[: editor.caret]}|{editor.text[editor.caret :]}"


def caret_cell(row):
    at = [span.style for span in row].index(CARET)
    return width_of(row[:at]), row[at].text


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("ab|cd", "x", "abx|cd"),
        ("ab|cd", "left", "a|bcd"),
        ("|ab", "left backspace", "|ab"),
        ("ab|", "right delete", "ab|"),
        ("ab|cd", "ctrl+f", "abc|d"),
        ("ab|cd", "home", "|abcd"),
        ("ab|cd", "ctrl+a ctrl+e", "abcd|"),
        ("ab|cd", "backspace", "a|cd"),
        ("ab|cd", "delete", "ab|d"),
        ("ab|cd", "ctrl+d", "ab|d"),
        ("ab|cd", "ctrl+u", "|cd"),
        ("ab|cd", "ctrl+k", "ab|"),
        ("set meg hp=7 | x", "ctrl+w", "set meg | x"),
        ("set m|eg", "ctrl+w", "set |eg"),
        ("set meg hp=7|", "alt+backspace", "set meg hp=|"),
        ("set| meg hp", "alt+d", "set| hp"),
        ("set meg hp=7|", "alt+b alt+left", "set meg |hp=7"),
        ("|set meg hp", "alt+f ctrl+right", "set meg| hp"),
        ("add| orc chief", "alt+u", "add ORC| chief"),
        ("add| orc chief", "alt+c alt+c", "add Orc Chief|"),
        ("|ADD Orc", "alt+l", "add| Orc"),
        ("ma|eg", "ctrl+t", "mea|g"),
        ("mge|", "ctrl+t", "meg|"),
        ("a b c|", "ctrl+w ctrl+w home ctrl+y", "b c|a "),
        ("a b|", "ctrl+u ctrl+underscore", "a b|"),
        ("a|", "x y z ctrl+z", "a|"),
        ("abcd|", "shift+left shift+left x", "abx|"),
        ("ab|cd", "shift+end backspace", "ab|"),
        ("ab cd|", "ctrl+shift+left delete", "ab |"),
        ("abcd|", "shift+left left x", "abx|cd"),
        ("Zoe\u0308|", "backspace", "Zo|"),
        ("Zo|e\u0308y", "delete", "Zo|y"),
        ("a Zoe\u0308y|", "alt+b", "a |Zoe\u0308y"),
        (f"a{FAMILY}|b", "left", f"a|{FAMILY}b"),
        ("🇫🇷🇩🇪|", "backspace", "🇫🇷|"),
    ],
)
def test_editing_keys(before, keys, after):
    editor = editor_at(before)
    assert all(editor.key(key) for key in keys.split())
    assert marked(editor) == after


@pytest.mark.parametrize("key", ["alt+z", "f5", "ctrl+g", "enter", "shift+tab"])
def test_an_unknown_key_does_nothing(key):
    editor = editor_at("ab|cd")
    assert not editor.key(key)
    assert marked(editor) == "ab|cd"


@pytest.mark.parametrize(
    ("before", "pasted", "after"),
    [
        ("|", "  Giant Rat\r\n", "Giant Rat|"),
        ("damage m1|", " 5\n", "damage m1 5|"),
        ("a|z", "1\r\n2", "a1 2|z"),
    ],
)
def test_paste(before, pasted, after):
    editor = editor_at(before)
    editor.paste(pasted)
    assert marked(editor) == after


def test_a_selected_value_is_replaced_by_typing():
    editor = Editor("12", selected=True)
    editor.key("7")
    assert marked(editor) == "7|"


def test_too_much_text_is_kept_just_past_the_limit():
    editor = Editor()
    editor.paste("x" * 10**6)
    assert len(editor.text) == MAX_COMMAND + 1


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("ab|cd", (2, "c")),
        ("ab|", (2, " ")),
        ("龍龍|龍", (4, "龍")),
        ("e\u0301|e\u0308", (1, "e\u0308")),
    ],
)
def test_the_caret_is_drawn_on_its_letter(text, cell):
    row = editor_at(text).shown(20)
    assert caret_cell(row) == cell
    assert plain(row).rstrip() == text.replace("|", "")


def test_a_long_line_scrolls_only_when_the_caret_would_leave():
    editor = Editor("0123456789abcdefghij")
    assert plain(editor.shown(10)) == "cdefghij "
    editor.key("left")
    assert caret_cell(editor.shown(10)) == (7, "j")
    editor.key("home")
    assert caret_cell(editor.shown(10)) == (0, "0")


def test_a_click_moves_the_caret_by_cells():
    editor = Editor("a龍龍b")
    assert editor.point(-3)
    assert marked(editor) == "a龍|龍b"
    assert not editor.point(9)
