"""Sharing to a name that ends in `.html`."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.bench.fights import long_fight
from tests.support.keys import Keys
from tests.support.pages import SKIRMISH, page_of
from tests.support.terminal import TRACKER, eventually, unix_only
from tracker.core.errors import Refusal
from tracker.hosting.feed import FeedProcess, FeedWriter, is_abandoned
from tracker.operating_system import WINDOWS
from tracker.reports.page.document import Page


def holds(page, text):
    return lambda: page.exists() and text in page.read_text(encoding="ascii")


def test_share_keeps_the_players_page_current(new_fight, tmp_path):
    fight = new_fight(*SKIRMISH)
    page = tmp_path / "Table.HTML"
    command = [TRACKER, "share", fight.path, page]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as share:
        try:
            assert f"in a browser: {page}" in share.stdout.readline()
            fight.do("say A horn sounds.")
            eventually(holds(page, "A horn sounds."))
            fight.do("undo")
            eventually(lambda: not holds(page, "A horn sounds.")())
        finally:
            share.terminate()
    assert not holds(page, "Lurker")()
    assert holds(page, "Sharing has stopped")() or WINDOWS  # where it was killed


@unix_only
def test_a_secret_does_not_even_touch_the_file(new_fight, tmp_path):
    fight = new_fight(*SKIRMISH)
    page = tmp_path / "table.html"
    with closing(FeedWriter(fight.path, page)) as writer:
        before = page.stat()
        for secret in ("damage Lurker 1", "note Meg cursed", "add Spy hp=3 hidden"):
            fight.do(secret)
            writer.update()
            assert page.stat().st_ino == before.st_ino
    assert before.st_mode & 0o777 == 0o644


def test_a_quiet_page_is_renewed_each_minute(new_fight, tmp_path, monkeypatch):
    page = tmp_path / "table.html"
    with closing(FeedWriter(new_fight(*SKIRMISH).path, page)) as writer:
        later = time.monotonic() + 61
        monkeypatch.setattr(time, "monotonic", lambda: later)
        monkeypatch.setattr(time, "time", lambda: 1234)
        writer.update()
    assert holds(page, 'data-written="1234">Live<')()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_share_stops_without_finishing_its_first_page(saves, tmp_path):
    save = long_fight(saves, combatants=30, entries=1000)
    page = tmp_path / "table.html"
    with subprocess.Popen([TRACKER, "share", save, page]) as share:
        files = Path(f"/proc/{share.pid}/fd")
        eventually(lambda: save.resolve() in map(Path.resolve, files.iterdir()))
        share.terminate()
    assert not page.exists()


@pytest.mark.parametrize("writer", [FeedWriter, FeedProcess])
def test_only_a_shared_page_is_replaced(new_fight, tmp_path, writer):
    fight = new_fight(*SKIRMISH)
    page = tmp_path / "index.html"
    for precious in ("<!DOCTYPE html>\n<p>My site", page_of(fight)):
        page.write_text(precious, encoding="ascii")
        with pytest.raises(Refusal, match="choose another name"):
            writer(fight.path, page)
        assert page.read_text(encoding="ascii") == precious
    with pytest.raises(Refusal, match="cannot write"):
        writer(fight.path, tmp_path / "nowhere" / "table.html")


@unix_only
def test_the_screen_leaves_the_page_to_another_process(
    saves, new_fight, tmp_path, monkeypatch
):
    monkeypatch.delattr(Page, "html")
    page = tmp_path / "table.html"
    gm = Keys(saves, new_fight(*SKIRMISH).path, size=(200, 24))
    gm.screen.share(page)
    assert "in a browser" in gm.footer
    gm.press(":say A horn sounds.", "<enter>")
    eventually(holds(page, "A horn sounds."))
    assert not is_abandoned(page)
    gm.screen.closed()
    eventually(lambda: is_abandoned(page))
    assert holds(page, "Sharing has stopped")()


def test_the_screen_says_why_the_page_has_stopped(saves, new_fight, tmp_path):
    page = tmp_path / "table.html"
    gm = Keys(saves, new_fight(*SKIRMISH).path, size=(200, 24))
    gm.screen.share(page)
    eventually(holds(page, "The dust settles."))
    page.write_text("Mine", encoding="ascii")
    gm.press(":say A horn sounds.", "<enter>")

    def is_told():
        gm.stack.tick()
        return "sharing has stopped" in gm.footer.lower()

    eventually(is_told)
    assert "is not a feed" in gm.footer
    gm.screen.closed()
