"""Copies reach the GM's own clipboard, and the screen says when they may not have."""

import pyperclip
import pytest

from tests.support.keys import Keys
from tracker.core.text import plain
from tracker.reports.post import post_of
from tracker.ui.screens.seat import seat_stack


@pytest.fixture
def clipboard(monkeypatch):
    held = []
    monkeypatch.setattr(pyperclip, "copy", held.append)
    monkeypatch.setattr(pyperclip, "paste", lambda: held[-1])
    for name in ("SSH_CONNECTION", "SSH_TTY"):
        monkeypatch.delenv(name, raising=False)
    return held


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


@pytest.fixture
def fight(new_fight):
    return new_fight("add Meg hp=9 side=party", "say Hello @everyone")


@pytest.fixture
def gm(saves, fight):
    keys = Keys(saves, fight.path)
    keys.stack.is_gms = True
    return keys


@pytest.fixture(params=["over ssh", "no clipboard", "copy lost"])
def unsure(request, clipboard, monkeypatch):
    def fail(text):
        raise pyperclip.PyperclipException

    if request.param == "over ssh":
        monkeypatch.setenv("SSH_CONNECTION", "a b")
    elif request.param == "no clipboard":
        monkeypatch.setattr(pyperclip, "copy", fail)
    else:
        monkeypatch.setattr(pyperclip, "paste", lambda: "older text")


def test_the_preview_is_the_text_that_is_copied(gm, clipboard):
    gm.press("p")
    shown = "\n".join(map(plain, gm.stack.frame(200, 40)))
    gm.press("<enter>")
    (post,) = clipboard
    assert "@\u200beveryone" in post
    assert all(row in shown for row in post.split("\n"))
    assert gm.screen.fight.posts_made == 1


def test_an_unsure_copy_leaves_the_mark_until_the_gm_says(gm, unsure):
    sent = []
    gm.stack.on_copy = sent.append
    assert "it may not have" in gm.press("p", "<enter>", "<enter>").text
    assert sent and "Copied" not in gm.text
    assert gm.press("<escape>").screen.fight.posts_made == 0
    assert gm.press("p", "<enter>", "y").screen.fight.posts_made == 1


def test_an_unsure_post_can_be_written_to_a_file(gm, fight, unsure, folder):
    (post,) = post_of(fight).parts("text")
    gm.press("p", "<enter>", "w")
    (file,) = folder.iterdir()
    assert file.read_text("utf-8") == f"{post}\n"
    assert gm.screen.fight.posts_made == 1


def test_any_other_unsure_copy_offers_a_file(gm, unsure, folder):
    assert not gm.stack.copy("Password: x", "invitation")
    assert "writes a file" in gm.text
    gm.stack.key("ctrl+s")
    (file,) = folder.glob("invitation-*.txt")
    assert file.read_text("utf-8") == "Password: x\n"
    assert file.name in gm.text


def test_a_seat_reaches_only_its_own_terminal(saves, clipboard):
    stack = seat_stack(saves, None, None)
    sent = []
    stack.on_copy = sent.append
    stack.copy("mine")
    assert (clipboard, sent) == ([], ["mine"])
    assert "file" not in stack.notice
