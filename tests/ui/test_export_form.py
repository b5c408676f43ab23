"""A long fight is written out beside the screen, and comes out the same."""

import pytest

from tests.support.keys import Keys
from tests.support.terminal import eventually


@pytest.fixture
def gm(saves, new_fight):
    fight = new_fight("add Zoë hp=9 side=party", "add Lurker hp=5 hidden", "start")
    keys = Keys(saves, fight.path)
    yield keys
    keys.stack.quit()


def write(gm, path):
    gm.screen.act("export")
    gm.press("<ctrl+u>", str(path), "<enter>")


def has_finished(gm):
    gm.stack.tick()
    return not gm.screen.exports


@pytest.fixture
def lengthen(monkeypatch):
    name = "tracker.ui.dialogs.export._MOST_ENTRIES_AT_ONCE"
    return lambda: monkeypatch.setattr(name, 0)


@pytest.mark.parametrize("ending", ["html", "md"])
def test_play_goes_on_meanwhile(gm, tmp_path, lengthen, ending):
    at_once = tmp_path / f"short.{ending}"
    beside = tmp_path / f"long.{ending}"
    write(gm, at_once)
    lengthen()
    write(gm, beside)
    assert "Play on" in gm.footer
    eventually(lambda: has_finished(gm))
    assert "Wrote the players' version" in gm.footer
    assert beside.read_text("utf-8").strip() == at_once.read_text("utf-8").strip()
    assert "Lurker" not in beside.read_text("utf-8")


def test_a_failure_is_told_and_leaves_no_file(gm, tmp_path, lengthen, monkeypatch):
    lengthen()
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))  # so that Python cannot start
    write(gm, tmp_path / "long.html")
    eventually(lambda: has_finished(gm))
    assert "Did not write" in gm.screen.message[0].text
    assert not (tmp_path / "long.html").exists()
