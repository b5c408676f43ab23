"""A command that cannot be saved is not done."""

import errno
import json
import os
import stat
import time

import msgpack
import pytest

from tests.support.terminal import run_tracker, unix_only
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.entry import Entry
from tracker.fight import Fight
from tracker.store.records import decode, encode


def failing(number):
    def fail(*arguments, **options):
        raise OSError(number, os.strerror(number))

    return fail


def add(fight, entry):
    with fight.locked():
        fight.add(entry, fight.state)


def limited_to(size):
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@unix_only
def test_a_write_that_stops_half_way_is_taken_back(new_fight):
    fight = new_fight("add Orc hp=9")
    before = fight.path.read_bytes()
    commands = ("damage orc 1", "show", "--json", "--keep-going")
    done = run_tracker(
        "do", fight.path, *commands, preexec_fn=limited_to(len(before) + 40)
    )
    refused, shown = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert refused == {
        "ok": False,
        "error": "not done, because the save cannot be written: File too large",
    }
    assert shown["state"]["combatants"][0]["sheet"]["hp"] == 9
    assert fight.path.read_bytes() == before


@unix_only
def test_a_fight_that_cannot_be_created_leaves_no_file(saves):
    done = run_tracker(
        "new", "ambush", "--system", "umerica", preexec_fn=limited_to(40)
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert list(saves.folder.iterdir()) == []


@pytest.mark.parametrize("call", ["write", "fsync"])
@pytest.mark.parametrize(
    "command", ["damage orc 2", "undo", "redo", "amend 2 amount=5"]
)
def test_a_full_disk_leaves_state_and_save_in_agreement(
    new_fight, state_of, monkeypatch, call, command
):
    fight = new_fight("add Orc hp=9", "damage orc 1", "damage orc 3", "undo")
    state = fight.state
    data = fight.path.read_bytes()
    with monkeypatch.context() as full:
        full.setattr(os, call, failing(errno.ENOSPC))
        with pytest.raises(Refusal, match=r"not done.*No space left"):
            fight.do(command)
    assert (fight.state, fight.path.read_bytes()) == (state, data)
    fight.do(command)
    assert state != fight.state == state_of(fight.path)


def test_a_save_on_a_read_only_disk_opens_and_refuses_changes(new_fight, monkeypatch):
    def open_to_read(path, flags):
        if flags & os.O_RDWR:
            failing(errno.EROFS)()
        return real_open(path, flags)

    path = new_fight("add Orc hp=9").path
    real_open = os.open
    # Permissions do not stop root, who may be running the tests.
    monkeypatch.setattr(os, "open", open_to_read)
    # NFS gives no writer's lock on a file that is open only to read.
    monkeypatch.setattr("tracker.store.journal.lock_open", failing(errno.EBADF))
    with Fight(path) as fight:
        monkeypatch.setattr(os, "open", real_open)
        with pytest.raises(
            Refusal, match=r"cannot be written \(Read-only file system\)"
        ):
            fight.do("damage orc 1")
        assert fight.state.combatants["orc"].sheet.hp == 9


@pytest.mark.parametrize(
    "make",
    [
        lambda: "x" * 2**22,
        lambda: [0] * 100_001,
        lambda: [[[]] * 100_000] * 5,
        lambda: 2**64,
        lambda: "\udcff",
        lambda: b"bytes",
        lambda: {1: "a number for a key"},
        lambda: {"a", "set"},
    ],
    ids=[
        "long",
        "wide",
        "many parts",
        "huge number",
        "surrogate",
        "bytes",
        "key",
        "set",
    ],
)
def test_what_could_not_be_read_back_is_not_written(new_fight, make):
    fight = new_fight()
    before = fight.path.read_bytes()
    with pytest.raises(Refusal, match=r"limited to|cannot hold"):
        add(fight, Entry(1, Command("log", {"text": "a", "more": make()})))
    assert fight.path.read_bytes() == before
    assert decode(encode([0] * 100_000)) == [0] * 100_000


def test_without_locks_a_save_is_read_and_not_written(new_fight, monkeypatch):
    path = new_fight("add Orc hp=9").path
    monkeypatch.setattr(
        "tracker.operating_system.files._try_lock", failing(errno.ENOLCK)
    )
    with Fight(path) as fight:
        assert "Orc" in " ".join(fight.do("show").text)
        with pytest.raises(Refusal, match=r"cannot be written \(No locks.*save a copy"):
            fight.do("damage orc 1")


@pytest.mark.parametrize("clock", [-1e9, 1e12])
def test_a_save_reads_back_whatever_the_clock_says(new_fight, monkeypatch, clock):
    with monkeypatch.context() as wrong:
        wrong.setattr(time, "time", lambda: clock)
        fight = new_fight("log a", "insert 1 log b", "undo", "redo")
    with Fight(fight.path) as reopened:
        assert "is whole" in reopened.save.verify()
        assert len(reopened.timeline) == 2


@unix_only
def test_a_save_is_private_whatever_the_umask_and_holds_no_path(saves, tmp_path):
    assert run_tracker("new", "ambush", "--system", "umerica", umask=0).returncode == 0
    assert run_tracker("branch", "ambush", "copy", umask=0).returncode == 0
    assert stat.S_IMODE(saves.folder.stat().st_mode) == 0o700
    for name in ("ambush", "copy"):
        assert stat.S_IMODE(saves.path(name).stat().st_mode) == 0o600
        assert bytes(tmp_path) not in saves.path(name).read_bytes()


def test_a_plain_unpacker_walks_a_save(small):
    path, _ = small
    with path.open("rb") as file:
        unpacker = msgpack.Unpacker(file)
        records = list(unpacker)
    assert unpacker.tell() == path.stat().st_size
    assert "".join(record[3] for record in records) == "HEEESEEURBFES"
    assert records[0][6]["system"] == "umerica"
    assert records[1][4:6] == [0, 1]
    assert records[1][6]["events"][0]["combatant"]["name"] == "Meg"
