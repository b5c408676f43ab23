"""An open fight outlives whatever befalls its file."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress

import pytest

from tests.support.saves import log_of
from tests.support.terminal import unix_only
from tracker.core.errors import Refusal
from tracker.fight import Fight


def replace_with(path, other):
    os.replace(shutil.copy(other, path.with_name("new")), path)


def spoil_in_place(path, other):
    data = bytearray(path.read_bytes())
    data[-20] ^= 1
    path.write_bytes(data)
    os.utime(path, (1, 1))


@pytest.mark.parametrize(
    ("befall", "warning"),
    [
        (lambda path, other: path.write_bytes(b""), "save emptied"),
        (lambda path, other: path.write_bytes(b"notes" * 9999), "save overwritten"),
        (lambda path, other: path.write_bytes(b"x"), "save overwritten"),
        (lambda path, other: shutil.copyfile(other, path), "save overwritten"),
        (spoil_in_place, "save damaged"),
        # Windows lets nobody delete or replace a file that is open.
        pytest.param(lambda path, _: path.unlink(), "save deleted", marks=unix_only),
        pytest.param(replace_with, "save replaced", marks=unix_only),
    ],
)
@pytest.mark.parametrize("in_memory", [2**20, 100])
def test_a_copy_is_of_the_fight_as_it_was_seen(
    new_fight, tmp_path, monkeypatch, befall, warning, in_memory
):
    monkeypatch.setattr("tracker.store.index._KEPT_IN_MEMORY", in_memory)
    played = new_fight("add Orc hp=9", "damage orc 1", "amend 2 amount=3", "log a")
    other = new_fight("add Pip", system="five-by-five").path
    with Fight(played.path) as fight:
        assert fight.trouble() == ""
        befall(fight.path, other)
        with suppress(Refusal):
            fight.refresh()
        assert fight.trouble() == warning
        with pytest.raises(Refusal):
            fight.do("log lost")
        assert log_of(fight.timeline) == log_of(played.timeline)
        fight.copy_to(tmp_path / "copy.msgpack")
    with Fight(tmp_path / "copy.msgpack") as copy:
        assert log_of(copy.timeline) == log_of(played.timeline)
        assert copy.do("log on").entry == 4


def test_the_warning_goes_when_the_save_is_put_back(new_fight):
    fight = new_fight("add Orc hp=9")
    data = fight.path.read_bytes()
    fight.path.write_bytes(b"")
    with pytest.raises(Refusal, match="emptied"):
        fight.refresh()
    fight.path.write_bytes(data)
    assert fight.do("damage orc 1").entry == 2
    assert fight.trouble() == ""


@unix_only
@pytest.mark.parametrize("looks_first", [True, False])
def test_a_save_replaced_by_the_same_bytes_plays_on(new_fight, looks_first):
    fight = new_fight("add Orc hp=9", "damage orc 1")
    with Fight(fight.path) as other, Fight(fight.path, writable=False) as watcher:
        for each in (fight, other, fight):
            replace_with(fight.path, fight.path)
            if looks_first:
                each.refresh()
                assert each.trouble() == ""
            each.do("damage orc 1")
            watcher.refresh()
            assert watcher.state == each.state
    assert fight.save.generation == 0  # so open questions stay open
    with Fight(fight.path) as reopened:
        assert reopened.state.combatants["orc"].sheet.hp == 5


@unix_only
def test_a_save_replaced_during_a_command_gets_that_command(new_fight):
    fight = new_fight("add Orc hp=9")
    with fight.locked():
        replace_with(fight.path, fight.path)
        fight.do("damage orc 2")
    with Fight(fight.path) as reopened:
        assert reopened.state.combatants["orc"].sheet.hp == 7


@unix_only
def test_a_replacement_that_lacks_an_entry_is_not_followed(new_fight, tmp_path):
    fight = new_fight("add Orc hp=9")
    stale = shutil.copy(fight.path, tmp_path / "stale")
    with Fight(fight.path) as other:
        other.do("damage orc 2")
    replace_with(fight.path, stale)
    fight.refresh()
    assert fight.trouble() == "save replaced"
    assert fight.state.combatants["orc"].sheet.hp == 7
    with pytest.raises(Refusal, match="save a copy"):
        fight.do("damage orc 1")


def test_a_fight_opens_with_no_room_for_temporary_files(new_fight, monkeypatch):
    def full(**options):
        raise OSError(errno.ENOSPC, "No space left")

    fight = new_fight("add Orc hp=9", "damage orc 1")
    monkeypatch.setattr("tracker.store.index._KEPT_IN_MEMORY", 100)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with Fight(fight.path) as reopened:
        assert reopened.state == fight.state
